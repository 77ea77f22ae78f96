"""Checks: two d6, a field and a specialisation, to beat a difficulty."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Annotated, Any

from domain.dice.rolls import Roll
from domain.engine.fields import Flag, Number, Word
from domain.language.text import Phrase, Text
from domain.mechanics.checks import Check, check_fields
from domain.rules.tianmu.attempts import (
    DualityCommand,
    Near,
    PlannedRoll,
    TianmuCheckResult,
    attempt,
    trial,
)
from domain.rules.tianmu.budgets import take_action
from domain.rules.tianmu.conditions import held_as, strength
from domain.rules.tianmu.duality import DualityOptions
from domain.rules.tianmu.skills import SkillOptions
from domain.rules.tianmu.state import TianmuActor, TianmuContext
from domain.rules.tianmu.words import Condition
from domain.visibility.markers import DIFFICULTY

_CHECKS = Text(fr="{who} fait un test[ {skill:de}]", en="{who} makes a check[ of {skill}]")
_TERMS = Text(fr="{skill}[, à plus de {difficulty}]", en="{skill}[, to beat {difficulty}]")
_BARE_DICE = "2d6"


class Threat(Word):
    CORRUPTION = "corruption", "corruption", "corruption", "corrupted", "corrompu"


class TianmuCheckTerms(DualityOptions, SkillOptions):
    difficulty: Annotated[Number | None, DIFFICULTY] = None
    modifier: Number = 0
    near: Near = []
    physical: Flag | None = None
    stealth: Flag = False
    magic_sight: Flag = False
    against: Threat | None = None

    def worded(self, actor: TianmuActor) -> Phrase:
        skill = actor.own(self.skill_of(actor).label or _BARE_DICE)
        return _TERMS(skill=skill, difficulty=actor.context.about_difficulty(self.difficulty))


class TianmuCheck(Check, TianmuCheckTerms, DualityCommand):
    """Rolls two d6 plus a field and a specialisation, to beat the difficulty."""

    def rolls(self, context: TianmuContext) -> Iterable[Roll[Any]]:
        check, actor = self.as_called(context), context.character(self.character)
        return check.rolls_for(check._plan_roll(actor))

    def decide(self, context: TianmuContext) -> TianmuCheckResult:
        check, actor = self.take_call(context), context.character(self.character)
        planned = check._plan_roll(actor)
        if not self.answer:
            take_action(actor)
        sneaks = check.stealth and not check.magic_sight
        unseen = held_as(actor, Condition.INVISIBLE) if sneaks else None
        beat = trial(context, planned.commit(), check.difficulty, certain=unseen)
        judgement = attempt(actor, _CHECKS(who=actor, skill=actor.own(planned.skill.label)), beat)
        duality = check.conclude(actor, judgement.success is False, planned.is_art)
        return TianmuCheckResult(*check_fields(judgement), duality)

    def _plan_roll(self, actor: TianmuActor) -> PlannedRoll:
        bonus = actor.level(Condition.PURIFICATION) if self.against is Threat.CORRUPTION else 0
        if self.stealth:
            around = [actor, *map(actor.context.character, self.near)]
            bonus -= max(strength(one, Condition.LIGHT) for one in around)
        skill = self.skill_of(actor)
        physical = skill.is_physical(actor.context, self.physical)
        return PlannedRoll(actor, skill, self.options, bonus, physical)
