"""Medicine: first aid at any moment, and treatment outside encounters."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from typing import Any, Literal

from msgspec.structs import replace

from domain.dice.rolls import Roll
from domain.engine.commands import Result
from domain.engine.events import stored_as
from domain.engine.fields import Label, Natural, Ref
from domain.errors import Gone, LimitReached, UnknownName
from domain.language.text import Text
from domain.mechanics.checks import check_fields
from domain.mechanics.time import TimeSpan
from domain.rules.tianmu import wounds
from domain.rules.tianmu.actions import Action
from domain.rules.tianmu.attempts import (
    DualityCommand,
    PlannedRoll,
    TianmuCheckResult,
    attempt,
    trial,
)
from domain.rules.tianmu.budgets import require_no_encounter, take_action
from domain.rules.tianmu.former_rules import refuses_for_npc_numbers
from domain.rules.tianmu.skills import Skill
from domain.rules.tianmu.state import Sheet, TianmuActor, TianmuContext, TianmuEvent
from domain.rules.tianmu.weapons import keep_only

CARE_DIFFICULTY = 8
CARE_HEALS = 3
MEDICINE = Text(fr="Médecine", en="Medicine")

_TREATS = Text(fr="{who} soigne {patient}", en="{who} treats {patient}")
_TREATS_ONESELF = Text(fr="{who} soigne ses propres blessures", en="{who} treats their own wounds")
_ALREADY_TREATED = Text(
    fr="{patient} a déjà reçu des soins aujourd'hui.",
    en="{patient} has already been treated today.",
)
_STABILISES = Text(
    fr="{who} donne les premiers secours à {patient}, dont la vie n'est plus en danger.",
    en="{who} gives first aid to {patient}, who is no longer dying.",
)
_NEEDLESS = Text(
    fr="{who} porte secours à {patient}, dont la vie n'est pas en danger.",
    en="{who} tends to {patient}, whose life is not in danger.",
)
_NOT_DYING = Text(fr="La vie {patient:de} n'est pas en danger.", en="{patient} is not dying.")


@stored_as("tianmu.Treated")
class Treated(TianmuEvent, frozen=True):
    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, treated_today=True)


@stored_as("tianmu.TreatmentRenewed")
class TreatmentRenewed(TianmuEvent, frozen=True):
    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, treated_today=False)


def renew_treatment(actor: TianmuActor, span: TimeSpan) -> None:
    if span.dawns and actor.sheet.treated_today:
        actor.emit(TreatmentRenewed())


class TianmuCareResult(TianmuCheckResult, frozen=True):
    healed: int


class TianmuTreat(DualityCommand):
    """Rolls Medicine against 8 + the wound penalty, to heal 3 + the margin.

    A patient is treated once a day, outside encounters.
    """

    caption = Text(fr="Utiliser un kit de soin", en="Treat wounds")
    open_fields = ("wound_penalty",)

    type: Literal["treat"]
    target: Ref
    wound_penalty: Natural = 0
    field: Label | None = None

    def rolls(self, context: TianmuContext) -> Iterable[Roll[Any]]:
        doctor = context.character(self.character)
        return [self._plan_roll(doctor).score, *self.duality_rolls(doctor, always=False)]

    def decide(self, context: TianmuContext) -> TianmuCareResult:
        doctor, patient = context.character(self.character), context.character(self.target)
        planned = self._plan_roll(doctor)
        require_no_encounter(doctor, patient)
        take_action(doctor)
        if patient.sheet.treated_today:
            context.unless_forced(LimitReached(_ALREADY_TREATED(patient=patient)))
        else:
            patient.emit(Treated())
        keep_only(doctor, 0)

        told = _TREATS_ONESELF if patient.id == doctor.id else _TREATS
        beat = trial(context, planned.commit(), CARE_DIFFICULTY + self.wound_penalty)
        judgement = attempt(doctor, told(who=doctor, patient=patient), beat)
        healed = (
            wounds.heal(patient, CARE_HEALS + (judgement.margin or 0)) if judgement.success else 0
        )
        duality = self.conclude(doctor, not judgement.success, always_dual=False)
        return TianmuCareResult(*check_fields(judgement), duality, healed)

    def _plan_roll(self, doctor: TianmuActor) -> PlannedRoll:
        skill = Skill.on_sheet(doctor, self.field, None)._replace(specialisation=_medicine(doctor))
        return PlannedRoll(doctor, skill, self.options, contact=[self.target])


def _medicine(doctor: TianmuActor) -> str:
    """What their sheet calls Medicine: its name in either language, or what that was renamed."""
    for name in (MEDICINE.en, MEDICINE.fr):
        with suppress(UnknownName):
            return doctor.find(MEDICINE, name, doctor.sheet.profile.specialisations)
    return MEDICINE.fr


class TianmuFirstAid(Action):
    """Takes an action to keep someone from dying. It heals nothing."""

    caption = Text(fr="Premiers secours", en="First aid")

    type: Literal["first_aid"]
    target: Ref

    def decide(self, context: TianmuContext) -> Result:
        actor, patient = context.character(self.character), context.character(self.target)
        # Only by trying does a PC learn whether an NPC is dying.
        unknown = actor.is_pc and not patient.is_pc and not refuses_for_npc_numbers(context)
        if not (patient.sheet.dying or unknown):
            raise Gone(_NOT_DYING(patient=patient))
        take_action(actor)
        if patient.sheet.dying:
            patient.emit(wounds.Stabilised())
            context.tell(_STABILISES(who=actor, patient=patient))
        else:
            context.tell(_NEEDLESS(who=actor, patient=patient))
        return Result()
