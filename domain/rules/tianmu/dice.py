"""The shapes of Tianmu's rolls, and the one trial that judges them all."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from msgspec import Struct

from domain.dice.rolls import DicePool, Die, Judgement, NextFace, Roll, Total, Trial, WeighedRoll
from domain.rules.tianmu.words import CheckOutcome
from domain.visibility.markers import Visibility

D4, D6, D20 = Die(4), Die(6), Die(20)
NO_DODGE = DicePool("familiar", 0, D4)

EFFORT_DICE = ("roll", "advantage", "help", "hinder", "boost", "fearsome")
CHECK_DICE = (*EFFORT_DICE, "duality")
AIM_DICE = ("familiar", "grappled", "vulnerable")
MODIFIER_DICE = ("advantage", "help", "hinder", "boost", "fearsome", "penalty", *AIM_DICE)
_LARGER_DICE = {"roll": D6, "d20": D20, "duality": D6}
_FORMULAS = ("damage", "heal")


class Flat(Struct, frozen=True):
    value: int

    @property
    def names(self) -> tuple[str, ...]:
        return ()

    def throw(self, next_face: NextFace) -> int:
        return self.value

    def distribution(self) -> Mapping[int, int]:
        return {self.value: 1}


class Pair(Struct, frozen=True):
    """Two rolls, kept apart."""

    first: WeighedRoll[int]
    second: WeighedRoll[int]

    @property
    def names(self) -> tuple[str, ...]:
        return self.first.names + self.second.names

    def throw(self, next_face: NextFace) -> tuple[int, int]:
        return self.first.throw(next_face), self.second.throw(next_face)

    def distribution(self) -> Mapping[tuple[int, int], int]:
        seconds = self.second.distribution().items()
        return {
            (first, second): first_ways * second_ways
            for first, first_ways in self.first.distribution().items()
            for second, second_ways in seconds
        }


class Better(Struct, frozen=True):
    """The higher of two rolls."""

    pair: Pair

    @property
    def names(self) -> tuple[str, ...]:
        return self.pair.names

    def throw(self, next_face: NextFace) -> int:
        return max(self.pair.throw(next_face))

    def distribution(self) -> Mapping[int, int]:
        ways: Counter[int] = Counter()
        for totals, count in self.pair.distribution().items():
            ways[max(totals)] += count
        return ways


class Shared:
    """A roll that is thrown once, for several targets."""

    def __init__(self, roll: Roll[int]) -> None:
        self._roll, self.names = roll, roll.names
        self._total: int | None = None

    def throw(self, next_face: NextFace) -> int:
        if self._total is None:
            self._total = self._roll.throw(next_face)
        return self._total


class SharedScore(Shared):
    """A shared roll whose odds can be worked out."""

    def __init__(self, roll: WeighedRoll[int]) -> None:
        super().__init__(roll)
        self._weighed = roll

    def distribution(self) -> Mapping[int, int]:
        return self._weighed.distribution()


def added(bonus: int, *rolls: WeighedRoll[int]) -> Total:
    rolled = (roll for roll in rolls if not isinstance(roll, DicePool) or roll.count)
    return Total((Flat(bonus), *rolled))


class ScoreTrial(Trial[tuple[int, int]], frozen=True):
    """A score against a difficulty that it has to beat, which a `dodge` die may raise."""

    score: WeighedRoll[int]
    difficulty: int | None
    ties_succeed: bool
    certain: bool = False
    dodge: DicePool = NO_DODGE
    certain_cause: Visibility = None
    """The visibility of what makes it `certain`."""

    @property
    def roll(self) -> Pair:
        return Pair(self.score, self.dodge)

    @property
    def least_margin(self) -> int:
        return 0 if self.ties_succeed else 1

    def to_beat(self, thrown: tuple[int, int]) -> int | None:
        return None if self.difficulty is None else self.difficulty + thrown[1]

    def judge(self, thrown: tuple[int, int]) -> Judgement:
        total, to_beat = thrown[0], self.to_beat(thrown)
        margin = None if to_beat is None else total - to_beat
        if self.certain:
            success = True
        elif margin is None:
            return Judgement(total)
        else:
            success = margin >= self.least_margin
        outcome = CheckOutcome.SUCCESS if success else CheckOutcome.FAILURE
        return Judgement(total, outcome.value, success, margin)


def prefixed(prefix: str, *names: str) -> tuple[str, ...]:
    return tuple(prefix + name for name in names)


class WithSpareDice:
    """A command's rolls, then one of each other die among the `names` that it may roll.

    A face entered for a die that is not needed is thus ignored, if it is on that die.
    """

    def __init__(self, rolls: Iterable[Roll[Any]], names: tuple[str, ...]) -> None:
        self._rolls, self.names = list(rolls), names

    def throw(self, next_face: NextFace) -> None:
        rolled = set()

        def noting(name: str, die: Die) -> int:
            rolled.add(name)
            return next_face(name, die)

        for roll in self._rolls:
            roll.throw(noting)
        for name in self.names:
            kind = name.rpartition(".")[2]
            if name not in rolled and kind not in _FORMULAS:
                next_face(name, _LARGER_DICE.get(kind, D4))
