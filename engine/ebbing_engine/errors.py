"""The errors that the engine raises on purpose. Their messages are written for users."""

from collections.abc import Iterable
from difflib import get_close_matches


class EngineError(Exception):
    """A failure whose message is the whole story: no traceback is needed."""


class InputError(EngineError, ValueError):
    """Data or settings that cannot be used. `field` names the option to change, if one helps."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field


class DivergedError(EngineError):
    def __init__(self) -> None:
        super().__init__(
            "Training diverged: a loss or score is no longer a finite number. "
            "Lower learning_rate or the method's strength."
        )


def unknown(kind: str, name: str, choices: Iterable[str], field: str | None = None) -> InputError:
    """The error for a misspelt name, with the nearest valid one or, failing that, all of them."""
    valid = list(choices)
    nearest = get_close_matches(name, valid, n=1)
    hint = f"Did you mean {nearest[0]!r}?" if nearest else f"Choose from: {', '.join(valid)}."
    return InputError(f"Unknown {kind} {name!r}. {hint}", field or kind)
