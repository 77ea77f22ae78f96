"""K.O. and coma, and the Vitality tests that end them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Annotated, Any, Literal

from msgspec.structs import replace
from pydantic import Field

from domain.dice.rolls import Judgement, Roll
from domain.engine.commands import Command, Result
from domain.engine.events import Seen, stored_as
from domain.engine.fields import Flag, Number, Ref, whole
from domain.engine.verdicts import IMPOSED_VERDICT, JudgedCommand, Success, Verdict
from domain.errors import Gone, Invalid, Waivable
from domain.json import Json
from domain.language.text import Secret, Text
from domain.mechanics.checks import check_fields
from domain.mechanics.conditions import end_condition
from domain.rules.indecises.checks import (
    GradedResult,
    ability_bonus,
    grade_of,
    tell_check,
    trial_at,
)
from domain.rules.indecises.dice import D100
from domain.rules.indecises.locations import JOINT_WAKE_MALUS
from domain.rules.indecises.pools import pay_destiny, use_allowance
from domain.rules.indecises.state import (
    Coma,
    IndecisesActor,
    IndecisesContext,
    IndecisesEvent,
    Sheet,
)
from domain.rules.indecises.words import Characteristic, Condition, Difficulty, Zone
from domain.rules.indecises.wounds import (
    WAKE_MALUS,
    ComaEvent,
    Wounded,
    begin_coma,
    heal,
    require_health,
    set_wake_malus,
)
from domain.visibility.markers import Visibility

RESIST_MALUS = 20
EASING = 10
WAKING_STEPS = 1

_KNOCKED_OUT = Text(fr="{who} tombe K.O.", en="{who} is knocked out.")
_DEEP = Text(
    fr="Le test de réveil {who:de} sera à −{malus}.", en="{who}'s test to wake will be at −{malus}."
)
_RESISTS = Text(fr="{who} lutte pour tenir debout.", en="{who} fights to stay on their feet.")
_STIRS = Text(fr="{who} tente de reprendre ses esprits.", en="{who} tries to come round.")
_VITALITY_TEST = Text(fr="Vitalité[ à −{malus}]", en="Vitality[ at −{malus}]")
_DIES = Text(fr="[{face} : ]{who} succombe à sa blessure.", en="[{face}: ]{who} dies of the wound.")
_DIES_OR_WAKES = Text(
    fr="On ne meurt pas d'un test de réveil réussi : retirez « died » ou « outcome ».",
    en="Nobody dies of a test to wake that succeeds: leave “died” or “outcome” out.",
)
_MALUS_NEEDS_COMA = Text(
    fr="« malus » ne vaut que pour un coma : ajoutez « coma: true ».",
    en="“malus” is only for a coma: add “coma: true”.",
)
_ALREADY_IN_COMA = Text(fr="{who} est déjà dans le coma.", en="{who} is already in a coma.")
_NOTHING_TO_RESIST = Text(
    fr="{who} n'est ni K.O. ni dans le coma.", en="{who} is neither knocked out nor in a coma."
)
_TOO_LATE = Text(
    fr="Il est trop tard pour résister au coma : {who} peut seulement tenter de se réveiller.",
    en="It is too late to resist the coma: {who} can only try to wake.",
)
_NOT_IN_COMA = Text(fr="{who} n'est pas dans le coma.", en="{who} is not in a coma.")
_TOO_SOON = Text(
    fr="{who} ne pourra tenter de se réveiller qu'au tour suivant.",
    en="{who} cannot try to wake until the next round.",
)
_ONCE_A_ROUND = Text(
    fr="{who} a déjà tenté ce test pendant ce tour.",
    en="{who} has already tried this test this round.",
)


@stored_as("indecises.KnockOutMalusChanged")
class KnockOutMalusChanged(IndecisesEvent, frozen=True):
    by: int

    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, knock_out_malus=sheet.knock_out_malus + self.by)


@stored_as("indecises.ComaTookHold")
class ComaTookHold(ComaEvent, frozen=True):
    """The round in which it could be resisted is over."""

    def alter(self, coma: Coma) -> Coma:
        return replace(coma, restores=None)


@stored_as("indecises.Died")
class Died(IndecisesEvent, frozen=True, omit_defaults=True):
    seen = Seen.ON_PC
    secret: Visibility = None

    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, dead=True, death_secret=self.secret)


def set_knock_out_malus(actor: IndecisesActor, malus: int) -> None:
    if by := malus - actor.sheet.knock_out_malus:
        actor.emit(KnockOutMalusChanged(by))


def let_coma_take_hold(actor: IndecisesActor) -> None:
    if actor.sheet.coma and actor.sheet.coma.restores is not None:
        actor.emit(ComaTookHold())


def let_a_round_pass(actor: IndecisesActor) -> None:
    """Eases the penalties to come round from a K.O. or a coma, as each round does."""
    set_knock_out_malus(actor, max(0, actor.sheet.knock_out_malus - EASING))
    coma = actor.sheet.coma
    if coma and coma.restores is None:
        least = JOINT_WAKE_MALUS if Zone.JOINT in coma.zones else WAKE_MALUS
        set_wake_malus(actor, max(least, coma.malus - EASING))
    let_coma_take_hold(actor)


class KnockOut(Command):
    """Declares a K.O., or a direct `coma`, whose test to wake may start at a larger `malus`."""

    caption = Text(fr="Mettre K.O.", en="Knock out")
    open_fields = ("coma",)

    type: Literal["knock_out"]
    target: Ref
    coma: Flag = False
    malus: Annotated[int, whole(WAKE_MALUS)] | None = None

    def decide(self, context: IndecisesContext) -> Result:
        if self.malus and not self.coma:
            raise Invalid(_MALUS_NEEDS_COMA(), field="malus")
        target = context.character(self.target)
        require_health(target)
        if self.coma:
            self._put_in_coma(target)
        else:
            context.system.apply_condition(target, Condition.KNOCKED_OUT, 1, None)
            context.tell(_KNOCKED_OUT(who=target))
        return Result()

    def _put_in_coma(self, target: IndecisesActor) -> None:
        before = target.sheet
        if not before.coma:
            target.emit(Wounded(before.steps_left))
            begin_coma(target, self.malus or WAKE_MALUS, restores=before.wounds)
        elif self.malus:
            set_wake_malus(target, self.malus)
        else:
            raise Gone(_ALREADY_IN_COMA(who=target))
        if self.malus:
            target.context.tell(_DEEP(who=target, malus=target.own(self.malus)))


class VitalityTest(JudgedCommand):
    """A normal check of Vitality. It is no action: it takes no turn, point or penalty."""

    for_players = True

    character: Ref
    modifier: Number = 0

    def rolls(self, context: IndecisesContext) -> Iterable[Roll[Any]]:
        return [D100]

    def roll_vitality(
        self, actor: IndecisesActor, malus: int, told: Secret, fails_on_01: bool = False
    ) -> tuple[int, Judgement]:
        bonus = ability_bonus(actor, Characteristic.VITALITY) + self.modifier - malus
        trial = replace(trial_at(actor.context, Difficulty.NORMAL, bonus), fails_on_01=fails_on_01)
        thrown, judgement = actor.context.roll_check(actor, trial)
        tell_check(actor, _VITALITY_TEST(malus=actor.own(told)), trial, judgement)
        if not actor.in_encounter:
            let_a_round_pass(actor)
        return thrown, judgement


def _come_round(actor: IndecisesActor, steps: int) -> None:
    if steps:
        heal(actor, steps)
    if actor.level(Condition.KNOCKED_OUT):
        end_condition(actor, Condition.KNOCKED_OUT)


class Resist(VitalityTest):
    """Spends 1 Destiny on a Vitality test against a K.O., or a coma in the round it began.

    The total to reach is a house default: 50.
    """

    caption = Text(fr="Résister au K.O.", en="Resist the K.O.")

    type: Literal["resist"]

    def decide(self, context: IndecisesContext) -> GradedResult:
        actor = context.character(self.character)
        require_health(actor)
        malus, steps = self._malus_and_steps(actor)
        use_allowance(actor, "resist", _ONCE_A_ROUND(who=actor))
        context.tell(_RESISTS(who=actor))
        pay_destiny(actor, 1)
        _, judgement = self.roll_vitality(actor, malus, Secret(malus or None, None))
        if judgement.success:
            _come_round(actor, steps)
        return GradedResult(*check_fields(judgement), grade_of(context, judgement.total))

    def _malus_and_steps(self, actor: IndecisesActor) -> tuple[int, int]:
        """The malus, and the steps that a success gives back."""
        sheet = actor.sheet
        if sheet.coma:
            if sheet.coma.restores is None:
                actor.context.unless_waived(Waivable(_TOO_LATE(who=actor)))
                return RESIST_MALUS, WAKING_STEPS
            return RESIST_MALUS, sheet.wounds - sheet.coma.restores
        if not actor.level(Condition.KNOCKED_OUT):
            raise Gone(_NOTHING_TO_RESIST(who=actor))
        return sheet.knock_out_malus, 0


class WakeResult(GradedResult, frozen=True):
    """`died` on a natural 01, after a hit to a vital organ."""

    died: bool


class WakeVerdict(Verdict):
    """`died` says whether they die of the wound, which makes the test a failure."""

    died: Flag | None = None


class Wake(VitalityTest):
    """A free Vitality test at −20 to leave a coma, once a round from the round after it began.

    The total to reach is a house default: 50.
    """

    caption = Text(fr="Sortir du coma", en="Wake from the coma")
    verdict_fields = ("outcome", "success", "died")

    type: Literal["wake"]
    verdict: Success | WakeVerdict | None = Field(None, description=IMPOSED_VERDICT)

    @classmethod
    def verdict_to_impose(cls, result: Json) -> Json:
        return super().verdict_to_impose(result) | {"died": result["died"]}

    def imposed(self) -> Json:
        verdict = super().imposed()
        if not verdict.get("died"):
            return verdict
        if verdict.get("outcome") == Success.SUCCESS:
            raise Invalid(_DIES_OR_WAKES(), field="verdict.died")
        return verdict | {"outcome": Success.FAILURE.value}

    def decide(self, context: IndecisesContext) -> WakeResult:
        actor = context.character(self.character)
        require_health(actor)
        coma = actor.sheet.coma
        if coma is None:
            raise Gone(_NOT_IN_COMA(who=actor))
        if actor.in_encounter and coma.restores is not None:
            context.unless_waived(Waivable(_TOO_SOON(who=actor)))
        use_allowance(actor, "wake", _ONCE_A_ROUND(who=actor))
        let_coma_take_hold(actor)
        context.tell(_STIRS(who=actor))

        mortal = Zone.VITAL in coma.zones
        thrown, judgement = self.roll_vitality(
            actor, coma.malus, Secret(coma.malus, coma.secret), mortal
        )
        fatal_roll, told = mortal and thrown == 1, context.verdict.get("died")
        died = (fatal_roll and not judgement.success) if told is None else told
        if died:
            actor.emit(Died(context.secret))
            context.tell(_DIES(who=actor, face="01" if fatal_roll else None))
        elif judgement.success:
            _come_round(actor, WAKING_STEPS)
        return WakeResult(*check_fields(judgement), grade_of(context, judgement.total), died)
