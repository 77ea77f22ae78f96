"""Encounters, their rounds and their order of turns."""

from __future__ import annotations

from collections.abc import Container, Iterable
from typing import Any, Literal

from domain.commands.base import Command, Result, require_own
from domain.commands.blows import clear_blow
from domain.commands.conditions import expire_conditions
from domain.dice.rolls import Roll
from domain.errors import OutOfTurn, Refused
from domain.events import (
    EncounterEnded,
    EncounterJoined,
    EncounterLeft,
    EncounterStarted,
    InitiativeRolled,
    OrderSet,
    RoundStarted,
    TurnEnded,
)
from domain.fields import MOST_IN_ENCOUNTER, Flag, Label, Ref, Refs
from domain.state import ENCOUNTER
from domain.table import Actor, AnyActor, AnyTable
from domain.text import Secret, Text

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
    name: Label | None = None
    characters: Refs
    ambush: Flag = False

    def rolls(self, table: AnyTable) -> Iterable[Roll[Any]]:
        return _initiative_rolls(table, self.characters)

    def decide(self, table: AnyTable) -> Result:
        if table.encounter:
            raise Refused(_ALREADY_RUNNING())
        if len(self.characters) > MOST_IN_ENCOUNTER:
            raise Refused(_CROWDED(most=MOST_IN_ENCOUNTER))
        actors = [table.character(id_) for id_ in self.characters]
        scene = (self.name, tuple(self.characters), self.ambush, table.hidden)
        table.emit(f"{ENCOUNTER}{table.seq}", EncounterStarted(table.seq, *scene))
        table.tell(_STARTED(name=self.name, ambush=_AMBUSH if self.ambush else None, who=actors))
        _begin_round(table)
        return Result()


class JoinEncounter(Command):
    """Brings a character into the running encounter, with a full budget."""

    caption = Text(fr="Rejoindre la rencontre", en="Join the encounter")

    type: Literal["encounter.join"]
    character: Ref

    def rolls(self, table: AnyTable) -> Iterable[Roll[Any]]:
        return _initiative_rolls(table, [self.character])

    def decide(self, table: AnyTable) -> Result:
        encounter, actor = table.require_encounter(), table.character(self.character)
        if actor.in_encounter:
            raise Refused(_ALREADY_IN(who=actor))
        if len(encounter.characters) >= MOST_IN_ENCOUNTER:
            raise Refused(_CROWDED(most=MOST_IN_ENCOUNTER))
        table.emit_on_encounter(EncounterJoined(actor.id))
        table.tell(_JOINED(who=actor))
        _roll_initiative(table, [actor])
        table.system.refresh(actor)
        return Result()


class LeaveEncounter(Command):
    """Takes a character out of the running encounter."""

    caption = Text(fr="Quitter la rencontre", en="Leave the encounter")

    type: Literal["encounter.leave"]
    character: Ref

    def decide(self, table: AnyTable) -> Result:
        actor = table.character(self.character)
        require_in_encounter(actor)
        leave(actor)
        table.tell(_LEFT(who=actor))
        return Result()


class StartRound(Command):
    """Opens the next round."""

    caption = Text(fr="Tour suivant", en="Next round")

    type: Literal["round.start"]

    def rolls(self, table: AnyTable) -> Iterable[Roll[Any]]:
        return _initiative_rolls(table, table.require_encounter().characters)

    def decide(self, table: AnyTable) -> Result:
        next_round(table)
        return Result()


class EndEncounter(Command):
    """Ends the running encounter."""

    caption = Text(fr="Terminer la rencontre", en="End the encounter")

    type: Literal["encounter.end"]

    def decide(self, table: AnyTable) -> Result:
        encounter = table.require_encounter()
        _clear_blows(table)
        name = Secret(encounter.name, encounter.opened if encounter.hidden else None)
        table.tell(_ENDED(name=name))
        table.system.encounter_ending(table)
        expire_conditions(table, None)
        for actor in table.in_encounter():
            table.system.leaving(actor)
        table.emit_on_encounter(EncounterEnded())
        return Result()


class EndTurn(Command):
    """Ends the turn of whoever has it."""

    caption = Text(fr="Passer la main", en="End the turn")
    for_players = True

    type: Literal["turn.end"]
    character: Ref | None = None

    def authorise(self, table: AnyTable, own: Container[str]) -> None:
        require_own(table, self.character or table.turn, own)

    def decide(self, table: AnyTable) -> Result:
        self.end_turn(table)
        return Result()

    def end_turn(self, table: AnyTable) -> AnyActor:
        encounter = table.require_encounter()
        whose = self.character or table.turn
        if whose is None:
            raise Refused(_NOBODYS_TURN())
        actor = table.character(whose)
        require_in_encounter(actor)
        require_turn(actor)
        table.store(character=actor.id)
        if actor.id not in encounter.turns_ended:
            table.emit_on_encounter(TurnEnded(actor.id))
        table.tell(_TURN_ENDED(who=actor))
        return actor


def require_in_encounter(actor: AnyActor) -> None:
    actor.table.require_encounter()
    if not actor.in_encounter:
        raise Refused(_NOT_IN(who=actor))


def require_turn(actor: AnyActor) -> None:
    table, turn = actor.table, actor.table.turn
    if turn != actor.id:
        other = Actor(table, turn) if turn else None
        table.unless_forced(OutOfTurn(_NOT_THEIR_TURN(who=actor, other=other)))


def leave(actor: AnyActor) -> None:
    clear_blow(actor)
    if actor.in_encounter:
        actor.table.system.leaving(actor)
        actor.table.emit_on_encounter(EncounterLeft(actor.id))


def next_round(table: AnyTable) -> None:
    table.require_encounter()
    _clear_blows(table)
    _begin_round(table)


def _clear_blows(table: AnyTable) -> None:
    for id_, character in list(table.world.characters.items()):
        if character.blow:
            clear_blow(Actor(table, id_))


def _begin_round(table: AnyTable) -> None:
    number = table.require_encounter().round + 1
    table.emit_on_encounter(RoundStarted(number))
    if number > 1:
        table.tell(_ROUND(round=number))
    expire_conditions(table, number)
    actors = table.in_encounter()
    _roll_initiative(table, actors)
    for actor in actors:
        table.system.refresh(actor)
    table.system.round_started(table)


def _initiative_rolls(table: AnyTable, characters: Iterable[str]) -> list[Roll[int]]:
    return [roll for id_ in characters if (roll := table.system.initiative_roll(id_))]


def _roll_initiative(table: AnyTable, actors: list[AnyActor]) -> None:
    rolled = {}
    for actor in actors:
        if roll := table.system.initiative_roll(actor.id):
            level = table.system.initiative_level(actor)
            rolled[actor.id] = (table.roll(roll) + level, level)
    if not rolled:
        return
    table.emit_on_encounter(InitiativeRolled(rolled))
    encounter = table.require_encounter()
    # The sort is stable, so a full tie goes to who joined first.
    order = sorted(encounter.characters, key=encounter.initiative.__getitem__, reverse=True)
    table.emit_on_encounter(OrderSet(tuple(order)))
    ranks = [_RANK(who=Actor(table, id_), total=rolled[id_][0]) for id_ in order if id_ in rolled]
    table.tell(_INITIATIVE(ranks=ranks))
