"""What the JSON, YAML and `field=value` readers share: their limits and their error."""

from __future__ import annotations

from typing import Final

from domain.language.text import Phrase, Text

MAX_DEPTH: Final = 20

TOO_DEEP = Text(
    fr="les valeurs sont imbriquées sur plus de {limit} niveaux",
    en="values are nested more than {limit} levels deep",
)(limit=MAX_DEPTH)
REPEATED_KEY = Text(fr="le champ « [{key}] » est donné deux fois", en='"[{key}]" is given twice')


class Unquoted(str):
    """A value typed without quotes. Its field decides whether it is text, a number or a list."""


class ParseError(Exception):
    """Why a text cannot be read. The caller adds which file, body or argument it was."""

    def __init__(self, line: int, cause: Phrase | Text, field: str | None = None) -> None:
        super().__init__(line, cause)
        self.line, self.cause, self.field = line, cause, field
