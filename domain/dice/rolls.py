"""What can be rolled: each roll can be thrown, or asked for its exact distribution."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from typing import Generic, Protocol, TypeVar

from msgspec import Struct

T = TypeVar("T")

MAX_FACES = 2_000
"""The most faces that one roll may have, explosions included."""


class Die(Struct, frozen=True):
    """A die whose faces count up from `first`.

    Each of its `aliases` pairs a number that people may enter with the face that it stands for.
    """

    sides: int
    first: int = 1
    aliases: tuple[tuple[int, int], ...] = ()

    @property
    def faces(self) -> range:
        return range(self.first, self.first + self.sides)


NextFace = Callable[[str, Die], int]
"""Gives the next face of the dice of that name."""

T_co = TypeVar("T_co", covariant=True)


class Roll(Protocol[T_co]):
    """Named dice, and the way that their faces make a value."""

    @property
    def names(self) -> tuple[str, ...]:
        """The names of its dice, as a command's `dice` gives them."""

    def throw(self, next_face: NextFace) -> T_co: ...


class WeighedRoll(Roll[T], Protocol[T]):
    """A roll whose exact distribution is known, so that it has odds."""

    def distribution(self) -> Mapping[T, int]:
        """In how many equally likely ways each value comes up."""


class DicePool(Struct, frozen=True):
    """`sign` × (the sum, or the best, of `count` like dice, + `bonus`). No dice give 0."""

    name: str
    count: int
    die: Die
    best: bool = False
    bonus: int = 0
    sign: int = 1

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name,)

    def throw(self, next_face: NextFace) -> int:
        faces = [next_face(self.name, self.die) for _ in range(self.count)]
        if not faces:
            return 0
        return self.sign * ((max(faces) if self.best else sum(faces)) + self.bonus)

    def distribution(self) -> Mapping[int, int]:
        if not self.count:
            return {0: 1}
        if self.best:
            ways: Mapping[int, int] = {
                face: (below + 1) ** self.count - below**self.count
                for below, face in enumerate(self.die.faces)
            }
        else:
            ways = _convolve([dict.fromkeys(self.die.faces, 1)] * self.count)
        return {self.sign * (value + self.bonus): count for value, count in ways.items()}


class Total(Struct, frozen=True):
    """Several rolls added up."""

    rolls: tuple[WeighedRoll[int], ...]

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for roll in self.rolls for name in roll.names)

    def throw(self, next_face: NextFace) -> int:
        return sum(roll.throw(next_face) for roll in self.rolls)

    def distribution(self) -> Mapping[int, int]:
        return _convolve(roll.distribution() for roll in self.rolls)


def _convolve(distributions: Iterable[Mapping[int, int]]) -> Mapping[int, int]:
    def add(left: Mapping[int, int], right: Mapping[int, int]) -> Mapping[int, int]:
        ways: Counter[int] = Counter()
        for a, a_ways in left.items():
            for b, b_ways in right.items():
                ways[a + b] += a_ways * b_ways
        return ways

    return reduce(add, distributions, {0: 1})


class Judgement(Struct, frozen=True):
    """How a check came out. With no difficulty, only `total` may be known."""

    total: int
    outcome: str | None = None
    success: bool | None = None
    margin: int | None = None


class Trial(Struct, Generic[T], frozen=True):
    """A check ready to be rolled: its dice, and the pure rule that judges them.

    Play, replay and odds all go through `judge`. Subclasses hold only hashable values, so that the
    odds of equal trials are computed once.
    """

    @property
    def roll(self) -> WeighedRoll[T]:
        raise NotImplementedError

    def judge(self, thrown: T) -> Judgement:
        raise NotImplementedError

    @property
    def least_margin(self) -> int:
        """The smallest margin of a success."""
        return 0

    def impose(self, thrown: T, outcome: str | None) -> Judgement:
        """Gives `success`, `failure` or no verdict. A margin against it moves to the nearest."""
        judged = self.judge(thrown)
        if outcome is None:
            return Judgement(judged.total)
        success, margin, least = outcome == "success", judged.margin, self.least_margin
        if judged.success is success:
            return judged
        if margin is not None:
            margin = max(margin, least) if success else min(margin, least - 1)
        return Judgement(judged.total, outcome, success, margin)
