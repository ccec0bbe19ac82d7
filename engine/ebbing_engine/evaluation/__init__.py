"""Ranking, and the metrics made from ranks."""
