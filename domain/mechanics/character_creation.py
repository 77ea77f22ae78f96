"""Creating characters."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import count, zip_longest
from typing import Annotated, Any, Literal

from pydantic import AfterValidator

from domain.character import CHARACTER, CharacterCreated
from domain.engine.commands import Command, Result
from domain.engine.context import AnyActor, AnyContext
from domain.engine.fields import (
    LONGEST_NAME,
    MOST_CHARACTERS,
    EachKeyOnce,
    Label,
    Malformed,
    Model,
    Natural,
    Word,
    whole,
)
from domain.engine.system import AnySystem
from domain.errors import Invalid, Refused
from domain.language.names import name_key, slug
from domain.language.text import Text
from domain.mechanics.characters import Identity, Kind, require_free, split_fields, write_details
from domain.mechanics.disguises import change_appearance, tell_disguises
from domain.mechanics.sheet_limits import require_room
from domain.mechanics.sheet_warnings import warnings_about
from domain.visibility.markers import NPC_SHEET, CharacterId

_CREATED = Text(fr="{who} {count|entre|entrent} en jeu.", en="{who} {count|enters|enter} play.")
_ID_TAKEN = Text(fr="L'identifiant « {id} » est déjà pris.", en="The id “{id}” is already taken.")
_BAD_ID = Text(
    fr="un identifiant s'écrit en minuscules, chiffres et tirets, comme « {id} »",
    en="an id is made of small letters, digits and hyphens, like “{id}”",
)
_TOO_MANY = Text(
    fr="Une campagne compte au plus {most} personnages.",
    en="A campaign holds at most {most} characters.",
)
_TOO_LONG_NUMBERED = Text(
    fr="Avec son numéro, ce nom dépasserait {most} caractères : raccourcissez-le.",
    en="With its number, this name would be over {most} characters: shorten it.",
)
_OVER_CEILING = Text(
    fr="{pool} : {value} dépasse le maximum de cette fiche, qui est de {most}.",
    en="{pool}: {value} is over this sheet's maximum, which is {most}.",
)


def _usable_id(id_: str) -> str:
    # An id stands in paths and in the names of dice, where "/" and "." have a meaning.
    if len(id_) > LONGEST_NAME - 8 or any(part != slug(part) for part in _parts(id_)):
        raise Malformed(_BAD_ID(id=slug(id_)))
    return id_


def _parts(id_: str) -> list[str]:
    return name_key(id_).replace("_", "-").split("-")


class Created(Result, frozen=True, omit_defaults=True):
    characters: list[CharacterId]
    warnings: Annotated[list[str], NPC_SHEET] = []


class CreateCharacter(Identity, Command):
    """Brings a character, or `count` identical ones, into play, at full health or `current`."""

    caption = Text(fr="Créer un personnage", en="Create a character")
    open_fields = ("name", "id", "kind", "count")

    type: Literal["character.create"]
    id: Annotated[Label, AfterValidator(_usable_id)] | None = None
    count: Annotated[int, whole(1, MOST_CHARACTERS)] | None = None
    current: dict[Any, int] = {}
    """Each system types it with its own pools: see `current_values`."""

    @property
    def creates_npc(self) -> bool:
        return self.kind is Kind.NPC

    def decide(self, context: AnyContext) -> Created:
        names = self._numbered(self.name, " ")
        aliases = self._numbered(self.known_as, " ") if self.known_as else []
        for field, numbered in (("name", names), ("known_as", aliases)):
            if numbered and len(numbered[-1]) > LONGEST_NAME:
                raise Invalid(_TOO_LONG_NUMBERED(most=LONGEST_NAME), field=field)
        if len(context.world.characters) + len(names) > MOST_CHARACTERS:
            raise Refused(_TOO_MANY(most=MOST_CHARACTERS))
        require_free(context, names + aliases)
        stem = self._stem(context)
        context.store(id=stem)

        ids = self._numbered(stem, "-")
        who, fields = split_fields(context.system, self.recorded())
        for id_, name, alias in zip_longest(ids, names, aliases):
            one = who.model_copy(update={"name": name, "known_as": alias})
            actor = enter_play(context, id_, one, fields)
            set_current(actor, self.current)
        created = [context.character(id_) for id_ in ids]
        context.tell(_CREATED(who=created, count=len(ids)))
        tell_disguises(created)
        return Created(ids, warnings_about(created[0]))

    def _numbered(self, stem: str, separator: str) -> list[str]:
        if self.count is None:
            return [stem]
        return [f"{stem}{separator}{number}" for number in range(1, self.count + 1)]

    def _stem(self, context: AnyContext) -> str:
        taken = {name_key(id_) for id_ in context.world.characters}

        def is_free(stem: str) -> bool:
            return taken.isdisjoint(map(name_key, self._numbered(stem, "-")))

        stem = self.id or slug(self.known_as or self.name)
        if is_free(stem):
            return stem
        if self.id:
            raise Refused(_ID_TAKEN(id=self.id))
        return next(filter(is_free, (f"{stem}-{number}" for number in count(2))))


def enter_play(context: AnyContext, id_: str, who: Identity, fields: Model) -> AnyActor:
    """Makes one character, whose id and name are free. It tells nothing."""
    traits = (who.kind.stored, who.is_asked_to_defend, who.counters, context.hidden)
    context.emit(CHARACTER + id_, CharacterCreated(context.seq, who.name, *traits))
    actor = context.character(id_)
    change_appearance(actor, who.known_as)
    context.system.write_sheet(actor, fields, created=True)
    write_details(actor, who)
    require_room(actor)
    return actor


def current_values(system: AnySystem) -> Any:
    """The type of `current`: a value for some of this system's pools, named in either language."""
    lasting = [gauge for gauge in system.gauges if not gauge.is_budget]
    words = {one.name.upper(): (one.name, one.label.fr, one.label.en) for one in lasting}
    pool = Word(f"{system.name.title()}Pool", words)  # type: ignore[arg-type]
    return Annotated[dict[pool, Natural], EachKeyOnce]  # type: ignore[valid-type]


def set_current(actor: AnyActor, current: Mapping[str, int]) -> None:
    """Brings a new character's pools to those values. It happened before play, so is not told."""
    context = actor.context
    told = len(context.lines)
    for gauge in (one for one in context.system.gauges if one.name in current):
        value, most = current[gauge.name], gauge.ceiling(actor)
        if most is not None and value > most:
            why = _OVER_CEILING(pool=gauge.label, value=value, most=most)
            raise Invalid(why, field=f"current.{gauge.name}")
        if by := value - gauge.value(actor.sheet):
            gauge.change(actor, by)
    del context.lines[told:]
