"""An entry as it is stored for ever, and as it stands after later changes to the past."""

from __future__ import annotations

from collections import defaultdict
from typing import Literal, NamedTuple

from msgspec import Raw, Struct, field
from msgspec.structs import replace

from domain.caching import cached_property
from domain.character import BlowThreatened
from domain.dice.source import Faces, RolledDice, by_slot, own_dice
from domain.engine.commands import WAIVERS
from domain.engine.decide import Outcome
from domain.engine.events import DomainEvent, StoredEvent, stored_as
from domain.json import Json
from domain.visibility.disclosures import (
    DISCLOSURE_EVENTS,
    Author,
    DisclosureEvent,
    EntriesRevealed,
    NpcDisclosed,
    disclosure_events,
)

FORMAT = 2
CREATION = "campaign.create"
REDACTION = "redact"
HISTORY_TYPES = frozenset(
    {"undo", "redo", "amend", "contest", "ruling", "reveal", "rekey", REDACTION}
)

Audience = Literal["table", "author", "gm"]
Status = Literal["active", "undone", "amended"]


class Position(NamedTuple):
    """A place in the order of play. `anchor` is the seq, or the one it was slipped in before."""

    anchor: int
    in_own_place: bool
    seq: int

    @classmethod
    def of(cls, seq: int, anchor: int) -> Position:
        return cls(anchor, anchor == seq, seq)


class Proof(Struct, frozen=True, gc=False):
    """What the server drew an entry's dice from, for anyone to check them."""

    secret: str
    nonce: str


class RedactedViews(Struct, frozen=True, omit_defaults=True, gc=False):
    """What the table may see of an outcome: at once, and once it is revealed, if that is more."""

    shown: Json = {}
    uncovered: Json | None = None


class RevisedOutcome(Struct, frozen=True, omit_defaults=True):
    """An entry decided again. `asked` is its command as sent or amended, before any waiver."""

    rules_version: int
    asked: Json
    dice: RolledDice = field(name="kept")
    outcome: Outcome = field(name="form")
    views: RedactedViews = field(name="sights")
    named: tuple[str, ...] = ()
    answers: int | None = None
    encounter: int | None = None

    @property
    def waivers(self) -> Json:
        return waivers_in(self.outcome.command, self.asked)


def waivers_in(command: Json, asked: Json) -> Json:
    """What the planner has added to a command, to keep the story as it was told."""
    given = (name for name in WAIVERS if name in command)
    return {name: command[name] for name in given if command[name] != asked.get(name)}


class Revision(Struct, frozen=True, omit_defaults=True):
    """What a change to the past did to one entry. With no `revised` outcome, it undid it."""

    seq: int
    anchor: int
    revised: RevisedOutcome | None = field(default=None, name="version")
    amended: bool = False
    dropped_waivers: Json = {}
    """Those that the entry had before, if they are no longer the same. A redo puts them back."""


class RevisedEvent(Struct, frozen=True):
    """`index` is its place among all the events of its entry."""

    index: int
    type: str
    data: Raw


class RevisedEntry(Struct, frozen=True):
    seq: int
    anchor: int
    events: tuple[RevisedEvent, ...] = field(name="facts")


@stored_as("Revised")
class Revised(DomainEvent, frozen=True):
    """The events that count from now on, on one aggregate, for some earlier entries."""

    entries: tuple[RevisedEntry, ...]


_ABOUT_THE_LOG = DISCLOSURE_EVENTS | {Revised.topic}


class Redaction(Struct, frozen=True, omit_defaults=True):
    """By seq, the digest of each part as it was blanked, and the new pledges of hidden entries."""

    table: dict[int, str] = {}
    sealed: dict[int, str] = {}
    pledges: tuple[str, ...] = ()


class Entry(Struct, frozen=True, omit_defaults=True, kw_only=True, dict=True):
    """One recorded command, as docs/archives.md describes it.

    `dice` holds its own and, as `k/name`, those that it gave to an earlier entry k.
    """

    format: int
    rules_version: int
    seq: int
    at: str
    by: Author
    type: str
    command: Json
    dice: Faces
    result: Json
    session: int | None
    text: str
    events: tuple[StoredEvent, ...]
    next_commitment: str
    salt: str
    proof: Proof | None = None
    before: int | None = None
    plan: Json | None = None
    revisions: tuple[Revision, ...] = ()
    named: tuple[str, ...] = ()
    answers: int | None = None
    encounter: int | None = None
    audience: Audience = "table"
    hidden_with: int | None = None
    """Revealing that entry reveals this one."""
    views: RedactedViews = field(default=RedactedViews(), name="sights")
    redaction: Redaction | None = None

    @property
    def anchor(self) -> int:
        return self.before or self.seq

    @property
    def position(self) -> Position:
        return Position.of(self.seq, self.anchor)

    @property
    def is_play(self) -> bool:
        """Whether it can be undone."""
        return self.type != CREATION and self.type not in HISTORY_TYPES

    @property
    def changes_the_past(self) -> bool:
        return bool(self.revisions or self.before)

    @cached_property
    def outcome(self) -> Outcome:
        own = own_dice(self.dice)
        in_game = [
            StoredEvent(event.stream, event.type, event.data)
            for event in self.events
            if event.type not in _ABOUT_THE_LOG
        ]
        return Outcome(self.command, own, self.result, self.session, self.text, tuple(in_game))

    @cached_property
    def disclosure_events(self) -> list[DisclosureEvent]:
        return disclosure_events(self.events)

    @property
    def undid(self) -> list[int]:
        return [revision.seq for revision in self.revisions if revision.revised is None]

    @property
    def upholds(self) -> int | None:
        """The entry that it rules to stand, if it is such a ruling."""
        stands = self.type == "ruling" and self.command.get("decision") == "stands"
        return self.command["entry"] if stands else None

    @property
    def revealed(self) -> list[int]:
        """The entries that it shows to the table."""
        seqs: list[int] = []
        for event in self.disclosure_events:
            seqs += event.entries if isinstance(event, EntriesRevealed) else ()
        return seqs

    @property
    def disclosed(self) -> list[int]:
        """Those, and the entries that created the hidden NPCs whom it brings into view."""
        if not (events := self.disclosure_events):
            return []
        return [*self.revealed, *(one.created for one in events if isinstance(one, NpcDisclosed))]

    def whole_revisions(self) -> list[Revision]:
        """Its revisions with their events, which are stored once, in the `Revised` events."""
        if not self.revisions:
            return []
        events: defaultdict[int, dict[int, StoredEvent]] = defaultdict(dict)
        for event in self.events:
            if event.type == Revised.topic and isinstance(revised := event.decode(), Revised):
                for entry in revised.entries:
                    for one in entry.events:
                        events[entry.seq][one.index] = StoredEvent(event.stream, one.type, one.data)
        return [
            with_events(revision, tuple(event for _, event in sorted(events[revision.seq].items())))
            for revision in self.revisions
        ]


def with_events(revision: Revision, events: tuple[StoredEvent, ...]) -> Revision:
    if revision.revised is None:
        return revision
    outcome = replace(revision.revised.outcome, events=events)
    return replace(revision, revised=replace(revision.revised, outcome=outcome))


class Standing(Struct, frozen=True, omit_defaults=True, gc=False):
    """What later entries have done to an entry. It is projected, and never archived."""

    undone_by: int | None = None
    amended: bool = False
    revealed: bool = False
    changed_by: tuple[int, ...] = ()
    revised: RevisedOutcome | None = None
    upheld_by: dict[int, bool] = {}
    """The seqs of the rulings that it stands, each with whether the table has seen it."""

    def after(self, revision: Revision, by: int) -> Standing:
        return replace(
            self,
            undone_by=None if revision.revised else by,
            amended=self.amended or revision.amended,
            changed_by=self.changed_by if by == revision.seq else (*self.changed_by, by),
            revised=revision.revised or self.revised,
        )


class CurrentEntry(Struct, frozen=True, gc=False):
    """An entry as it counts today."""

    entry: Entry
    hash: str
    standing: Standing = Standing()

    @property
    def seq(self) -> int:
        return self.entry.seq

    @property
    def status(self) -> Status:
        return (
            "undone"
            if self.standing.undone_by
            else "amended"
            if self.standing.amended
            else "active"
        )

    @property
    def is_effective(self) -> bool:
        return self.entry.is_play and self.standing.undone_by is None

    @property
    def is_hidden(self) -> bool:
        return self.entry.audience != "table" and not self.standing.revealed

    @property
    def latest(self) -> RevisedOutcome | Entry:
        return self.standing.revised or self.entry

    @property
    def outcome(self) -> Outcome:
        return (self.standing.revised or self.entry).outcome

    @property
    def asked(self) -> Json:
        return self.standing.revised.asked if self.standing.revised else self.entry.command

    @property
    def dice(self) -> RolledDice:
        return (
            self.standing.revised.dice
            if self.standing.revised
            else by_slot(self.entry.outcome.dice)
        )

    @property
    def waivers(self) -> Json:
        return self.standing.revised.waivers if self.standing.revised else {}

    @property
    def waited(self) -> bool:
        """Whether it left a blow of its own waiting when it was first recorded."""
        return self._threatens(self.entry.events)

    @property
    def waits(self) -> bool:
        """Whether it does as it counts today."""
        return self._threatens(self.outcome.events)

    def _threatens(self, events: tuple[StoredEvent, ...]) -> bool:
        threats = (one.decode() for one in events if one.type == BlowThreatened.topic)
        return any(
            isinstance(one, BlowThreatened) and one.blow.entry == self.seq for one in threats
        )

    def as_first_answered(self) -> CurrentEntry:
        if not self.entry.revisions:
            return CurrentEntry(self.entry, self.hash)
        own = [revision for revision in self.entry.whole_revisions() if revision.seq == self.seq]
        return CurrentEntry(
            self.entry, self.hash, Standing(revised=own[0].revised if own else None)
        )
