"""Breath: losing it, getting it back, and what wounds cost."""

from __future__ import annotations

from msgspec.structs import replace

from domain.campaign import Campaign
from domain.engine.aggregate import Nothing
from domain.engine.events import stored_as
from domain.errors import Refused, Waivable
from domain.language.text import Secret, Text
from domain.rules.qin.house_rules import QinHouseRules
from domain.rules.qin.state import QinActor, QinEvent, Sheet
from domain.visibility.markers import Visibility

_HURT = Text(
    fr="{who} subit {amount} {amount|point|points} de dégâts.", en="{who} takes {amount} damage."
)
_UNHURT = Text(fr="{who} ne subit aucun dégât.", en="{who} takes no damage.")
_HEALED = Text(
    fr="{who} récupère {amount} {amount|case|cases} de Souffle.",
    en="{who} recovers {amount} {amount|box|boxes} of breath.",
)
_NOT_HEALED = Text(fr="{who} ne récupère aucune case de Souffle.", en="{who} recovers no breath.")
_COLLAPSES = Text(fr="{who} s'effondre, à l'agonie.", en="{who} collapses, dying.")
_COMES_ROUND = Text(fr="{who} reprend connaissance.", en="{who} is no longer dying.")
_STATE = Text(
    fr="Son état : {wound}[, {penalty} aux tests].",
    en="Their state: {wound}[, {penalty} to checks].",
)
_DYING = Text(fr="{who} est à l'agonie et ne peut pas agir.", en="{who} is dying and cannot act.")


@stored_as("qin.DamageTaken")
class DamageTaken(QinEvent, frozen=True):
    amount: int

    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, damage=sheet.damage + self.amount, aided=False)


@stored_as("qin.WoundAggravated")
class WoundAggravated(QinEvent, frozen=True):
    """A doctor's slip, which is no fresh wound."""

    amount: int

    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, damage=sheet.damage + self.amount)


@stored_as("qin.Healed")
class Healed(QinEvent, frozen=True):
    amount: int

    def apply(self, sheet: Sheet) -> Sheet:
        # Counted from the boxes there are now: a sheet may have lost some since the damage.
        damage = sheet.breath_max - sheet.breath - self.amount
        if damage > 0:
            return replace(sheet, damage=damage)
        return replace(sheet, damage=0, fourteenths=0, aided=False)


def penalty(sheet: Sheet, campaign: Campaign[Nothing]) -> int:
    return QinHouseRules.of(campaign).wound_penalties[sheet.wound_depth]


def incapacity(actor: QinActor) -> Refused | None:
    return Waivable(_DYING(who=actor)) if actor.sheet.dying else None


def require_able(actor: QinActor) -> None:
    actor.context.unless_waived(incapacity(actor))


def hurt(actor: QinActor, amount: int, *, fresh: bool = True) -> int:
    amount = min(amount, actor.sheet.breath)
    actor.context.tell((_HURT if amount else _UNHURT)(who=actor, amount=amount))
    if amount:
        _record(actor, DamageTaken(amount) if fresh else WoundAggravated(amount))
    return amount


def heal(actor: QinActor, amount: int, visibility: Visibility = None) -> int:
    """Heals boxes of breath, and returns how many. `visibility` is that of the amount."""
    amount = min(amount, actor.sheet.breath_max - actor.sheet.breath)
    actor.context.tell(
        (_HEALED if amount else _NOT_HEALED)(who=actor, amount=Secret(amount, visibility))
    )
    if amount:
        _record(actor, Healed(amount))
    return amount


def correct_breath(actor: QinActor, by: int) -> None:
    _record(actor, Healed(by) if by > 0 else DamageTaken(-by))


def _record(actor: QinActor, event: QinEvent) -> None:
    before = actor.sheet
    actor.emit(event)
    tell_wound_state(actor, before)


def tell_wound_state(actor: QinActor, before: Sheet) -> None:
    """Tells of a change of wound level. Players see an NPC fall or get up, but no level."""
    context, sheet = actor.context, actor.sheet
    if sheet.dying != before.dying:
        context.tell((_COLLAPSES if sheet.dying else _COMES_ROUND)(who=actor))
    if sheet.wound is not before.wound and not sheet.dying:
        cost = -penalty(sheet, context.campaign)
        context.tell(_STATE(wound=actor.own(sheet.wound), penalty=cost or None))
