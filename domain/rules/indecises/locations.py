"""Located hits: which zone a part of the body lies in, and what a hit there leaves behind."""

from __future__ import annotations

import re

from msgspec.structs import replace

from domain.engine.events import Seen, stored_as
from domain.language.names import plain
from domain.language.text import Secret, Text
from domain.rules.indecises.state import Coma, IndecisesActor, IndecisesEvent, Penalty, Sheet
from domain.rules.indecises.words import Condition, Health, Zone
from domain.rules.indecises.wounds import WAKE_MALUS, ComaEvent, WakeMalusChanged
from domain.visibility.markers import Visibility

JOINT_WAKE_MALUS = 10

_PARTS = {
    Zone.VITAL: """
        cœur foie foi rein tête œil yeux crâne cerveau tempe gorge cou nuque poumon carotide
        jugulaire rate organe vital vitale vitaux
        heart liver kidney head eye skull brain temple throat neck lung spleen jugular organ
    """,
    Zone.JOINT: """
        main pied genou coude poignet cheville épaule hanche rotule talon doigt pouce orteil
        articulation
        hand foot feet knee kneecap elbow wrist ankle shoulder hip heel finger thumb toe joint
    """,
}
_ZONE_OF = {
    part + plural: zone
    for zone, parts in _PARTS.items()
    for part in plain(parts).split()
    for plural in ("", "s", "x")
}
_NEXT_ACTION_MALUS = {
    (Zone.VITAL, Health.BRUISED): 5,
    (Zone.VITAL, Health.WOUNDED): 10,
    (Zone.JOINT, Health.BRUISED): 10,
    (Zone.JOINT, Health.WOUNDED): 10,
}
_LINGERING = {Zone.VITAL: Condition.STUNNED, Zone.JOINT: Condition.HANDICAPPED}

_SHAKEN = Text(
    fr="Sa prochaine action sera à −{malus}.",
    en="Their next action will be at −{malus}.",
)
_FOR_A_ROUND = Text(
    fr="{who} subit l'état « {condition} » pour un tour.",
    en="{who} is “{condition}” for one round.",
)
_UNTIL_FIT = Text(
    fr="{who} subit l'état « {condition} » jusqu'à guérison complète.",
    en="{who} is “{condition}” until fully healed.",
)
_MORTAL = Text(
    fr="Un organe vital est atteint : un 01 au test de réveil tuerait {who}.",
    en="A vital organ is hit: a 01 on the test to wake would kill {who}.",
)


@stored_as("indecises.NextActionHindered")
class NextActionHindered(IndecisesEvent, frozen=True):
    seen = Seen.ON_PC
    malus: int
    secret: Visibility = None

    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, next_action=(*sheet.next_action, Penalty(self.malus, self.secret)))


@stored_as("indecises.HindranceSpent")
class HindranceSpent(IndecisesEvent, frozen=True):
    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, next_action=())


@stored_as("indecises.ComaComplicated")
class ComaComplicated(ComaEvent, frozen=True):
    seen = Seen.ON_PC
    zone: str
    secret: Visibility = None

    def alter(self, coma: Coma) -> Coma:
        return replace(coma, zones=(*coma.zones, self.zone), secret=self.secret)


@stored_as("indecises.Maimed")
class Maimed(IndecisesEvent, frozen=True):
    maimed: bool

    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, maimed=self.maimed)


def guess_zone(location: str) -> Zone:
    """By the first part of the body that the text names."""
    words = re.findall(r"\w+", plain(location))
    return next((_ZONE_OF[word] for word in words if word in _ZONE_OF), Zone.OTHER)


def suffer_located_hit(target: IndecisesActor, zone: Zone) -> None:
    """Applies the effect of a hit to a zone, which depends on the health that it left."""
    sheet, secret = target.sheet, target.context.secret
    if zone is Zone.OTHER or sheet.health is Health.FIT or sheet.dead:
        return
    if sheet.coma:
        _complicate(target, sheet.coma, zone)
    elif malus := _NEXT_ACTION_MALUS.get((zone, sheet.health)):
        target.emit(NextActionHindered(malus, secret))
        target.context.tell(_SHAKEN(malus=target.own(Secret(malus, secret))))
    else:
        _linger(target, _LINGERING[zone])


def _linger(target: IndecisesActor, condition: Condition) -> None:
    held = target.state.conditions.get(condition)
    # A new hit never shortens what the target already suffers.
    if held and not target.new_dose(1, rounds=1).outlasts(held):
        return
    target.give_condition(condition, rounds=1)
    said = Secret(condition, target.context.secret)
    target.context.tell(_FOR_A_ROUND(who=target, condition=said))


def _complicate(target: IndecisesActor, coma: Coma, zone: Zone) -> None:
    secret = target.context.secret
    visibility = secret or coma.secret
    if zone not in coma.zones:
        target.emit(ComaComplicated(zone.value, visibility))
    if zone is Zone.VITAL:
        target.context.tell(_MORTAL(who=target.own(Secret(target, secret))))
        return
    if coma.malus == WAKE_MALUS:
        target.emit(WakeMalusChanged(JOINT_WAKE_MALUS - WAKE_MALUS, visibility))
    if not target.sheet.maimed:
        target.give_condition(Condition.HANDICAPPED)
        target.emit(Maimed(maimed=True))
        target.context.tell(_UNTIL_FIT(who=target, condition=Secret(Condition.HANDICAPPED, secret)))


def spend_hindrance(actor: IndecisesActor) -> None:
    if actor.sheet.next_action:
        actor.emit(HindranceSpent())


def forget_maiming(actor: IndecisesActor) -> None:
    if actor.sheet.maimed:
        actor.emit(Maimed(maimed=False))
