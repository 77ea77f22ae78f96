"""Moving the clock."""

from __future__ import annotations

from typing import Annotated, Literal, NamedTuple, TypeVar

from domain.campaign import HOURS_A_DAY, TimePassed
from domain.engine.commands import Command, Result
from domain.engine.context import AnyContext
from domain.engine.fields import EachKeyOnce, Natural, Positive, Ref, Word
from domain.errors import Invalid, Refused
from domain.language.text import Text
from domain.mechanics.conditions import expire_conditions
from domain.mechanics.former_rules import rounds_outlast_time

LONGEST_DAYS = 3_660
_SLEEP_A_NIGHT = 8
T = TypeVar("T")

_PASSED = Text(
    fr="{span} {count|passe|passent} : jour {day}, heure {hour}.",
    en="{span} {count|passes|pass}: day {day}, hour {hour}.",
)
_DAYS = Text(fr="{count} {count|jour|jours}", en="{count} {count|day|days}")
_HOURS = Text(fr="{count} {count|heure|heures}", en="{count} {count|hour|hours}")
_HOW_LONG = Text(
    fr="Indiquez une durée : « hours » et « days », ou bien « nights ».",
    en="Say how long: “hours” and “days”, or else “nights”.",
)
_TOO_LONG = Text(
    fr="Le temps avance de {most} jours au plus à la fois.",
    en="Time moves at most {most} days at once.",
)
_IN_ENCOUNTER = Text(
    fr="Le temps ne passe pas pendant une rencontre : terminez-la d'abord.",
    en="Time does not pass during an encounter: end it first.",
)


class Rest(Word):
    FULL = "full", "complet", "full", "total"
    LIGHT = "light", "léger"
    NONE = "none", "aucun"


class TimeSpan(NamedTuple):
    """A stretch of time, as one character spends it. `sleep` is in hours."""

    hours: int
    dawns: int
    rest: Rest
    sleep: int


class TimeResult(Result, frozen=True):
    hours: int


class PassTime(Command):
    """Moves the clock, while characters rest and sleep."""

    caption = Text(fr="Laisser passer le temps", en="Let time pass")
    open_fields = ("hours", "days", "nights", "rest", "sleep")

    type: Literal["time.pass"]
    hours: Natural | None = None
    days: Natural | None = None
    nights: Positive | None = None
    rest: Rest | Annotated[dict[Ref, Rest], EachKeyOnce] = Rest.NONE
    sleep: Natural | Annotated[dict[Ref, Natural], EachKeyOnce] | None = None

    def decide(self, context: AnyContext) -> TimeResult:
        hour = context.campaign.hours % HOURS_A_DAY
        hours = self._hours(hour)
        if context.world.encounters:
            raise Refused(_IN_ENCOUNTER())
        for choice in (self.rest, self.sleep):
            for id_ in choice if isinstance(choice, dict) else ():
                context.character(id_)

        dawns, hour = divmod(hour + hours, HOURS_A_DAY)
        context.emit_on_campaign(TimePassed(hours))
        days, odd_hours = divmod(hours, HOURS_A_DAY)
        span = [unit(count=count) for unit, count in ((_DAYS, days), (_HOURS, odd_hours)) if count]
        context.tell(
            _PASSED(span=span, count=days + odd_hours, day=context.campaign.day, hour=hour)
        )
        if not rounds_outlast_time(context):
            expire_conditions(context, None)
        for actor in context.in_play():
            rest = _choice_of(actor.id, self.rest, Rest.NONE)
            sleep = _choice_of(actor.id, self.sleep, _SLEEP_A_NIGHT * dawns)
            context.system.time_passed(actor, TimeSpan(hours, dawns, rest, min(sleep, hours)))
        return TimeResult(hours)

    def _hours(self, hour_now: int) -> int:
        hours = (self.hours or 0) + (self.days or 0) * HOURS_A_DAY
        if bool(hours) == bool(self.nights):
            raise Invalid(_HOW_LONG())
        if self.nights:
            hours = self.nights * HOURS_A_DAY - hour_now
        if hours > LONGEST_DAYS * HOURS_A_DAY:
            raise Invalid(_TOO_LONG(most=LONGEST_DAYS))
        return hours


def _choice_of(character: str, choice: T | dict[str, T] | None, default: T) -> T:
    if isinstance(choice, dict):
        return choice.get(character, default)
    return default if choice is None else choice
