"""Diseases and poisons: catching, diagnosing, dosing and resisting them."""

from __future__ import annotations

from typing import Annotated, Literal

from msgspec.structs import replace

from domain.commands.base import Command, Result
from domain.commands.checks import CheckResult, verdict_fields
from domain.facts import without
from domain.fields import Label, Natural, Ref, whole
from domain.names import match
from domain.rules.qin.attempts import Deed, Rolling
from domain.rules.qin.medicine import Care
from domain.rules.qin.state import Affliction, QinActor, QinFact, QinTable, Sheet, find_kept
from domain.rules.qin.talents import UNTRAINED, talent_of
from domain.rules.qin.words import Basis, KnownTalent
from domain.rules.qin.wounds import hurt
from domain.text import Guard, Secret, Text

_AN_AFFLICTION = Text(fr="Mal", en="Affliction")
_AFFLICTED = Text(
    fr="Un mal frappe {who}[ : « {name} », virulence {virulence}].",
    en="An affliction strikes {who}[: “{name}”, virulence {virulence}].",
)
_DIAGNOSIS = Deed(
    Text(
        fr="identifie le mal {patient:de}[ (« {name} »)]", en="diagnoses {patient}[ with “{name}”]"
    ),
    Text(
        fr="examine {patient} sans rien comprendre", en="examines {patient} and is none the wiser"
    ),
)
_OWN_DIAGNOSIS = Deed(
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
_RESISTANCE = Deed(
    Text(fr="vient à bout de son mal[ (« {name} »)]", en="throws off their affliction[ “{name}”]"),
    Text(
        fr="lutte en vain contre son mal[ (« {name} »)]",
        en="fights their affliction[ “{name}”] in vain",
    ),
)


class Afflicted(QinFact, frozen=True):
    affliction: str
    secret: Guard
    virulence: int
    damage: int

    def apply(self, sheet: Sheet) -> Sheet:
        caught = Affliction(self.virulence, self.damage, self.secret)
        return replace(sheet, afflictions=sheet.afflictions | {self.affliction: caught})


class AfflictionFact(QinFact, frozen=True):
    affliction: str
    secret: Guard

    def changed(self, sheet: Sheet, **changes: int) -> Sheet:
        if self.affliction not in sheet.afflictions:
            return sheet
        now = replace(sheet.afflictions[self.affliction], **changes)
        return replace(sheet, afflictions=sheet.afflictions | {self.affliction: now})


class Diagnosed(AfflictionFact, frozen=True):
    bonus: int

    def apply(self, sheet: Sheet) -> Sheet:
        return self.changed(sheet, diagnosis=self.bonus)


class RemedyTaken(AfflictionFact, frozen=True):
    bonus: int

    def apply(self, sheet: Sheet) -> Sheet:
        return self.changed(sheet, remedy=self.bonus)


class AfflictionEnded(AfflictionFact, frozen=True):
    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, afflictions=without(sheet.afflictions, self.affliction))


def _suffered(patient: QinActor, typed: str) -> tuple[str, Affliction, Guard]:
    name, guard = find_kept(patient, _AN_AFFLICTION, typed, patient.sheet.afflictions)
    patient.table.withhold("affliction", "bonus", guard=guard)
    return name, patient.sheet.afflictions[name], guard


class Afflict(Command):
    """Gives a disease or a poison. A second dose takes the place of the first, bonuses and all."""

    caption = Text(fr="Maladie ou poison", en="Disease or poison")

    type: Literal["afflict"]
    target: Ref
    affliction: Label
    virulence: Natural
    damage: Natural = 0

    def decide(self, table: QinTable) -> Result:
        patient = table.character(self.target)
        afflictions = patient.sheet.afflictions
        name = match(self.affliction, afflictions) or self.affliction
        # A hidden dose must not make one that the table knows of vanish from the sheet.
        secret = afflictions[name].secret if table.hidden and name in afflictions else table.secret
        patient.emit(Afflicted(name, secret, self.virulence, self.damage))
        table.tell(_AFFLICTED(who=patient, name=patient.own(name), virulence=self.virulence))
        return Result()


class Diagnose(Care):
    """Wood + Medicine against the virulence. The best margin so far helps the patient resist."""

    caption = Text(fr="Diagnostiquer", en="Diagnose")

    type: Literal["diagnose"]
    affliction: Label

    def decide(self, table: QinTable) -> CheckResult:
        doctor, patient = self.doctor_and_patient(table)
        name, affliction, guard = _suffered(patient, self.affliction)
        attempt = self.attempt(doctor, Basis.WOOD, talent_of(doctor.sheet, KnownTalent.MEDICINE))

        said = {"patient": patient, "name": Secret(name, guard)}
        deed = _OWN_DIAGNOSIS if self.on_oneself else _DIAGNOSIS
        rolled = attempt.roll(affliction.virulence, deed, said, guard=guard)
        if rolled.gain > affliction.diagnosis:
            patient.emit(Diagnosed(name, affliction.secret, rolled.gain))
            table.tell(_BONUS(who=patient, bonus=Secret(rolled.gain, guard)))
        return CheckResult(*verdict_fields(rolled.verdict))


class Remedy(Command):
    """Gives a pill, a potion or a balm, worth +1 to +4 to resist. The best one counts."""

    caption = Text(fr="Donner un remède", en="Give a remedy")

    type: Literal["remedy"]
    target: Ref
    affliction: Label
    bonus: Annotated[int, whole(1, 4)]

    def decide(self, table: QinTable) -> Result:
        patient = table.character(self.target)
        name, affliction, guard = _suffered(patient, self.affliction)
        better = self.bonus > affliction.remedy
        if better:
            patient.emit(RemedyTaken(name, affliction.secret, self.bonus))
        sentence = _REMEDY if better else _NO_BETTER
        table.tell(sentence(who=patient, name=Secret(name, guard), bonus=self.bonus))
        return Result()


class ResistanceResult(CheckResult, frozen=True):
    damage: int


class Resist(Rolling):
    """Resistance + diagnosis + remedy against the virulence: it ends, or it deals its damage."""

    caption = Text(fr="Résister", en="Resist")

    type: Literal["resist"]
    affliction: Label

    def decide(self, table: QinTable) -> ResistanceResult:
        patient = table.character(self.character)
        name, affliction, guard = _suffered(patient, self.affliction)
        bonus = affliction.diagnosis + affliction.remedy
        attempt = self.attempt(patient, Basis.RESISTANCE, UNTRAINED, bonus)

        said = {"name": Secret(name, guard)}
        verdict = attempt.roll(affliction.virulence, _RESISTANCE, said, guard=guard).verdict
        damage = 0
        if verdict.success:
            patient.emit(AfflictionEnded(name, affliction.secret))
        elif affliction.damage:
            damage = hurt(patient, affliction.damage)
        return ResistanceResult(*verdict_fields(verdict), damage)
