"""Tianmu's house rules."""

from __future__ import annotations

from domain.engine.commands import HouseRules
from domain.engine.fields import Flag, Natural


class TianmuHouseRules(HouseRules):
    ties_succeed: Flag = False
    fear_only_when_tense: Flag = True
    fear_per_leftover_token: Natural = 2
    fear_passes_turn: Flag = False
