"""Taking turns, by key."""

from __future__ import annotations

import asyncio
from collections.abc import Hashable
from weakref import WeakValueDictionary


class Turns:
    """`async with turns.of(key)` lets in so many at once for each key, in their order of arrival.

    Put in front of something that all keys share, it makes them take turns there: a key with a
    thousand requests has only `at_once` of them ahead of another key's.
    """

    def __init__(self, at_once: int) -> None:
        self._at_once = at_once
        self._in_use: WeakValueDictionary[Hashable, asyncio.Semaphore] = WeakValueDictionary()

    def of(self, key: Hashable) -> asyncio.Semaphore:
        return self._in_use.setdefault(key, asyncio.Semaphore(self._at_once))
