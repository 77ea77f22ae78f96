"""A change to the past, and the plan that says what it does to each entry."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from domain.engine.events import DomainEvent, StoredEvent
from domain.history.entries import (
    CurrentEntry,
    RedactedViews,
    Revised,
    RevisedEntry,
    RevisedEvent,
    RevisedOutcome,
    Revision,
)
from domain.history.replay import Replayed, ReplayInput
from domain.json import Json
from domain.language.text import Phrase
from domain.visibility.stored_views import counted_part
from domain.world import AnyWorld

Reason = Literal["refused", "dice", "verdict"]


class HistoryChange(NamedTuple):
    """`amend` stands in for its entry; `slip` is a new entry, placed before `slip_before`."""

    undo: frozenset[int] = frozenset()
    redo: frozenset[int] = frozenset()
    dependents: frozenset[int] = frozenset()
    """Undone entries to restore too, where they fit again."""
    with_other_causes: frozenset[int] = frozenset()
    """The dependents that may be those of an entry which stays undone. No policy helps them."""
    former_waivers: Mapping[int, Json] = {}
    """By seq, those that the change which a redo takes back had dropped."""
    amend: ReplayInput | None = None
    slip: ReplayInput | None = None
    slip_before: int = 0


class Conflict(NamedTuple):
    seq: int
    reason: Reason
    why: Phrase


@dataclass
class Plan:
    """Its lists hold seqs, and docs/history.md says what each means."""

    world: AnyWorld | None = None
    """The world that it leads to: None where that is the present one, or is not known."""
    undone: list[int] = field(default_factory=list)
    restored: list[int] = field(default_factory=list)
    adjusted: list[int] = field(default_factory=list)
    kept: list[int] = field(default_factory=list)
    moot: list[int] = field(default_factory=list)
    flipped: list[int] = field(default_factory=list)
    revised: list[int] = field(default_factory=list)
    conflicts: list[Conflict] = field(default_factory=list)
    unsettled: list[Conflict] = field(default_factory=list)
    """The conflicts for which nothing was chosen. Any of them stops the change."""
    partial: bool = False
    """A preview stops at the first die that it would have to draw."""

    slipped: Replayed | None = None
    revisions: list[Revision] = field(default_factory=list)
    streams: defaultdict[str, list[RevisedEntry]] = field(default_factory=lambda: defaultdict(list))

    hidden: set[int] = field(default_factory=set)
    """Those of the entries met that the table has not seen."""
    revised_unseen: set[int] = field(default_factory=set)
    """Those of the revised whose table view stays the same."""
    dice_owners: dict[str, str] = field(default_factory=dict)
    dice_causes: dict[str, int] = field(default_factory=dict)
    """As a context's, for the dice named `seq/name` that it gives to earlier entries."""

    def events(self) -> list[tuple[str, DomainEvent]]:
        return [(stream, Revised(tuple(entries))) for stream, entries in self.streams.items()]

    def keep(self, conflict: Conflict) -> None:
        """Notes an entry that `keep` had to help. It is a conflict too, for its first reason."""
        self.kept.append(conflict.seq)
        if not self.conflicts or self.conflicts[-1].seq != conflict.seq:
            self.conflicts.append(conflict)

    def undo(self, current: CurrentEntry) -> None:
        self.undone.append(current.seq)
        self.add(Revision(current.seq, current.entry.anchor), current.outcome.events)

    def revise(
        self, current: CurrentEntry, replayed: Replayed, views: RedactedViews, amended: bool
    ) -> None:
        seq, was, now = current.seq, current.outcome, replayed.outcome
        if amended or (now.result, now.command) != (was.result, was.command):
            self.adjusted.append(seq)
        if not current.is_effective:
            self.restored.append(seq)
        if not replayed.has_verdict_of(was.result):
            self.flipped.append(seq)
        if now != was:
            self.revised.append(seq)
            if counted_part(views.shown) == counted_part(current.latest.views.shown):
                self.revised_unseen.add(seq)
        owners = replayed.decided.context.dice_owners
        self.dice_owners |= {f"{seq}/{name}": who for name, who in owners.items()}
        causes = replayed.decided.context.dice_causes
        self.dice_causes |= {f"{seq}/{name}": cause for name, cause in causes.items()}

        revised = revised_outcome(replayed, views)
        dropped = {} if revised.waivers == current.waivers else current.waivers
        revision = Revision(seq, current.entry.anchor, revised, amended, dropped)
        self.add(revision, was.events if current.is_effective else ())

    def add(self, revision: Revision, replaced: Iterable[StoredEvent]) -> None:
        """Tells each aggregate that the entry touched, or now touches, which events count."""
        self.revisions.append(revision)
        events: dict[str, list[RevisedEvent]] = {event.stream: [] for event in replaced}
        for index, event in enumerate(revision.revised.outcome.events if revision.revised else ()):
            events.setdefault(event.stream, []).append(RevisedEvent(index, event.type, event.data))
        for stream, counted in events.items():
            self.streams[stream].append(RevisedEntry(revision.seq, revision.anchor, tuple(counted)))


def revised_outcome(replayed: Replayed, views: RedactedViews) -> RevisedOutcome:
    context = replayed.decided.context
    return RevisedOutcome(
        rules_version=context.rules_version,
        asked=replayed.asked,
        dice=replayed.dice,
        outcome=replayed.outcome,
        views=views,
        named=replayed.parsed.named,
        answers=context.answers,
        encounter=context.encounter_seq,
    )
