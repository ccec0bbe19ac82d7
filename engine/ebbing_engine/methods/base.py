"""What a method is."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Annotated, ClassVar, Self

from pydantic import Field

from ebbing_engine.options import Options, Value
from ebbing_engine.parts.base import Part
from ebbing_engine.settings import Settings

Strength = Annotated[float, Field(ge=0, le=10**12)]


class Method(Options, ABC):
    """Typed options that make a list of parts. The docstring is the description that users see."""

    name: ClassVar[str]
    citation: ClassVar[str]
    by_preset: ClassVar[Mapping[str, Mapping[str, Value]]] = {}  # defaults that differ there
    needs_earlier_tasks: ClassVar[bool] = False

    @classmethod
    def for_preset(cls, preset: str, options: Mapping[str, Value] | None = None) -> Self:
        """With the defaults that suit `preset`, and then `options`."""
        return cls.parse({**cls.by_preset.get(preset, {}), **(options or {})}, f"{cls.name}.")

    @property
    def needs_background(self) -> bool:
        return False

    @abstractmethod
    def parts(self) -> list[Part]:
        """Fresh parts for one run."""

    def objection(self, settings: Settings) -> str | None:
        """Why the method cannot work with these settings, if it cannot."""
        return None
