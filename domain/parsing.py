"""From a JSON object to a typed command whose characters are ids."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from domain.commands.base import Request
from domain.errors import Invalid, UnknownName
from domain.names import fold, printable, unknown
from domain.state import AnyCharacter
from domain.system import AnySystem
from domain.table import A_CHARACTER
from domain.text import Text
from domain.validation import validate

_NOT_A_COMMAND = Text(
    fr="Une commande est un objet JSON dont le champ « type » dit quoi faire.",
    en="A command is a JSON object whose “type” field says what to do.",
)
_A_COMMAND = Text(fr="Commande", en="Command")


class Parsed(NamedTuple):
    request: Request
    named: tuple[str, ...]
    """The characters that it names."""


def command_class(system: AnySystem, raw: object) -> type[Request]:
    type_ = raw.get("type") if isinstance(raw, dict) else None
    if not isinstance(type_, str):
        raise Invalid(_NOT_A_COMMAND(), field="type")
    if type_ not in system.commands:
        raise UnknownName(unknown(_A_COMMAND, printable(type_), system.commands), field="type")
    return system.commands[type_]


def parse(system: AnySystem, raw: object, identify: Callable[[str], str] = str) -> Parsed:
    """A recorded command already holds ids, and needs no `identify`."""
    named: dict[str, None] = {}

    def resolve(name: str) -> str:
        id_ = identify(name)
        named[id_] = None
        return id_

    return Parsed(validate(command_class(system, raw), raw, resolve), tuple(named))


def identify(characters: Iterable[AnyCharacter], name: str) -> AnyCharacter:
    """Finds a character by id or name. One in play wins over a retired namesake."""
    characters, folded = list(characters), fold(name)
    ranked = (
        (_closeness(character, name, folded), index) for index, character in enumerate(characters)
    )
    closeness, index = max(ranked, default=(0, 0))
    if not closeness:
        raise UnknownName(unknown(A_CHARACTER, name, [one.name for one in characters]))
    return characters[index]


def _closeness(character: AnyCharacter, name: str, folded: str) -> int:
    if character.id == name:
        return 6 if not character.retired else 4
    if fold(character.name) == folded:
        return 1 if character.retired else 5 if character.name == name else 3
    return 2 if fold(character.id) == folded else 0
