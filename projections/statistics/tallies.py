"""The counts that statistics are made from. Those of two blocks add up."""

from __future__ import annotations

from msgspec import Struct

OUTSIDE = 0
"""Stands for a session's number, for what is played outside any."""

Counts = dict[str, int]
"""A key is a word, or a word and a detail: `rolls`, `spent:mana`, `chance:51/100`."""


class Tally(Struct, omit_defaults=True):
    """One game session, or its part in one block. `faces` goes by `sides/first/source`."""

    counts: dict[str, Counts] = {}
    faces: dict[str, dict[int, int]] = {}

    def add(self, who: str, key: str, amount: int = 1) -> None:
        if amount:
            counts = self.counts.setdefault(who, {})
            counts[key] = counts.get(key, 0) + amount

    def add_face(self, kind: str, face: int, times: int = 1) -> None:
        faces = self.faces.setdefault(kind, {})
        faces[face] = faces.get(face, 0) + times

    def extend(self, later: Tally) -> None:
        for who, counts in later.counts.items():
            for key, amount in counts.items():
                self.add(who, key, amount)
        for kind, faces in later.faces.items():
            for face, times in faces.items():
                self.add_face(kind, face, times)


Tallies = dict[int, Tally]


def tally_of(tallies: Tallies, session: int | None) -> Tally:
    number = session or OUTSIDE
    return tallies.get(number) or tallies.setdefault(number, Tally())
