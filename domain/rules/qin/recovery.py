"""What time gives back: sleep, rest and meditation."""

from __future__ import annotations

from typing import Literal

from msgspec.structs import replace

from domain.engine.events import Seen, stored_as
from domain.errors import LimitReached, Waivable
from domain.language.text import Text
from domain.mechanics.checks import CheckResult, check_fields
from domain.mechanics.time import Rest, TimeSpan
from domain.rules.qin.attempts import RollingCommand, Wording
from domain.rules.qin.chi import regain_chi
from domain.rules.qin.state import QinActor, QinContext, QinEvent, Sheet
from domain.rules.qin.talents import talent_of
from domain.rules.qin.tasks import wait_on_tasks
from domain.rules.qin.words import Basis, KnownTalent
from domain.rules.qin.wounds import heal, require_able
from domain.visibility.markers import Visibility

_MEDITATION_DIFFICULTY = 7
_A_BOX = 14
_FOURTEENTHS_A_DAWN = {Rest.FULL: 14, Rest.LIGHT: 7, Rest.NONE: 2}

_MEDITATION = Wording(
    Text(fr="médite et trouve le calme", en="meditates and finds calm"),
    Text(fr="médite sans trouver le calme", en="meditates and finds no calm"),
)
_NO_QUIET = Text(
    fr="{who} ne peut pas méditer en pleine rencontre.",
    en="{who} cannot meditate in an encounter.",
)
_THIS_HOUR = Text(
    fr="{who} a déjà médité : il faut laisser passer une heure.",
    en="{who} has already meditated: an hour has to pass.",
)


@stored_as("qin.Meditated")
class Meditated(QinEvent, frozen=True):
    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, meditated=True)


@stored_as("qin.MeditationRenewed")
class MeditationRenewed(QinEvent, frozen=True):
    seen = Seen.BY_GM

    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, meditated=False)


@stored_as("qin.TreatmentsRenewed")
class TreatmentsRenewed(QinEvent, frozen=True):
    seen = Seen.BY_GM

    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, treated_by=())


@stored_as("qin.AcupunctureFaded")
class AcupunctureFaded(QinEvent, frozen=True):
    dawns: int
    secret: Visibility = None

    def apply(self, sheet: Sheet) -> Sheet:
        needles = sheet.needles
        if needles is None or needles.dawns <= self.dawns:
            return replace(sheet, needles=None)
        return replace(sheet, needles=replace(needles, dawns=needles.dawns - self.dawns))


@stored_as("qin.RestCarried")
class RestCarried(QinEvent, frozen=True):
    """The change in the part of a box that carries over to the next dawn."""

    fourteenths: int

    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, fourteenths=sheet.fourteenths + self.fourteenths)


class Meditate(RollingCommand):
    """Rolls Earth + Meditation against 7, to regain the margin in Chi, or all on a Balance."""

    caption = Text(fr="Méditer", en="Meditate")

    type: Literal["meditate"]

    def decide(self, context: QinContext) -> CheckResult:
        actor = context.character(self.character)
        require_able(actor)
        if actor.in_encounter:
            context.unless_waived(Waivable(_NO_QUIET(who=actor)))
        if actor.sheet.meditated:
            context.unless_forced(LimitReached(_THIS_HOUR(who=actor)))
        else:
            actor.emit(Meditated())
        attempt = self.attempt(actor, Basis.EARTH, talent_of(actor, KnownTalent.MEDITATION))

        everything = actor.sheet.derived.chi_max
        rolled = attempt.roll(_MEDITATION_DIFFICULTY, _MEDITATION, balance_gives=everything)
        if not rolled.balance:
            regain_chi(actor, rolled.gain)
        return CheckResult(*check_fields(rolled.judgement))


def pass_time(actor: QinActor, span: TimeSpan) -> None:
    if actor.sheet.meditated:
        actor.emit(MeditationRenewed())
    wait_on_tasks(actor, span.hours)
    regain_chi(actor, span.sleep)
    if span.dawns:
        if actor.sheet.treated_by:
            actor.emit(TreatmentsRenewed())
        _heal_at_dawns(actor, span)


def _heal_at_dawns(actor: QinActor, span: TimeSpan) -> None:
    sheet, boxes, natural_dawns = actor.sheet, 0, span.dawns
    if needles := sheet.needles:
        dawns = min(span.dawns, needles.dawns)
        actor.emit(AcupunctureFaded(dawns, needles.secret))
        boxes, natural_dawns = dawns * needles.boxes, span.dawns - dawns
    if sheet.dying or not sheet.damage:
        return
    rested = sheet.fourteenths + natural_dawns * _FOURTEENTHS_A_DAWN[span.rest]
    boxes, carried = boxes + rested // _A_BOX, rested % _A_BOX
    if boxes:
        heal(actor, boxes, visibility=actor.visibility)
    if actor.sheet.damage and carried != sheet.fourteenths:
        actor.emit(RestCarried(carried - sheet.fourteenths))
