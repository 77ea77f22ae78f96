"""Who may act, and at what cost: turns, action points, and heroic actions."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

from domain.campaign import CampaignRulesEvent
from domain.engine.commands import Result
from domain.engine.events import stored_as
from domain.engine.fields import Flag, FreeText, Natural, Ref
from domain.errors import Refused
from domain.language.text import Text
from domain.mechanics.encounters import EndTurn, require_turn
from domain.mechanics.initiative import note_turn_begun
from domain.mechanics.terms import CommandWithTerms, Term
from domain.rules.indecises.locations import spend_hindrance
from domain.rules.indecises.pools import change_points, keep_points, pay_destiny, pay_points
from domain.rules.indecises.state import CampaignState, IndecisesActor, IndecisesContext
from domain.rules.indecises.wounds import require_able
from domain.visibility.markers import CharacterId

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
_FREE = Text(fr="aucun point d'action", en="no action point")
_ACTS = Text(fr="{who} agit[ : {text}].", en="{who} acts[: {text}].")
_KEEPS = Text(
    fr="Ses points d'action restent sous le coude.",
    en="Their action points are kept for later in the round.",
)


@stored_as("indecises.HeroChanged")
class HeroChanged(CampaignRulesEvent[CampaignState], frozen=True, omit_defaults=True):
    """A run of heroic actions begins or, with no hero, ends."""

    hero: CharacterId | None
    elsewhere: tuple[CharacterId, ...] = ()

    def apply(self, rules: CampaignState) -> CampaignState:
        return CampaignState(self.hero, self.elsewhere)


def set_hero(context: IndecisesContext, hero: str | None) -> None:
    """What happens in one encounter ends no heroic run in another."""
    was, here = context.campaign.rules.heroes, context.encounter
    elsewhere = tuple(id_ for id_ in was if context.world.encounter_of(id_) not in (None, here))
    if {*was} != {*elsewhere, hero} - {None}:
        context.emit_on_campaign(HeroChanged(hero, elsewhere))


def require_another(hero: IndecisesActor, saved: IndecisesActor) -> None:
    if saved.id == hero.id:
        raise Refused(_ONLY_OTHERS())


def leap_in(hero: IndecisesActor, saved: IndecisesActor) -> None:
    hero.context.tell(_HEROIC(who=hero, saved=saved))
    pay_destiny(hero, 1)


class Action(CommandWithTerms):
    """What checks, attacks and plain actions share. The points are spent, succeed or fail."""

    for_players = True

    character: Ref
    points: Natural = 1
    heroic: Ref | None = None

    def terms(self, context: IndecisesContext) -> Iterator[Term]:
        yield from super().terms(context)
        if not self.points:
            yield Term("points", _FREE())

    def take_action(self, actor: IndecisesActor) -> None:
        require_able(actor)
        if self.heroic:
            self._act_heroically(actor, actor.context.character(self.heroic))
        else:
            if actor.in_encounter and not actor.sheet.points_kept:
                require_turn(actor)
            pay_points(actor, self.points)
        note_turn_begun(actor)
        set_hero(actor.context, actor.id if self.heroic else None)

    def _act_heroically(self, hero: IndecisesActor, saved: IndecisesActor) -> None:
        require_another(hero, saved)
        if hero.id in hero.context.campaign.rules.heroes:
            hero.context.tell(_STILL_HEROIC(who=hero, saved=saved))
            pay_points(hero, self.points)
        else:
            leap_in(hero, saved)


class Act(Action):
    """Takes an action with no roll. It costs its `points`, or 1 Destiny if it is `heroic`."""

    caption = Text(fr="Agir sans test", en="Act without a roll")
    open_fields = ("text", "heroic")

    type: Literal["act"]
    text: FreeText = ""

    def decide(self, context: IndecisesContext) -> Result:
        actor = context.character(self.character)
        self.take_action(actor)
        spend_hindrance(actor)
        context.tell(_ACTS(who=actor, text=self.text.strip()))
        return Result()


class IndecisesEndTurn(EndTurn):
    """Ends a turn and drops its action points or, with `keep`, saves them for later this round."""

    open_fields = ("keep",)

    keep: Flag = False

    def decide(self, context: IndecisesContext) -> Result:
        actor = self.end_turn(context)
        keep_points(actor, self.keep)
        if self.keep:
            context.tell(_KEEPS())
        else:
            change_points(actor, -actor.sheet.action_points)
        set_hero(context, None)
        return Result()
