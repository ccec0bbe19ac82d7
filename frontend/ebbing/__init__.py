"""The Python client of an Ebbing service."""

from typing import TYPE_CHECKING, Any

from ebbing.errors import EbbingError

if TYPE_CHECKING:
    from ebbing.client import Client

__all__ = ["Client", "EbbingError"]


def __getattr__(name: str) -> Any:
    if name == "Client":  # imported on first use, so that `ebbing --help` need not wait for it
        from ebbing.client import Client

        return Client
    raise AttributeError(name)
