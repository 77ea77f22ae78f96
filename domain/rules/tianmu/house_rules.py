"""Tianmu's house rules."""

from __future__ import annotations

from typing import Annotated

from pydantic import AfterValidator, Field

from domain.engine.commands import HouseRules
from domain.engine.fields import Flag, Label, Natural, distinct

_PHYSICAL = (
    "Corps, Physique, Force, Agilité, Dextérité, Endurance, Athlétisme, Acrobatie, Discrétion, "
    "Arme, Arme artistique, Arme martiale, Arme de tir, Tir, Bagarre, Jutsu, "
    "Body, Strength, Agility, Dexterity, Athletics, Acrobatics, Stealth, Weapon, Archery, Brawling"
)


class TianmuHouseRules(HouseRules):
    ties_succeed: Flag = False
    fear_only_when_tense: Flag = True
    fear_per_leftover_token: Natural = 2
    fear_passes_turn: Flag = False
    physical_skills: Annotated[list[Label], Field(max_length=200), AfterValidator(distinct)] = (
        _PHYSICAL.split(", ")
    )
