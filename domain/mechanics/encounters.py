"""Running an encounter: who is in it, its rounds and its turns."""

from __future__ import annotations

from collections.abc import Collection, Container, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Literal

from domain.character import DurationsShifted
from domain.dice.rolls import Roll
from domain.encounter import EncounterEnded, EncounterJoined, EncounterLeft, RoundStarted, TurnEnded
from domain.engine.commands import Result, require_own
from domain.engine.context import Actor, AnyActor, AnyContext
from domain.engine.fields import MOST_IN_ENCOUNTER, Ref
from domain.errors import OutOfTurn, Refused
from domain.language.text import Secret, Text
from domain.mechanics.blows import clear_blow
from domain.mechanics.characters import OnCharacters
from domain.mechanics.conditions import expire_conditions
from domain.mechanics.encounter_choice import EncounterCommand, say_which
from domain.mechanics.initiative import initiative_rolls, roll_initiative

_ROUND = Text(
    fr="Le tour {round} commence[ pour « {which} »].", en="Round {round} begins[ in “{which}”]."
)
_JOINED = Text(
    fr="{who} {count|rejoint|rejoignent} la rencontre[ « {which} »].",
    en="{who} {count|joins|join} the encounter[ “{which}”].",
)
_LEFT = Text(
    fr="{who} {count|quitte|quittent} la rencontre.", en="{who} {count|leaves|leave} the encounter."
)
_ENDED = Text(fr="La rencontre[ « {name} »] prend fin.", en="The encounter[ “{name}”] ends.")
_TURN_ENDED = Text(fr="{who} passe la main.", en="{who} ends their turn.")
_ALREADY_IN = Text(
    fr="{who} prend déjà part à la rencontre[ « {which} »].",
    en="{who} is already in the encounter[ “{which}”].",
)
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


class JoinEncounter(EncounterCommand, OnCharacters):
    """Brings characters into a running encounter, with all their actions for the round."""

    caption = Text(fr="Rejoindre la rencontre", en="Join the encounter")

    type: Literal["encounter.join"]

    def follows_characters(self) -> bool:
        return False

    def rolls(self, context: AnyContext) -> Iterable[Roll[Any]]:
        encounter = context.require_encounter()
        return initiative_rolls(context, self.ids, encounter.together, encounter.characters)

    def decide(self, context: AnyContext) -> Result:
        encounter, actors = context.require_encounter(), self.actors(context)
        require_room(encounter.characters, actors)
        with keeping_durations(actors):
            for actor in actors:
                context.emit_on_encounter(EncounterJoined(actor.id))
        context.tell(_JOINED(who=actors, count=len(actors), which=say_which(context)))
        roll_initiative(context, actors)
        for actor in actors:
            context.system.refill_budget(actor)
        return Result()


class LeaveEncounter(EncounterCommand, OnCharacters):
    """Takes characters out of their encounter."""

    caption = Text(fr="Quitter la rencontre", en="Leave the encounter")

    type: Literal["encounter.leave"]

    def decide(self, context: AnyContext) -> Result:
        actors = self.actors(context)
        for actor in actors:
            if self.encounter or not actor.in_encounter:
                context.require_fighter(actor.id)
        for actor in actors:
            leave(actor)
        context.tell(_LEFT(who=actors, count=len(actors)))
        return Result()


class StartRound(EncounterCommand):
    """Opens the next round."""

    caption = Text(fr="Tour suivant", en="Next round")

    type: Literal["round.start"]

    def rolls(self, context: AnyContext) -> Iterable[Roll[Any]]:
        encounter = context.require_encounter()
        return initiative_rolls(context, encounter.characters, encounter.together)

    def decide(self, context: AnyContext) -> Result:
        next_round(context)
        return Result()


class EndEncounter(EncounterCommand):
    """Ends a running encounter."""

    caption = Text(fr="Terminer la rencontre", en="End the encounter")

    type: Literal["encounter.end"]

    def decide(self, context: AnyContext) -> Result:
        encounter = context.require_encounter()
        _clear_blows(context)
        context.tell(_ENDED(name=Secret(encounter.name, encounter.visibility)))
        context.system.encounter_ending(context)
        expire_conditions(context, None)
        for actor in context.in_encounter():
            context.system.leaving_encounter(actor)
        context.emit_on_encounter(EncounterEnded())
        return Result()


class EndTurn(EncounterCommand):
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
        whose = self.character or context.turn
        if whose is None:
            context.require_encounter()
            raise Refused(_NOBODYS_TURN())
        actor = context.require_fighter(whose)
        require_turn(actor)
        context.store(character=actor.id)
        if actor.id not in context.require_encounter().turns_ended:
            context.emit_on_encounter(TurnEnded(actor.id))
        context.tell(_TURN_ENDED(who=actor))
        return actor


def require_room(fighters: Collection[str], newcomers: list[AnyActor]) -> None:
    for actor in newcomers:
        if encounter := actor.encounter:
            raise Refused(
                _ALREADY_IN(who=actor, which=Secret(encounter.name, encounter.visibility))
            )
    require_size(len(fighters) + len(newcomers))


def require_size(fighters: int) -> None:
    if fighters > MOST_IN_ENCOUNTER:
        raise Refused(_CROWDED(most=MOST_IN_ENCOUNTER))


def require_turn(actor: AnyActor) -> None:
    context, encounter = actor.context, actor.encounter
    turn = context.system.turn(context.world, encounter) if encounter else None
    if turn != actor.id:
        other = Actor(context, turn) if turn else None
        context.unless_forced(OutOfTurn(_NOT_THEIR_TURN(who=actor, other=other)))


def leave(actor: AnyActor) -> None:
    clear_blow(actor)
    if actor.in_encounter:
        actor.context.system.leaving_encounter(actor)
        with keeping_durations([actor]):
            actor.emit_on_encounter(EncounterLeft(actor.id))


@contextmanager
def keeping_durations(actors: list[AnyActor]) -> Iterator[None]:
    """Whoever goes to an encounter that is in another round keeps the rounds they had left."""
    rounds = [actor.context.world.round_of(actor.id) for actor in actors]
    yield
    for actor, was in zip(actors, rounds, strict=True):
        counts = any(held.last_round is not None for held in actor.state.conditions.values())
        if counts and (by := actor.context.world.round_of(actor.id) - was):
            actor.emit(DurationsShifted(by))


def next_round(context: AnyContext) -> None:
    context.require_encounter()
    _clear_blows(context)
    begin_round(context)


def begin_round(context: AnyContext) -> None:
    number = context.require_encounter().round + 1
    context.emit_on_encounter(RoundStarted(number))
    if number > 1:
        context.tell(_ROUND(round=number, which=say_which(context)))
    expire_conditions(context, number)
    actors = context.in_encounter()
    roll_initiative(context, actors)
    for actor in actors:
        context.system.refill_budget(actor)
    context.system.round_started(context)


def _clear_blows(context: AnyContext) -> None:
    """A blow belongs to its target's encounter, or else to its attacker's, or else to all."""
    world = context.world
    for id_, character in list(world.characters.items()):
        if character.blow:
            home = world.encounter_of(id_) or world.encounter_of(character.blow.attacker)
            if home is None or home is context.encounter:
                clear_blow(Actor(context, id_))
