"""The memory that the workers of one server share, for their metrics and their rate limits.

It has no name on disk, since a temporary folder does not outlast the programs that clean it.
"""

from __future__ import annotations

import ctypes
import os
import time
from multiprocessing.sharedctypes import RawArray
from typing import Any

BUCKETS = (0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 30, float("inf"))
RATES_SIZE = 2**18


class Series(ctypes.Structure):
    """The requests of one method, route and status: how many took up to each of `BUCKETS`."""

    _fields_ = [
        ("labels", ctypes.c_char * 144),
        ("seconds", ctypes.c_double),
        ("requests", ctypes.c_uint64 * len(BUCKETS)),
    ]


class WorkerCounters(ctypes.Structure):
    """Written by one worker alone, so there is no lock for a killed one to keep."""

    _fields_ = [
        ("pid", ctypes.c_int64),
        ("streams", ctypes.c_int64),
        ("used", ctypes.c_int64),
        ("series", Series * 2048),
    ]


class Counters:
    def __init__(self, workers: int = 1) -> None:
        """One worker is this process. Several are child processes, each waiting for `assign`."""
        self.workers: Any
        self.rates: Any
        if workers == 1:
            self.workers, self.rates = (WorkerCounters * 1)(), bytearray(RATES_SIZE)
            self.assign(0, os.getpid())
        else:
            self.workers = RawArray(WorkerCounters, workers)
            self.rates = RawArray(ctypes.c_char, RATES_SIZE)

    def assign(self, index: int, pid: int) -> None:
        """A worker that replaces another goes on with its counts, but has none of its streams."""
        counters = self.workers[index]
        if counters.pid != pid:
            counters.streams, counters.pid = 0, pid

    def own(self) -> WorkerCounters:
        workers: list[WorkerCounters] = list(self.workers)
        while not (found := [one for one in workers if one.pid == os.getpid()]):
            time.sleep(0.05)
        return found[0]
