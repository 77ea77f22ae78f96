"""Stored snapshots. Each is a manifest that names its aggregates' states by their digests.

A state is stored once however many manifests name it, so a snapshot costs only what changed. So
that a large cast does not make each manifest long, full pages of it are stored in the same way.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple, cast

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

_STREAMS_A_PAGE = 50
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
_CORRECT = (
    update(corrected_snapshots)
    .where(corrected_snapshots.c.campaign == bindparam("of_campaign"))
    .where(corrected_snapshots.c.position == bindparam("of_position"))
    .values(manifest=bindparam("manifest"))
)


class StateRef(NamedTuple):
    """`version` is the one at which the stream had that state, or 0 for a corrected state."""

    digest: str
    version: int


Refs = dict[str, StateRef]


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
    redacted: frozenset[str] = frozenset()


class _PagedRefs(msgspec.Struct, omit_defaults=True):
    """A manifest as it is stored: the digests of its full pages, then what is left."""

    pages: list[str] = []
    rest: dict[str, StateRef | None] = {}


_pages = msgspec.json.Decoder(dict[str, StateRef | None])


class _Loaded(NamedTuple):
    manifest: str
    refs: Refs
    world: AnyWorld


class SnapshotStore(TrackedView, SnapshotView):
    def __init__(self, db: CampaignConnection, positions: Positions, initial: InitialState) -> None:
        super().__init__(db, positions, SheetsProjection.name)
        self._initial = initial
        self._loaded: _Loaded | None = None
        """The whole snapshot last read or written, which the next one is likely to resemble."""
        self._just_stored: set[str] = set()
        """The last digests given to be stored. A change to the past often gives them again."""

    # As the table saw them

    def insert_whole(self, snapshot: Snapshot) -> None:
        if snapshot.seq > 1 and not self._loaded:
            self.corrected_before(snapshot.seq, snapshot.world)
        refs = self._store_world(snapshot.world)
        manifest = self._write_manifest(refs)
        disclosures = self._store_disclosures(snapshot.disclosures)
        self._insert(snapshot.seq, manifest, True, disclosures)
        self.db.add(corrected_snapshots, {"position": snapshot.seq, "manifest": manifest})
        self._loaded = _Loaded(manifest, refs, snapshot.world)

    def insert_changes(self, seq: int, before: AnyWorld, after: AnyWorld) -> None:
        # A partial manifest adds aggregates only at the end, and their order counts.
        appended = before.copy()
        changed = {stream: after.get(stream) for stream in before.replaced(after)}
        for stream, aggregate in changed.items():
            appended.put(stream, aggregate)
        if not appended.same_order_as(after):
            self._insert(seq, self._write_manifest(self._store_world(after)), True, None)
            return
        refs = self._store({stream: one for stream, one in changed.items() if one})
        self._insert(seq, self._write_manifest(dict.fromkeys(changed) | refs), False, None)

    def between(self, first: int, last: int) -> dict[int, Manifest]:
        """By seq."""
        return {
            row.seq: Manifest(
                self._read_manifest(row.manifest),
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

    # As history stands today

    def corrected_before(self, position: int, present: AnyWorld) -> tuple[int, AnyWorld]:
        found, manifest = self._corrected_before(position)
        if not (self._loaded and self._loaded.manifest == manifest):
            refs = cast(Refs, self._read_manifest(manifest))
            self._loaded = _Loaded(manifest, refs, self._load_world(refs, present))
        return found, self._loaded.world.copy()

    def correct(self, position: int, world: AnyWorld) -> bool:
        was, refs = self._read_manifest(self._corrected_before(position + 1)[1]), {}
        for stream, (digest, _) in self._store_world(world).items():
            ref = was.get(stream)
            refs[stream] = ref if ref and ref.digest == digest else StateRef(digest, 0)
        if list(refs.items()) == list(was.items()):
            return False
        key = {"of_campaign": self.db.campaign, "of_position": position}
        self.db.on_driver(_CORRECT, key | {"manifest": self._write_manifest(refs)})
        return True

    def clear(self) -> None:
        super().clear()
        self._loaded, self._just_stored = None, set()
        for table in (snapshots, corrected_snapshots, aggregate_states):
            self.db.delete(table)

    def _corrected_before(self, position: int) -> tuple[int, str]:
        for found, manifest in self.db.on_driver(_CORRECTED, {"position": position}):
            return found, manifest
        raise Unavailable(NEEDS_REBUILD())

    def _insert(self, seq: int, manifest: str, is_whole: bool, disclosures: str | None) -> None:
        row = {"seq": seq, "manifest": manifest, "is_whole": is_whole}
        self.db.add(snapshots, row | {"disclosures": disclosures})

    # Manifests and states

    def _write_manifest(self, refs: Mapping[str, StateRef | None]) -> str:
        items = list(refs.items())
        starts = range(0, len(items) + 1, _STREAMS_A_PAGE)
        *full, rest = (dict(items[start : start + _STREAMS_A_PAGE]) for start in starts)
        return msgspec.json.encode(_PagedRefs(self._store_states(full), rest)).decode()

    def _read_manifest(self, manifest: str) -> dict[str, StateRef | None]:
        paged = msgspec.json.decode(manifest, type=_PagedRefs)
        texts = self._states(paged.pages)
        refs: dict[str, StateRef | None] = {}
        for digest in paged.pages:
            refs |= _pages.decode(texts[digest])
        return refs | paged.rest

    def _load_world(self, refs: Refs, present: AnyWorld) -> AnyWorld:
        """Reads only the states that `present` does not hold."""
        held = present.aggregates()
        others = self.load(
            {
                stream: ref
                for stream, ref in refs.items()
                if stream not in held or not 0 < ref.version == held[stream].version
            }
        )
        if list(refs) != list(held):
            return World.of(self._initial, {one: others.get(one) or held[one] for one in refs})
        world = present.copy()
        for stream, aggregate in others.items():
            world.put(stream, aggregate)
        return world

    def _store_world(self, world: AnyWorld) -> Refs:
        if not (self._loaded and self._loaded.world.same_order_as(world)):
            return self._store(world.aggregates())
        changed = {stream: world.get(stream) for stream in self._loaded.world.replaced(world)}
        return self._loaded.refs | self._store(changed)

    def _store(self, aggregates: Mapping[str, Aggregate]) -> Refs:
        digests = self._store_states(replace(one, version=0) for one in aggregates.values())
        pairs = zip(aggregates.items(), digests, strict=True)
        return {stream: StateRef(digest, one.version) for (stream, one), digest in pairs}

    def _store_disclosures(self, disclosures: Disclosures) -> str:
        """A contest holds a long text and may stay open for long, so it is stored as a state."""
        digests = self._store_states(disclosures.contests)
        stored = _StoredDisclosures(
            digests, disclosures.revealed, disclosures.known, disclosures.redacted
        )
        return msgspec.json.encode(stored, order="deterministic").decode()

    def _load_disclosures(self, text: str) -> Disclosures:
        stored = msgspec.json.decode(text, type=_StoredDisclosures)
        states = self._states(stored.contests)
        contests = (msgspec.json.decode(states[one], type=OpenContest) for one in stored.contests)
        return Disclosures(tuple(contests), stored.revealed, stored.known, stored.redacted)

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
            if digests[-1] not in self._just_stored:
                states[digests[-1]] = state
        for page in pages(list(states)):
            for (digest,) in self.db.rows(_DIGESTS, digests=page):
                del states[digest]
        for digest, state in states.items():
            self.db.add(aggregate_states, {"digest": digest, "state": state.decode()})
        self._just_stored = set(digests) or self._just_stored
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
