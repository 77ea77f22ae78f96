"""Encounters, their rounds and their order of turns."""

from __future__ import annotations

from collections.abc import Container, Iterable
from typing import Any, Literal

from domain.dice.rolls import Roll
from domain.encounter import (
    ENCOUNTER,
    EncounterEnded,
    EncounterJoined,
    EncounterLeft,
    EncounterStarted,
    InitiativeRolled,
    OrderSet,
    RoundStarted,
    TurnEnded,
)
from domain.engine.commands import Command, Result, require_own
from domain.engine.context import Actor, AnyActor, AnyContext
from domain.engine.fields import MOST_IN_ENCOUNTER, Flag, Ref, Refs, Title
from domain.errors import Gone, OutOfTurn, Refused
from domain.language.text import Secret, Text
from domain.mechanics.blows import clear_blow
from domain.mechanics.conditions import expire_conditions

_STARTED = Text(
    fr="La rencontre[ « {name} »] commence[ {ambush}][, avec {who}].",
    en="The encounter[ “{name}”] begins[ {ambush}][, with {who}].",
)
_AMBUSH = Text(fr="par une embuscade", en="with an ambush")
_ROUND = Text(fr="Le tour {round} commence.", en="Round {round} begins.")
_INITIATIVE = Text(fr="Initiative : {ranks}.", en="Initiative: {ranks}.")
_RANK = Text(fr="{who} ({total})", en="{who} ({total})")
_JOINED = Text(fr="{who} rejoint la rencontre.", en="{who} joins the encounter.")
_LEFT = Text(fr="{who} quitte la rencontre.", en="{who} leaves the encounter.")
_ENDED = Text(fr="La rencontre[ « {name} »] prend fin.", en="The encounter[ “{name}”] ends.")
_TURN_ENDED = Text(fr="{who} passe la main.", en="{who} ends their turn.")
_ALREADY_RUNNING = Text(
    fr="Une rencontre est déjà en cours : terminez-la d'abord.",
    en="An encounter is already running: end it first.",
)
_ALREADY_IN = Text(
    fr="{who} prend déjà part à la rencontre.", en="{who} is already in the encounter."
)
_NOT_IN = Text(fr="{who} ne prend pas part à la rencontre.", en="{who} is not in the encounter.")
_CROWDED = Text(
    fr="Une rencontre compte au plus {most} personnages.",
    en="An encounter holds at most {most} characters.",
)
_NOBODYS_TURN = Text(
    fr="Tout le monde a joué : au MJ d'ouvrir le tour suivant.",
    en="Everyone has had their turn: the GM opens the next round.",
)
_NOT_THEIR_TURN = Text(
    fr="Ce n'est pas à {who} de jouer[, mais à {other}].",
    en="It is not {who}'s turn[, but {other}'s].",
)


class StartEncounter(Command):
    """Opens an encounter, and its first round."""

    caption = Text(fr="Commencer une rencontre", en="Start an encounter")
    open_fields = ("name", "ambush")

    type: Literal["encounter.start"]
    name: Title | None = None
    characters: Refs
    ambush: Flag = False

    def rolls(self, context: AnyContext) -> Iterable[Roll[Any]]:
        return _initiative_rolls(context, self.characters)

    def decide(self, context: AnyContext) -> Result:
        if context.encounter:
            raise Refused(_ALREADY_RUNNING())
        if len(self.characters) > MOST_IN_ENCOUNTER:
            raise Refused(_CROWDED(most=MOST_IN_ENCOUNTER))
        actors = [context.character(id_) for id_ in self.characters]
        details = (self.name, tuple(self.characters), self.ambush, context.hidden)
        context.emit(f"{ENCOUNTER}{context.seq}", EncounterStarted(context.seq, *details))
        context.tell(_STARTED(name=self.name, ambush=_AMBUSH if self.ambush else None, who=actors))
        _begin_round(context)
        return Result()


class JoinEncounter(Command):
    """Brings a character into the running encounter, with all their actions for the round."""

    caption = Text(fr="Rejoindre la rencontre", en="Join the encounter")

    type: Literal["encounter.join"]
    character: Ref

    def rolls(self, context: AnyContext) -> Iterable[Roll[Any]]:
        return _initiative_rolls(context, [self.character])

    def decide(self, context: AnyContext) -> Result:
        encounter, actor = context.require_encounter(), context.character(self.character)
        if actor.in_encounter:
            raise Refused(_ALREADY_IN(who=actor))
        if len(encounter.characters) >= MOST_IN_ENCOUNTER:
            raise Refused(_CROWDED(most=MOST_IN_ENCOUNTER))
        context.emit_on_encounter(EncounterJoined(actor.id))
        context.tell(_JOINED(who=actor))
        _roll_initiative(context, [actor])
        context.system.refill_budget(actor)
        return Result()


class LeaveEncounter(Command):
    """Takes a character out of the running encounter."""

    caption = Text(fr="Quitter la rencontre", en="Leave the encounter")

    type: Literal["encounter.leave"]
    character: Ref

    def decide(self, context: AnyContext) -> Result:
        actor = context.character(self.character)
        require_in_encounter(actor)
        leave(actor)
        context.tell(_LEFT(who=actor))
        return Result()


class StartRound(Command):
    """Opens the next round."""

    caption = Text(fr="Tour suivant", en="Next round")

    type: Literal["round.start"]

    def rolls(self, context: AnyContext) -> Iterable[Roll[Any]]:
        return _initiative_rolls(context, context.require_encounter().characters)

    def decide(self, context: AnyContext) -> Result:
        next_round(context)
        return Result()


class EndEncounter(Command):
    """Ends the running encounter."""

    caption = Text(fr="Terminer la rencontre", en="End the encounter")

    type: Literal["encounter.end"]

    def decide(self, context: AnyContext) -> Result:
        encounter = context.require_encounter()
        _clear_blows(context)
        name = Secret(encounter.name, encounter.opened if encounter.hidden else None)
        context.tell(_ENDED(name=name))
        context.system.encounter_ending(context)
        expire_conditions(context, None)
        for actor in context.in_encounter():
            context.system.leaving_encounter(actor)
        context.emit_on_encounter(EncounterEnded())
        return Result()


class EndTurn(Command):
    """Ends the turn of whoever has it."""

    caption = Text(fr="Passer la main", en="End the turn")
    for_players = True

    type: Literal["turn.end"]
    character: Ref | None = None

    def authorise(self, context: AnyContext, own: Container[str]) -> None:
        require_own(context, self.character or context.turn, own)

    def decide(self, context: AnyContext) -> Result:
        self.end_turn(context)
        return Result()

    def end_turn(self, context: AnyContext) -> AnyActor:
        encounter = context.require_encounter()
        whose = self.character or context.turn
        if whose is None:
            raise Refused(_NOBODYS_TURN())
        actor = context.character(whose)
        require_in_encounter(actor)
        require_turn(actor)
        context.store(character=actor.id)
        if actor.id not in encounter.turns_ended:
            context.emit_on_encounter(TurnEnded(actor.id))
        context.tell(_TURN_ENDED(who=actor))
        return actor


def require_in_encounter(actor: AnyActor) -> None:
    actor.context.require_encounter()
    if not actor.in_encounter:
        raise Gone(_NOT_IN(who=actor))


def require_turn(actor: AnyActor) -> None:
    context, turn = actor.context, actor.context.turn
    if turn != actor.id:
        other = Actor(context, turn) if turn else None
        context.unless_forced(OutOfTurn(_NOT_THEIR_TURN(who=actor, other=other)))


def leave(actor: AnyActor) -> None:
    clear_blow(actor)
    if actor.in_encounter:
        actor.context.system.leaving_encounter(actor)
        actor.context.emit_on_encounter(EncounterLeft(actor.id))


def next_round(context: AnyContext) -> None:
    context.require_encounter()
    _clear_blows(context)
    _begin_round(context)


def _clear_blows(context: AnyContext) -> None:
    for id_, character in list(context.world.characters.items()):
        if character.blow:
            clear_blow(Actor(context, id_))


def _begin_round(context: AnyContext) -> None:
    number = context.require_encounter().round + 1
    context.emit_on_encounter(RoundStarted(number))
    if number > 1:
        context.tell(_ROUND(round=number))
    expire_conditions(context, number)
    actors = context.in_encounter()
    _roll_initiative(context, actors)
    for actor in actors:
        context.system.refill_budget(actor)
    context.system.round_started(context)


def _initiative_rolls(context: AnyContext, characters: Iterable[str]) -> list[Roll[int]]:
    return [roll for id_ in characters if (roll := context.system.initiative_roll(id_))]


def _roll_initiative(context: AnyContext, actors: list[AnyActor]) -> None:
    rolled = {}
    for actor in actors:
        if roll := context.system.initiative_roll(actor.id):
            context.dice_owners |= dict.fromkeys(roll.names, actor.id)
            level = context.system.initiative_level(actor)
            rolled[actor.id] = (context.roll(roll) + level, level)
    if not rolled:
        return
    context.emit_on_encounter(InitiativeRolled(rolled))
    encounter = context.require_encounter()
    # The sort is stable, so a full tie goes to who joined first.
    order = sorted(encounter.characters, key=encounter.initiative.__getitem__, reverse=True)
    context.emit_on_encounter(OrderSet(tuple(order)))
    ranks = [_RANK(who=Actor(context, id_), total=rolled[id_][0]) for id_ in order if id_ in rolled]
    context.tell(_INITIATIVE(ranks=ranks))
