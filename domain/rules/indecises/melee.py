"""Three against one: attackers who crowd a target get in each other's way."""

from __future__ import annotations

from typing import Annotated, Literal

from msgspec.structs import replace
from pydantic import AfterValidator, Field

from domain.engine.commands import Command, Result
from domain.engine.context import Actor
from domain.engine.events import stored_as
from domain.engine.fields import Ref, distinct
from domain.errors import Refused
from domain.language.text import Text
from domain.rules.indecises.state import (
    IndecisesActor,
    IndecisesContext,
    IndecisesEvent,
    Melee,
    Sheet,
)
from domain.rules.indecises.wounds import can_act
from domain.visibility.markers import CharacterId, Visibility

CROWD = 3
CROWD_MALUS = 5

_ENGAGED = Text(
    fr="{attackers} {count|affronte|affrontent} {target} en mêlée.",
    en="{attackers} {count|is|are} in melee with {target}.",
)
_CROWDED = Text(
    fr="À trois contre un, on se gêne : −{malus} à tous leurs tests.",
    en="Three against one get in each other's way: −{malus} on all their checks.",
)
_FREE = Text(
    fr="Plus personne n'affronte {target} en mêlée.", en="Nobody is in melee with {target} now."
)
_ONESELF = Text(
    fr="{target} ne peut pas compter parmi ses propres adversaires.",
    en="{target} cannot be one of their own attackers.",
)


@stored_as("indecises.Engaged")
class Engaged(IndecisesEvent, frozen=True):
    attackers: tuple[CharacterId, ...]
    secret: Visibility = None

    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, melee=Melee(self.attackers, self.secret))


class Engage(Command):
    """Says who is in melee with the target, until changed. Three have −5 on every check."""

    caption = Text(fr="Engager la mêlée", en="Engage in melee")
    open_fields = ("attackers",)

    type: Literal["engage"]
    target: Ref
    attackers: Annotated[list[Ref], Field(max_length=CROWD), AfterValidator(distinct)]

    def decide(self, context: IndecisesContext) -> Result:
        target = context.character(self.target)
        attackers = [context.character(id_) for id_ in self.attackers]
        if target.id in self.attackers:
            raise Refused(_ONESELF(target=target))
        _set_melee(target, tuple(self.attackers), context.secret)
        said = _ENGAGED if attackers else _FREE
        context.tell(said(attackers=attackers, count=len(attackers), target=target))
        if len(attackers) == CROWD:
            context.tell(_CROWDED(malus=CROWD_MALUS))
        return Result()


def _set_melee(target: IndecisesActor, attackers: tuple[str, ...], secret: Visibility) -> None:
    melee = Melee(attackers, secret if attackers else None)
    if melee != target.sheet.melee:
        target.emit(Engaged(melee.attackers, melee.secret))


def crowd_around(actor: IndecisesActor) -> Melee | None:
    """The melee in which they are one of three who can still fight."""
    characters = actor.context.world.characters
    for character in characters.values():
        melee = character.sheet.melee
        one_of_three = len(melee.attackers) == CROWD and actor.id in melee.attackers
        if one_of_three and all(can_act(characters[id_]) for id_ in melee.attackers):
            return melee
    return None


def release(target: IndecisesActor) -> None:
    _set_melee(target, (), None)


def disengage(actor: IndecisesActor) -> None:
    """Takes them out of every melee, as target or as attacker."""
    release(actor)
    for id_, character in list(actor.context.world.characters.items()):
        melee = character.sheet.melee
        if actor.id in melee.attackers:
            others = tuple(other for other in melee.attackers if other != actor.id)
            _set_melee(Actor(actor.context, id_), others, melee.secret)


def disengage_retired(context: IndecisesContext) -> None:
    """Only those still in a melee: a long campaign has retired hundreds of others."""
    characters = context.world.characters
    engaged: set[str] = set()
    for id_, character in characters.items():
        if attackers := character.sheet.melee.attackers:
            engaged.update((id_, *attackers))
    for id_ in [id_ for id_, one in characters.items() if one.retired and id_ in engaged]:
        disengage(Actor(context, id_))
