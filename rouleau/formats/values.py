"""What a word typed without quotes means, alike in a YAML script and on the command line."""

from __future__ import annotations

import re
from typing import Final

from domain.language.text import Phrase, Text

MAX_DEPTH: Final = 20

Keys = tuple[str, ...]
"""The keys that lead to a value."""

TOO_DEEP = Text(
    fr="les valeurs sont imbriquées sur plus de {limit} niveaux",
    en="values are nested more than {limit} levels deep",
)(limit=MAX_DEPTH)
REPEATED_KEY = Text(fr="le champ « [{key}] » est donné deux fois", en='"[{key}]" is given twice')

_FREE_TEXT: Final = {"note", "text", "name", "title", "reason", "formula", "label"}
_NULLS: Final = {"~", "null", "Null", "NULL"}
_BOOLEANS: Final = {
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_NUMBER = re.compile(r"[-+]?[0-9]{1,100}(\.[0-9]+)?")


class Bare(str):
    """A word typed without quotes, whose meaning is yet to be settled."""


class ParseError(Exception):
    """Why a text cannot be read, for the caller to say in which file or field."""

    def __init__(self, line: int, cause: Phrase | Text, field: str | None = None) -> None:
        super().__init__(line, cause)
        self.line, self.cause, self.field = line, cause, field


def is_free_text(keys: Keys) -> bool:
    # People name their own counters, and one called "reason" is still a number.
    return bool(keys) and keys[-1] in _FREE_TEXT and "counters" not in keys


def plain_value(written: str, keys: Keys) -> str | int | float | bool | None:
    """Close to YAML 1.2: `08` is eight, and `no`, `1:30` and dates are text."""
    word = written.strip()
    if not word:
        return None
    if is_free_text(keys):
        # `null` is how an amendment removes any field, a note included.
        return None if word in _NULLS and keys[0] == "changes" else written
    if word in _NULLS:
        return None
    if number := _NUMBER.fullmatch(word.replace("−", "-")):
        return float(number[0]) if number[1] else int(number[0])
    return _BOOLEANS.get(word, word)
