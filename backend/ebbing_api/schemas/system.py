"""What the service can do, and who is there to do it."""

from datetime import datetime
from typing import Literal

from ebbing_api.schemas.common import ResponseModel
from ebbing_engine.options import Value


class Health(ResponseModel):
    status: Literal["ok"]
    version: str
    workers: int


class WorkerOut(ResponseModel):
    name: str
    gpu: str | None
    memory_bytes: int
    seen_at: datetime
    run_id: int | None


class OptionOut(ResponseModel):
    name: str
    description: str
    type: Literal["boolean", "integer", "number", "string"]
    choices: list[str] | None
    allowed: str
    defaults: dict[str, Value]
    """By preset."""


class MethodOut(ResponseModel):
    name: str
    description: str
    citation: str
    options: list[OptionOut]


class PresetOut(ResponseModel):
    name: str
    description: str
    settings: dict[str, Value]
