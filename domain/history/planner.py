"""Planning a change to the past: walk on from it, folding the world without it and with it.

Nothing tracks what an entry reads or writes. Every later entry is decided again until the two
worlds are the same once more, so no knock-on effect can be missed.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from msgspec import Struct

from domain.dice.fair import FairDice
from domain.dice.source import Draw, NeedsDie
from domain.engine.commands import Policy
from domain.engine.decide import Outcome
from domain.engine.events import DomainEvent, StoredEvent
from domain.engine.system import AnySystem
from domain.errors import NoBlow, Problem, Refused
from domain.history import wording
from domain.history.entries import (
    CurrentEntry,
    Position,
    RedactedViews,
    Revised,
    RevisedEntry,
    RevisedEvent,
    RevisedOutcome,
    Revision,
)
from domain.history.replay import Replayed, ReplayInput, replay
from domain.language.text import Phrase
from domain.world import AnyWorld

Reason = Literal["refused", "dice", "verdict"]


class HistoryChange(NamedTuple):
    """`amend` stands in for its entry; `slip` is a new entry, placed before `slip_before`."""

    undo: frozenset[int] = frozenset()
    redo: frozenset[int] = frozenset()
    amend: ReplayInput | None = None
    slip: ReplayInput | None = None
    slip_before: int = 0


class Conflict(Struct, frozen=True):
    seq: int
    reason: Reason
    detail: str


@dataclass
class Plan:
    world: AnyWorld | None = None
    """The world that it leads to: None where that is the present one, or is not known."""
    undone: list[int] = field(default_factory=list)
    restored: list[int] = field(default_factory=list)
    adjusted: list[int] = field(default_factory=list)
    conflicts: list[Conflict] = field(default_factory=list)
    conflict_reasons: dict[int, Phrase] = field(default_factory=dict)
    revisions: list[Revision] = field(default_factory=list)
    slipped: Replayed | None = None
    dice_owners: dict[str, str] = field(default_factory=dict)
    """As a context's, for the dice named `seq/name` that it gives to earlier entries."""
    hidden: set[int] = field(default_factory=set)
    """Those of the entries met that the table has not seen."""
    partial: bool = False
    """A preview stops at the first die that it would have to draw."""
    streams: defaultdict[str, list[RevisedEntry]] = field(default_factory=lambda: defaultdict(list))

    def events(self) -> list[tuple[str, DomainEvent]]:
        return [(stream, Revised(tuple(entries))) for stream, entries in self.streams.items()]


class OwnDiceNeeded(Exception):
    """The entry amended, restored or slipped in needs the server's dice, so nothing can `stop`."""


class _OutOfDice(Exception):
    pass


def input_for(current: CurrentEntry) -> ReplayInput:
    return ReplayInput(current.seq, current.asked, current.kept, current.waited)


class Planner:
    """`dealer` is None in a preview. `see` gives the table's view of a new decision."""

    def __init__(
        self,
        system: AnySystem,
        change: HistoryChange,
        policy: Policy,
        fair_dice: FairDice | None,
        see: Callable[[Replayed], RedactedViews],
    ) -> None:
        self.system, self.change, self.policy = system, change, policy
        self.fair_dice, self.see = fair_dice, see
        self.plan = Plan()
        self._targets = set(change.undo | change.redo)
        self._targets |= {
            replay_input.seq for replay_input in (change.amend, change.slip) if replay_input
        }
        self._orphan: NoBlow | None = None

    def walk(self, start: AnyWorld, entries: Iterable[CurrentEntry]) -> Plan:
        """`entries` are all those that follow `start`, in the order of play."""
        self.old, self.new = start.copy(), start.copy()
        try:
            converged = self._walk(entries)
        except _OutOfDice:
            self.plan.partial = True
            return self.plan
        if self._orphan and not self.plan.restored:
            raise self._orphan
        self.plan.world = None if converged else self.new
        return self.plan

    def _walk(self, entries: Iterable[CurrentEntry]) -> bool:
        same, slip = True, self.change.slip
        for current in entries:
            if slip and current.entry.position > Position.of(slip.seq, self.change.slip_before):
                self._slip_in(slip)
                same, slip = self.new.same_as(self.old), None
            is_target = current.seq in self._targets
            if same and not self._targets:
                return True
            if not (is_target or current.is_effective):
                continue
            if current.is_hidden:
                self.plan.hidden.add(current.seq)

            events = current.outcome.events
            if is_target:
                self._carry_out(current)
            elif same:
                self.new.fold(events)
            else:
                self._follow(current)
            if current.is_effective:
                self.old.fold(events)
            if is_target or not same:
                same = self.new.same_as(self.old)
        return False

    # The entries that the change is about

    def _slip_in(self, replay_input: ReplayInput) -> None:
        self._targets.discard(replay_input.seq)
        self.plan.slipped = self._decide_target(replay_input, prefix="")
        self.new = self.plan.slipped.decided.context.world.copy()

    def _carry_out(self, current: CurrentEntry) -> None:
        self._targets.discard(current.seq)
        if current.seq in self.change.undo:
            self._undo(current)
            return
        amend = self.change.amend
        listed = self.plan.adjusted if amend else self.plan.restored
        listed.append(current.seq)
        try:
            replayed = self._decide_target(amend or input_for(current), f"{current.seq}/")
            if not amend:
                _require_same_blow(current, replayed)
        except Problem as refusal:
            listed.pop()
            if isinstance(refusal, NoBlow) and not amend:
                self._orphan = refusal
            elif self.fair_dice and self.fair_dice.drawn:
                self._conflict(current, "refused", refusal.phrase)
            elif amend:
                raise
            else:
                # Nothing is malformed in a redo: it is the state that no longer suits its entry.
                kind = type(refusal) if isinstance(refusal, Refused) else Refused
                raise kind(wording.NOT_RESTORED(seq=current.seq, why=refusal.phrase)) from None
            return
        self._revise(current, replayed, amended=amend is not None)

    def _decide_target(self, replay_input: ReplayInput, prefix: str) -> Replayed:
        try:
            return replay(self.system, self.new, replay_input)
        except NeedsDie:
            if self.policy == "stop":
                raise OwnDiceNeeded from None
        return replay(self.system, self.new, replay_input, self._draw(prefix))

    # The entries that follow

    def _follow(self, current: CurrentEntry) -> None:
        attempt = self._try(current, self.new)
        if isinstance(attempt, Replayed) and attempt.decided.outcome == current.outcome:
            self.new = attempt.decided.context.world
            return
        # Where both worlds give the same new answer, only the rules have changed since.
        all_there = all(id_ in self.new.characters for id_ in current.latest.named)
        if all_there and _gist(attempt) == _gist(self._try(current, self.old)):
            self.new.fold(current.outcome.events)
            return

        if isinstance(attempt, Problem):
            if not isinstance(attempt, NoBlow):
                self._conflict(current, "refused", attempt.phrase)
            self._undo(current)
            return
        if isinstance(attempt, NeedsDie):
            self._conflict(current, "dice", wording.NEEDS_DIE(name=attempt.args[0]))
        elif _flips(current, attempt):
            self._conflict(current, "verdict", wording.FLIPS(text=attempt.decided.outcome.text))
        else:
            self._revise(current, attempt)
            return

        if self.policy != "recompute":
            self._undo(current)
            return
        if isinstance(attempt, NeedsDie):
            attempt = replay(
                self.system, self.new, input_for(current), self._draw(f"{current.seq}/")
            )
        self._revise(current, attempt)

    def _try(self, current: CurrentEntry, world: AnyWorld) -> Replayed | Problem | NeedsDie:
        try:
            replayed = replay(self.system, world, input_for(current))
            _require_same_blow(current, replayed)
        except (Problem, NeedsDie) as obstacle:
            return obstacle
        return replayed

    def _draw(self, prefix: str) -> Draw:
        fair_dice = self.fair_dice
        if fair_dice is None:
            raise _OutOfDice
        return lambda name, die: fair_dice.draw(prefix + name, die)

    # Writing the plan

    def _conflict(self, current: CurrentEntry, reason: Reason, why: Phrase) -> None:
        self.plan.conflict_reasons[current.seq] = why
        self.plan.conflicts.append(
            Conflict(current.seq, reason, why.say(self.new.campaign.language))
        )

    def _undo(self, current: CurrentEntry) -> None:
        self.plan.undone.append(current.seq)
        self._record(current, Revision(current.seq, current.entry.position.anchor))

    def _revise(self, current: CurrentEntry, replayed: Replayed, amended: bool = False) -> None:
        outcome, was = replayed.decided.outcome, current.outcome
        if not amended and (outcome.result, outcome.command) != (was.result, was.command):
            self.plan.adjusted.append(current.seq)
        revised = revised_outcome(replayed, self.see(replayed))
        self._record(
            current, Revision(current.seq, current.entry.position.anchor, revised, amended)
        )
        self.new = replayed.decided.context.world.copy()
        owners = replayed.decided.context.dice_owners
        self.plan.dice_owners |= {f"{current.seq}/{name}": who for name, who in owners.items()}

    def _record(self, current: CurrentEntry, revision: Revision) -> None:
        self.plan.revisions.append(revision)
        replaced = current.outcome.events if current.is_effective else ()
        note_revision(self.plan, revision, replaced)


def note_revision(plan: Plan, revision: Revision, replaced: Iterable[StoredEvent]) -> None:
    """Tells each aggregate that the entry touched, or now touches, which facts count."""
    events: dict[str, list[RevisedEvent]] = {event.stream: [] for event in replaced}
    for index, event in enumerate(revision.revised.outcome.events if revision.revised else ()):
        events.setdefault(event.stream, []).append(RevisedEvent(index, event.type, event.data))
    for stream, counted in events.items():
        plan.streams[stream].append(RevisedEntry(revision.seq, revision.anchor, tuple(counted)))


def revised_outcome(replayed: Replayed, views: RedactedViews) -> RevisedOutcome:
    outcome, context, _ = replayed.decided
    dice_and_form = (replayed.kept, outcome, views, replayed.parsed.named, context.answers)
    return RevisedOutcome(
        context.system.rules_version, replayed.asked, *dice_and_form, context.encounter_seq
    )


def _require_same_blow(current: CurrentEntry, replayed: Replayed) -> None:
    if replayed.decided.context.answers_blow not in (None, current.latest.answers):
        raise NoBlow(wording.OTHER_BLOW())


def _gist(attempt: Replayed | Problem | NeedsDie) -> Outcome | tuple[type, str]:
    return (
        attempt.decided.outcome if isinstance(attempt, Replayed) else (type(attempt), str(attempt))
    )


def _flips(current: CurrentEntry, replayed: Replayed) -> bool:
    verdict_in = replayed.command.verdict_in
    return verdict_in(current.outcome.result) != verdict_in(replayed.decided.outcome.result)
