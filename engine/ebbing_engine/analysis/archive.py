"""A checkpoint with its names and facts, as one file that NumPy loads."""

from io import BytesIO

import numpy as np

from ebbing_engine.data.benchmark import Benchmark
from ebbing_engine.data.graph import SPLITS
from ebbing_engine.files import FORMAT, STAMP
from ebbing_engine.model import Embedding


def embeddings_npz(benchmark: Benchmark, embedding: Embedding, after_task: int) -> bytes:
    """The facts are there so that the run's metrics can be recomputed from this file alone."""
    arrays = {
        STAMP: np.array(FORMAT),
        "scorer": np.array(embedding.scorer.name),
        "entities": embedding.entities.numpy(),
        "relations": embedding.relations[:, 0].numpy(),
    }
    if embedding.relations.shape[1] > 1:
        arrays["inverse_relations"] = embedding.relations[:, 1].numpy()
    for kind, names, count in (
        ("entity", benchmark.entities, len(embedding.entities)),
        ("relation", benchmark.relations, len(embedding.relations)),
    ):
        arrays[f"{kind}_names"] = names.readable[:count].to_numpy(str)
        arrays[f"{kind}_keys"] = names.keys[:count].to_numpy(str)
    facts = benchmark.facts[benchmark.facts["task"] <= after_task]
    for split in SPLITS:
        arrays[split] = facts.loc[
            facts["split"] == split, ["head", "relation", "tail", "task"]
        ].to_numpy()
    buffer = BytesIO()
    np.savez(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()
