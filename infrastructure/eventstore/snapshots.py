"""Stored snapshots. Each is a manifest that names its aggregates' states by their digests.

A state is stored once however many manifests name it, so a snapshot costs only what changed.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace
from sqlalchemy import bindparam, select, update

from domain.campaign import CAMPAIGN, Campaign
from domain.character import CHARACTER, Character
from domain.encounter import Encounter
from domain.engine.aggregate import Aggregate, InitialState
from domain.errors import Unavailable
from domain.history.snapshot import Snapshot
from domain.language.text import Text
from domain.preparation import PREPARATION, Preparation
from domain.visibility.disclosures import Disclosures, OpenContest
from domain.world import AnyWorld, World
from infrastructure.database.connection import CampaignConnection, pages
from infrastructure.database.schema import aggregate_states, corrected_snapshots, snapshots
from infrastructure.eventstore.tracking import Positions, TrackedView
from projections.sheets.projection import SheetsProjection, SnapshotView

NEEDS_REBUILD = Text(
    fr="Les projections de cette campagne manquent : lancez « rouleau rebuild ».",
    en="This campaign's projections are missing: run “rouleau rebuild”.",
)

_PREPARATIONS = msgspec.json.Decoder(Preparation)
_THOSE_STATES = (
    aggregate_states.c.campaign == bindparam("campaign"),
    aggregate_states.c.digest.in_(bindparam("digests", expanding=True)),
)
_STATES = select(aggregate_states.c.digest, aggregate_states.c.state).where(*_THOSE_STATES)
_DIGESTS = select(aggregate_states.c.digest).where(*_THOSE_STATES)
_BETWEEN = select(snapshots).where(
    snapshots.c.campaign == bindparam("campaign"),
    snapshots.c.seq.between(bindparam("first"), bindparam("last")),
)
_CORRECTED = (
    select(corrected_snapshots.c.position, corrected_snapshots.c.manifest)
    .where(corrected_snapshots.c.campaign == bindparam("campaign"))
    .where(corrected_snapshots.c.position < bindparam("position"))
    .order_by(corrected_snapshots.c.position.desc())
    .limit(1)
)
_CORRECT = update(corrected_snapshots).where(
    corrected_snapshots.c.campaign == bindparam("of_campaign"),
    corrected_snapshots.c.position == bindparam("of_position"),
)


class StateRef(NamedTuple):
    digest: str
    version: int


class Manifest(NamedTuple):
    """The states in a snapshot, by stream.

    Unless `is_whole`, it lists only what one entry changed, with None for what has gone.
    """

    aggregates: dict[str, StateRef | None]
    is_whole: bool
    disclosures: Disclosures | None


class _StoredDisclosures(msgspec.Struct):
    contests: list[str]
    """By digest."""
    revealed: frozenset[int]
    known: frozenset[tuple[str, int]]


class SnapshotStore(TrackedView, SnapshotView):
    def __init__(self, db: CampaignConnection, positions: Positions, initial: InitialState) -> None:
        super().__init__(db, positions, SheetsProjection.name)
        self._initial = initial

    # As the table saw them

    def insert_whole(self, snapshot: Snapshot) -> None:
        aggregates = snapshot.world.aggregates()
        digests = self._store(aggregates)
        disclosures = self._store_disclosures(snapshot.disclosures)
        self._insert(snapshot.seq, _refs(aggregates, digests), True, disclosures)
        self.db.add(corrected_snapshots, {"position": snapshot.seq, "manifest": _text(digests)})

    def insert_changes(self, seq: int, before: AnyWorld, after: AnyWorld) -> None:
        old, new = before.aggregates(), after.aggregates()
        # A partial manifest adds aggregates only at the end, and their order counts.
        appended = World.of(self._initial, {name: new.get(name) for name in old | new})
        is_whole = list(appended.aggregates()) != list(new)
        changed = {name: one for name, one in new.items() if is_whole or one is not old.get(name)}
        gone = dict.fromkeys(name for name in old if name not in new)
        self._insert(seq, gone | _refs(changed, self._store(changed)), is_whole, None)

    def between(self, first: int, last: int) -> dict[int, Manifest]:
        """By seq."""
        return {
            row.seq: Manifest(
                msgspec.json.decode(row.manifest, type=dict[str, StateRef | None]),
                row.is_whole,
                row.disclosures and self._load_disclosures(row.disclosures),
            )
            for row in self.db.rows(_BETWEEN, first=first, last=last)
        }

    def load(self, refs: Mapping[str, StateRef]) -> dict[str, Aggregate]:
        states = self._states([ref.digest for ref in refs.values()])
        return {
            stream: replace(self._decoder(stream).decode(states[digest]), version=version)
            for stream, (digest, version) in refs.items()
        }

    # As history stands today. Versions belong to the log as it was written, so these have none.

    def corrected_before(self, position: int) -> tuple[int, AnyWorld]:
        found, manifest = self._corrected_before(position)
        digests = msgspec.json.decode(manifest, type=dict[str, str])
        refs = {stream: StateRef(digest, 0) for stream, digest in digests.items()}
        return found, World.of(self._initial, self.load(refs))

    def correct(self, position: int, world: AnyWorld) -> bool:
        manifest = _text(self._store(world.aggregates()))
        if self._corrected_before(position + 1) == (position, manifest):
            return False
        key = {"of_campaign": self.db.campaign, "of_position": position}
        self.db.run(_CORRECT, key | {"manifest": manifest})
        return True

    def clear(self) -> None:
        super().clear()
        for table in (snapshots, corrected_snapshots, aggregate_states):
            self.db.delete(table)

    def _corrected_before(self, position: int) -> tuple[int, str]:
        for found, manifest in self.db.rows(_CORRECTED, position=position):
            return found, manifest
        raise Unavailable(NEEDS_REBUILD())

    def _insert(self, seq: int, refs: object, is_whole: bool, disclosures: str | None) -> None:
        row = {"seq": seq, "manifest": _text(refs), "is_whole": is_whole}
        self.db.add(snapshots, row | {"disclosures": disclosures})

    def _store(self, aggregates: Mapping[str, Aggregate]) -> dict[str, str]:
        """Stores the states that are new, and gives each stream's digest."""
        digests = self._store_states(replace(one, version=0) for one in aggregates.values())
        return dict(zip(aggregates, digests, strict=True))

    def _store_disclosures(self, disclosures: Disclosures) -> str:
        """A contest holds a long text and may stay open for long, so it is stored as a state."""
        digests = self._store_states(disclosures.contests)
        stored = _StoredDisclosures(digests, disclosures.revealed, disclosures.known)
        return msgspec.json.encode(stored, order="deterministic").decode()

    def _load_disclosures(self, text: str) -> Disclosures:
        stored = msgspec.json.decode(text, type=_StoredDisclosures)
        states = self._states(stored.contests)
        contests = (msgspec.json.decode(states[one], type=OpenContest) for one in stored.contests)
        return Disclosures(tuple(contests), stored.revealed, stored.known)

    def _states(self, digests: list[str]) -> dict[str, str]:
        states: dict[str, str] = {}
        for page in pages(digests):
            states.update(self.db.rows(_STATES, digests=page))
        if any(digest not in states for digest in digests):
            raise Unavailable(NEEDS_REBUILD())
        return states

    def _store_states(self, values: Iterable[object]) -> list[str]:
        digests, states = [], {}
        for state in map(msgspec.json.encode, values):
            digests.append(hashlib.blake2b(state, digest_size=16).hexdigest())
            states[digests[-1]] = state
        for page in pages(list(states)):
            for (digest,) in self.db.rows(_DIGESTS, digests=page):
                del states[digest]
        for digest, state in states.items():
            self.db.add(aggregate_states, {"digest": digest, "state": state.decode()})
        return digests

    def _decoder(self, stream: str) -> msgspec.json.Decoder[Any]:
        sheet, campaign, encounter = map(type, self._initial)
        if stream.startswith(CHARACTER):
            return _decoder(Character, sheet)
        if stream == PREPARATION:
            return _PREPARATIONS
        return (
            _decoder(Campaign, campaign) if stream == CAMPAIGN else _decoder(Encounter, encounter)
        )


@cache
def _decoder(aggregate: Any, rules_part: type) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(aggregate[rules_part])


def _refs(aggregates: Mapping[str, Aggregate], digests: dict[str, str]) -> dict[str, Any]:
    return {stream: StateRef(digests[stream], one.version) for stream, one in aggregates.items()}


def _text(value: object) -> str:
    return msgspec.json.encode(value).decode()
