"""The names and ids of the characters that are made together from one sheet."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import count, zip_longest
from typing import Annotated, NamedTuple

from pydantic import AfterValidator

from domain.character import AnyCharacter
from domain.engine.context import AnyContext
from domain.engine.fields import LONGEST_NAME, MOST_CHARACTERS, Label, Malformed
from domain.errors import Invalid, Refused
from domain.json import Json
from domain.language.names import name_key, slug
from domain.language.text import Text
from domain.mechanics import former_rules
from domain.mechanics.characters import Identity, require_free

_LONGEST_NUMBER = 5
"""In digits. A longer one is part of a name, and no place in a band."""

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


def _usable_id(id_: str) -> str:
    # An id stands in paths and in the names of dice, where "/" and "." have a meaning.
    if len(id_) > LONGEST_NAME - 8 or any(part != slug(part) for part in _parts(id_)):
        raise Malformed(_BAD_ID(id=slug(id_)))
    return id_


def _parts(id_: str) -> list[str]:
    return name_key(id_).replace("_", "-").split("-")


Id = Annotated[Label, AfterValidator(_usable_id)]


class Newcomers(NamedTuple):
    """`recorded` holds the `id` and the `first` number that would name them again."""

    by_id: dict[str, Identity]
    band: str | None
    recorded: Json


def name_newcomers(
    context: AnyContext, who: Identity, size: int | None, id_: str | None, first: int | None
) -> Newcomers:
    """Names one character, or `size` numbered ones. Refuses a name or an id that is taken."""
    is_band = size is not None and not former_rules.count_makes_no_band(context)
    first = first or (_first_number(context, who, size) if size and is_band else 1)

    def numbered(stem: str, separator: str = " ") -> list[str]:
        return [f"{stem}{separator}{n}" for n in range(first, first + size)] if size else [stem]

    names, aliases = numbered(who.name), numbered(who.known_as) if who.known_as else []
    for field, given in (("name", names), ("known_as", aliases)):
        if given and len(given[-1]) > LONGEST_NAME:
            raise Invalid(_TOO_LONG_NUMBERED(most=LONGEST_NAME), field=field)
    if len(context.world.characters) + len(names) > MOST_CHARACTERS:
        raise Refused(_TOO_MANY(most=MOST_CHARACTERS))
    require_free(context, names + aliases)

    taken = set(map(name_key, context.world.characters))
    stems = [id_] if id_ else _stems(slug(who.known_as or who.name))
    stem = next((one for one in stems if taken.isdisjoint(map(name_key, numbered(one, "-")))), None)
    if stem is None:
        raise Refused(_ID_TAKEN(id=id_))
    by_id = {
        own: who.model_copy(update={"name": name, "known_as": alias})
        for own, name, alias in zip_longest(numbered(stem, "-"), names, aliases)
    }
    if is_band:
        return Newcomers(by_id, who.name, {"id": stem, "first": first})
    return Newcomers(by_id, None, {"id": stem})


def is_taken(context: AnyContext, who: Identity) -> bool:
    """Whether someone in play bears or goes by one of their names."""
    in_play = _names(actor.state for actor in context.in_play())
    return not _names([who]).isdisjoint(in_play)


def _first_number(context: AnyContext, who: Identity, size: int) -> int:
    """1, unless a name is then taken. It carries on past the retired too, whose ids are taken."""
    stems = _names([who])

    def numbers(characters: Iterable[AnyCharacter]) -> set[int]:
        split = (name.rpartition(" ") for name in _names(characters))
        return {
            int(number)
            for stem, _, number in split
            if stem in stems and number.isdecimal() and len(number) <= _LONGEST_NUMBER
        }

    if numbers(actor.state for actor in context.in_play()).isdisjoint(range(1, size + 1)):
        return 1
    return max(numbers(context.world.characters.values())) + 1


def _names(characters: Iterable[AnyCharacter | Identity]) -> set[str]:
    return {name_key(name) for one in characters for name in (one.name, one.known_as) if name}


def _stems(stem: str) -> Iterator[str]:
    yield stem
    yield from (f"{stem}-{number}" for number in count(2))
