"""What a character has to spend: Destiny, action points, and what each round allows."""

from __future__ import annotations

from msgspec.structs import replace

from domain.engine.events import Seen, stored_as
from domain.errors import LimitReached, NoActionLeft, Waivable
from domain.language.text import Phrase, Text
from domain.rules.indecises.state import IndecisesActor, IndecisesEvent, Sheet
from domain.rules.indecises.words import Characteristic, Condition

_PAYS = Text(
    fr="{who} dépense {cost} {cost|point|points} de Destin[{last}].",
    en="{who} spends {cost} Destiny[{last}].",
)
_LAST = Text(fr=" et n'en a plus", en=" and has none left")
_LACKS_DESTINY = Text(
    fr="{who} n'a pas assez de Destin[ : il en faut {cost}, il en reste {left}].",
    en="{who} lacks Destiny[: it takes {cost}, with {left} left].",
)
_LACKS_POINTS = Text(
    fr="{who} n'a pas assez de points d'action[ : il en faut {cost}, il en reste {left}].",
    en="{who} lacks action points[: it takes {cost}, with {left} left].",
)


@stored_as("indecises.DestinyChanged")
class DestinyChanged(IndecisesEvent, frozen=True):
    """Given or taken by the GM."""

    seen = Seen.ON_PC
    by: int

    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, destiny=sheet.destiny + self.by)


@stored_as("indecises.DestinySpent")
class DestinySpent(IndecisesEvent, frozen=True):
    seen = Seen.ON_PC
    amount: int

    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, destiny=sheet.destiny - self.amount)


@stored_as("indecises.ActionPointsChanged")
class ActionPointsChanged(IndecisesEvent, frozen=True):
    seen = Seen.ON_PC
    by: int

    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, action_points=sheet.action_points + self.by)


@stored_as("indecises.PointsKept")
class PointsKept(IndecisesEvent, frozen=True):
    seen = Seen.ON_PC
    kept: bool

    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, points_kept=self.kept)


@stored_as("indecises.AllowanceUsed")
class AllowanceUsed(IndecisesEvent, frozen=True):
    allowance: str
    amount: int

    def apply(self, sheet: Sheet) -> Sheet:
        used = sheet.used_this_round.get(self.allowance, 0) + self.amount
        return replace(sheet, used_this_round=sheet.used_this_round | {self.allowance: used})


@stored_as("indecises.AllowancesRenewed")
class AllowancesRenewed(IndecisesEvent, frozen=True):
    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, used_this_round={})


def change_destiny(actor: IndecisesActor, by: int) -> None:
    if by:
        actor.emit(DestinyChanged(by))


def pay_destiny(actor: IndecisesActor, cost: int) -> int:
    """Returns what was paid: with `waive`, it may be less than the cost."""
    left = actor.sheet.destiny
    if cost > left:
        lack = _LACKS_DESTINY(who=actor, cost=actor.own(cost), left=left)
        actor.context.unless_waived(Waivable(lack))
    if paid := min(cost, left):
        actor.emit(DestinySpent(paid))
        last = _LAST if paid == left else None
        actor.context.tell(_PAYS(who=actor, cost=actor.own(paid), last=last))
    return paid


def change_points(actor: IndecisesActor, by: int) -> None:
    if by:
        actor.emit(ActionPointsChanged(by))


def lack_of_points(actor: IndecisesActor, cost: int) -> NoActionLeft | None:
    left = actor.sheet.action_points
    if actor.in_encounter and cost > left:
        return NoActionLeft(_LACKS_POINTS(who=actor, cost=cost, left=actor.own(left)))
    return None


def pay_points(actor: IndecisesActor, cost: int) -> None:
    if lack := lack_of_points(actor, cost):
        actor.context.unless_forced(lack)
    change_points(actor, -min(cost, actor.sheet.action_points))


def keep_points(actor: IndecisesActor, kept: bool) -> None:
    if kept != actor.sheet.points_kept:
        actor.emit(PointsKept(kept))


def full_budget(actor: IndecisesActor) -> int:
    handicap = 1 if actor.level(Condition.HANDICAPPED) else 0
    return actor.sheet.level(Characteristic.FINESSE) + 1 - handicap


def reset_budget(actor: IndecisesActor, points: int) -> None:
    """Whatever was left of the last round is lost."""
    change_points(actor, points - actor.sheet.action_points)
    keep_points(actor, kept=False)
    if actor.sheet.used_this_round:
        actor.emit(AllowancesRenewed())


def use_allowance(
    actor: IndecisesActor, allowance: str, refusal: Phrase, amount: int = 1, most: int = 1
) -> None:
    """Counts against what a round allows. Outside an encounter there is no such limit."""
    if not actor.in_encounter:
        return
    if actor.sheet.used_this_round.get(allowance, 0) + amount > most:
        actor.context.unless_forced(LimitReached(refusal))
    actor.emit(AllowanceUsed(allowance, amount))
