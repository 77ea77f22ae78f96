"""Bytes that wait out of memory: for a reader who is slow, or for the rest of a long line."""

from __future__ import annotations

import tempfile
import threading
import weakref
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import IO

MOST_IN_MEMORY = 2**17
CHUNK = 2**16


class Buffer:
    """Takes all its pieces first, and gives them back in chunks to any number of readers.

    Past `MOST_IN_MEMORY` bytes they go to a temporary file. If its folder is full they stay in
    memory, since that is just when one wants to export.
    """

    def __init__(self, pieces: Iterable[bytes]) -> None:
        self._file: IO[bytes] | None = None
        self._in_file, self._rest = 0, bytearray()
        self._lock = threading.Lock()
        for piece in pieces:
            self.add(piece)

    def add(self, piece: bytes) -> None:
        """Only before it is read."""
        view = memoryview(piece)
        for start in range(0, len(view), MOST_IN_MEMORY):
            self._rest += view[start : start + MOST_IN_MEMORY]
            if len(self._rest) > MOST_IN_MEMORY:
                with suppress(OSError):
                    self._move_to_file()

    def __iter__(self) -> Iterator[bytes]:
        position = 0
        while self._file and position < self._in_file:
            with self._lock:
                self._file.seek(position)
                chunk = self._file.read(CHUNK)
            position += len(chunk)
            yield chunk
        for start in range(0, len(self._rest), CHUNK):
            yield bytes(self._rest[start : start + CHUNK])

    def _move_to_file(self) -> None:
        if self._file is None:
            self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
            weakref.finalize(self, self._file.close)
        while self._rest:
            written = self._file.write(self._rest)
            self._in_file += written
            del self._rest[:written]
