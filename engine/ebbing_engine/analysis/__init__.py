"""Questions about a trained run: what it lost, what it kept, and what it answers."""
