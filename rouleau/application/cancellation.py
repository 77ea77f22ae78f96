"""Stopping a read whose answer nobody is waiting for. No write is ever stopped."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_signal: ContextVar[threading.Event | None] = ContextVar("cancellation", default=None)


class Cancelled(Exception):
    pass


@contextmanager
def cancelled_by(signal: threading.Event) -> Iterator[None]:
    """Once `signal` is set, reads begun in this context raise `Cancelled` at their next query."""
    token = _signal.set(signal)
    try:
        yield
    finally:
        _signal.reset(token)


def raise_if_cancelled() -> None:
    if (signal := _signal.get()) and signal.is_set():
        raise Cancelled
