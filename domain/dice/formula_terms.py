"""The terms that a dice formula is made of. None of them can fail once it is built."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Final

from msgspec import Struct

from domain.dice.rolls import Die, NextFace

MAX_EXPLOSIONS: Final = 100

Value = int | Fraction
"""A fraction exists only inside `floor` or `ceil`."""


def _magnitude(value: Value) -> Value:
    return -value if value < 0 else value


OPERATIONS: Final[dict[str, Callable[[Value, Value], Value]]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "/": Fraction,
}
FUNCTIONS: Final[dict[str, Callable[[Value], Value]]] = {
    "floor": math.floor,
    "ceil": math.ceil,
    "abs": _magnitude,
}
COMPARISONS: Final[dict[str, Callable[[Value, Value], bool]]] = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
    "=": operator.eq,
}


@dataclass
class FaceSupply:
    """Where one throw of a formula gets its faces, and how many explosions it still allows."""

    name: str
    next_face: NextFace
    explosions_left: float

    def face(self, die: Die) -> int:
        return self.next_face(self.name, die)


class FaceTest(Struct, frozen=True):
    symbol: str
    face: int

    def __call__(self, face: int) -> bool:
        return COMPARISONS[self.symbol](face, self.face)


class Constant(Struct, frozen=True):
    value: Value

    @property
    def bound(self) -> Value:
        return _magnitude(self.value)

    def throw(self, supply: FaceSupply) -> Value:
        return self.value


class Dice(Struct, frozen=True):
    """Like dice, summed or, with `counts`, counted. `dropped` is how many lowest, and highest.

    A die that explodes is kept or dropped whole, with its extra faces.
    """

    count: int
    die: Die
    rerolls: FaceTest | None = None
    explodes: FaceTest | None = None
    dropped: tuple[int, int] = (0, 0)
    counts: FaceTest | None = None

    @property
    def bound(self) -> Value:
        return self.count * self.die.sides * (1 + MAX_EXPLOSIONS * bool(self.explodes))

    @property
    def most_faces_unexploded(self) -> int:
        return self.count * (2 if self.rerolls else 1)

    def throw(self, supply: FaceSupply) -> Value:
        thrown = sorted((self._throw_one(supply) for _ in range(self.count)), key=sum)
        lowest, highest = self.dropped
        faces = [face for kept in thrown[lowest : self.count - highest] for face in kept]
        return sum(map(self.counts, faces) if self.counts else faces)

    def _throw_one(self, supply: FaceSupply) -> list[int]:
        faces = [supply.face(self.die)]
        if self.rerolls and self.rerolls(faces[0]):
            faces = [supply.face(self.die)]
        while self.explodes and self.explodes(faces[-1]):
            if len(faces) > MAX_EXPLOSIONS or supply.explosions_left <= 0:
                break
            supply.explosions_left -= 1
            faces.append(supply.face(self.die))
        return faces


class Operation(Struct, frozen=True):
    """A divisor is always a `Constant` other than 0."""

    left: Term
    symbol: str
    right: Term

    @property
    def bound(self) -> Value:
        if self.symbol == "*":
            return self.left.bound * self.right.bound
        if "/" in self.symbol:
            return -(-self.left.bound // self.right.bound)
        return self.left.bound + self.right.bound

    def throw(self, supply: FaceSupply) -> Value:
        return OPERATIONS[self.symbol](self.left.throw(supply), self.right.throw(supply))


class FunctionCall(Struct, frozen=True):
    function: str
    argument: Term

    @property
    def bound(self) -> Value:
        return math.ceil(self.argument.bound)

    def throw(self, supply: FaceSupply) -> Value:
        return FUNCTIONS[self.function](self.argument.throw(supply))


Term = Constant | Dice | Operation | FunctionCall
"""Each has a `bound` that its value never passes, on either side of zero."""


def combine(left: Term, symbol: str, right: Term) -> Term:
    """Works out at once what holds no dice, so that such a term is always a `Constant`."""
    if isinstance(left, Constant) and isinstance(right, Constant):
        return Constant(OPERATIONS[symbol](left.value, right.value))
    return Operation(left, symbol, right)


def call(function: str, argument: Term) -> Term:
    if isinstance(argument, Constant):
        return Constant(FUNCTIONS[function](argument.value))
    return FunctionCall(function, argument)
