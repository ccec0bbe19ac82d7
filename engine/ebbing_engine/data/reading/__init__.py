"""From the files that people bring to a dataset. `importer.read_dataset` is the way in."""
