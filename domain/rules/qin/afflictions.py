"""Diseases and poisons: catching, diagnosing, dosing and resisting them."""

from __future__ import annotations

from typing import Annotated, Literal

from msgspec.structs import replace

from domain.engine.aggregate import without
from domain.engine.commands import Command, Result
from domain.engine.events import stored_as
from domain.engine.fields import Label, Natural, Ref, whole
from domain.language.names import match
from domain.language.text import Secret, Text
from domain.mechanics.checks import CheckResult, check_fields
from domain.rules.qin.attempts import RollingCommand, Wording
from domain.rules.qin.medicine import MedicalCheck
from domain.rules.qin.state import Affliction, QinActor, QinContext, QinEvent, Sheet, find_known
from domain.rules.qin.talents import UNTRAINED, talent_of
from domain.rules.qin.words import Basis, KnownTalent
from domain.rules.qin.wounds import hurt
from domain.visibility.markers import Sensitive, Visibility

_AFFLICTION = Sensitive("an affliction that players do not know of")
_AN_AFFLICTION = Text(fr="Mal", en="Affliction")
_AFFLICTED = Text(
    fr="Un mal frappe {who}[ : « {name} », virulence {virulence}].",
    en="An affliction strikes {who}[: “{name}”, virulence {virulence}].",
)
_DIAGNOSIS = Wording(
    Text(
        fr="identifie le mal {patient:de}[ (« {name} »)]", en="diagnoses {patient}[ with “{name}”]"
    ),
    Text(
        fr="examine {patient} sans rien comprendre", en="examines {patient} and is none the wiser"
    ),
)
_OWN_DIAGNOSIS = Wording(
    Text(fr="identifie son propre mal[ (« {name} »)]", en="diagnoses themselves[ with “{name}”]"),
    Text(fr="s'examine sans rien comprendre", en="examines themselves and is none the wiser"),
)
_BONUS = Text(
    fr="Le traitement donne +{bonus} à {who} pour résister.",
    en="The treatment gives {who} +{bonus} to resist.",
)
_REMEDY = Text(
    fr="{who} prend un remède[ contre « {name} » : +{bonus} pour résister].",
    en="{who} takes a remedy[ for “{name}”: +{bonus} to resist].",
)
_NO_BETTER = Text(
    fr="{who} prend un remède[ contre « {name} », qui ne vaut pas mieux que le précédent].",
    en="{who} takes a remedy[ for “{name}”, no better than the last].",
)
_RESISTANCE = Wording(
    Text(fr="vient à bout de son mal[ (« {name} »)]", en="throws off their affliction[ “{name}”]"),
    Text(
        fr="lutte en vain contre son mal[ (« {name} »)]",
        en="fights their affliction[ “{name}”] in vain",
    ),
)


@stored_as("qin.Afflicted")
class Afflicted(QinEvent, frozen=True):
    affliction: Annotated[str, _AFFLICTION]
    secret: Visibility
    virulence: int
    damage: int

    def apply(self, sheet: Sheet) -> Sheet:
        caught = Affliction(self.virulence, self.damage, self.secret)
        return replace(sheet, afflictions=sheet.afflictions | {self.affliction: caught})


class AfflictionEvent(QinEvent, frozen=True):
    affliction: Annotated[str, _AFFLICTION]
    secret: Visibility

    def changed(self, sheet: Sheet, **changes: int) -> Sheet:
        if self.affliction not in sheet.afflictions:
            return sheet
        now = replace(sheet.afflictions[self.affliction], **changes)
        return replace(sheet, afflictions=sheet.afflictions | {self.affliction: now})


@stored_as("qin.Diagnosed")
class Diagnosed(AfflictionEvent, frozen=True):
    bonus: Annotated[int, _AFFLICTION]

    def apply(self, sheet: Sheet) -> Sheet:
        return self.changed(sheet, diagnosis=self.bonus)


@stored_as("qin.RemedyTaken")
class RemedyTaken(AfflictionEvent, frozen=True):
    bonus: Annotated[int, _AFFLICTION]

    def apply(self, sheet: Sheet) -> Sheet:
        return self.changed(sheet, remedy=self.bonus)


@stored_as("qin.AfflictionEnded")
class AfflictionEnded(AfflictionEvent, frozen=True):
    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, afflictions=without(sheet.afflictions, self.affliction))


def _find_affliction(patient: QinActor, typed: str) -> tuple[str, Affliction, Visibility]:
    name, visibility = find_known(patient, _AN_AFFLICTION, typed, patient.sheet.afflictions)
    patient.context.withhold(_AFFLICTION, visibility)
    return name, patient.sheet.afflictions[name], visibility


class Afflict(Command):
    """Gives a disease or a poison. A second dose takes the place of the first, bonuses and all."""

    caption = Text(fr="Maladie ou poison", en="Disease or poison")

    type: Literal["afflict"]
    target: Ref
    affliction: Annotated[Label, _AFFLICTION]
    virulence: Natural
    damage: Natural = 0

    def decide(self, context: QinContext) -> Result:
        patient = context.character(self.target)
        afflictions = patient.sheet.afflictions
        name = match(self.affliction, afflictions) or self.affliction
        # A hidden dose must not make one that players know of vanish from the sheet.
        secret = (
            afflictions[name].secret if context.hidden and name in afflictions else context.secret
        )
        patient.emit(Afflicted(name, secret, self.virulence, self.damage))
        context.tell(_AFFLICTED(who=patient, name=patient.own(name), virulence=self.virulence))
        return Result()


class Diagnose(MedicalCheck):
    """Rolls Wood + Medicine against the virulence. The best margin helps the patient resist."""

    caption = Text(fr="Diagnostiquer", en="Diagnose")

    type: Literal["diagnose"]
    affliction: Annotated[Label, _AFFLICTION]

    def decide(self, context: QinContext) -> CheckResult:
        doctor, patient = self.doctor_and_patient(context)
        name, affliction, visibility = _find_affliction(patient, self.affliction)
        attempt = self.attempt(doctor, Basis.WOOD, talent_of(doctor, KnownTalent.MEDICINE))

        said = {"patient": patient, "name": Secret(name, visibility)}
        wording = _OWN_DIAGNOSIS if self.on_oneself else _DIAGNOSIS
        rolled = attempt.roll(affliction.virulence, wording, said, visibility=visibility)
        if rolled.gain > affliction.diagnosis:
            patient.emit(Diagnosed(name, affliction.secret, rolled.gain))
            context.tell(_BONUS(who=patient, bonus=Secret(rolled.gain, visibility)))
        return CheckResult(*check_fields(rolled.judgement))


class Remedy(Command):
    """Gives a pill, a potion or a balm, worth +1 to +4 to resist. The best one counts."""

    caption = Text(fr="Donner un remède", en="Give a remedy")

    type: Literal["remedy"]
    target: Ref
    affliction: Annotated[Label, _AFFLICTION]
    bonus: Annotated[Annotated[int, whole(1, 4)], _AFFLICTION]

    def decide(self, context: QinContext) -> Result:
        patient = context.character(self.target)
        name, affliction, visibility = _find_affliction(patient, self.affliction)
        better = self.bonus > affliction.remedy
        if better:
            patient.emit(RemedyTaken(name, affliction.secret, self.bonus))
        sentence = _REMEDY if better else _NO_BETTER
        context.tell(sentence(who=patient, name=Secret(name, visibility), bonus=self.bonus))
        return Result()


class ResistanceResult(CheckResult, frozen=True):
    damage: int


class Resist(RollingCommand):
    """Rolls resistance + diagnosis + remedy against an affliction's virulence.

    A success ends the affliction, and a failure deals its damage.
    """

    caption = Text(fr="Résister", en="Resist")

    type: Literal["resist"]
    affliction: Annotated[Label, _AFFLICTION]

    def decide(self, context: QinContext) -> ResistanceResult:
        patient = context.character(self.character)
        name, affliction, visibility = _find_affliction(patient, self.affliction)
        bonus = affliction.diagnosis + affliction.remedy
        attempt = self.attempt(patient, Basis.RESISTANCE, UNTRAINED, bonus)

        said = {"name": Secret(name, visibility)}
        judgement = attempt.roll(
            affliction.virulence, _RESISTANCE, said, visibility=visibility
        ).judgement
        damage = 0
        if judgement.success:
            patient.emit(AfflictionEnded(name, affliction.secret))
        elif affliction.damage:
            damage = hurt(patient, affliction.damage)
        return ResistanceResult(*check_fields(judgement), damage)
