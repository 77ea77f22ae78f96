"""Who may act, and at what cost: turns, action points, and heroic actions."""

from __future__ import annotations

from typing import Literal

from domain.commands.base import Command, Result
from domain.commands.encounters import EndTurn, require_turn
from domain.errors import Refused
from domain.facts import CampaignFact
from domain.fields import Flag, Natural, Prose, Ref
from domain.rules.indecises.locations import spend_hindrance
from domain.rules.indecises.pools import change_points, keep_points, pay_destiny, pay_points
from domain.rules.indecises.state import IndecisesActor, IndecisesTable, Spotlight
from domain.rules.indecises.wounds import require_able
from domain.text import Text

_HEROIC = Text(
    fr="Action héroïque : {who} s'élance[ pour sauver {saved}].",
    en="A heroic action: {who} leaps in[ to save {saved}].",
)
_STILL_HEROIC = Text(
    fr="{who} poursuit son action héroïque[ pour sauver {saved}].",
    en="{who} carries on heroically[ to save {saved}].",
)
_ONLY_OTHERS = Text(
    fr="Une action héroïque sert à sauver quelqu'un d'autre, pas à se sauver soi-même.",
    en="A heroic action is for saving someone else, not oneself.",
)
_ACTS = Text(fr="{who} agit[ : {text}].", en="{who} acts[: {text}].")
_KEEPS = Text(
    fr="Ses points d'action restent sous le coude.",
    en="Their action points are kept for later in the round.",
)


class HeroChanged(CampaignFact[Spotlight], frozen=True):
    """A run of heroic actions begins or, with no hero, ends."""

    system = "indecises"
    hero: str | None

    def apply(self, rules: Spotlight) -> Spotlight:
        return Spotlight(self.hero)


def set_hero(table: IndecisesTable, hero: str | None) -> None:
    if table.campaign.rules.hero != hero:
        table.emit_on_campaign(HeroChanged(hero))


class Action(Command):
    """What checks, attacks and plain actions share. The points are spent, succeed or fail."""

    for_players = True

    character: Ref
    points: Natural = 1
    heroic: Ref | None = None

    def take_action(self, actor: IndecisesActor) -> None:
        require_able(actor)
        if self.heroic:
            self._leap_in(actor, actor.table.character(self.heroic))
        else:
            if actor.in_encounter and not actor.sheet.points_kept:
                require_turn(actor)
            pay_points(actor, self.points)
        set_hero(actor.table, actor.id if self.heroic else None)

    def _leap_in(self, hero: IndecisesActor, saved: IndecisesActor) -> None:
        if saved.id == hero.id:
            raise Refused(_ONLY_OTHERS())
        if hero.table.campaign.rules.hero == hero.id:
            hero.table.tell(_STILL_HEROIC(who=hero, saved=saved))
            pay_points(hero, self.points)
        else:
            hero.table.tell(_HEROIC(who=hero, saved=saved))
            pay_destiny(hero, 1)


class Act(Action):
    """An action with no roll. It costs its `points`, or 1 Destiny if it is `heroic`."""

    caption = Text(fr="Agir sans test", en="Act without a roll")
    open_fields = ("text", "heroic")

    type: Literal["act"]
    text: Prose = ""

    def decide(self, table: IndecisesTable) -> Result:
        actor = table.character(self.character)
        self.take_action(actor)
        spend_hindrance(actor)
        table.tell(_ACTS(who=actor, text=self.text.strip()))
        return Result()


class IndecisesEndTurn(EndTurn):
    """Ends a turn and drops its action points or, with `keep`, saves them for later this round."""

    open_fields = ("keep",)

    keep: Flag = False

    def decide(self, table: IndecisesTable) -> Result:
        actor = self.end_turn(table)
        keep_points(actor, self.keep)
        if self.keep:
            table.tell(_KEEPS())
        else:
            change_points(actor, -actor.sheet.action_points)
        set_hero(table, None)
        return Result()
