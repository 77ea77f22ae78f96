"""The recaps projection: where each game session starts and ends, with its title and dates."""

from __future__ import annotations

from msgspec import Struct

from domain.campaign import SessionEnded, SessionStarted
from domain.json import Json
from projections.rollups import Block, PlayedEntry, Rollup, RollupProjection, RollupReader


class Session(Struct, omit_defaults=True):
    """A game session, or its part in one block. `first` and `last` are positions."""

    first: int | None = None
    last: int | None = None
    title: str | None = None
    started_at: str | None = None
    ended_at: str | None = None
    entries: int = 0

    def extend(self, later: Session) -> None:
        self.first, self.last = self.first or later.first, later.last or self.last
        self.title, self.entries = self.title or later.title, self.entries + later.entries
        self.started_at = self.started_at or later.started_at
        self.ended_at = later.ended_at or self.ended_at


Sessions = dict[int, Session]


class RecapsProjection(RollupProjection):
    name = "recaps"

    def summarise(self, block: Block) -> dict[str, Rollup]:
        gm: Sessions = {}
        table: Sessions = {}
        for played in block.entries:
            _add(gm, played, seen=True)
            _add(table, played, seen=not played.current.is_hidden)
        return {"": Rollup(gm, table)}


def _add(sessions: Sessions, played: PlayedEntry, seen: bool) -> None:
    """The state tells everyone where a session starts and ends, but not its title."""
    entry, outcome = played.current.entry, played.current.outcome
    title = None
    for transition in played.transitions:
        if isinstance(event := transition.event, SessionStarted):
            sessions.setdefault(event.number, Session()).first = entry.anchor
            title = event.title
        elif isinstance(event, SessionEnded):
            sessions.setdefault(event.number, Session()).last = entry.anchor
            title = outcome.command.get("title")
    if seen and outcome.session:
        # An entry that was slipped in bears the time of a later day.
        at = None if entry.before else entry.at
        part = Session(title=title, started_at=at, ended_at=at, entries=1)
        sessions.setdefault(outcome.session, Session()).extend(part)


def session_list(reader: RollupReader, last_seq: int) -> list[Json]:
    sessions: Sessions = {}
    for block in reader.read(Sessions):
        for number, part in block.items():
            sessions.setdefault(number, Session()).extend(part)
    return [
        {
            "session": number,
            "title": session.title,
            "first": session.first,
            "last": session.last or last_seq,
            "started_at": session.started_at,
            "ended_at": session.ended_at if session.last else None,
            "running": session.last is None,
            "entries": session.entries,
        }
        for number, session in sorted(sessions.items())
        if session.first
    ]
