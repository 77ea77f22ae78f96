"""The entries last decoded in one transaction, for work that would read each several times."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from domain.history.entries import CurrentEntry, Entry, Standing

FOR_A_CHANGE = 4 * 2**20
"""A change to the past reads its entries to plan, to correct snapshots, and to sum them up."""
FOR_A_REPLAY = 2**19
"""A rebuild or an import reads the last ones again at each undo, and at the end of each block."""
_standings = msgspec.json.Decoder(Standing)


class KeptEntries:
    """Keeps none until it is given `room`, in characters of stored entries. The oldest go first."""

    def __init__(self) -> None:
        self.room = self._size = 0
        self._by_seq: OrderedDict[int, tuple[CurrentEntry, int]] = OrderedDict()

    def add(self, current: CurrentEntry, size: int) -> None:
        """Only as decoded from its record, which a decision may not equal in every type."""
        if not self.room:
            return
        if was := self._by_seq.get(current.seq):
            self._size -= was[1]
        self._by_seq[current.seq] = current, size
        self._size += size
        while self._size > self.room:
            _, (_, freed) = self._by_seq.popitem(last=False)
            self._size -= freed

    def restate(self, seq: int, standing: str | None) -> None:
        if seq in self._by_seq:
            current, size = self._by_seq[seq]
            self.add(replace(current, standing=read_standing(standing)), size + len(standing or ""))

    def entry(self, seq: int) -> Entry | None:
        return self._by_seq[seq][0].entry if seq in self._by_seq else None

    def all_of(self, seqs: Sequence[int]) -> list[CurrentEntry] | None:
        if not all(map(self._by_seq.__contains__, seqs)):
            return None
        return [self._by_seq[seq][0] for seq in seqs]

    def clear(self) -> None:
        self._by_seq.clear()
        self._size = 0


def read_standing(stored: str | None) -> Standing:
    return _standings.decode(stored) if stored else Standing()
