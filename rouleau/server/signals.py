"""Listens for the signals that stop the server."""

from __future__ import annotations

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType


@contextmanager
def on_stop_signal(action: Callable[[], object], *, chain: bool = False) -> Iterator[None]:
    """Runs `action` on SIGINT and SIGTERM. With `chain`, the previous handler runs too."""

    def handle(number: int, frame: FrameType | None) -> None:
        action()
        if chain and callable(handler := previous[number]):
            handler(number, frame)

    in_main = threading.current_thread() is threading.main_thread()
    numbers: tuple[int, ...] = (signal.SIGINT, signal.SIGTERM) if in_main else ()
    previous = {number: signal.getsignal(number) for number in numbers}
    for number in numbers:
        signal.signal(number, handle)
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
