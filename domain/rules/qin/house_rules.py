"""Qin's house rules."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from domain.engine.commands import HouseRules
from domain.engine.fields import Flag, Natural

ByWound = Annotated[list[Natural], Field(min_length=5, max_length=5)]
"""One number for each wound level, from normal to fatal."""


class QinHouseRules(HouseRules):
    balance_wins_opposition: Flag = False
    mortal_is_permanent: Flag = False
    wound_penalties: ByWound = [0, 0, 1, 3, 5]
