"""Reads a dice formula, and makes every refusal there is to make before a die is drawn.

The grammar, in which case and spaces do not matter:

    formula  = sum [comparison sum] [comment]
    sum      = ["+"] product {("+" | "-") product}
    product  = factor {("*" | "/") factor}
    factor   = "-" factor | (function group | operand | dice) [label]
    operand  = number | group
    group    = "(" sum ")"
    dice     = [operand] "d" (operand | "%") {each of the next four at most once}
    reroll   = ("r" | "ro") [comparison] number
    explode  = "!" | "x" [comparison number]
    select   = ("kh" | "kl" | "k" | "dh" | "dl") [number]
    count    = "cs" [comparison] number
"""

from __future__ import annotations

import re
from contextlib import suppress
from typing import Any, Final, NamedTuple

from domain.dice.formula_terms import (
    COMPARISONS,
    FUNCTIONS,
    MAX_EXPLOSIONS,
    Constant,
    Dice,
    FaceTest,
    Term,
    call,
    combine,
)
from domain.dice.formula_tokens import Tokens, refuse, require_small
from domain.dice.rolls import Die
from domain.errors import BadFormula
from domain.language.text import BLANK, Text

MAX_LENGTH: Final = 200
MAX_DICE: Final = 1_000
MAX_DEPTH: Final = 20
MAX_TOTAL: Final = 2**53 - 1
"""Past this, a client that reads JSON numbers as floats gets another total."""

_OPERAND = Text(fr="un nombre ou un dé, comme 2d6", en="a number or a die, such as 2d6")
_SIDES = Text(fr="un nombre de faces", en="a number of sides")
_FACE = Text(fr="une face, comme dans r<2 ou cs>=7", en="a face, as in r<2 or cs>=7")
_OPENING = Text(fr="une parenthèse ouvrante", en="an opening parenthesis")
_CLOSING = Text(fr="une parenthèse fermante", en="a closing parenthesis")
_TOO_LONG = Text(fr="elle dépasse {limit} caractères", en="it is over {limit} characters long")
_TOO_MANY_DICE = Text(fr="elle lance plus de {limit} dés", en="it rolls more than {limit} dice")
_TOO_DEEP = Text(
    fr="elle a plus de {limit} niveaux de parenthèses",
    en="its parentheses are more than {limit} levels deep",
)
_TOTAL_TOO_LARGE = Text(fr="le total pourrait dépasser {limit}", en="the total could pass {limit}")
_NO_SIDES = Text(fr="un dé a au moins une face", en="a die has at least one side")
_NOT_A_COUNT = Text(
    fr="un nombre de dés ou de faces est un entier positif, qui ne se tire pas aux dés",
    en="a number of dice or of sides is whole, not negative, and not rolled",
)
_DIVIDES_BY_ZERO = Text(fr="on ne peut pas diviser par 0", en="it divides by 0")
_DIVIDES_BY_DICE = Text(fr="on ne peut pas diviser par des dés", en="it divides by dice")
_AMBIGUOUS_X = Text(
    fr="« x » fait exploser les dés, comme dans x>=5 ; pour multiplier, écrivez *",
    en='"x" explodes dice, as in x>=5; to multiply, write *',
)

_LABEL = re.compile(r"\[[^][]+\]")
_HASH_COMMENT = re.compile(r"\[[^][]*\]|(#)")
# A digit may be a bonus in words, as in "plus 3", which must not be dropped in silence.
_WORD_COMMENT = re.compile(r"""\s(?=[(«“"']?\s?[^\W\d_]\D*\Z)""")


class ParsedFormula(NamedTuple):
    """`dice` are all its dice, in the order written."""

    term: Term
    comparison: tuple[str, Term] | None
    dice: tuple[Dice, ...]


def parse(text: str) -> ParsedFormula:
    if len(text) > MAX_LENGTH:
        refuse(MAX_LENGTH + 1, _TOO_LONG(limit=MAX_LENGTH))
    return _read(text)[0]


def blank_words(text: str) -> str:
    """The same formula, with its labels and its comment blanked."""
    end = _read(text)[1]
    formula = _LABEL.sub(BLANK, text[:end])
    if not text[end:].strip().removeprefix("#"):
        return formula + text[end:]
    commented = f"{formula.rstrip()} # {BLANK}"
    return commented if len(commented) <= MAX_LENGTH else formula


def _read(text: str) -> tuple[ParsedFormula, int]:
    """Also gives where its comment starts."""
    text = text[: next((one.start() for one in _HASH_COMMENT.finditer(text) if one[1]), None)]
    try:
        return _Parser(text).formula(), len(text)
    except BadFormula:
        # The longest reading wins, since "4d6 kh" is a formula and no comment.
        for space in reversed(list(_WORD_COMMENT.finditer(text))):
            with suppress(BadFormula):
                return _Parser(text[: space.start()]).formula(), space.start()
        raise


class _Parser:
    def __init__(self, text: str) -> None:
        self._tokens = Tokens(text)
        self._dice: list[Dice] = []
        self._depth = self._dice_count = 0
        self._divides_exactly = False

    def formula(self) -> ParsedFormula:
        term = self._sum()
        symbol = self._tokens.take(*COMPARISONS)
        comparison = (symbol, self._sum()) if symbol else None
        self._tokens.require_end()
        return ParsedFormula(term, comparison, tuple(self._dice))

    def _sum(self) -> Term:
        self._tokens.take("+")
        term = self._product()
        while symbol := self._tokens.take("+", "-"):
            term = _checked(term, symbol, self._tokens.position, self._product())
        return term

    def _product(self) -> Term:
        term = self._factor()
        while symbol := self._tokens.take("*", "/"):
            if symbol == "/" and not self._divides_exactly:
                symbol = "//"
            term = _checked(term, symbol, self._tokens.position, self._factor())
        return term

    def _factor(self) -> Term:
        tokens, position = self._tokens, self._tokens.position
        if tokens.take("-"):
            return combine(Constant(0), "-", self._factor())
        function = tokens.take(*FUNCTIONS)
        term = self._call(function) if function else self._operand()
        if tokens.take("d"):
            term = self._roll(1 if term is None else _count(term, position), position)
        if term is None:
            tokens.unexpected(_OPERAND)
        tokens.skip_label()
        return term

    def _operand(self) -> Term | None:
        number = self._tokens.number()
        return self._group() if number is None else Constant(number)

    def _group(self) -> Term | None:
        position = self._tokens.position
        if not self._tokens.take("("):
            return None
        self._depth += 1
        if self._depth > MAX_DEPTH:
            refuse(position, _TOO_DEEP(limit=MAX_DEPTH))
        term = self._sum()
        if not self._tokens.take(")"):
            self._tokens.unexpected(_CLOSING)
        self._depth -= 1
        return term

    def _call(self, function: str) -> Term:
        """What `floor` or `ceil` rounds must not have been rounded down already."""
        outside = self._divides_exactly
        self._divides_exactly = outside or function != "abs"
        argument = self._group()
        if argument is None:
            self._tokens.unexpected(_OPENING)
        self._divides_exactly = outside
        return call(function, argument)

    def _roll(self, count: int, position: int) -> Dice:
        die, options = self._die(), dict[str, Any]()
        while option := self._option(count, die, options):
            options |= option
        dice = Dice(count, die, **options)
        # Dice that always explode do so to the end: those faces are as certain as written ones.
        endless = dice.explodes and dice.explodes(1) and dice.explodes(die.sides)
        self._dice_count += count * (1 + MAX_EXPLOSIONS if endless else 1)
        if self._dice_count > MAX_DICE:
            refuse(position, _TOO_MANY_DICE(limit=MAX_DICE))
        self._dice.append(dice)
        return dice

    def _die(self) -> Die:
        position = self._tokens.position
        sides = Constant(100) if self._tokens.take("%") else self._operand()
        if sides is None:
            self._tokens.unexpected(_SIDES)
        if sides == Constant(0):
            refuse(position, _NO_SIDES)
        return Die(_count(sides, position))

    def _option(self, count: int, die: Die, read: dict[str, Any]) -> dict[str, Any]:
        """The next field of `Dice` that is written, among those not yet `read`."""
        tokens, position, apart = self._tokens, self._tokens.position, self._tokens.follows_space
        if "rerolls" not in read and tokens.take("ro", "r"):
            return {"rerolls": self._face_test()}
        if "counts" not in read and tokens.take("cs"):
            return {"counts": self._face_test()}
        if "dropped" not in read and (selector := tokens.take("kh", "kl", "k", "dh", "dl")):
            return {"dropped": _dropped(selector, tokens.number(), count)}
        if "explodes" not in read and (sign := tokens.take("!", "x")):
            if sign == "x" and (symbol := tokens.take(*COMPARISONS)):
                return {"explodes": self._face_test(symbol)}
            if sign == "x" and (apart or tokens.number() is not None):
                refuse(position, _AMBIGUOUS_X)
            return {"explodes": FaceTest("=", die.sides)}
        return {}

    def _face_test(self, symbol: str = "") -> FaceTest:
        symbol = symbol or self._tokens.take(*COMPARISONS) or "="
        face = self._tokens.number()
        if face is None:
            self._tokens.unexpected(_FACE)
        return FaceTest(symbol, face)


def _count(term: Term, position: int) -> int:
    """A number of dice or of sides."""
    if not isinstance(term, Constant) or term.value < 0 or term.value != int(term.value):
        refuse(position, _NOT_A_COUNT)
    return require_small(int(term.value), position)


def _dropped(selector: str, written: int | None, count: int) -> tuple[int, int]:
    selected = min(1 if written is None else written, count)
    dropped = selected if selector in ("dh", "dl") else count - selected
    return (0, dropped) if selector in ("kl", "dh") else (dropped, 0)


def _checked(left: Term, symbol: str, position: int, right: Term) -> Term:
    """Joins two terms, the right one starting at `position`."""
    if "/" in symbol and not isinstance(right, Constant):
        refuse(position, _DIVIDES_BY_DICE)
    if "/" in symbol and right == Constant(0):
        refuse(position, _DIVIDES_BY_ZERO)
    term = combine(left, symbol, right)
    if term.bound > MAX_TOTAL:
        refuse(position, _TOTAL_TOO_LARGE(limit=MAX_TOTAL))
    return term
