"""Sentences in French and English, with parts that can be hidden from players.

A template knows four marks:

    {name}              a value: text, a number, a phrase, a fixed word, or a list of those
    {name:de}           the value after « de », elided before a vowel; `que` works alike
    {count|box|boxes}   the form that agrees with a number
    [ against {name}]   left out when a value inside is None, empty, or secret to the reader

A secret value outside square brackets takes the whole sentence with it.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import Literal

from msgspec import Struct

from domain.visibility.markers import GM_ONLY, Visibility

Language = Literal["fr", "en"]
BLANK = "[…]"
"""What a redaction leaves of a text, in every language."""


class Secret(Struct, frozen=True):
    """A value in a sentence that players read only when its visibility allows."""

    value: object
    visibility: Visibility = GM_ONLY


class Name(Struct, frozen=True, gc=False):
    """A character in a sentence. `visibility` is the entry that created them, if hidden.

    If they have `aliases`, the table reads the last one that is not concealed from it.
    """

    id: str
    name: str
    visibility: Visibility = None
    aliases: tuple[Name, ...] = ()

    def as_known(self, conceals: Conceals) -> str:
        known = (one.name for one in reversed(self.aliases) if not conceals(one))
        return next(known, self.name)


Conceals = Callable[[Secret | Name], bool]
"""Says whether the reader may not see a value."""


class Text:
    """A template in both languages. Calling it gives a phrase."""

    __slots__ = ("en", "fr")

    def __init__(self, *, fr: str, en: str) -> None:
        self.fr, self.en = fr, en

    def __call__(self, **values: object) -> Phrase:
        return Phrase(self, values)

    def say(self, language: Language, /, **values: object) -> str:
        return Phrase(self, values).say(language)


class Phrase(Struct, frozen=True):
    """A template with its values, to be said in either language."""

    text: Text
    values: Mapping[str, object]

    def say(self, language: Language, conceals: Conceals | None = None) -> str:
        """The sentence, or "" if the reader may not see it."""
        template = self.text.fr if language == "fr" else self.text.en
        sentence = ""
        for segment in _parse(template):
            said = segment.start
            for slot in segment.slots:
                if not (word := _say(self.values[slot.name], language, conceals)):
                    if not segment.is_optional:
                        return ""
                    break
                said += _inflected(word, slot, language) if slot.particle or slot.forms else word
                said += slot.then
            else:
                sentence += said
        # A title or a reason may bring its own closing mark.
        twice = sentence[-2:] in _TWO_MARKS and template.endswith(".")
        return sentence[:-1] if twice else sentence


class _Slot(Struct, frozen=True):
    """A place for a value, and the fixed words that follow it."""

    name: str
    then: str
    particle: str
    forms: list[str]


class _Segment(Struct, frozen=True):
    """A run of a template that is all inside square brackets, or all outside."""

    is_optional: bool
    start: str
    slots: list[_Slot]


_SLOT = re.compile(r"\{(\w+)(?::(de|que))?((?:\|[^|}]*){2})?\}")
_ELIDES = re.compile("[aeiouàâäéèêëîïôöùûüœæ]", re.IGNORECASE)
_CONCEALABLE = (Secret, Name)
_TWO_MARKS = frozenset({"..", "?.", "!.", "…."})


@cache
def _parse(template: str) -> list[_Segment]:
    segments = []
    for index, text in enumerate(re.split(r"\[(.*?)\]", template)):
        start, *rest = _SLOT.split(text)
        slots = [
            _Slot(name, then, particle, (forms or "").split("|")[1:])
            for name, particle, forms, then in zip(*[iter(rest)] * 4, strict=True)
        ]
        segments.append(_Segment(index % 2 == 1, start, slots))
    return segments


def _inflected(word: str, slot: _Slot, language: Language) -> str:
    if slot.forms:
        singular = word.lstrip("−") in (("0", "1") if language == "fr" else ("1",))
        return slot.forms[0 if singular else 1]
    return f"{slot.particle[:-1]}'{word}" if _ELIDES.match(word) else f"{slot.particle} {word}"


def _say(value: object, language: Language, conceals: Conceals | None) -> str:
    if type(value) is str:
        return value
    if value is None:
        return ""
    if type(value) is Phrase:
        return value.say(language, conceals)
    if isinstance(value, _CONCEALABLE):
        if conceals and value.visibility is not None and conceals(value):
            return ""
        if isinstance(value, Secret):
            return _say(value.value, language, conceals)
        return value.as_known(conceals) if conceals and value.aliases else value.name
    if isinstance(value, int):
        return str(value).replace("-", "−")
    # Fixed words and characters say themselves.
    if phrase := getattr(value, "phrase", None):
        return _say(phrase, language, conceals)
    if isinstance(value, Text):
        return value.say(language)
    if isinstance(value, (list, tuple)):
        words = [word for item in value if (word := _say(item, language, conceals))]
        if len(words) < 2:
            return "".join(words)
        return f"{', '.join(words[:-1])} {'et' if language == 'fr' else 'and'} {words[-1]}"
    return str(value)


def signed(number: int) -> str:
    """A bonus, a malus or a change, for a sentence: +2 or −2."""
    return f"{number:+}".replace("-", "−")


def slots(template: str) -> set[str]:
    """The names of the values that a template needs."""
    return {slot[1] for slot in _SLOT.finditer(template)}
