"""Labels, values, numbers and dates in the reader's language, for any rule system.

Babel is imported where it is used. It takes a fifth of the time of `rouleau sheet`, which shows
only whole numbers.
"""

from __future__ import annotations

import datetime
import re
from collections.abc import Callable, Collection
from fractions import Fraction
from functools import cache
from typing import Any, Final

from domain.engine.fields import Model
from domain.engine.odds import percent
from domain.engine.system import AnySystem
from domain.language.labels import LABELS, NO, YES, label_of
from domain.language.text import Language, Text
from domain.mechanics.characters import Kind
from domain.visibility.redaction import free_text_fields

NOTHING: Final = "—"
"""Shown in place of a value that is absent or empty."""

_LOCALES: Final = {"fr": "fr", "en": "en_GB"}
_SPACE_BY_PUNCTUATION = re.compile("(?<=«) | (?=[:;!?»%])")
_CHARACTER_FIELDS: Final = frozenset({"character", "attacker", "target", "turn"})
_OWN_NAMES: Final = frozenset({"counters", "items", "profile", "descriptions"})
_MORE_LABELS: Final = {
    "attacker": Text(fr="Attaquant", en="Attacker"),
    "language": Text(fr="Langue", en="Language"),
    "role": Text(fr="Rôle", en="Role"),
    "system": Text(fr="Jeu", en="Game"),
    "confirm": Text(fr="Nom de la campagne", en="Campaign name"),
    "at": LABELS["entry"],
}
_SHARED_WORDS: Final = {
    "success": Text(fr="réussite", en="success"),
    "failure": Text(fr="échec", en="failure"),
    **{kind.value: kind.text for kind in Kind},
}


class Formatter:
    """Turns stored names and values into what a person reads. Calling it fills in a `Text`.

    `name_of` gives a character's name from their id, or None if the reader knows of no such id.
    `no_break_spaces` is for pages, where French punctuation must not start a line.
    `models` say which fields are free text. By default all commands do, which are slow to load.
    """

    def __init__(
        self,
        language: Language,
        system: AnySystem | None = None,
        name_of: Callable[[str], str | None] = lambda _: None,
        *,
        no_break_spaces: bool = False,
        models: Collection[type[Model]] = (),
    ) -> None:
        self.language, self.system, self.name_of = language, system, name_of
        self._no_break_spaces = no_break_spaces and language == "fr"
        self._models = models
        self._words = _fixed_words(system) if system else _SHARED_WORDS

    def __call__(self, text: Text, /, **values: object) -> str:
        return self.spaced(text.say(self.language, **values))

    def inline(self, fr: str, en: str, /, **values: object) -> str:
        """A template's own sentence. A value that is undefined there counts as none."""
        from jinja2 import is_undefined

        given = {name: None if is_undefined(one) else one for name, one in values.items()}
        return self(Text(fr=fr, en=en), **given)

    def spaced(self, text: str) -> str:
        """The text with no-break spaces beside French punctuation, if they were asked for."""
        return _SPACE_BY_PUNCTUATION.sub("\u00a0", text) if self._no_break_spaces else text

    def name(self, character_id: str) -> str:
        return self.name_of(character_id) or character_id

    def word(self, value: str) -> str:
        """One of the system's fixed words, such as an outcome. Other text comes back as it is."""
        return self(self._words[value]) if value in self._words else value

    def condition(self, name: str) -> str:
        word = self.system.condition(name) if self.system else None
        return self(word.text) if word else name

    def caption(self, command_type: str) -> str:
        """What a command is called on a button, or "" if the system has no such command."""
        command = self.system.commands.get(command_type) if self.system else None
        return self(command.caption) if command else ""

    def label(self, field: str, within: str = "") -> str:
        """What a field is called. `within` is the type of a command that may call it otherwise."""
        return self.known_label(field, within) or field.replace("_", " ").capitalize()

    def known_label(self, field: str, within: str = "") -> str | None:
        """As `label`, but None for a name that has no translation."""
        text = label_of(self.system, field, within) if self.system else LABELS.get(field)
        text = text or _MORE_LABELS.get(field) or self._words.get(field)
        return capital(self(text)) if text else None

    def path(self, path: str, within: str = "") -> str:
        """The label of a field at any depth, such as `weapons.spear.damage`."""
        if known := self.known_label(path, within):
            return known
        head, _, rest = path.partition(".")
        if head in ("conditions", "durations"):
            return f"{self.label(head)} › {self.condition(rest)}"
        if head == "items" and rest.endswith(".quantity"):
            rest = rest.removesuffix(".quantity")
        if head in _OWN_NAMES:
            return f"{self.label(head)} › {rest}"
        if head in ("templates", "prepared", "encounters") and rest:
            key, _, inner = rest.partition(".")
            which = str(int(key) + 1) if head == "encounters" and key.isdecimal() else key
            return " › ".join(filter(None, (self.label(head), which, inner and self.path(inner))))
        if head in ("changes", "rules"):
            return self.path(rest, within)
        if head == "dice":
            return self.die(re.sub(r"\.[0-9]+$", "", rest))
        middle, _, last = rest.rpartition(".")
        keys = [head, middle, last] if self.known_label(last) else [head, rest]
        return " › ".join(self.known_label(key, within) or self.name(key) for key in keys if key)

    def die(self, name: str) -> str:
        """The label of a die, whose name may start with an entry's seq or a character's id."""
        name = name.rpartition("/")[2]
        owner, _, own = name.rpartition(".")
        if not owner or self.known_label(name):
            return self.label(name)
        return f"{self.name_of(owner) or self.known_label(owner) or owner} · {self.label(own)}"

    def value(self, value: Any, field: str = "", between_groups: str = ", ") -> str:
        """Any JSON value. `field` tells free text and characters' ids from fixed words.

        `between_groups` separates the items of a map of maps, such as weapons.
        """
        if isinstance(value, bool):
            return self(YES if value else NO)
        if is_blank(value):
            return NOTHING
        if isinstance(value, dict):
            has_groups = any(isinstance(item, dict) for item in value.values())
            items = (self._item(key, item, field) for key, item in value.items())
            return (between_groups if has_groups else ", ").join(items)
        if isinstance(value, list | tuple):
            return ", ".join(self.name_of(str(one)) or self.value(one, field) for one in value)
        return self._text(value, field) if isinstance(value, str) else self.number(value)

    def _text(self, value: str, field: str) -> str:
        if field in _CHARACTER_FIELDS or not (field or value in self._words):
            return self.name(value)
        if value in self._words and self._is_free_text(field):
            return value
        return self.word(value)

    def _is_free_text(self, field: str) -> bool:
        models = self._models or (self.system.commands.values() if self.system else ())
        return any(field in free_text_fields(one) for one in models if field in one.model_fields)

    def _item(self, key: str, item: Any, field: str) -> str:
        if field in ("conditions", "durations"):
            name = self.condition(key)
        else:
            name = key if field in _OWN_NAMES else self.known_label(key) or self.name(key)
        if item is True or (field == "conditions" and item == 1):
            return name
        if isinstance(item, dict):
            details = {inner: one for inner, one in item.items() if one}
            return f"{name} ({self.value(details)})" if details else name
        return f"{name} {self.value(item, key)}"

    def number(self, number: float, plus: str = "") -> str:
        """A whole number as it is, and any other with one decimal."""
        if isinstance(number, int):
            return f"{'−' if number < 0 else plus}{abs(number)}"
        from babel.numbers import format_decimal

        # Adding zero turns −0.0 into 0.0.
        return format_decimal(round(number, 1) + 0, f"{plus}0.0;−0.0", _LOCALES[self.language])

    def signed(self, number: float) -> str:
        return self.number(number, plus="+")

    def percent(self, chance: Fraction | str | float) -> str:
        """A probability, such as "3/4". Only what is certain reads 0 or 100."""
        from babel.numbers import format_percent

        rounded = percent(Fraction(chance)) / 100
        return self.spaced(format_percent(rounded, locale=self.language).replace("\u00a0", " "))

    def date(self, day: datetime.date) -> str:
        from babel.dates import format_date

        # The Unicode locale data has no ordinal for the first of the month.
        pattern = "d'er' MMMM y" if (day.day, self.language) == (1, "fr") else "long"
        return format_date(day, pattern, _LOCALES[self.language])


def capital(text: str) -> str:
    """With a first capital, unless it is a die such as d10."""
    return text if re.fullmatch("d[0-9]+", text) else text[:1].upper() + text[1:]


def is_blank(value: Any) -> bool:
    """Whether a value is absent, false or empty. Zero is not blank."""
    return value is None or value is False or value in ("", [], (), {})


@cache
def _fixed_words(system: AnySystem) -> dict[str, Text]:
    groups = [*system.words, *filter(None, [system.conditions])]
    return _SHARED_WORDS | {word.value: word.text for group in groups[::-1] for word in group}
