"""Dice formulas such as `4d6kh3 + 2 >= 12`. One that parses can always be thrown."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import lru_cache
from typing import Final

from msgspec import Struct

from domain.dice.formula_parser import parse
from domain.dice.formula_terms import Term
from domain.dice.rolls import NextFace

_COMPARISONS: Final[dict[str, Callable[[int, int], bool]]] = {
    ">=": operator.ge,
    ">": operator.gt,
    "<=": operator.le,
    "<": operator.lt,
    "=": operator.eq,
}


class Thrown(Struct, frozen=True):
    """`total` is what stands left of the comparison; `success` is None when there is none."""

    total: int
    success: bool | None = None


class Formula(Struct, frozen=True):
    text: str
    term: Term
    comparison: tuple[str, Term] | None

    @property
    def compares(self) -> bool:
        return self.comparison is not None

    def throw(self, name: str, next_face: NextFace) -> Thrown:
        """Asks for faces in the order written, an exploding die's extra faces right after it."""
        total = self.term.throw(name, next_face)
        if self.comparison is None:
            return Thrown(total)
        symbol, goal = self.comparison
        return Thrown(total, _COMPARISONS[symbol](total, goal.throw(name, next_face)))


class FormulaRoll(Struct, frozen=True):
    """A formula's total, as a roll whose dice all go by one name."""

    name: str
    formula: Formula

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name,)

    def throw(self, next_face: NextFace) -> int:
        return self.formula.throw(self.name, next_face).total


@lru_cache(maxsize=1024)
def parse_formula(text: str) -> Formula:
    """Raises `BadFormula`, whose `position` counts characters from 1."""
    return Formula(text, *parse(text))
