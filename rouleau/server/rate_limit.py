"""Limits the commands a second from one token, whichever workers they reach."""

from __future__ import annotations

import math
import struct
import time
import zlib
from collections.abc import Callable

from domain.errors import RateLimited
from domain.language.text import Text
from rouleau.application.principal import Principal
from rouleau.server.counters import RATES_SIZE, Counters

BURST_SECONDS = 10
_SLOT = struct.Struct("Qd")
"""A hash of the token's holder, and the time at which their allowance will be full again."""
_SLOTS = RATES_SIZE // _SLOT.size

_TOO_FAST = Text(
    fr="Trop de commandes à la fois : réessayez dans {wait} {wait|seconde|secondes}.",
    en="Too many commands at once: try again in {wait} {wait|second|seconds}.",
)


class RateLimiter:
    """The generic cell rate algorithm, on a fixed table that workers share.

    It takes no lock, since a killed worker could keep one. Where two commands race, or two
    tokens share a slot, it errs on the side of letting them through.
    """

    def __init__(
        self,
        rate: float,
        counters: Counters | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._rate, self._clock = rate, clock
        self._table = (counters or Counters()).rates

    def charge(self, principal: Principal) -> None:
        """Counts one command against the principal's token, or refuses it."""
        if not self._rate:
            return
        owner = zlib.crc32(f"{principal.campaign.id}/{principal.holder}".encode())
        offset, now, cost = owner % _SLOTS * _SLOT.size, self._clock(), 1 / self._rate
        last_owner, whole_at = _SLOT.unpack_from(self._table, offset)
        owed = max(whole_at - now, 0) if last_owner == owner else 0
        # Rounded, or the sum of many costs could turn away the last command of a burst.
        early = round(owed + cost - max(BURST_SECONDS, cost), 6)
        if early > 0:
            wait = math.ceil(early)
            raise principal.addressed(RateLimited(_TOO_FAST(wait=wait), retry_after=wait))
        _SLOT.pack_into(self._table, offset, owner, now + owed + cost)
