"""First aid, a doctor's treatment, and acupuncture."""

from __future__ import annotations

from typing import Annotated, Literal

from msgspec.structs import replace

from domain.engine.events import stored_as
from domain.engine.fields import Ref
from domain.errors import Gone, LimitReached
from domain.language.text import Text
from domain.mechanics.checks import CheckResult, check_fields
from domain.rules.qin.actions import take_action
from domain.rules.qin.attempts import Rolled, RollingCommand, Wording
from domain.rules.qin.former_rules import refuses_for_npc_numbers
from domain.rules.qin.state import AcupunctureCourse, QinActor, QinContext, QinEvent, Sheet
from domain.rules.qin.talents import APPRENTICE, CONFIRMED, require_talent
from domain.rules.qin.words import Basis, Difficulty, KnownTalent, Wound, threshold
from domain.rules.qin.wounds import heal, hurt, require_able
from domain.visibility.markers import NPC_SHEET, CharacterId, Visibility

_CARE_DIFFICULTY = dict(zip(Wound, (3, 5, 7, 9, 11), strict=True))

_FIRST_AID = Wording(
    Text(fr="donne les premiers soins[ à {patient}]", en="gives first aid[ to {patient}]"),
    Text(fr="ne parvient pas à panser {patient}", en="fails at first aid on {patient}"),
)
_OWN_FIRST_AID = Wording(
    Text(fr="se donne les premiers soins", en="gives themselves first aid"),
    Text(fr="ne parvient pas à se panser", en="fails at first aid on themselves"),
)
_TREATMENT = Wording(
    Text(fr="soigne les blessures {patient:de}", en="treats {patient}'s wounds"),
    Text(fr="ne parvient pas à soigner {patient}", en="fails to treat {patient}"),
)
_OWN_TREATMENT = Wording(
    Text(fr="soigne ses propres blessures", en="treats their own wounds"),
    Text(fr="ne parvient pas à se soigner", en="fails to treat their own wounds"),
)
_ACUPUNCTURE = Wording(
    Text(fr="pose ses aiguilles sur {patient}", en="gives {patient} acupuncture"),
    Text(
        fr="pose en vain ses aiguilles sur {patient}", en="tries acupuncture on {patient} in vain"
    ),
)
_OWN_ACUPUNCTURE = Wording(
    Text(fr="se pose des aiguilles", en="gives themselves acupuncture"),
    Text(fr="se pose en vain des aiguilles", en="tries acupuncture on themselves in vain"),
)
_COURSE = Text(
    fr="{who} récupérera {boxes} {boxes|case|cases} de Souffle à l'aube"
    "[, pendant {dawns} {dawns|jour|jours}].",
    en="{who} will recover {boxes} {boxes|box|boxes} of breath at dawn"
    "[, for {dawns} {dawns|day|days}].",
)
_NOT_HURT = Text(fr="{who} n'a aucune blessure à soigner.", en="{who} has no wound to tend.")
_ALREADY_AIDED = Text(
    fr="{who} a déjà reçu les premiers soins depuis sa dernière blessure.",
    en="{who} has already had first aid since they were last hurt.",
)
_ALREADY_TREATED = Text(
    fr="{who} a déjà tenté de soigner {patient} aujourd'hui.",
    en="{who} has already tried to treat {patient} today.",
)
_ALREADY_SELF_TREATED = Text(
    fr="{who} a déjà tenté de se soigner aujourd'hui.",
    en="{who} has already tried to treat their own wounds today.",
)


@stored_as("qin.FirstAidReceived")
class FirstAidReceived(QinEvent, frozen=True):
    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, aided=True)


@stored_as("qin.TreatmentReceived")
class TreatmentReceived(QinEvent, frozen=True):
    doctor: CharacterId

    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, treated_by=(*sheet.treated_by, self.doctor))


@stored_as("qin.AcupunctureReceived")
class AcupunctureReceived(QinEvent, frozen=True):
    boxes: int
    dawns: Annotated[int, NPC_SHEET]
    secret: Visibility = None

    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, needles=AcupunctureCourse(self.boxes, self.dawns, self.secret))


class CareResult(CheckResult, frozen=True):
    healed: int
    damage: int


class MedicalCheck(RollingCommand):
    """A doctor's check on a patient."""

    target: Ref

    @property
    def on_oneself(self) -> bool:
        return self.target == self.character

    def doctor_and_patient(self, context: QinContext) -> tuple[QinActor, QinActor]:
        doctor, patient = context.character(self.character), context.character(self.target)
        require_able(doctor)
        return doctor, patient


class FirstAid(MedicalCheck):
    """Gives first aid, which heals 1, or 2 on a Balance. One try until the next wound."""

    caption = Text(fr="Premiers soins", en="First aid")

    type: Literal["first_aid"]

    def decide(self, context: QinContext) -> CareResult:
        doctor, patient = self.doctor_and_patient(context)
        medicine = require_talent(doctor, KnownTalent.MEDICINE, APPRENTICE)
        # Only by trying does a PC learn whether an NPC is hurt.
        unknown = doctor.is_pc and not patient.is_pc and not refuses_for_npc_numbers(context)
        if not (patient.sheet.damage or unknown):
            raise Gone(_NOT_HURT(who=patient))
        if patient.sheet.aided:
            context.unless_forced(LimitReached(_ALREADY_AIDED(who=patient)))
        else:
            patient.emit(FirstAidReceived())
        attempt = self.attempt(doctor, Basis.WOOD, medicine)
        take_action(doctor)

        difficulty = _CARE_DIFFICULTY[patient.sheet.wound]
        wording = _OWN_FIRST_AID if self.on_oneself else _FIRST_AID
        rolled = attempt.roll(
            difficulty, wording, {"patient": patient}, visibility=patient.visibility
        )
        return _apply_care(patient, rolled, 1)


class Treat(MedicalCheck):
    """Treats wounds, healing the margin, or twice that on a Balance.

    Each doctor has one try a day on each patient.
    """

    caption = Text(fr="Soigner les blessures", en="Treat wounds")

    type: Literal["treat"]

    def decide(self, context: QinContext) -> CareResult:
        doctor, patient = self.doctor_and_patient(context)
        medicine = require_talent(doctor, KnownTalent.MEDICINE, CONFIRMED)
        if doctor.id in patient.sheet.treated_by:
            told = _ALREADY_SELF_TREATED if self.on_oneself else _ALREADY_TREATED
            context.unless_forced(LimitReached(told(who=doctor, patient=patient)))
        else:
            patient.emit(TreatmentReceived(doctor.id))
        attempt = self.attempt(doctor, Basis.WOOD, medicine)

        difficulty = _CARE_DIFFICULTY[patient.sheet.wound]
        wording = _OWN_TREATMENT if self.on_oneself else _TREATMENT
        rolled = attempt.roll(
            difficulty, wording, {"patient": patient}, visibility=patient.visibility
        )
        return _apply_care(patient, rolled, rolled.gain)


def _apply_care(patient: QinActor, rolled: Rolled, boxes: int) -> CareResult:
    healed = damage = 0
    if rolled.fumble:
        damage = hurt(patient, 1, fresh=False)
    elif rolled.judgement.success:
        healed = heal(patient, 2 * boxes if rolled.balance else boxes)
    return CareResult(*check_fields(rolled.judgement), healed, damage)


class Acupuncture(MedicalCheck):
    """Gives acupuncture, which heals 1 + the margin at each dawn.

    It lasts a day for each level of the doctor's Medicine.
    """

    caption = Text(fr="Acupuncture", en="Acupuncture")
    open_fields = ("difficulty",)

    type: Literal["acupuncture"]
    difficulty: Difficulty = 9

    def decide(self, context: QinContext) -> CheckResult:
        doctor, patient = self.doctor_and_patient(context)
        medicine = require_talent(doctor, KnownTalent.MEDICINE, APPRENTICE)
        attempt = self.attempt(doctor, Basis.WOOD, medicine)

        wording = _OWN_ACUPUNCTURE if self.on_oneself else _ACUPUNCTURE
        rolled = attempt.roll(threshold(self.difficulty), wording, {"patient": patient})
        if rolled.judgement.success:
            # Someone whose lack of Medicine is waived does as well as an apprentice.
            boxes, dawns = 1 + rolled.gain, max(medicine.level, APPRENTICE)
            patient.emit(AcupunctureReceived(boxes, dawns, context.secret))
            context.withhold(NPC_SHEET, doctor.visibility)
            context.tell(_COURSE(who=patient, boxes=boxes, dawns=doctor.own(dawns)))
        return CheckResult(*check_fields(rolled.judgement))
