"""The dice and bonuses that wait on a sheet for a roll to come."""

from __future__ import annotations

from collections.abc import Iterable

from msgspec.structs import replace

from domain.dice.rolls import DicePool
from domain.engine.events import stored_as
from domain.rules.tianmu.former_rules import waiting_dice_always_show
from domain.rules.tianmu.state import Sheet, TianmuActor, TianmuEvent
from domain.rules.tianmu.words import Waiting
from domain.visibility.markers import Visibility
from domain.visibility.viewer import Hides


@stored_as("tianmu.WaitingAdded")
class WaitingAdded(TianmuEvent, frozen=True, omit_defaults=True):
    kind: str
    count: int
    secret: Visibility = None

    def apply(self, sheet: Sheet) -> Sheet:
        count = sheet.waiting.get(self.kind, 0) + self.count
        hidden = () if self.secret is None else ((self.kind, self.secret),) * self.count
        return replace(
            sheet,
            waiting=sheet.waiting | {self.kind: count},
            hidden_waiting=sheet.hidden_waiting + hidden,
        )


@stored_as("tianmu.WaitingUsed")
class WaitingUsed(TianmuEvent, frozen=True, omit_defaults=True):
    kinds: tuple[str, ...]
    secret: Visibility = None

    def apply(self, sheet: Sheet) -> Sheet:
        return replace(
            sheet,
            waiting={kind: n for kind, n in sheet.waiting.items() if kind not in self.kinds},
            hidden_waiting=tuple(one for one in sheet.hidden_waiting if one[0] not in self.kinds),
        )


def waiting(actor: TianmuActor, kind: Waiting) -> int:
    return actor.sheet.waiting.get(kind, 0)


def waiting_seen(sheet: Sheet, hides: Hides) -> dict[str, int]:
    """What waits, as far as a reader knows."""
    unseen = [kind for kind, secret in sheet.hidden_waiting if hides(secret)]
    counts = {kind.value: sheet.waiting.get(kind, 0) - unseen.count(kind) for kind in Waiting}
    return {kind: count for kind, count in counts.items() if count}


def add_waiting(actor: TianmuActor, kind: Waiting, count: int = 1) -> None:
    secret = None if waiting_dice_always_show(actor.context) else actor.context.secret
    actor.emit(WaitingAdded(kind.value, count, secret))


def waiting_dice(actor: TianmuActor, kind: Waiting, dice: DicePool) -> DicePool:
    """The dice for what waits. They share a name, so one hidden die hides them all."""
    return actor.context.modifier_dice(dice, next(iter(_secrets(actor, kind)), None))


def use_up(actor: TianmuActor, kinds: Iterable[Waiting]) -> None:
    """The table sees a kind go, unless all that waited of it was hidden."""
    by_visibility: dict[Visibility, list[str]] = {}
    for kind in kinds:
        if count := waiting(actor, kind):
            secrets = _secrets(actor, kind)
            secret = secrets[0] if len(secrets) == count else None
            by_visibility.setdefault(secret, []).append(kind.value)
    for secret, used in by_visibility.items():
        actor.emit(WaitingUsed(tuple(used), secret))


def _secrets(actor: TianmuActor, kind: Waiting) -> list[int]:
    return [secret for hidden, secret in actor.sheet.hidden_waiting if hidden == kind]
