"""Any system's fields and values, in the words of a campaign's language."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, Final

from domain.engine.fields import Word
from domain.engine.odds import percent
from domain.engine.system import AnySystem
from domain.language.labels import NO, YES, label_of
from domain.language.text import Language, Text
from domain.mechanics.characters import Kind

NOTHING: Final = "—"
_PERCENT = Text(fr="{number} %", en="{number}%")
_AS_TYPED: Final = frozenset({"name", "title", "note", "text", "reason"})
_CAST: Final = frozenset({"character", "attacker", "target", "turn"})


class Wording:
    """`names` gives each character's name by id."""

    def __init__(
        self, system: AnySystem, language: Language, names: Mapping[str, str] | None = None
    ) -> None:
        self.system, self.language, self.names = system, language, names or {}
        kinds: list[type[Word]] = [Kind, *system.words, *filter(None, [system.conditions])]
        self._words = {word.value: word.text for kind in kinds for word in kind}

    def __call__(self, text: Text, /, **values: object) -> str:
        return text.say(self.language, **values)

    def name(self, id_: str) -> str:
        return self.names.get(id_, id_)

    def label(self, field: str, within: str = "") -> str:
        text = label_of(self.system, field, within) or self._words.get(field)
        return self(text) if text else field

    def path(self, field: str) -> str:
        """A nested field, such as `conditions.poisoned`."""
        first, *rest = field.split(".")
        return " › ".join([self.label(first), *(self._key(key, first) for key in rest)])

    def word(self, value: str) -> str:
        return self(self._words[value]) if value in self._words else value

    def value(self, value: Any, field: str = "") -> str:
        if isinstance(value, bool):
            return self(YES if value else NO)
        if is_blank(value):
            return NOTHING
        if isinstance(value, dict):
            between = "\n" if any(isinstance(item, dict) for item in value.values()) else ", "
            return between.join(self._pair(key, item, field) for key, item in value.items())
        if isinstance(value, list | tuple):
            return ", ".join(self.names.get(str(one)) or self.value(one, field) for one in value)
        if not isinstance(value, str):
            return self.number(value)
        if field in _AS_TYPED:
            return value
        return self.name(value) if field in _CAST else self.word(value)

    def number(self, number: float, spec: str = "") -> str:
        written = format(number, spec).replace("-", "−")
        return written.replace(".", ",") if self.language == "fr" else written

    def percent(self, chance: Fraction) -> str:
        return self(_PERCENT, number=percent(chance))

    def _key(self, key: str, field: str) -> str:
        if field == "counters":
            return key
        return self.word(key) if field == "conditions" else self.label(key)

    def _pair(self, key: str, item: Any, field: str) -> str:
        name = self._key(key, field)
        if item is True or (field == "conditions" and item == 1):
            return name
        if isinstance(item, dict):
            details = {inner: one for inner, one in item.items() if one}
            return f"{name} ({self.value(details)})" if details else name
        return f"{name} {self.value(item, key)}"


def is_blank(value: Any) -> bool:
    """What there is no need to mention. Zero is not blank."""
    return value is None or value is False or value in ("", [], (), {})
