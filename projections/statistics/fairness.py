"""Pearson's chi-square test: could a fair die have shown these faces?"""

from __future__ import annotations

from collections.abc import Sequence
from math import erfc, exp, fsum, lgamma, log, sqrt

from domain.json import Json
from domain.language.text import Language, Text

ROLLS_A_FACE = 5
"""With fewer, the statistic does not follow the chi-square law closely enough."""
SUSPECT_BELOW = 0.01

_TOO_FEW = Text(
    fr="Trop peu de lancers pour en juger : il en faut au moins {needed}.",
    en="Too few rolls to tell: it takes at least {needed}.",
)
_FAIR = Text(
    fr="Rien n'indique que ce dé soit pipé.", en="Nothing suggests that this die is loaded."
)
_SUSPECT = Text(
    fr="Un dé honnête s'écarte autant de la moyenne moins d'une fois sur cent.",
    en="A fair die strays this far less than one time in a hundred.",
)


def fairness(faces: Sequence[int], language: Language) -> Json:
    """`faces` holds how often each face came up, those that never did included."""
    rolls, sides = sum(faces), len(faces)
    needed = ROLLS_A_FACE * sides
    statistic = p_value = None
    verdict, text = "too_few", _TOO_FEW
    if rolls >= needed:
        statistic = (sides * sum(count * count for count in faces) - rolls * rolls) / rolls
        p_value = chi_square_tail(statistic, sides - 1)
        verdict, text = ("suspect", _SUSPECT) if p_value < SUSPECT_BELOW else ("fair", _FAIR)
    return {
        "verdict": verdict,
        "text": text.say(language, needed=needed),
        "chi_square": statistic,
        "degrees_of_freedom": sides - 1,
        "p_value": p_value,
        "rolls_needed": needed,
    }


def chi_square_tail(statistic: float, degrees: int) -> float:
    """The chance of a statistic at least this large. Whole degrees give a finite sum."""
    half = statistic / 2
    if half <= 0:
        return 1.0
    odd = degrees % 2
    powers = (term + odd / 2 for term in range(degrees // 2))
    terms = (exp(power * log(half) - half - lgamma(power + 1)) for power in powers)
    return min(1.0, fsum(terms) + (erfc(sqrt(half)) if odd else 0))
