"""Files that people take away."""

from pathlib import PurePath
from typing import Any

import pandas as pd
from fastapi import Response

MEDIA_TYPES = {
    ".csv": "text/csv",
    ".tex": "application/x-tex",
    ".npz": "application/octet-stream",
    ".jsonl": "application/x-ndjson",
}
DOWNLOAD: dict[str, Any] = {
    "response_class": Response,
    "responses": {200: {"content": {kind: {} for kind in MEDIA_TYPES.values()}}},
}


def download(name: str, content: bytes) -> Response:
    """`name` is ours, never a user's."""
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, headers=headers, media_type=MEDIA_TYPES[PurePath(name).suffix])


def csv_bytes(table: pd.DataFrame) -> bytes:
    """CSV that a spreadsheet opens as UTF-8. Text that it would take for a formula gets a '."""
    safe = table.copy()
    for name in table.columns[table.dtypes == "str"]:
        safe[name] = table[name].str.replace(r"^([=+\-@\t\r])", r"'\1", regex=True)
    return safe.to_csv(index=False).encode("utf-8-sig")
