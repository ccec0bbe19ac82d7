"""Tables and tensors as bytes, stamped with the version of their format. Nothing is pickled."""

from collections.abc import Mapping
from io import BytesIO

import pandas as pd
import safetensors.torch
import torch
from torch import Tensor

from ebbing_engine.errors import InputError

FORMAT = 1
STAMP = "ebbing_format"
# The files of a finished task.
CHECKPOINT, RANKS, SELECTION = "checkpoint.safetensors", "ranks.parquet", "selection.parquet"


def table_bytes(table: pd.DataFrame) -> bytes:
    stamped = table.copy(deep=False)
    stamped.attrs = {STAMP: FORMAT}
    return stamped.to_parquet(index=False, compression="zstd")


def read_table(content: bytes) -> pd.DataFrame:
    table = pd.read_parquet(BytesIO(content))
    _check(table.attrs.pop(STAMP))
    return table


def tensor_bytes(tensors: Mapping[str, Tensor]) -> bytes:
    return safetensors.torch.save({**tensors, STAMP: torch.tensor(FORMAT)})


def read_tensors(content: bytes) -> dict[str, Tensor]:
    tensors = safetensors.torch.load(content)
    _check(int(tensors.pop(STAMP)))
    return tensors


def _check(version: int) -> None:
    if version > FORMAT:
        raise InputError(
            f"This file has format {version}, from a newer Ebbing; this one reads up to {FORMAT}. "
            "Upgrade Ebbing."
        )
