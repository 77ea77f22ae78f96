"""From a JSON object to a typed command whose characters are ids."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from domain.caching import cached_property
from domain.character import AnyCharacter
from domain.engine.commands import Request
from domain.engine.system import AnySystem
from domain.engine.validation import validate
from domain.errors import Invalid, UnknownName
from domain.language.labels import LABELS
from domain.language.names import name_key, printable, unknown
from domain.language.text import Text

_NOT_A_COMMAND = Text(
    fr="Une commande est un objet JSON dont le champ « type » dit quoi faire.",
    en="A command is a JSON object whose “type” field says what to do.",
)
_A_COMMAND = Text(fr="Commande", en="Command")


class Parsed(NamedTuple):
    """A validated request, and the characters that it names."""

    request: Request
    named: tuple[str, ...]
    """Their ids, in the order first named."""

    def also_naming(self, ids: Iterable[str]) -> Parsed:
        return self._replace(named=tuple(dict.fromkeys((*self.named, *ids))))


def command_class(system: AnySystem, raw: object) -> type[Request]:
    type_ = raw.get("type") if isinstance(raw, dict) else None
    if not isinstance(type_, str):
        raise Invalid(_NOT_A_COMMAND(), field="type")
    if type_ not in system.commands:
        raise UnknownName(unknown(_A_COMMAND, printable(type_), system.commands), field="type")
    return system.commands[type_]


def parse(system: AnySystem, raw: object, identify: Callable[[str], str] = str) -> Parsed:
    """Validates a request. `identify` turns a name into an id; a recorded command needs none."""
    named: dict[str, None] = {}

    def resolve(name: str) -> str:
        id_ = identify(name)
        named[id_] = None
        return id_

    return Parsed(validate(command_class(system, raw), raw, resolve), tuple(named))


class CharacterIndex:
    """Finds characters by id, name or alias. One in play wins over a retired namesake."""

    def __init__(self, characters: Iterable[AnyCharacter]) -> None:
        self._by_id = {character.id: character for character in characters}

    def identify(self, name: str) -> AnyCharacter:
        exact = self._by_id.get(name)
        if exact and not exact.retired:
            return exact
        key = name_key(name)
        if key not in self._by_spelling:
            names = [character.name for character in self._by_id.values()]
            raise UnknownName(unknown(LABELS["character"], name, names))
        latest_first = reversed(self._by_spelling[key])
        return max(latest_first, key=lambda character: _closeness(character, name, key))

    @cached_property
    def _by_spelling(self) -> dict[str, list[AnyCharacter]]:
        found: dict[str, list[AnyCharacter]] = {}
        for id_, character in self._by_id.items():
            found.setdefault(name_key(id_), []).append(character)
            found.setdefault(name_key(character.name), []).append(character)
            for alias in character.aliases:
                found.setdefault(name_key(alias.name), []).append(character)
        return found


def _closeness(character: AnyCharacter, name: str, key: str) -> int:
    if character.id == name:
        return 4
    if name_key(character.name) == key:
        return 1 if character.retired else 5 if character.name == name else 3
    return 2
