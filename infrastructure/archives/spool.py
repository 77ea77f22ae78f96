"""Bytes by seq, in a temporary file, for work that must remember more than memory should."""

from __future__ import annotations

from array import array
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from tempfile import SpooledTemporaryFile
from typing import IO

from domain.errors import Unavailable
from domain.language.text import Text

_IN_MEMORY = 4 * 2**20
_NO_ROOM = Text(
    fr="Impossible d'écrire dans le dossier temporaire[ ({cause})].",
    en="The temporary folder cannot be written to[ ({cause})].",
)


class Spool:
    """Seqs are first set in order, from 1. Any of them can then be read, or set again."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._end = file, 0
        self._starts, self._sizes = array("q"), array("q")

    def __setitem__(self, seq: int, value: bytes) -> None:
        try:
            if self._file.tell() != self._end:
                self._file.seek(self._end)
            self._file.write(value)
        except OSError as error:
            raise Unavailable(_NO_ROOM(cause=error.strerror)) from error
        if seq > len(self._starts):
            self._starts.append(self._end)
            self._sizes.append(len(value))
        else:
            self._starts[seq - 1], self._sizes[seq - 1] = self._end, len(value)
        self._end += len(value)

    def __getitem__(self, seq: int) -> bytes:
        try:
            self._file.seek(self._starts[seq - 1])
            return self._file.read(self._sizes[seq - 1])
        except OSError as error:
            raise Unavailable(_NO_ROOM(cause=error.strerror)) from error

    def __iter__(self) -> Iterator[bytes]:
        return (self[seq] for seq in range(1, len(self._starts) + 1))


@contextmanager
def spool() -> Iterator[Spool]:
    file = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
    try:
        yield Spool(file)
    finally:
        # Closing flushes, which a full disk refuses, and nothing here is worth keeping.
        with suppress(OSError):
            file.close()
