"""The HTTP API: a thin skin on the service."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rouleau.api.app import create_app

__all__ = ["create_app"]


def __getattr__(name: str) -> object:
    """Loaded when asked for: the process that only watches workers has no use for it."""
    if name not in __all__:
        raise AttributeError(name)
    from rouleau.api.app import create_app

    return create_app
