"""The order of turns: rolled, set by hand, and held by whoever has begun theirs."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal

from pydantic import Field

from domain.dice.rolls import Roll
from domain.encounter import AnyEncounter, InitiativeRolled, OrderChosen, OrderSet, TurnHeld
from domain.engine.commands import Result
from domain.engine.context import Actor, AnyActor, AnyContext
from domain.engine.fields import Refs
from domain.language.text import Text
from domain.mechanics import former_rules
from domain.mechanics.encounter_choice import EncounterCommand

_INITIATIVE = Text(fr="Initiative : {ranks}.", en="Initiative: {ranks}.")
_RANK = Text(fr="{who} ({total})", en="{who} ({total})")
_ORDERED = Text(fr="Le MJ fixe l'ordre du tour[ : {who}].", en="The GM orders the round[: {who}].")


class SetInitiative(EncounterCommand):
    """Orders this round by hand. The next one is rolled as usual."""

    caption = Text(fr="Changer l'ordre du tour", en="Reorder the round")
    open_fields = ("order",)

    type: Literal["initiative.set"]
    order: Refs = Field(description="Fighters left out follow, in the order that they had.")

    def characters_named(self) -> list[str]:
        return self.order

    def decide(self, context: AnyContext) -> Result:
        for id_ in self.order:
            context.require_fighter(id_)
        order = tuple(dict.fromkeys((*self.order, *context.require_encounter().order)))
        context.emit_on_encounter(OrderChosen(order))
        context.tell(_ORDERED(who=[Actor(context, id_) for id_ in order]))
        return Result()


def initiative_rolls(
    context: AnyContext, characters: Iterable[str], together: bool, rolled: Iterable[str] = ()
) -> list[Roll[int]]:
    """The rolls of these characters, beside those who have `rolled` already."""
    ids = list(characters)
    rollers = _rollers(context, [*rolled, *ids], together)
    own = (context.system.initiative_roll(id_) for id_ in ids if rollers[id_] == id_)
    return [roll for roll in own if roll]


def roll_initiative(context: AnyContext, actors: list[AnyActor]) -> None:
    """Rolls for everyone as a round begins, or for newcomers, who are fitted into its order."""
    system, encounter = context.system, context.require_encounter()
    if not (system.has_order and actors):
        return
    rollers = _rollers(context, encounter.characters, encounter.together)
    thrown = {id_: total - level for id_, (total, level) in encounter.initiative.items()}
    rolled = {}
    for actor in actors:
        if rollers[actor.id] == actor.id and (roll := system.initiative_roll(actor.id)):
            context.dice_owners |= dict.fromkeys(roll.names, actor.id)
            thrown[actor.id] = context.roll(roll)
        level = system.initiative_level(actor)
        rolled[actor.id] = (thrown[rollers[actor.id]] + level, level)
    context.emit_on_encounter(InitiativeRolled(rolled, context.secret))
    order = _order_with(context.require_encounter(), list(rolled))
    context.emit_on_encounter(OrderSet(tuple(order)))
    # The fallen keep a place, in case they come round.
    standing = (id_ for id_ in order if system.can_act(context.world.characters[id_]))
    ranks = [
        _RANK(who=Actor(context, id_), total=rolled[id_][0]) for id_ in standing if id_ in rolled
    ]
    context.tell(_INITIATIVE(ranks=ranks))


def hold_turns_under_way(context: AnyContext) -> None:
    """Leaves each turn that has begun with its character, if someone faster could now take it."""
    system, before = context.system, context.world_before
    if not system.has_order or former_rules.turns_go_to_the_fastest(context):
        return
    for opened, was in before.encounters.items():
        now, holder = context.world.encounters.get(opened), system.turn(before, was)
        if not (now and holder) or now.round != was.round or holder not in now.waiting:
            continue
        if system.turn(context.world, now) == holder:
            continue
        actor = Actor(context, holder)
        by_hand = any(isinstance(event, OrderChosen) for _, event in context.events)
        if not by_hand and system.can_act(actor.state) and system.has_acted(actor):
            actor.emit_on_encounter(TurnHeld(holder))


def note_turn_begun(actor: AnyActor) -> None:
    """For something done in one's turn that `has_acted` cannot tell, such as a free action."""
    context, encounter = actor.context, actor.encounter
    if not encounter or encounter.turn_held_by == actor.id or context.system.has_acted(actor):
        return
    is_theirs = context.system.turn(context.world, encounter) == actor.id
    if is_theirs and not former_rules.turns_go_to_the_fastest(context):
        actor.emit_on_encounter(TurnHeld(actor.id))


def _rollers(context: AnyContext, characters: Iterable[str], together: bool) -> dict[str, str]:
    """For each character, whose roll they take: their own, or that of the first of their band."""
    first: dict[str, str] = {}
    rollers = {}
    for id_ in characters:
        character = context.world.characters.get(id_)
        band = character.band if together and character else None
        rollers[id_] = first.setdefault(band, id_) if band else id_
    return rollers


def _order_with(encounter: AnyEncounter, newcomers: list[str]) -> list[str]:
    """The others stay as they are, since the GM may have ordered them. A tie goes to the first."""

    def rank(id_: str) -> tuple[bool, tuple[int, int]]:
        return id_ not in encounter.surprised, encounter.initiative[id_]

    if len(newcomers) == len(encounter.characters):
        return sorted(newcomers, key=rank, reverse=True)
    order = list(encounter.order)
    for id_ in newcomers:
        slower = (place for place, other in enumerate(order) if rank(other) < rank(id_))
        order.insert(next(slower, len(order)), id_)
    return order
