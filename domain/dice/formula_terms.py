"""The terms that a dice formula is made of. None of them can fail once it is built."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Final

from msgspec import Struct

from domain.dice.rolls import Die, NextFace

MAX_EXPLOSIONS: Final = 100

OPERATIONS: Final[dict[str, Callable[[int, int], int]]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
}


class Constant(Struct, frozen=True):
    value: int

    @property
    def bound(self) -> int:
        return abs(self.value)

    def throw(self, name: str, next_face: NextFace) -> int:
        return self.value


class Dice(Struct, frozen=True):
    """Like dice, summed without the lowest or the highest few.

    A die that explodes is kept or dropped whole, with its extra faces.
    """

    count: int
    die: Die
    explodes: bool = False
    lowest_dropped: int = 0
    highest_dropped: int = 0

    @property
    def bound(self) -> int:
        return self.count * self.die.sides * (1 + MAX_EXPLOSIONS * self.explodes)

    def throw(self, name: str, next_face: NextFace) -> int:
        values = sorted(self._throw_one(name, next_face) for _ in range(self.count))
        return sum(values[self.lowest_dropped : self.count - self.highest_dropped])

    def _throw_one(self, name: str, next_face: NextFace) -> int:
        faces = [next_face(name, self.die)]
        while self.explodes and faces[-1] == self.die.sides and len(faces) <= MAX_EXPLOSIONS:
            faces.append(next_face(name, self.die))
        return sum(faces)


class Operation(Struct, frozen=True):
    """A divisor is always a `Number` other than 0."""

    left: Term
    symbol: str
    right: Term

    @property
    def bound(self) -> int:
        if self.symbol == "*":
            return self.left.bound * self.right.bound
        if self.symbol == "/":
            return -(-self.left.bound // self.right.bound)
        return self.left.bound + self.right.bound

    def throw(self, name: str, next_face: NextFace) -> int:
        return OPERATIONS[self.symbol](
            self.left.throw(name, next_face), self.right.throw(name, next_face)
        )


Term = Constant | Dice | Operation
"""Each has a `bound` that its value never passes, on either side of zero."""


def combine(left: Term, symbol: str, right: Term) -> Term:
    """Works out at once what holds no dice, so that such a term is always a `Number`."""
    if isinstance(left, Constant) and isinstance(right, Constant):
        return Constant(OPERATIONS[symbol](left.value, right.value))
    return Operation(left, symbol, right)
