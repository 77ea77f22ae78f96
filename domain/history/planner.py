"""Planning a change to the past: walk on from it, folding the world without it and with it.

Nothing tracks what an entry reads or writes. Every later entry is decided again until the two
worlds are the same once more, so no knock-on effect can be missed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from copy import copy
from functools import partial
from itertools import chain, tee

from domain.character import CHARACTER, BlowSettled
from domain.dice.fair import FairDice
from domain.dice.rolls import Die
from domain.dice.source import Draw, NeedsDie
from domain.engine.commands import Choice, Policy
from domain.engine.decide import Outcome
from domain.engine.system import AnySystem
from domain.errors import Gone, NoBlow, Problem, Refused, UnknownName
from domain.history import wording
from domain.history.entries import CurrentEntry, Position, RedactedViews, waivers_in
from domain.history.keeping import Attempt, Retelling
from domain.history.plan import Conflict, HistoryChange, Plan
from domain.history.replay import Replayed, ReplayInput, replay
from domain.language.text import BLANK
from domain.world import AnyWorld


class OwnDiceNeeded(Exception):
    """The entry amended, restored or slipped in needs the server's dice, so nothing can `stop`."""


class ChoiceNeedsDie(Exception):
    """What was chosen for an entry needs the server's dice, in a change that may yet `stop`."""


class _OutOfDice(Exception):
    pass


class Planner:
    """`fair_dice` is None in a preview. `redact` gives the table's views of a new decision."""

    def __init__(
        self,
        system: AnySystem,
        change: HistoryChange,
        policy: Policy,
        choices: Mapping[int, Choice],
        fair_dice: FairDice | None,
        redact: Callable[[Replayed], RedactedViews],
    ) -> None:
        self.system, self.change, self.policy, self.choices = system, change, policy, choices
        self.fair_dice, self.redact = fair_dice, redact
        self.plan = Plan()
        self._targets = set(change.undo | change.redo | change.dependents)
        self._targets |= {entry.seq for entry in (change.amend, change.slip) if entry}
        self._orphan: NoBlow | None = None

    def walk(self, start: AnyWorld, entries: Iterable[CurrentEntry]) -> Plan:
        """`entries` are all those that follow `start`, in the order of play."""
        self.old, self.new = start.copy(), start.copy()
        [self._entries] = tee(entries, 1)
        try:
            converged = self._walk()
        except _OutOfDice:
            self.plan.partial = True
            return self.plan
        if self._orphan and not self.plan.restored:
            raise self._orphan
        self.plan.world = None if converged else self.new
        return self.plan

    def _walk(self) -> bool:
        same, slip = True, self.change.slip
        for current in self._entries:
            if slip and current.entry.position > Position.of(slip.seq, self.change.slip_before):
                self._slip_in(slip, current)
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

    def _slip_in(self, entry: ReplayInput, before: CurrentEntry) -> None:
        self._targets.discard(entry.seq)
        draw = self._own_draw("")
        slipped = replay(self.system, self.new, entry, draw)
        blows = {blow for blow in slipped.decided.context.undefended_blows if blow[0] != entry.seq}
        if self._keeps_any(self._defences_of(blows, chain([before], copy(self._entries)))):
            sparing = entry._replace(dice=slipped.dice, waivers={"waive": True})
            slipped = replay(self.system, self.new, sparing, draw)
        self.plan.slipped, self.new = slipped, slipped.decided.context.world.copy()

    def _carry_out(self, current: CurrentEntry) -> None:
        self._targets.discard(current.seq)
        if current.seq in self.change.undo:
            self.plan.undo(current)
        elif self.change.amend:
            self._amend(current, self.change.amend)
        else:
            self._restore(current)

    def _amend(self, current: CurrentEntry, entry: ReplayInput) -> None:
        """Its own flip is no conflict, so only a choice made for it keeps its verdict."""
        retelling, draw = self._retelling(current, self.new), self._own_draw(f"{current.seq}/")
        attempt = retelling.with_own_waivers(entry)
        sets_verdict = entry.asked.get("verdict") not in (None, current.asked.get("verdict"))
        conflict = None if sets_verdict else self._conflict(current, attempt)
        if conflict and self.choices.get(current.seq) == "keep":
            attempt = retelling.keep(entry, draw)
            self.plan.keep(conflict)
        elif isinstance(attempt, NeedsDie):
            attempt = retelling.attempt(entry, draw)
        if isinstance(attempt, Replayed):
            attempt = self._sparing_defence(retelling, entry, attempt)
        if not isinstance(attempt, Replayed):
            raise attempt
        self._revise(current, attempt, amended=True)

    def _restore(self, current: CurrentEntry) -> None:
        retelling, entry = self._retelling(current, self.new), ReplayInput.of(current)
        attempt = retelling.with_own_waivers(entry, first=[entry.waivers] if entry.waivers else [])
        policy, conflict = self._policy_for(current), self._conflict(current, attempt)
        is_dependent = current.seq in self.change.dependents
        must_fit = policy in ("stop", "cascade") or current.seq in self.change.with_other_causes
        if conflict and is_dependent and must_fit:
            return
        if conflict and policy == "keep":
            attempt = retelling.keep(entry, self._own_draw(f"{current.seq}/"))
            if isinstance(attempt, Replayed):
                self.plan.keep(conflict)
        elif isinstance(attempt, NeedsDie):
            attempt = retelling.attempt(entry, self._own_draw(f"{current.seq}/"))

        if isinstance(attempt, Replayed):
            self._revise(current, self._sparing_defence(retelling, entry, attempt))
        elif isinstance(attempt, Problem) and not is_dependent:
            self._refuse_restoring(current, attempt)

    def _refuse_restoring(self, current: CurrentEntry, refusal: Problem) -> None:
        if isinstance(refusal, NoBlow):
            self._orphan = refusal
        elif self.fair_dice and self.fair_dice.drawn:
            self.plan.conflicts.append(Conflict(current.seq, "refused", refusal.phrase))
        else:
            # Nothing is malformed in a redo: it is the state that no longer suits its entry.
            kind = type(refusal) if isinstance(refusal, Refused) else Refused
            raise kind(wording.NOT_RESTORED(seq=current.seq, why=refusal.phrase))

    # The entries that follow

    def _follow(self, current: CurrentEntry) -> None:
        retelling, entry = self._retelling(current, self.new), ReplayInput.of(current)
        former = self.change.former_waivers.get(current.seq)
        attempt = retelling.with_own_waivers(entry, first=[former] if former else [])
        policy = self._policy_for(current)
        if policy == "keep" and self._answers_another_call(current, attempt):
            attempt = Gone(wording.OTHER_CALL())
        if isinstance(attempt, Replayed) and attempt.outcome == current.outcome:
            self.new = attempt.decided.context.world
            return
        # Where both worlds give the same new answer, only the rules have changed since.
        if all(id_ in self.new.characters for id_ in current.latest.named):
            on_old = self._retelling(current, self.old).attempt(entry)
            if _gist(attempt) == _gist(on_old) and not _rewrites_a_blank(current, attempt):
                self.new.fold(current.outcome.events)
                return

        conflict = self._conflict(current, attempt)
        if conflict and policy == "keep":
            if not isinstance(attempt, Gone):
                attempt = retelling.keep(entry, self._draw(current.seq))
            self._keep(current, attempt, conflict)
            return
        if conflict and not isinstance(attempt, NoBlow):
            self.plan.conflicts.append(conflict)
            self.plan.unsettled += [conflict] if policy == "stop" else []
        if isinstance(attempt, NeedsDie) and policy == "recompute":
            attempt = retelling.attempt(entry, self._draw(current.seq))
        if isinstance(attempt, Replayed) and (conflict is None or policy == "recompute"):
            self._revise(current, self._sparing_defence(retelling, entry, attempt))
        else:
            self.plan.undo(current)

    def _keep(self, current: CurrentEntry, kept: Attempt, conflict: Conflict) -> None:
        still = self._conflict(current, kept)
        if isinstance(kept, Replayed) and not still:
            self.plan.keep(conflict)
            self._revise(current, kept)
        else:
            self.plan.conflicts.append(still or conflict)
            self.plan.moot += [current.seq] if isinstance(kept, Gone | UnknownName) else []
            self.plan.undo(current)

    def _conflict(self, current: CurrentEntry, attempt: Attempt) -> Conflict | None:
        if isinstance(attempt, Problem):
            return Conflict(current.seq, "refused", attempt.phrase)
        if isinstance(attempt, NeedsDie):
            return Conflict(current.seq, "dice", wording.NEEDS_DIE(name=attempt.name))
        if not attempt.has_verdict_of(current.outcome.result):
            return Conflict(current.seq, "verdict", wording.FLIPS(text=attempt.outcome.text))
        return None

    def _answers_another_call(self, current: CurrentEntry, attempt: Attempt) -> bool:
        call = attempt.decided.context.answers_call if isinstance(attempt, Replayed) else None
        if call in (None, current.latest.answers):
            return False
        was = self._retelling(current, self.old).attempt(ReplayInput.of(current))
        return isinstance(was, Replayed) and was.decided.context.answers_call != call

    # Defences that were told

    def _sparing_defence(
        self, retelling: Retelling, entry: ReplayInput, replayed: Replayed
    ) -> Replayed:
        """Lets a blow go on waiting, where the entry that answers it is to be kept."""
        if not self._keeps_any(self._defences_lost(retelling.told, replayed)):
            return replayed
        waivers = waivers_in(replayed.outcome.command, replayed.asked) | {"waive": True}
        waiting = retelling.attempt(entry._replace(dice=replayed.dice, waivers=waivers))
        if not isinstance(waiting, Replayed) or self._defences_lost(retelling.told, waiting):
            return replayed
        self.plan.keep(Conflict(entry.seq, "refused", wording.LANDS_SOONER()))
        return waiting

    def _defences_lost(self, current: CurrentEntry, replayed: Replayed) -> list[CurrentEntry]:
        """The later entries that answer a blow which now lands here."""
        blows = replayed.decided.context.undefended_blows - _blows_settled(current)
        # A blow that already lands at once has no defence, unless one is yet to be restored.
        if not (current.waits or (current.waited and self._targets)):
            blows = {(entry, target) for entry, target in blows if entry != current.seq}
        return self._defences_of(blows, copy(self._entries))

    def _defences_of(
        self, blows: set[tuple[int, str]], ahead: Iterable[CurrentEntry]
    ) -> list[CurrentEntry]:
        """Reads ahead only until each of those blows is settled."""
        defences = []
        for later in ahead if blows else ():
            is_restored = later.seq in self._targets and later.seq not in self.change.undo
            if not (later.is_effective or is_restored):
                continue
            settled = blows & _blows_settled(later)
            is_answer = any(entry == later.latest.answers for entry, _ in settled)
            if is_answer and later.seq not in self.change.undo:
                defences.append(later)
            blows = blows - settled
            if not blows:
                break
        return defences

    def _keeps_any(self, entries: Iterable[CurrentEntry]) -> bool:
        return any(self._policy_for(one) == "keep" for one in entries)

    # Shared steps

    def _retelling(self, current: CurrentEntry, world: AnyWorld) -> Retelling:
        return Retelling(self.system, world, current, partial(self._defences_lost, current))

    def _policy_for(self, current: CurrentEntry) -> Policy:
        return self.choices.get(current.seq, self.policy)

    def _revise(self, current: CurrentEntry, replayed: Replayed, amended: bool = False) -> None:
        self.plan.revise(current, replayed, self.redact(replayed), amended)
        self.new = replayed.decided.context.world.copy()

    def _own_draw(self, prefix: str) -> Draw:
        return partial(self._draw_die, prefix, OwnDiceNeeded())

    def _draw(self, seq: int) -> Draw:
        return partial(self._draw_die, f"{seq}/", ChoiceNeedsDie(seq))

    def _draw_die(self, prefix: str, refusal: Exception, name: str, die: Die) -> int:
        """A change that may yet stop draws nothing, or its sender could peek at the die."""
        if self.policy == "stop":
            raise refusal
        if self.fair_dice is None:
            raise _OutOfDice
        return self.fair_dice.draw(prefix + name, die)


def _blows_settled(current: CurrentEntry) -> set[tuple[int, str]]:
    """The entry and the target of each, since one attack may strike two targets."""
    return {
        (event.entry, one.stream.removeprefix(CHARACTER))
        for one in current.outcome.events
        if one.type == BlowSettled.topic and isinstance(event := one.decode(), BlowSettled)
    }


def _rewrites_a_blank(current: CurrentEntry, attempt: Attempt) -> bool:
    """A redaction can leave an edit with nothing to change, while its events restate the sheet."""
    if not isinstance(attempt, Replayed) or BLANK not in str(current.asked):
        return False
    return len(attempt.outcome.events) < len(current.outcome.events)


def _gist(attempt: Attempt) -> Outcome | tuple[type, str]:
    return attempt.outcome if isinstance(attempt, Replayed) else (type(attempt), str(attempt))
