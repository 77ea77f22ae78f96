"""Dice formulas such as `4d6kh3 + 2 >= 12`. One that parses can always be thrown."""

from __future__ import annotations

from functools import lru_cache

from msgspec import Struct

from domain.dice.formula_parser import parse
from domain.dice.formula_terms import COMPARISONS, Dice, FaceSupply, Term
from domain.dice.rolls import MAX_FACES, NextFace


class Thrown(Struct, frozen=True):
    """`total` is what stands left of the comparison; `success` is None when there is none."""

    total: int
    success: bool | None = None


class Formula(Struct, frozen=True):
    text: str
    term: Term
    comparison: tuple[str, Term] | None
    dice: tuple[Dice, ...]

    @property
    def compares(self) -> bool:
        return self.comparison is not None

    @property
    def counts_successes(self) -> bool:
        return any(dice.counts for dice in self.dice)

    def throw(self, name: str, next_face: NextFace, most_faces: float = MAX_FACES) -> Thrown:
        """Asks for faces in the order written, a die's reroll and explosions right after it."""
        spare = most_faces - sum(dice.most_faces_unexploded for dice in self.dice)
        supply = FaceSupply(name, next_face, spare)
        total = int(self.term.throw(supply))
        if self.comparison is None:
            return Thrown(total)
        symbol, goal = self.comparison
        return Thrown(total, COMPARISONS[symbol](total, goal.throw(supply)))


class FormulaRoll(Struct, frozen=True):
    """A formula's total, as a roll whose dice all go by one name."""

    name: str
    formula: Formula
    most_faces: float = MAX_FACES

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name,)

    def throw(self, next_face: NextFace) -> int:
        return self.formula.throw(self.name, next_face, self.most_faces).total


@lru_cache(maxsize=1024)
def parse_formula(text: str) -> Formula:
    """Raises `BadFormula`, whose `position` counts characters from 1."""
    return Formula(text, *parse(text))
