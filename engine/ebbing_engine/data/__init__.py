"""Datasets, benchmarks, and the ways from files to the one and from there to the other."""
