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

from domain.commands.base import Policy
from domain.deciding import Form
from domain.dice.cup import Draw, NeedsDie
from domain.dice.fair import Dealer
from domain.errors import NoBlow, Problem, Refused
from domain.facts import Event
from domain.folding import fold_events
from domain.history import wording
from domain.history.entries import (
    Logged,
    Position,
    Revised,
    RevisedEntry,
    RevisedFact,
    Revision,
    Sights,
    Version,
)
from domain.history.replay import Order, Replayed, replay
from domain.state import AnyWorld
from domain.system import AnySystem
from domain.text import Phrase

Reason = Literal["refused", "dice", "verdict"]
_VERDICT = ("outcome", "hit", "winner")


class Change(NamedTuple):
    """`amend` stands in for its entry; `slip` is a new entry, placed before `slip_before`."""

    undo: frozenset[int] = frozenset()
    redo: frozenset[int] = frozenset()
    amend: Order | None = None
    slip: Order | None = None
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
    revisions: list[Revision] = field(default_factory=list)
    slipped: Replayed | None = None
    hidden: set[int] = field(default_factory=set)
    """Those of the entries met that the table has not seen."""
    partial: bool = False
    """A preview stops at the first die that it would have to draw."""
    streams: defaultdict[str, list[RevisedEntry]] = field(default_factory=lambda: defaultdict(list))

    def revised(self) -> list[Event]:
        return [Event.of(name, Revised(tuple(entries))) for name, entries in self.streams.items()]


class OwnDiceNeeded(Exception):
    """The entry amended, restored or slipped in needs the server's dice, so nothing can `stop`."""


class _OutOfDice(Exception):
    pass


def order_for(logged: Logged) -> Order:
    return Order(logged.seq, logged.asked, logged.kept, logged.waited)


class Planner:
    """`dealer` is None in a preview. `see` gives the table's view of a new decision."""

    def __init__(
        self,
        system: AnySystem,
        change: Change,
        policy: Policy,
        dealer: Dealer | None,
        see: Callable[[Replayed], Sights],
    ) -> None:
        self.system, self.change, self.policy = system, change, policy
        self.dealer, self.see = dealer, see
        self.plan = Plan()
        self._targets = set(change.undo | change.redo)
        self._targets |= {order.seq for order in (change.amend, change.slip) if order}
        self._orphan: NoBlow | None = None

    def walk(self, start: AnyWorld, entries: Iterable[Logged]) -> Plan:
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

    def _walk(self, entries: Iterable[Logged]) -> bool:
        same, slip = True, self.change.slip
        for logged in entries:
            if slip and logged.entry.position > Position.of(slip.seq, self.change.slip_before):
                self._slip_in(slip)
                same, slip = self.new.same_as(self.old), None
            is_target = logged.seq in self._targets
            if same and not self._targets:
                return True
            if not (is_target or logged.is_effective):
                continue
            if logged.is_hidden:
                self.plan.hidden.add(logged.seq)

            events = logged.form.events
            if is_target:
                self._carry_out(logged)
            elif same:
                fold_events(self.system.blanks, self.new, events)
            else:
                self._follow(logged)
            if logged.is_effective:
                fold_events(self.system.blanks, self.old, events)
            if is_target or not same:
                same = self.new.same_as(self.old)
        return False

    # The entries that the change is about

    def _slip_in(self, order: Order) -> None:
        self._targets.discard(order.seq)
        self.plan.slipped = self._decide_target(order, prefix="")
        self.new = self.plan.slipped.decided.table.world.copy()

    def _carry_out(self, logged: Logged) -> None:
        self._targets.discard(logged.seq)
        if logged.seq in self.change.undo:
            self._undo(logged)
            return
        amend = self.change.amend
        listed = self.plan.adjusted if amend else self.plan.restored
        listed.append(logged.seq)
        try:
            replayed = self._decide_target(amend or order_for(logged), f"{logged.seq}/")
            if not amend:
                _require_same_blow(logged, replayed)
        except Problem as refusal:
            listed.pop()
            if isinstance(refusal, NoBlow) and not amend:
                self._orphan = refusal
            elif self.dealer and self.dealer.drawn:
                self._conflict(logged, "refused", refusal.phrase)
            elif amend:
                raise
            else:
                # Nothing is malformed in a redo: it is the state that no longer suits its entry.
                kind = type(refusal) if isinstance(refusal, Refused) else Refused
                raise kind(wording.NOT_RESTORED(seq=logged.seq, why=refusal.phrase)) from None
            return
        self._revise(logged, replayed, amended=amend is not None)

    def _decide_target(self, order: Order, prefix: str) -> Replayed:
        try:
            return replay(self.system, self.new, order)
        except NeedsDie:
            if self.policy == "stop":
                raise OwnDiceNeeded from None
        return replay(self.system, self.new, order, self._draw(prefix))

    # The entries that follow

    def _follow(self, logged: Logged) -> None:
        outcome = self._try(logged, self.new)
        if isinstance(outcome, Replayed) and outcome.decided.form == logged.form:
            self.new = outcome.decided.table.world
            return
        # Where both worlds give the same new answer, only the rules have changed since.
        all_there = all(id_ in self.new.characters for id_ in logged.latest.named)
        if all_there and _gist(outcome) == _gist(self._try(logged, self.old)):
            fold_events(self.system.blanks, self.new, logged.form.events)
            return

        if isinstance(outcome, Problem):
            if not isinstance(outcome, NoBlow):
                self._conflict(logged, "refused", outcome.phrase)
            self._undo(logged)
            return
        if isinstance(outcome, NeedsDie):
            self._conflict(logged, "dice", wording.NEEDS_DIE(name=outcome.args[0]))
        elif _flips(logged.form, outcome.decided.form):
            self._conflict(logged, "verdict", wording.FLIPS(text=outcome.decided.form.text))
        else:
            self._revise(logged, outcome)
            return

        if self.policy != "recompute":
            self._undo(logged)
            return
        if isinstance(outcome, NeedsDie):
            outcome = replay(self.system, self.new, order_for(logged), self._draw(f"{logged.seq}/"))
        self._revise(logged, outcome)

    def _try(self, logged: Logged, world: AnyWorld) -> Replayed | Problem | NeedsDie:
        try:
            replayed = replay(self.system, world, order_for(logged))
            _require_same_blow(logged, replayed)
        except (Problem, NeedsDie) as obstacle:
            return obstacle
        return replayed

    def _draw(self, prefix: str) -> Draw:
        dealer = self.dealer
        if dealer is None:
            raise _OutOfDice
        return lambda name, die: dealer.draw(prefix + name, die)

    # Writing the plan

    def _conflict(self, logged: Logged, reason: Reason, why: Phrase) -> None:
        self.plan.conflicts.append(
            Conflict(logged.seq, reason, why.say(self.new.campaign.language))
        )

    def _undo(self, logged: Logged) -> None:
        self.plan.undone.append(logged.seq)
        self._record(logged, Revision(logged.seq, logged.entry.position.anchor))

    def _revise(self, logged: Logged, replayed: Replayed, amended: bool = False) -> None:
        form, was = replayed.decided.form, logged.form
        if not amended and (form.result, form.command) != (was.result, was.command):
            self.plan.adjusted.append(logged.seq)
        version = version_of(replayed, self.see(replayed))
        self._record(logged, Revision(logged.seq, logged.entry.position.anchor, version, amended))
        self.new = replayed.decided.table.world.copy()

    def _record(self, logged: Logged, revision: Revision) -> None:
        self.plan.revisions.append(revision)
        replaced = logged.form.events if logged.is_effective else ()
        note_revision(self.plan, revision, replaced)


def note_revision(plan: Plan, revision: Revision, replaced: Iterable[Event]) -> None:
    """Tells each aggregate that the entry touched, or now touches, which facts count."""
    facts: dict[str, list[RevisedFact]] = {event.stream: [] for event in replaced}
    for index, event in enumerate(revision.version.form.events if revision.version else ()):
        facts.setdefault(event.stream, []).append(RevisedFact(index, event.type, event.data))
    for stream, counted in facts.items():
        plan.streams[stream].append(RevisedEntry(revision.seq, revision.anchor, tuple(counted)))


def version_of(replayed: Replayed, sights: Sights) -> Version:
    form, table = replayed.decided
    dice_and_form = (replayed.kept, form, sights, replayed.parsed.named, table.answers)
    return Version(table.system.rules_version, replayed.asked, *dice_and_form, table.scene)


def _require_same_blow(logged: Logged, replayed: Replayed) -> None:
    if logged.entry.type == "defend" and replayed.decided.table.answers != logged.latest.answers:
        raise NoBlow(wording.OTHER_BLOW())


def _gist(outcome: Replayed | Problem | NeedsDie) -> Form | tuple[type, str]:
    return outcome.decided.form if isinstance(outcome, Replayed) else (type(outcome), str(outcome))


def _flips(was: Form, now: Form) -> bool:
    def verdict(form: Form) -> list[object]:
        # A blow that waits for a defence has hit, as far as its attack goes.
        result = form.result | {"hit": True} if form.result.get("pending") else form.result
        return [result.get(name) for name in _VERDICT]

    return verdict(was) != verdict(now)
