"""The counts that statistics are made from. Those of two chapters add up."""

from __future__ import annotations

from msgspec import Struct

OUTSIDE = 0
"""Stands for a session's number, for what is played outside any."""

Counts = dict[str, int]
"""A key is a word, or a word and a detail: `rolls`, `spent:mana`, `chance:51/100`."""


class Tally(Struct, omit_defaults=True):
    """One game session, or its part in one chapter. `faces` goes by `sides/first/source`."""

    first: int | None = None
    last: int | None = None
    title: str | None = None
    started_at: str | None = None
    ended_at: str | None = None
    entries: int = 0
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
        self.first, self.last = self.first or later.first, later.last or self.last
        self.title, self.entries = self.title or later.title, self.entries + later.entries
        self.started_at = self.started_at or later.started_at
        self.ended_at = later.ended_at or self.ended_at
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
