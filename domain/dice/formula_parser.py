"""Reads a dice formula, and makes every refusal there is to make before a die is drawn.

The grammar, in which case and spaces do not matter:

    formula = sum [comparison sum]
    sum     = product {("+" | "-") product}
    product = factor {("*" | "/") factor}
    factor  = "-" factor | "(" sum ")" | number | dice
    dice    = [number] "d" (number | "%") ["!"] [("kh" | "kl" | "dh" | "dl") [number]] ["!"]
"""

from __future__ import annotations

import re
from typing import Final, NamedTuple, NoReturn

from domain.dice.formula_terms import MAX_EXPLOSIONS, Constant, Dice, Term, combine
from domain.dice.rolls import Die
from domain.errors import BadFormula
from domain.language.text import Phrase, Text

MAX_LENGTH: Final = 200
MAX_DICE: Final = 1_000
MAX_DEPTH: Final = 20
MAX_NUMBER: Final = 1_000_000
MAX_TOTAL: Final = 2**53 - 1
"""Past this, a client that reads JSON numbers as floats gets another total."""

_REFUSAL = Text(
    fr="Formule refusée à la position {position} : {cause}.",
    en="Formula refused at position {position}: {cause}.",
)
_UNEXPECTED = Text(
    fr="« {found} » est inattendu[, il faut {wanted}]",
    en='"{found}" is unexpected[, it needs {wanted}]',
)
_ENDS_EARLY = Text(fr="il manque {wanted}", en="it ends where it needs {wanted}")
_OPERAND = Text(fr="un nombre ou un dé, comme 2d6", en="a number or a die, such as 2d6")
_SIDES = Text(fr="un nombre de faces", en="a number of sides")
_CLOSING = Text(fr="une parenthèse fermante", en="a closing parenthesis")
_TOO_LONG = Text(fr="elle dépasse {limit} caractères", en="it is over {limit} characters long")
_TOO_MANY_DICE = Text(fr="elle lance plus de {limit} dés", en="it rolls more than {limit} dice")
_TOO_DEEP = Text(
    fr="elle a plus de {limit} niveaux de parenthèses",
    en="its parentheses are more than {limit} levels deep",
)
_NUMBER_TOO_LARGE = Text(fr="ce nombre dépasse {limit}", en="this number is above {limit}")
_TOTAL_TOO_LARGE = Text(fr="le total pourrait dépasser {limit}", en="the total could pass {limit}")
_NO_SIDES = Text(fr="un dé a au moins une face", en="a die has at least one side")
_DIVIDES_BY_ZERO = Text(fr="on ne peut pas diviser par 0", en="it divides by 0")
_DIVIDES_BY_DICE = Text(fr="on ne peut pas diviser par des dés", en="it divides by dice")

_TOKEN = re.compile(r"[0-9]+|\S")
_SPELLINGS: Final = {"×": "*", "−": "-"}


class ParsedFormula(NamedTuple):
    term: Term
    comparison: tuple[str, Term] | None


class _Token(NamedTuple):
    """A whole number or a single sign; an empty one ends the formula. Positions count from 1."""

    symbol: str
    written: str
    position: int


def parse(text: str) -> ParsedFormula:
    if len(text) > MAX_LENGTH:
        _refuse(MAX_LENGTH + 1, _TOO_LONG(limit=MAX_LENGTH))
    return _Parser(text).formula()


def _refuse(position: int, cause: Phrase | Text) -> NoReturn:
    raise BadFormula(_REFUSAL(position=position, cause=cause), position=position)


class _Parser:
    def __init__(self, text: str) -> None:
        self._tokens = [
            _Token(_SPELLINGS.get(match[0], match[0].lower()), match[0], match.start() + 1)
            for match in _TOKEN.finditer(text)
        ]
        self._tokens.append(_Token("", "", len(text) + 1))
        self._index = self._depth = self._dice_count = 0

    def formula(self) -> ParsedFormula:
        term = self._sum()
        symbol = self._take(">=", "<=", ">", "<", "=")
        comparison = (symbol, self._sum()) if symbol else None
        if self._tokens[self._index].symbol:
            self._unexpected()
        return ParsedFormula(term, comparison)

    def _sum(self) -> Term:
        term = self._product()
        while symbol := self._take("+", "-"):
            term = _checked(term, symbol, self._position, self._product())
        return term

    def _product(self) -> Term:
        term = self._factor()
        while symbol := self._take("*", "/"):
            term = _checked(term, symbol, self._position, self._factor())
        return term

    def _factor(self) -> Term:
        position = self._position
        if self._take("-"):
            return combine(Constant(0), "-", self._factor())
        if self._take("("):
            return self._group(position)
        number = self._number()
        if self._take("d"):
            return self._dice(1 if number is None else number, position)
        if number is None:
            self._unexpected(_OPERAND)
        return Constant(number)

    def _group(self, position: int) -> Term:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            _refuse(position, _TOO_DEEP(limit=MAX_DEPTH))
        term = self._sum()
        if not self._take(")"):
            self._unexpected(_CLOSING)
        self._depth -= 1
        return term

    def _dice(self, count: int, position: int) -> Dice:
        die = self._die()
        explodes = bool(self._take("!"))
        lowest, highest = self._dropped(count)
        explodes = explodes or bool(self._take("!"))
        # A one-sided die always explodes to the end: those faces are as certain as written ones.
        self._dice_count += count * (1 + MAX_EXPLOSIONS if explodes and die.sides == 1 else 1)
        if self._dice_count > MAX_DICE:
            _refuse(position, _TOO_MANY_DICE(limit=MAX_DICE))
        return Dice(count, die, explodes, lowest, highest)

    def _die(self) -> Die:
        position = self._position
        sides = 100 if self._take("%") else self._number()
        if sides is None:
            self._unexpected(_SIDES)
        if sides == 0:
            _refuse(position, _NO_SIDES)
        return Die(sides)

    def _dropped(self, count: int) -> tuple[int, int]:
        """How many of the lowest dice, and of the highest, do not count."""
        selector = self._take("kh", "kl", "dh", "dl")
        if not selector:
            return 0, 0
        written = self._number()
        selected = min(1 if written is None else written, count)
        dropped = selected if selector in ("dh", "dl") else count - selected
        return (dropped, 0) if selector in ("kh", "dl") else (0, dropped)

    def _number(self) -> int | None:
        symbol, _, position = self._tokens[self._index]
        if not (symbol.isascii() and symbol.isdigit()):
            return None
        if int(symbol) > MAX_NUMBER:
            _refuse(position, _NUMBER_TOO_LARGE(limit=MAX_NUMBER))
        self._index += 1
        return int(symbol)

    def _take(self, *words: str) -> str:
        """Reads the first of these words that comes next, if any does."""
        for word in words:
            ahead = self._tokens[self._index : self._index + len(word)]
            if [token.symbol for token in ahead] == list(word):
                self._index += len(word)
                return word
        return ""

    @property
    def _position(self) -> int:
        return self._tokens[self._index].position

    def _unexpected(self, wanted: Text | None = None) -> NoReturn:
        _, written, position = self._tokens[self._index]
        if not written:
            _refuse(position, _ENDS_EARLY(wanted=wanted))
        found = written if written.isprintable() else f"U+{ord(written):04X}"
        _refuse(position, _UNEXPECTED(found=found, wanted=wanted))


def _checked(left: Term, symbol: str, position: int, right: Term) -> Term:
    """Joins two terms, the right one starting at `position`."""
    if symbol == "/" and not isinstance(right, Constant):
        _refuse(position, _DIVIDES_BY_DICE)
    if symbol == "/" and right == Constant(0):
        _refuse(position, _DIVIDES_BY_ZERO)
    term = combine(left, symbol, right)
    if term.bound > MAX_TOTAL:
        _refuse(position, _TOTAL_TOO_LARGE(limit=MAX_TOTAL))
    return term
