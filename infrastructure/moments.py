"""A campaign at one moment: loaded from the latest stored sheets, and cached while it holds."""

from __future__ import annotations

import threading
from collections import OrderedDict
from typing import NamedTuple

import msgspec
from sqlalchemy import bindparam, select

from domain.engine.system import AnySystem
from domain.errors import Unavailable
from domain.history.entries import Entry
from domain.history.records import NO_HASH
from domain.language.text import Text
from domain.visibility.disclosures import Disclosures
from domain.world import AnyWorld, World
from infrastructure.database.schema import checkpoints, sheets
from infrastructure.journal import Journal

INTERVAL = 100
"""Entries between two stored sets of sheets, and between two checkpoints."""

_NEEDS_REBUILD = Text(
    fr="Les projections de cette campagne manquent : lancez « rouleau rebuild ».",
    en="This campaign's projections are missing: run “rouleau rebuild”.",
)
_SHEETS = (
    select(sheets.c.seq, sheets.c.world, sheets.c.minutes)
    .where(sheets.c.campaign == bindparam("campaign"), sheets.c.seq <= bindparam("seq"))
    .order_by(sheets.c.seq.desc())
    .limit(1)
)
_CHECKPOINT = (
    select(checkpoints.c.anchor, checkpoints.c.world)
    .where(checkpoints.c.campaign == bindparam("campaign"))
    .where(checkpoints.c.anchor < bindparam("anchor"))
    .order_by(checkpoints.c.anchor.desc())
    .limit(1)
)


class Moment(NamedTuple):
    """Shared between threads: copy `world` before folding. `versions` is only those looked up."""

    seq: int
    hash: str
    world: AnyWorld
    minutes: Disclosures
    versions: dict[str, int]

    def after(self, entry: Entry, hash_: str, world: AnyWorld) -> Moment:
        versions = self.versions | {event.stream: event.version for event in entry.events}
        if len(versions) > len(world.characters) + INTERVAL:
            versions = {}
        return Moment(entry.seq, hash_, world, self.minutes.after(entry.events), versions)


def beginning(system: AnySystem) -> Moment:
    return Moment(0, NO_HASH, World.empty(system.initial_state), Disclosures(), {})


def changes_the_past(entry: Entry) -> bool:
    return bool(entry.revisions or entry.before)


def folded(system: AnySystem, world: AnyWorld, entry: Entry) -> AnyWorld:
    world = world.copy()
    world.fold(entry.outcome.events)
    return world


def moment_at(journal: Journal, system: AnySystem, seq: int, known: Moment | None = None) -> Moment:
    """As the table saw it just after `seq`. `known` is an earlier moment, worth trying first."""
    near = known and 0 < seq - known.seq < INTERVAL
    if known and near and (moment := _caught_up(journal, system, known, seq)):
        return moment
    for stored_at, world, minutes in journal.rows(_SHEETS, seq=seq):
        decoded = system.decode_world(world), msgspec.json.decode(minutes, type=Disclosures)
        if moment := _caught_up(journal, system, Moment(stored_at, "", *decoded, {}), seq):
            return moment
    raise Unavailable(_NEEDS_REBUILD())


def _caught_up(journal: Journal, system: AnySystem, start: Moment, seq: int) -> Moment | None:
    records = journal.records(start.seq - 1, seq)
    first = next(records)
    # Another hash means that a backup was restored under this process.
    if start.hash and start.hash != first.hash:
        return None
    moment = start._replace(hash=first.hash)
    for record in records:
        entry = record.entry()
        if changes_the_past(entry):
            return None
        moment = moment.after(entry, record.hash, folded(system, moment.world, entry))
    return moment


def checkpoint_before(journal: Journal, system: AnySystem, anchor: int) -> tuple[int, AnyWorld]:
    """The last place in the effective history, before that one, whose world is stored."""
    for place, world in journal.rows(_CHECKPOINT, anchor=anchor):
        return place, system.decode_world(world)
    raise Unavailable(_NEEDS_REBUILD())


class PresentCache:
    """The latest committed moment of the campaigns in use, bounded by the sheets that it holds."""

    def __init__(self, most_sheets: int = 20_000) -> None:
        self._moments: OrderedDict[str, Moment] = OrderedDict()
        self._room = most_sheets
        self._lock = threading.Lock()

    def get(self, campaign: str) -> Moment | None:
        with self._lock:
            if campaign in self._moments:
                self._moments.move_to_end(campaign)
            return self._moments.get(campaign)

    def put(self, campaign: str, moment: Moment) -> None:
        with self._lock:
            self._drop(campaign)
            self._moments[campaign] = moment
            self._room -= _weight(moment)
            while self._room < 0:
                self._drop(next(iter(self._moments)))

    def forget(self, campaign: str) -> None:
        with self._lock:
            self._drop(campaign)

    def _drop(self, campaign: str) -> None:
        if moment := self._moments.pop(campaign, None):
            self._room += _weight(moment)


def _weight(moment: Moment) -> int:
    return len(moment.world.characters) + 2
