"""The signs and numbers of a dice formula, read one after the other. Case and spaces are lost."""

from __future__ import annotations

import re
from typing import Final, NamedTuple, NoReturn

from domain.errors import BadFormula
from domain.language.text import Phrase, Text

MAX_NUMBER: Final = 1_000_000

_REFUSAL = Text(
    fr="Formule refusée à la position {position} : {cause}.",
    en="Formula refused at position {position}: {cause}.",
)
_UNEXPECTED = Text(
    fr="« {found} » est inattendu[, il faut {wanted}]",
    en='"{found}" is unexpected[, it needs {wanted}]',
)
_ENDS_EARLY = Text(fr="il manque {wanted}", en="it ends where it needs {wanted}")
_NUMBER_TOO_LARGE = Text(fr="ce nombre dépasse {limit}", en="this number is above {limit}")

_TOKEN = re.compile(r"\[[^][]*\]|[0-9]+|\S")
_SPELLINGS: Final = {"×": "*", "−": "-"}


class _Token(NamedTuple):
    """A label, a whole number or a single sign. An empty one ends the formula."""

    symbol: str
    written: str
    position: int


def refuse(position: int, cause: Phrase | Text) -> NoReturn:
    """Positions count from 1."""
    raise BadFormula(_REFUSAL(position=position, cause=cause), position=position)


def require_small(number: int, position: int) -> int:
    if number > MAX_NUMBER:
        refuse(position, _NUMBER_TOO_LARGE(limit=MAX_NUMBER))
    return number


class Tokens:
    def __init__(self, text: str) -> None:
        self._tokens = [
            _Token(_SPELLINGS.get(match[0], match[0].lower()), match[0], match.start() + 1)
            for match in _TOKEN.finditer(text)
        ]
        self._tokens.append(_Token("", "", len(text) + 1))
        self._index = 0

    @property
    def position(self) -> int:
        return self._tokens[self._index].position

    @property
    def follows_space(self) -> bool:
        previous = self._tokens[self._index - 1]
        return self.position > previous.position + len(previous.written)

    def take(self, *words: str) -> str:
        """Reads the first of these words that comes next, if any does."""
        for word in words:
            ahead = self._tokens[self._index : self._index + len(word)]
            if [token.symbol for token in ahead] == list(word):
                self._index += len(word)
                return word
        return ""

    def number(self) -> int | None:
        symbol, _, position = self._tokens[self._index]
        if not (symbol.isascii() and symbol.isdigit()):
            return None
        self._index += 1
        return require_small(int(symbol), position)

    def skip_label(self) -> None:
        symbol = self._tokens[self._index].symbol
        if symbol.startswith("[") and symbol.endswith("]"):
            self._index += 1

    def require_end(self) -> None:
        if self._tokens[self._index].symbol:
            self.unexpected()

    def unexpected(self, wanted: Text | None = None) -> NoReturn:
        _, written, position = self._tokens[self._index]
        if not written:
            refuse(position, _ENDS_EARLY(wanted=wanted))
        found = written if written.isprintable() else f"U+{ord(written[0]):04X}"
        refuse(position, _UNEXPECTED(found=found, wanted=wanted))
