"""House rules: the numbers that the surviving rules lack, and Rouleau's defaults for them."""

from __future__ import annotations

from itertools import pairwise
from typing import Annotated

from pydantic import AfterValidator, Field

from domain.engine.commands import HouseRules
from domain.engine.fields import Malformed, Natural, Number
from domain.language.text import Text

_NOT_RISING = Text(
    fr="chaque seuil doit dépasser le précédent",
    en="each threshold must be above the one before it",
)


def _rising(thresholds: list[int]) -> list[int]:
    if any(low >= high for low, high in pairwise(thresholds)):
        raise Malformed(_NOT_RISING())
    return thresholds


Thresholds = Annotated[list[Number], Field(min_length=4, max_length=4), AfterValidator(_rising)]


class IndecisesHouseRules(HouseRules):
    """These numbers are Rouleau's house defaults, not the author's: the originals are lost."""

    thresholds: Annotated[
        Thresholds,
        Field(description="The totals that reach grades 1 to 4. House default: 40, 50, 70, 90."),
    ] = [40, 50, 70, 90]
    points_per_characteristic: Annotated[
        Natural, Field(description="Added for each level of characteristic. House default: 10.")
    ] = 10
    points_per_skill: Annotated[
        Natural, Field(description="Added for each level of skill. House default: 5.")
    ] = 5
