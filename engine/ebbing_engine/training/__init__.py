"""The one training loop, and the step that it repeats."""
