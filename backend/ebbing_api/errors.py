"""The one shape of every error."""

import json
import logging
from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from sqlalchemy.exc import IntegrityError, OperationalError
from starlette.exceptions import HTTPException

from ebbing_api.schemas.common import ErrorResponse
from ebbing_db.settings import ServiceSettings
from ebbing_db.store import StoreError
from ebbing_engine.errors import EngineError

RESPONSES: dict[int | str, dict[str, Any]] = {
    status: {"model": ErrorResponse} for status in ("4XX", "5XX")
}


class ApiError(HTTPException):
    def __init__(self, status: int, message: str, field: str | None = None) -> None:
        super().__init__(status, message)
        self.field = field


def error_response(
    status: int, message: str, field: str | None = None, headers: Mapping[str, str] | None = None
) -> Response:
    body = {"error": {"status": status, "message": message, "field": field}}
    return Response(json.dumps(body), status, headers, media_type="application/json")


def handle(app: FastAPI, settings: ServiceSettings) -> None:
    def respond(_: Request, error: Exception) -> Response:
        field = getattr(error, "field", None)
        match error:
            case HTTPException():
                return error_response(error.status_code, error.detail, field, error.headers)
            case RequestValidationError():
                return error_response(422, *_explain(error.errors()[0]))
            case EngineError():
                return error_response(422, str(error), field)
            case IntegrityError():
                return error_response(409, "Another request changed this meanwhile. Try again.")
            case StoreError():
                return error_response(503, settings.redact(str(error)))
            case OperationalError():
                logging.warning("The database did not answer: %s", error.orig)
                return error_response(503, "The database is not answering. Try again shortly.")
        return error_response(500, "Ebbing failed on this request. The API's log has the cause.")

    expected = HTTPException, RequestValidationError, EngineError, StoreError
    for kind in (*expected, IntegrityError, OperationalError, Exception):
        app.add_exception_handler(kind, respond)


def _explain(problem: Mapping[str, Any]) -> tuple[str, str | None]:
    """A message and the field. The input is left out: it may be a secret, or NaN."""
    if problem["type"] == "json_invalid":
        return f"The body is not valid JSON: {problem['ctx']['error']}.", None
    place, *path = problem["loc"]
    if path[:1] == ["set"] and len(path) > 1:  # below this, pydantic lists each type that it tried
        return f"{path[1]} must be a number, text, true or false, or a list of those.", path[1]
    field = ".".join(part for part in path if isinstance(part, str)) or place
    return f"{field}: {problem['msg'].removeprefix('Value error, ')}.", field
