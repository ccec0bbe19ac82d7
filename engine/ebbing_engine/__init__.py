"""Continual learning of knowledge-graph embeddings, as a plain library."""

from ebbing_engine.data.benchmark import Benchmark
from ebbing_engine.data.catalogue import load_benchmark
from ebbing_engine.data.dataset import Dataset
from ebbing_engine.data.partitions import Cut, cut
from ebbing_engine.recipes import Recipe, recipe
from ebbing_engine.run import evaluate, train

__all__ = [
    "Benchmark",
    "Cut",
    "Dataset",
    "Recipe",
    "cut",
    "evaluate",
    "load_benchmark",
    "recipe",
    "train",
]
