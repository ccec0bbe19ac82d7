"""The base of everything that users can set, and the wording of its errors."""

from collections.abc import Mapping
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, ValidationInfo, field_validator

from ebbing_engine.errors import InputError, unknown

Value = bool | int | float | str
BOUNDS = {
    "minimum": "at least",
    "exclusiveMinimum": "above",
    "maximum": "at most",
    "exclusiveMaximum": "below",
}


class Options(BaseModel):
    """Typed, documented fields. The API's schema, the launch form and the docs derive from them."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True
    )

    @field_validator("*", mode="before")
    @classmethod
    def _true_is_no_number(cls, value: object, info: ValidationInfo) -> object:
        if (
            isinstance(value, bool)
            and cls.model_fields[info.field_name or ""].annotation is not bool
        ):
            raise ValueError("true and false are not numbers")
        return value

    @classmethod
    def parse(cls, values: Mapping[str, Any], prefix: str = "") -> Self:
        """Validate, explaining a mistake by the nearest valid name or by the range."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            problem = error.errors()[0]
        if not problem["loc"]:  # from a check across fields
            cause = problem["ctx"]["error"]
            raise InputError(str(cause), prefix + getattr(cause, "field", ""))
        key = str(problem["loc"][0])
        field = prefix + key
        if key not in cls.model_fields:
            raise unknown("option", field, (prefix + name for name in cls.model_fields), field)
        schema = cls.model_json_schema()["properties"][key]
        if "enum" in schema:
            raise unknown(field, str(values[key]), schema["enum"])
        raise InputError(f"{field} must be {allowed(schema)}, not {values[key]!r}.", field)


def allowed(schema: Mapping[str, Any]) -> str:
    """What one field's JSON schema admits, in words."""
    if "enum" in schema:
        return ", ".join(schema["enum"])
    kind = {"boolean": "true or false", "integer": "a whole number"}.get(schema["type"], "a number")
    limits = [f"{words} {schema[key]:,.10g}" for key, words in BOUNDS.items() if key in schema]
    return ", ".join([kind, " and ".join(limits)]) if limits else kind


def redefault(options: type[Options], name: str, default: Value) -> Any:
    """An inherited field with another default, keeping its description and range."""
    inherited = options.model_fields[name]
    field: Any = Field(default, description=inherited.description)
    field.metadata = inherited.metadata
    return field
