"""Tells which field a header names, in either language and however it is written."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import Final

from domain.engine.system import AnySystem
from domain.language.names import plain
from rouleau.formats.rosters.shapes import Shape, roster_fields, roster_pools

Path = tuple[str, ...]
"""Where a column goes: a field, a map and one of its keys, or `current` and a pool."""
NAME: Final[Path] = ("name",)
CURRENT: Final = "current"

_LONGEST: Final = 200
_KEYED = re.compile(r"\s*(?:[:.›>/_=]|\s[-–—]\s)\s*")
_BRACKETED = re.compile(r"([^(]+)\((.+)\)")
_NUMBERED = re.compile(r"(\D+)[0-9]{1,2}")
_SMALL_WORDS: Final = frozenset({"de", "du", "des", "d", "la", "le", "l", "of", "the", "s", "e"})
# Plurals, abbreviations of "maximum", and American spellings.
_ENDINGS: Final = [
    (re.compile(pattern), ending)
    for pattern, ending in {
        "^max(i|imum|imal|imale|imaux)$": "max",
        "(?<=..)s$": "",
        "our$": "or",
        "ence$": "ense",
        "ization$": "isation",
    }.items()
]
_NOW: Final = ("actuel", "actuelle", "courant", "restant", "current", "left", "remaining")
_OTHER_HEADERS: Final = {
    "name": ("Nom du personnage", "Nom du PJ", "Character name", "PC name"),
    "kind": ("PJ/PNJ", "PC/NPC", "Type de personnage"),
    "items": ("Équipement", "Inventaire", "Objets", "Matériel", "Equipment", "Inventory", "Gear"),
    "gm_notes": ("Notes du MJ", "Secrets du MJ", "GM's notes", "GM secrets"),
}
_NAME_FOR_WANT_OF_BETTER: Final = ("Personnage", "Perso", "PJ", "PNJ", "Character", "PC", "NPC")


class Headers:
    """The headers of one rule system."""

    def __init__(self, system: AnySystem) -> None:
        self.fields = roster_fields(system)
        self._paths = {
            _essence(header): path for path, headers in _known(system) for header in headers
        }
        self._names = set(map(_essence, _NAME_FOR_WANT_OF_BETTER))

    def path(self, header: str) -> Path | None:
        """`Talents`, `Talent 2`, `Talent : Forge` and `Talent (Forge)` all name a field."""
        if len(header) > _LONGEST:
            return None
        if path := self._paths.get(_essence(header)):
            shape = self.fields.get(path[0])
            is_texts = shape and shape.values and shape.values.is_text
            # In the singular, that is a paragraph about the character.
            if not (shape and is_texts) or plain(header) in map(plain, shape.spellings):
                return path
        for separator in _KEYED.finditer(header):
            if path := self.within(header[: separator.start()], header[separator.end() :]):
                return path
        if bracketed := _BRACKETED.fullmatch(header):
            return self.within(*bracketed.groups())
        numbered = _NUMBERED.fullmatch(header)
        shape = self._field(numbered[1]) if numbered else None
        is_several = shape and (shape.item or (shape.values and not shape.values.is_text))
        return (shape.name,) if shape and is_several else None

    def within(self, group: str, key: str) -> Path | None:
        """The path of a key, if `group` names a map that may hold it."""
        shape, key = self._field(group), key.strip()
        if not (shape and shape.values and key):
            return None
        if shape.keys is None:
            return shape.name, key
        word = shape.keys.named(key)
        return (shape.name, word.value) if word else None

    def name_rank(self, header: str) -> int:
        """2 for the name's own header, 1 for one that may stand for it, and else 0."""
        if len(header) > _LONGEST // 4:
            return 0
        essence = _essence(header)
        return 2 if self._paths.get(essence) == NAME else int(essence in self._names)

    def _field(self, header: str) -> Shape | None:
        path = self._paths.get(_essence(header[:_LONGEST]), ())
        return self.fields[path[0]] if len(path) == 1 else None


headers_of = cache(Headers)


def _known(system: AnySystem) -> Iterator[tuple[Path, tuple[str, ...]]]:
    """Where two share a header, the later one has it."""
    fields, own = roster_fields(system), system.other_names
    for name, pool in roster_pools(system).items():
        headers = (name, pool.label.fr, pool.label.en, *own.get(name, ()))
        for header in headers:
            yield (CURRENT, name), (header, f"{header} / {header} max")
            yield (
                (CURRENT, name),
                tuple(f"{header} {now}{of}" for now in _NOW for of in ("", "/max")),
            )
    for name, shape in fields.items():
        yield (name,), (*_OTHER_HEADERS.get(name, ()), *own.get(name, ()))
        for word in shape.keys or ():
            yield (name, word.value), word.spellings
    for name, shape in fields.items():
        yield (name,), shape.spellings


def _essence(header: str) -> tuple[str, ...]:
    """Its words, in any order: `Max HP` is `hp_max`."""
    words = [word for word in re.findall(r"[^\W_]+", plain(header)) if word not in _SMALL_WORDS]
    for pattern, ending in _ENDINGS:
        words = [pattern.sub(ending, word) for word in words]
    return tuple(sorted(words))
