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
from typing import Literal, NamedTuple

from domain.visibility.markers import GM_ONLY, Visibility

Language = Literal["fr", "en"]
BLANK = "[…]"
"""What a redaction leaves of a text, in every language."""


class Secret(NamedTuple):
    """A value in a sentence that players read only when its visibility allows."""

    value: object
    visibility: Visibility = GM_ONLY


class Name(NamedTuple):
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


class Phrase(NamedTuple):
    """A template with its values, to be said in either language."""

    text: Text
    values: Mapping[str, object]

    def say(self, language: Language, conceals: Conceals | None = None) -> str:
        """The sentence, or "" if the reader may not see it."""
        template = self.text.fr if language == "fr" else self.text.en
        said = []
        for optional, pieces in _parse(template):
            segment = _fill(pieces, self.values, language, conceals)
            if segment is not None:
                said.append(segment)
            elif not optional:
                return ""
        sentence = "".join(said)
        # A title or a reason may bring its own closing mark.
        twice = template.endswith(".") and sentence.endswith(("..", "?.", "!.", "…."))
        return sentence[:-1] if twice else sentence


class _Slot(NamedTuple):
    name: str
    particle: str
    forms: tuple[str, ...]


_Pieces = tuple[str | _Slot, ...]
_SLOT = re.compile(r"\{(\w+)(?::(de|que))?((?:\|[^|}]*){2})?\}")
_ELIDES = re.compile("[aeiouàâäéèêëîïôöùûüœæ]", re.IGNORECASE)


@cache
def _parse(template: str) -> tuple[tuple[bool, _Pieces], ...]:
    segments = []
    for index, segment in enumerate(re.split(r"\[(.*?)\]", template)):
        pieces: list[str | _Slot] = []
        done = 0
        for slot in _SLOT.finditer(segment):
            forms = tuple((slot[3] or "").split("|")[1:])
            pieces += [segment[done : slot.start()], _Slot(slot[1], slot[2] or "", forms)]
            done = slot.end()
        segments.append((index % 2 == 1, tuple(filter(None, [*pieces, segment[done:]]))))
    return tuple(segments)


def _fill(
    pieces: _Pieces, values: Mapping[str, object], language: Language, conceals: Conceals | None
) -> str | None:
    said = []
    for piece in pieces:
        if isinstance(piece, str):
            said.append(piece)
            continue
        word = _say(values[piece.name], language, conceals)
        if not word:
            return None
        if piece.forms:
            singular = word.lstrip("−") in (("0", "1") if language == "fr" else ("1",))
            word = piece.forms[0 if singular else 1]
        elif piece.particle:
            word = (
                f"{piece.particle[:-1]}'" if _ELIDES.match(word) else f"{piece.particle} "
            ) + word
        said.append(word)
    return "".join(said)


def _say(value: object, language: Language, conceals: Conceals | None) -> str:
    if type(value) is str:
        return value
    if isinstance(value, int):
        return str(value).replace("-", "−")
    if value is None:
        return ""
    if isinstance(value, (Secret, Name)):
        if conceals and value.visibility is not None and conceals(value):
            return ""
        if isinstance(value, Secret):
            return _say(value.value, language, conceals)
        return value.as_known(conceals) if conceals else value.name
    if isinstance(value, Phrase):
        return value.say(language, conceals)
    if isinstance(value, Text):
        return value.say(language)
    if isinstance(value, (list, tuple)):
        words = [word for item in value if (word := _say(item, language, conceals))]
        if len(words) < 2:
            return "".join(words)
        return f"{', '.join(words[:-1])} {'et' if language == 'fr' else 'and'} {words[-1]}"
    # Fixed words and characters say themselves.
    phrase = getattr(value, "phrase", None)
    return str(value) if phrase is None else _say(phrase, language, conceals)


def signed(number: int) -> str:
    """A bonus, a malus or a change, for a sentence: +2 or −2."""
    return f"{number:+}".replace("-", "−")


def slots(template: str) -> set[str]:
    """The names of the values that a template needs."""
    return {slot[1] for slot in _SLOT.finditer(template)}
