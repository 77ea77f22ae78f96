"""Listens for the signals that stop the server."""

from __future__ import annotations

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

from uvicorn.server import HANDLED_SIGNALS


@contextmanager
def on_stop_signal(action: Callable[[], object], *, chain: bool = False) -> Iterator[None]:
    """Runs `action` on Ctrl-C, SIGTERM and Ctrl-Break. With `chain`, so does the last handler."""

    def handle(number: int, frame: FrameType | None) -> None:
        action()
        if chain and callable(handler := previous[number]):
            handler(number, frame)

    in_main = threading.current_thread() is threading.main_thread()
    numbers: tuple[int, ...] = HANDLED_SIGNALS if in_main else ()
    previous = {number: signal.getsignal(number) for number in numbers}
    for number in numbers:
        signal.signal(number, handle)
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
