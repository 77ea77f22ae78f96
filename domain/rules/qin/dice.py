"""The two dice, and how a throw of them is judged."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import product
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from domain.dice.rolls import DicePool, Die, Judgement, NextFace, Trial
from domain.rules.qin.words import CheckOutcome

_D10 = Die(10, first=0, aliases=((10, 0),))


class Throw(NamedTuple):
    yin: int
    yang: int

    @property
    def die(self) -> int:
        return abs(self.yang - self.yin)

    @property
    def balance(self) -> int:
        """The face of a double, or 0."""
        return self.yin if self.yin == self.yang else 0

    @property
    def fumble(self) -> bool:
        return self.yin == self.yang == 0


_EVERY_THROW = {Throw(*faces): 1 for faces in product(_D10.faces, repeat=2)}


class YinYang(Struct, frozen=True):
    prefix: str = ""

    @property
    def names(self) -> tuple[str, ...]:
        return (f"{self.prefix}yin", f"{self.prefix}yang")

    def throw(self, next_face: NextFace) -> Throw:
        return Throw(*(next_face(name, _D10) for name in self.names))

    def distribution(self) -> Mapping[Throw, int]:
        return _EVERY_THROW


class PlainDie(Struct, frozen=True):
    """The larger less the smaller, where a double means nothing."""

    dice: YinYang

    @property
    def names(self) -> tuple[str, ...]:
        return self.dice.names

    def throw(self, next_face: NextFace) -> int:
        return self.dice.throw(next_face).die


class YinYangTrial(Trial[Throw], frozen=True):
    """`balance_to_beat` is a defence's: 0, or the attack's Balance, which takes a higher one."""

    dice: YinYang
    bonus: int
    difficulty: int | None
    balance_to_beat: int | None = None

    @property
    def roll(self) -> YinYang:
        return self.dice

    def judge(self, thrown: Throw) -> Judgement:
        total = self.bonus + thrown.die
        if thrown.fumble:
            return Judgement(total, CheckOutcome.FUMBLE.value, False)
        if thrown.balance > (self.balance_to_beat or 0):
            return Judgement(total, CheckOutcome.BALANCE.value, True, thrown.balance)
        if self.balance_to_beat:
            outcome = CheckOutcome.BALANCE if thrown.balance else CheckOutcome.FAILURE
            return Judgement(total, outcome.value, False)
        if self.difficulty is None:
            return Judgement(total)
        margin = total - self.difficulty
        outcome = CheckOutcome.SUCCESS if margin >= 0 else CheckOutcome.FAILURE
        return Judgement(total, outcome.value, margin >= 0, margin)

    def impose(self, thrown: Throw, outcome: str | None) -> Judgement:
        """A defence's Balance is one whether it holds or not, as when the dice decide."""
        imposed = super().impose(thrown, outcome)
        if imposed.success and imposed.margin is None and self.difficulty is not None:
            imposed = replace(imposed, margin=self.least_margin)
        if outcome and thrown.balance and self.balance_to_beat is not None:
            return replace(imposed, outcome=CheckOutcome.BALANCE.value)
        return imposed


class AutomaticSuccess(Trial[int], frozen=True):
    """An automatic success: no dice, and no margin to speak of."""

    total: int

    @property
    def roll(self) -> DicePool:
        return DicePool("yin", 0, _D10)

    def judge(self, thrown: int) -> Judgement:
        return Judgement(self.total, CheckOutcome.SUCCESS.value, True, 0)
