"""Taking hold of someone, and breaking free of a hold or of paralysis."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Literal

from msgspec.structs import replace

from domain.dice.rolls import Roll
from domain.engine.context import Actor
from domain.engine.events import stored_as
from domain.engine.fields import Flag, Number, Ref
from domain.errors import Gone, Invalid, Refused
from domain.language.text import Text
from domain.mechanics.checks import check_fields
from domain.mechanics.purposes import not_with
from domain.mechanics.terms import Term, attack_modifier
from domain.rules.tianmu import conditions
from domain.rules.tianmu.attempts import (
    DualityCommand,
    PlannedRoll,
    TianmuCheckResult,
    attempt,
    trial,
)
from domain.rules.tianmu.budgets import BudgetEvent, leave_opening, sit_out, take_action
from domain.rules.tianmu.dice import CHECK_DICE
from domain.rules.tianmu.skills import SkillOptions
from domain.rules.tianmu.state import Budget, TianmuActor, TianmuContext
from domain.rules.tianmu.words import Condition
from domain.visibility.markers import DIFFICULTY, Visibility

_GRAPPLES = Text(fr="{who} tente d'agripper {target}", en="{who} tries to grapple {target}")
_LOCKED = Text(
    fr="{who} et {target} subissent l'état « {condition} ».",
    en="{who} and {target} are now “{condition}”.",
)
_ONESELF = Text(fr="{who} ne peut pas s'agripper.", en="{who} cannot grapple themselves.")
_ESCAPES = Text(fr="{who} tente de se libérer", en="{who} tries to break free")
_RESTS = Text(fr="{who} laisse passer la paralysie.", en="{who} waits out the paralysis.")
_NOT_HELD = Text(fr="Rien ne retient {who}.", en="Nothing is holding {who}.")
_NOT_HELD_BY = Text(fr="{other} ne retient pas {who}.", en="{other} is not holding {who}.")
_BREAKS = Text(fr="{who} échappe à {other}.", en="{who} slips away from {other}.")
_NO_GRAPPLER = Text(
    fr="Aucun jet n'a fixé la force de la prise sur {who} : indiquez « difficulty ».",
    en="No roll set the strength of the hold on {who}: give a “difficulty”.",
)


@stored_as("tianmu.FreeActionEarned")
class FreeActionEarned(BudgetEvent, frozen=True):
    def use(self, budget: Budget) -> Budget:
        return replace(budget, free_action=True)


def release_retired(context: TianmuContext) -> None:
    for actor in context.in_play():
        for id_ in actor.sheet.holds:
            if context.world.characters[id_].retired:
                conditions.end(Actor(context, id_), Condition.GRAPPLED)


class _GrappleCommand(SkillOptions, DualityCommand):
    def plan_roll(self, context: TianmuContext) -> PlannedRoll:
        actor = context.character(self.character)
        return PlannedRoll(actor, self.skill_of(actor), self.options, physical=True)

    def rolls(self, context: TianmuContext) -> Iterable[Roll[Any]]:
        return self.rolls_for(self.plan_roll(context))


class Grapple(conditions.SightOptions, _GrappleCommand):
    """Rolls against the target's evasion. A success leaves both Grappled."""

    caption = Text(fr="Agripper", en="Grapple")
    dice_names = (*CHECK_DICE, "d20")

    type: Literal["grapple"]
    target: Ref

    def plan_roll(self, context: TianmuContext) -> PlannedRoll:
        return super().plan_roll(context)._replace(fights=True, contact=[self.target])

    def terms(self, context: TianmuContext) -> Iterator[Term]:
        yield from super().terms(context)
        yield from attack_modifier(self.modifier)

    def is_violent(self, actor: TianmuActor) -> bool:
        return True

    def decide(self, context: TianmuContext) -> TianmuCheckResult:
        planned, target = self.plan_roll(context), context.character(self.target)
        actor = planned.actor
        if target.id == actor.id:
            raise Refused(_ONESELF(who=actor))
        self.require_sight(actor, target)
        conditions.require_not_petrified(target)
        take_action(actor)
        helpless = conditions.held_as(target, Condition.PARALYSED)
        beat = trial(context, planned.commit(), target.sheet.profile.evasion, certain=helpless)
        judgement = attempt(actor, _GRAPPLES(who=actor, target=target), beat, target.visibility)
        if judgement.success:
            context.tell(_LOCKED(who=actor, target=target, condition=Condition.GRAPPLED))
            for one, other in ((actor, target), (target, actor)):
                conditions.apply(one, Condition.GRAPPLED, 1)
                one.emit(conditions.HoldTaken(other.id, judgement.total))
        duality = self.conclude(actor, not judgement.success, planned.is_art)
        return TianmuCheckResult(*check_fields(judgement), duality)


class Escape(_GrappleCommand):
    """Rolls to end paralysis, or else every hold or only the `target`'s.

    With `rest`, gives up the round to end paralysis.
    """

    caption = Text(fr="Se libérer", en="Break free")
    open_fields = ("rest", "difficulty")

    type: Literal["escape"]
    target: Ref | None = None
    difficulty: Annotated[Number | None, DIFFICULTY] = None
    rest: Flag = False

    def decide(self, context: TianmuContext) -> TianmuCheckResult:
        planned = self.plan_roll(context)
        actor = planned.actor
        if self.rest:
            self._wait_out(actor)
            return TianmuCheckResult(None, None, None, None, None)

        condition = Condition.PARALYSED if actor.level(Condition.PARALYSED) else Condition.GRAPPLED
        if not actor.level(condition):
            raise Gone(_NOT_HELD(who=actor))
        holder = self._holder(actor) if condition is Condition.GRAPPLED else None
        difficulty, visibility = self._to_beat(actor, condition, holder)
        take_action(actor, despite=[Condition.PARALYSED])
        beat = trial(context, planned.commit(), difficulty)
        judgement = attempt(actor, _ESCAPES(who=actor), beat, visibility)
        if judgement.success and holder:
            context.tell(_BREAKS(who=actor, other=holder))
            conditions.part(actor, holder)
        elif judgement.success:
            conditions.end(actor, condition)
        duality = self.conclude(actor, not judgement.success, planned.is_art)
        if judgement.success and actor.is_pc and actor.in_encounter:
            # They carry on with their action, even after a roll with Fear.
            actor.emit(FreeActionEarned())
            leave_opening(actor, None)
        return TianmuCheckResult(*check_fields(judgement), duality)

    def _holder(self, actor: TianmuActor) -> TianmuActor | None:
        """Nobody in particular is behind a condition that the GM applied."""
        if self.target is None or not actor.sheet.holds:
            return None
        other = actor.context.character(self.target)
        if other.id not in actor.sheet.holds:
            raise Gone(_NOT_HELD_BY(who=actor, other=other))
        return other

    def _to_beat(
        self, actor: TianmuActor, condition: Condition, holder: TianmuActor | None
    ) -> tuple[int, Visibility]:
        if self.difficulty is not None:
            return self.difficulty, None
        held = actor.state.conditions[condition]
        if condition is Condition.PARALYSED:
            return held.level, held.secret
        holds = actor.sheet.holds
        if not holds:
            raise Invalid(_NO_GRAPPLER(who=actor), field="difficulty")
        return holds[holder.id] if holder else max(holds.values()), held.secret

    def _wait_out(self, actor: TianmuActor) -> None:
        not_with("rest", self, "field", "specialisation", "difficulty", "modifier", "advantage")
        conditions.require_condition(actor, Condition.PARALYSED)
        take_action(actor, despite=[Condition.PARALYSED])
        actor.context.tell(_RESTS(who=actor))
        conditions.end(actor, Condition.PARALYSED)
        sit_out(actor)
