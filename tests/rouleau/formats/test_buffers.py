"""Bytes that wait for their reader."""

import tempfile
import tracemalloc

import pytest

from rouleau.formats.buffers import CHUNK, MOST_IN_MEMORY, Buffer

PIECES = [bytes([n]) * 50_000 for n in range(100)]


@pytest.mark.parametrize("count", [0, 1, 3, 100])
def test_each_reader_gets_every_byte_at_their_own_pace(count):
    buffer = Buffer(PIECES[:count])

    both = list(zip(buffer, buffer, strict=True))

    assert all(first == second and len(first) <= CHUNK for first, second in both)
    assert b"".join(first for first, _ in both) == b"".join(PIECES[:count])


def test_few_stay_in_memory():
    tracemalloc.start()
    buffer = Buffer(PIECES)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert held < 2 * MOST_IN_MEMORY < sum(map(len, buffer)) / 10


def test_a_full_temporary_folder_loses_none(monkeypatch):
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda **_: open("/dev/full", "wb", 0))  # noqa: SIM115

    assert b"".join(Buffer(PIECES)) == b"".join(PIECES)
