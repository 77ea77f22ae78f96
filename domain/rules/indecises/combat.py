"""Attacks, and the defences that may stop them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Literal

from msgspec.structs import astuple, replace

from domain.character import Blow
from domain.dice.rolls import Judgement, Roll
from domain.engine.fields import FreeText, Label, Ref
from domain.errors import Refused
from domain.json import Json
from domain.language.names import match
from domain.language.text import Text
from domain.mechanics.blows import MISSED, Attack, AttackResult, Defence, DefenceResult, Defend
from domain.mechanics.checks import CheckResult, check_fields
from domain.mechanics.terms import Term
from domain.rules.indecises.actions import Action, leap_in, require_another
from domain.rules.indecises.checks import (
    GRADES,
    DifficultyField,
    PercentileTrial,
    ability_bonus,
    find_skill,
    grade_of,
    say_difficulty,
    score,
    take_penalties,
    trial_at,
)
from domain.rules.indecises.dice import D100, DEFENCE_D100, Percentile
from domain.rules.indecises.locations import guess_zone, suffer_located_hit
from domain.rules.indecises.pools import lack_of_points, pay_points
from domain.rules.indecises.state import IndecisesActor, IndecisesContext, Weapon
from domain.rules.indecises.words import Characteristic, Difficulty, Zone
from domain.rules.indecises.wounds import hurt, incapacity, require_able
from domain.visibility.markers import TOTAL, Mark

PERFECT = len(GRADES) - 1
DEFENCE_POINTS = 1
_UNARMED = ("unarmed", "bare hands", "mains nues", "à mains nues")

_A_WEAPON = Text(fr="Arme", en="Weapon")
_BARE_HANDS = Text(fr="à mains nues", en="unarmed")
_ATTACKS = Text(
    fr="{who} attaque[ {target}][ ({weapon})][ en visant « {location} »].",
    en="{who} attacks[ {target}][ ({weapon})][, aiming at “{location}”].",
)
_ON_TARGET = Text(
    fr="L'attaque[ {difficulty}] réussit : {score}.",
    en="The[ {difficulty}] attack succeeds: {score}.",
)
_WIDE = Text(
    fr="L'attaque[ {difficulty}] échoue : {score}.", en="The[ {difficulty}] attack fails: {score}."
)
_OWN_BLOW = Text(
    fr="{who} ne peut pas s'interposer devant son propre coup.",
    en="{who} cannot step in front of their own blow.",
)
_PARRIES = Text(
    fr="{who} réussit sa défense[ ({skill})] : {total}[ contre {needed}].",
    en="{who} stops the blow[ ({skill})]: {total}[ against {needed}].",
)
_TOO_SLOW = Text(
    fr="{who} rate sa défense[ ({skill})] : {total}[ contre {needed}].",
    en="{who} fails to defend[ ({skill})]: {total}[ against {needed}].",
)


class GradedAttackResult(AttackResult, frozen=True):
    """`grade` runs from 0 to 4, by the campaign's thresholds, which are house defaults."""

    grade: Annotated[int, TOTAL]
    zone: str | None


class GradedDefenceResult(DefenceResult, frozen=True):
    """`grade` runs from 0 to 4, by the campaign's thresholds, which are house defaults."""

    grade: Annotated[int | None, TOTAL]


class IndecisesAttack(Action, Attack):
    """Attacks with a weapon. A hit deals its wounds, +1 at grade 4 (a house default)."""

    open_fields = (*Attack.open_fields, "difficulty", "location", "zone", "heroic")

    type: Literal["attack"]
    weapon: Label | None = None
    difficulty: DifficultyField = Difficulty.NORMAL
    location: Annotated[FreeText, Mark.KEYWORD] | None = None
    zone: Zone | None = None

    @classmethod
    def decided_by_texts(cls, sent: Json) -> Json:
        zone = guess_zone(sent.get("location") or "")
        return {} if sent.get("zone") or zone is Zone.OTHER else {"zone": zone.value}

    def rolls(self, context: IndecisesContext) -> Iterable[Roll[Any]]:
        return self.possible_rolls(context) if self.defence is Defence.ACTIVE else [D100]

    def possible_rolls(self, context: IndecisesContext) -> Iterable[Roll[Any]]:
        return [D100, DEFENCE_D100]

    def terms(self, context: IndecisesContext) -> Iterator[Term]:
        yield from super().terms(context)
        if self.difficulty is Difficulty.EASY:
            yield Term("difficulty")

    def decide(self, context: IndecisesContext) -> GradedAttackResult:
        actor, target = context.character(self.character), context.character(self.target)
        name, weapon = self._weapon(actor)
        zone = self.zone or (guess_zone(self.location) if self.location else None)
        blow = self.aim(target, traits={"zone": (zone or Zone.OTHER).value})
        self.take_action(actor)
        aimed = self.location or self.zone
        context.tell(_ATTACKS(who=actor, target=target, weapon=actor.own(name), location=aimed))

        # A weapon may call for a skill that its bearer has never learnt.
        skill = match(weapon.skill, actor.sheet.profile.skills) if weapon.skill else None
        bonus = ability_bonus(actor, weapon.characteristic, skill) + self.modifier
        trial = trial_at(context, self.difficulty, bonus - take_penalties(actor))
        _, judgement = context.roll_check(actor, trial)
        said = _ON_TARGET if judgement.success else _WIDE
        difficulty = say_difficulty(context, self.difficulty)
        context.tell(said(difficulty=difficulty, score=score(context, trial, judgement)))

        grade = grade_of(context, judgement.total)
        wounds = weapon.wounds + (1 if grade == PERFECT else 0) + self.damage_bonus
        blow = replace(blow, total=judgement.total, damage=max(0, wounds))
        landing = self.strike(target, blow) if judgement.success else MISSED
        located = zone.value if zone else None
        return GradedAttackResult(*check_fields(judgement), *landing, grade, located)

    def _weapon(self, actor: IndecisesActor) -> tuple[str | Text, Weapon]:
        weapons = actor.sheet.profile.weapons
        wanted = self.weapon or next(iter(weapons), None)
        if wanted is None or (match(wanted, _UNARMED) and not actor.spelling(wanted, weapons)):
            return _BARE_HANDS, Weapon()
        name = actor.find(_A_WEAPON, wanted, weapons)
        return name, weapons[name]


class IndecisesDefend(Defend):
    """Spends 1 action point on a check that must reach the attack's total (a house default).

    With `heroic`, it spends 1 Destiny instead, on the blow that waits for that other character.
    """

    open_fields = (*Defend.open_fields, "characteristic", "heroic")
    protege_field = "heroic"

    characteristic: Characteristic = Characteristic.FINESSE
    skill: Label | None = None
    heroic: Ref | None = None

    def rolls(self, context: IndecisesContext) -> Iterable[Roll[Any]]:
        return [D100]

    def prepare_defence(self, defender: IndecisesActor, blow: Blow) -> None:
        if self.heroic is None:
            super().prepare_defence(defender, blow)
            return
        saved = self.threatened(defender)
        require_another(defender, saved)
        if blow.attacker == defender.id:
            raise Refused(_OWN_BLOW(who=defender))
        require_able(defender)
        leap_in(defender, saved)

    def decide(self, context: IndecisesContext) -> GradedDefenceResult:
        result = super().decide(context)
        grade = None if result.total is None else grade_of(context, result.total)
        return GradedDefenceResult(*astuple(result), grade=grade)  # type: ignore[misc]

    def roll_defence(self, defender: IndecisesActor, blow: Blow) -> CheckResult:
        skill = find_skill(defender, self.skill)
        bonus = ability_bonus(defender, self.characteristic, skill) + self.modifier
        if self.heroic is None:
            pay_points(defender, DEFENCE_POINTS)
        return CheckResult(*check_fields(_defend(defender, blow, D100, bonus, skill)))


def _defend(
    defender: IndecisesActor, blow: Blow, dice: Percentile, bonus: int, skill: str | None = None
) -> Judgement:
    context = defender.context
    trial = PercentileTrial(bonus - take_penalties(defender), blow.total, dice)
    _, judgement = context.roll_check(defender, trial)
    said = _PARRIES if judgement.success else _TOO_SLOW
    needed = context.about_difficulty(blow.total)
    context.tell(
        said(who=defender, skill=defender.own(skill), total=judgement.total, needed=needed)
    )
    return judgement


def defence_obstacle(defender: IndecisesActor) -> Refused | None:
    return incapacity(defender) or lack_of_points(defender, DEFENCE_POINTS)


def parry(defender: IndecisesActor, blow: Blow) -> bool:
    bonus = ability_bonus(defender, Characteristic.FINESSE)
    pay_points(defender, DEFENCE_POINTS)
    return bool(_defend(defender, blow, DEFENCE_D100, bonus).success)


def land(target: IndecisesActor, blow: Blow) -> int:
    steps = hurt(target, blow.damage)
    suffer_located_hit(target, Zone(str(blow.traits["zone"])))
    return steps
