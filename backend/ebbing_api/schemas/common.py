"""The envelope, the error, and the bounds that keep bad values away from the database."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Generic, Self, TypeVar

import pandas as pd
from fastapi import Depends, Header, Query
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from ebbing_db.database import Window

MAX_LIMIT = 10_000
T = TypeVar("T")


def _is_name(name: str) -> str:
    if not name[:1].isalnum() or not all(char.isalnum() or char in " ._-" for char in name):
        raise ValueError("start with a letter or digit, and use only those, spaces and . _ -")
    return name


Id = Annotated[int, Field(ge=1, le=2**31 - 1)]
Text = Annotated[str, StringConstraints(max_length=2000, pattern=r"^[^\x00]*$")]
Name = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=100), AfterValidator(_is_name)
]


class RequestModel(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class ResponseModel(BaseModel):
    model_config = ConfigDict(from_attributes=True, use_attribute_docstrings=True)


class Problem(ResponseModel):
    status: int
    message: str
    field: str | None


class ErrorResponse(ResponseModel):
    error: Problem


class Page(BaseModel, Generic[T]):
    items: list[T]
    total: int
    offset: int
    limit: int

    @classmethod
    def of(cls, items: Iterable[Any] | pd.DataFrame, total: int, window: Window) -> Self:
        """`items` are those in the window."""
        listed = records(items) if isinstance(items, pd.DataFrame) else list(items)
        return cls.model_validate(
            {"items": listed, "total": total, **window._asdict()}, from_attributes=True
        )

    @classmethod
    def cut(cls, everything: Sequence[Any] | pd.DataFrame, window: Window) -> Self:
        return cls.of(everything[window.slice], len(everything), window)


def records(table: pd.DataFrame) -> list[Any]:
    """The table's lines as dictionaries, with None for what is missing."""
    return table.astype(object).where(table.notna(), None).to_dict("records")


async def _window(
    offset: Annotated[int, Query(ge=0, le=2**31 - 1)] = 0,
    limit: Annotated[int, Query(ge=1, le=MAX_LIMIT)] = 100,
) -> Window:
    return Window(offset, limit)


IdempotencyKey = Annotated[
    Text | None,
    Header(max_length=600, description="A request repeated with its key starts nothing twice."),
]
Paging = Annotated[Window, Depends(_window)]
