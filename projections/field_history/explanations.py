"""Finding a field on a sheet as people name it, and the steps that made it what it is."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from domain.engine.system import AnySystem
from domain.json import Json
from domain.language.labels import label_of
from domain.language.names import name_key
from domain.language.text import Language, Text
from projections.field_history.projection import FieldValue

_MOST_REMEMBERED = 5_000
_OWN_NAMES = ("counters", "items", "profile", "descriptions")
"""The maps whose keys are never translated."""
_ABOUT_OTHERS = ("descriptions", "durations")
"""The maps whose keys are those of another map."""

Path = tuple[str, ...]


class FieldChange(NamedTuple):
    """`by` is None for what is not a number."""

    step: FieldValue
    by: int | float | None


class FieldFinder:
    """Finds a field of a sheet by its name or its label, in either language.

    `past` gives the values that a top-level field has had: a lost condition is among them.
    """

    def __init__(
        self, system: AnySystem, sheet: Json, past: Callable[[str], Iterable[Any]]
    ) -> None:
        self.system, self.sheet, self.past = system, sheet, past

    def find(self, typed: str) -> Path | None:
        path = self._on_sheet(typed) or self._gone(typed)
        # An item is asked about for its quantity, which has gains and losses to show.
        return (*path, "quantity") if path and path[0] == "items" and len(path) == 2 else path

    def names(self) -> list[str]:
        """What to suggest when a field is not found."""
        labels = [
            text.fr.lower()
            for field in self.sheet
            if (text := self._text((field,))) and name_key(text.fr) != field
        ]
        return [".".join(path) for path in _paths(self.sheet)] + labels

    def label(self, path: Path, language: Language) -> str:
        texts = (self._text(path[: depth + 1]) for depth in range(len(path)))
        said = (text.say(language) if text else key for text, key in zip(texts, path, strict=True))
        return " › ".join(said)

    def _on_sheet(self, typed: str) -> Path | None:
        if found := self._match(typed, self.sheet, ()):
            return found
        # « Bois » alone will do, where only one field goes by that name.
        inner = [
            found
            for field, value in self.sheet.items()
            if field not in _ABOUT_OTHERS and (found := self._match(typed, value, (field,)))
        ]
        return inner[0] if len(inner) == 1 else None

    def _gone(self, typed: str) -> Path | None:
        head, _, rest = typed.partition(".")
        field = self._match(head, self.sheet, ()) if rest else None
        if field is None:
            word = self.system.condition(typed) if "conditions" in self.sheet else None
            return ("conditions", word.value) if word else None
        if field == ("conditions",) and (word := self.system.condition(rest)):
            return (*field, word.value)
        once: Json = {}
        for value in self.past(field[0]):
            if isinstance(value, dict) and len(once) < _MOST_REMEMBERED:
                once |= value
        return self._match(rest, once, field)

    def _match(self, typed: str, value: Any, above: Path) -> Path | None:
        """A name may hold dots of its own, so each one is tried as the end of a name."""
        if not isinstance(value, dict):
            return None
        ends = [len(typed), *(index for index, c in enumerate(typed) if c == ".")]
        own = {name_key(key): key for key in value}
        others = {name: key for key in reversed(value) for name in self._spellings((*above, key))}
        for end in ends:
            name = typed[:end]
            key = name if name in value else own.get(name_key(name)) or others.get(name_key(name))
            if key is None:
                continue
            if end == len(typed):
                return (*above, key)
            if found := self._match(typed[end + 1 :], value[key], (*above, key)):
                return found
        return None

    def _spellings(self, path: Path) -> list[str]:
        names = [path[-1].replace("_", " ")]
        if text := self._text(path):
            # A label may end in a gloss: « Aptitudes (coût en Destin) ».
            names += [text.fr, text.en, text.fr.partition("(")[0], text.en.partition("(")[0]]
        for words in self.system.words:
            if path[-1] in list(words):
                names += words(path[-1]).spellings
        return [name_key(name) for name in names]

    def _text(self, path: Path) -> Text | None:
        if path[0] in _OWN_NAMES and len(path) == 2:
            return None
        if len(path) > 1:
            for words in self.system.words:
                if path[-1] in list(words):
                    return words(path[-1]).text
        return label_of(self.system, path[-1])


def _paths(value: Json, above: Path = ()) -> Iterator[Path]:
    for key, item in value.items():
        yield (*above, key)
        if isinstance(item, dict):
            yield from _paths(item, (*above, key))


def dig(value: Any, path: Path) -> Any:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def changes_of(steps: Iterable[FieldValue], inner: Path) -> Iterator[FieldChange]:
    """The steps of a top-level field at which this part of it changed."""
    previous = None
    for step in steps:
        value = dig(step.value, inner)
        if value != previous:
            numeric = all(side is None or type(side) in (int, float) for side in (value, previous))
            by = (value or 0) - (previous or 0) if numeric else None
            yield FieldChange(step._replace(value=value), by)
            previous = value
