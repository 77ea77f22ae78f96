"""Where chapters are kept: one for each INTERVAL places in the order of play, once it is full."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import msgspec
from sqlalchemy import bindparam, delete, func, select

from domain.engine.system import AnySystem
from domain.visibility.disclosures import Disclosures
from infrastructure.database.schema import chapters, trails
from infrastructure.journal import PAGE, Journal
from infrastructure.moments import INTERVAL, checkpoint_before
from projections.chapters import Chapter, Side, sum_up
from projections.tallies import Tallies
from projections.trails import Step

_tallies = msgspec.json.Decoder(Tallies)
_fields = msgspec.json.Decoder(dict[str, msgspec.Raw])
_steps = msgspec.json.Decoder(list[Step])

_DELETES = [
    delete(table).where(
        table.c.campaign == bindparam("campaign"), table.c.anchor == bindparam("anchor")
    )
    for table in (chapters, trails)
]


def chapter_of(anchor: int) -> int:
    """A chapter goes by its last place."""
    return -(-anchor // INTERVAL) * INTERVAL


def read_chapter(journal: Journal, system: AnySystem, last: int, veil: Disclosures) -> Chapter:
    """Sums up the entries from the checkpoint before that place, up to it."""
    place, world = checkpoint_before(journal, system, max(last, 2))
    return sum_up(system, world, journal.in_order_of_play(place, last), veil)


def shelve(journal: Journal, anchor: int, chapter: Chapter, *, again: bool) -> None:
    key = {"anchor": anchor}
    for statement in _DELETES if again else ():
        journal.run(statement, key | {"campaign": journal.campaign})
    guards = "".join(f" {visibility} " for visibility in sorted(chapter.guards))
    sides = _sides(chapter.gm.tallies, chapter.table.tallies)
    journal.add(chapters, key | sides | {"guards": guards})
    gm, table = chapter.gm.trails, chapter.table.trails
    for who in gm | table:
        journal.add(trails, key | {"who": who} | _sides(gm.get(who, {}), table.get(who, {})))


def guarded_by(journal: Journal, seq: int, since: int) -> list[int]:
    """The chapters, from that place on, that keep from the table something left by that entry."""
    found = select(chapters.c.anchor).where(
        chapters.c.campaign == journal.campaign,
        chapters.c.anchor >= since,
        chapters.c.guards.contains(f" {seq} "),
    )
    return [anchor for (anchor,) in journal.rows(found)]


def _sides(gm: object, table: object) -> dict[str, str | None]:
    for_gm, for_table = (msgspec.json.encode(side).decode() for side in (gm, table))
    return {"for_gm": for_gm, "for_table": None if for_table == for_gm else for_table}


class Shelf:
    """One reader's side of every chapter. The one still being played is summed up afresh."""

    def __init__(self, journal: Journal, system: AnySystem, veil: Disclosures, is_gm: bool) -> None:
        self.journal, self.system, self.veil, self.is_gm = journal, system, veil, is_gm

    def tallies(self) -> Iterator[Tallies]:
        yield from map(_tallies.decode, self._stored(chapters))
        if self._open:
            yield self._open.tallies

    def trail(self, who: str, field: str) -> Iterator[Step]:
        """Oldest first."""
        for text in self._stored(trails, trails.c.who == who):
            if steps := _fields.decode(text).get(field):
                yield from _steps.decode(steps)
        if self._open:
            # Through JSON like the others, so that a tuple is a list in every chapter.
            steps_since = self._open.trails.get(who, {}).get(field, [])
            yield from _steps.decode(msgspec.json.encode(steps_since))

    @cached_property
    def _open(self) -> Side | None:
        if self.journal.last % INTERVAL == 0:
            return None
        chapter = read_chapter(self.journal, self.system, self.journal.last, self.veil)
        return chapter.gm if self.is_gm else chapter.table

    def _stored(self, table: Any, *conditions: Any) -> Iterator[str]:
        side = table.c.for_gm if self.is_gm else func.coalesce(table.c.for_table, table.c.for_gm)
        query = (
            select(table.c.anchor, side)
            .where(table.c.campaign == self.journal.campaign, *conditions)
            .where(table.c.anchor > bindparam("after"))
            .order_by(table.c.anchor)
            .limit(PAGE)
        )
        after = 0
        while True:
            rows = self.journal.rows(query, after=after)
            yield from (text for _, text in rows)
            if len(rows) < PAGE:
                return
            after = rows[-1][0]
