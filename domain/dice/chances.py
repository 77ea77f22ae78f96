"""The exact chances of a trial."""

from __future__ import annotations

from collections import Counter
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from domain.dice.rolls import Trial


class Chances(NamedTuple):
    """`success` is None where there is nothing to reach."""

    success: Fraction | None
    outcomes: dict[str, Fraction]
    totals: dict[int, Fraction]


@lru_cache(maxsize=1024)
def chances(trial: Trial[Any]) -> Chances:
    outcomes: Counter[str] = Counter()
    totals: Counter[int] = Counter()
    successes: Counter[bool | None] = Counter()
    for thrown, ways in trial.roll.distribution().items():
        judgement = trial.judge(thrown)
        totals[judgement.total] += ways
        successes[judgement.success] += ways
        if judgement.outcome:
            outcomes[str(judgement.outcome)] += ways
    every = totals.total()
    return Chances(
        None if None in successes else Fraction(successes[True], every),
        {outcome: Fraction(ways, every) for outcome, ways in outcomes.items()},
        {total: Fraction(ways, every) for total, ways in sorted(totals.items())},
    )


def ratio(chance: Fraction) -> str:
    return f"{chance.numerator}/{chance.denominator}"
