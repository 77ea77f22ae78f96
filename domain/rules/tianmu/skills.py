"""Fields and specialisations: their levels, and what their names say of a roll."""

from __future__ import annotations

import re
from typing import NamedTuple

from domain.engine.fields import Label, Model
from domain.language.names import match, name_key
from domain.language.text import Text
from domain.rules.tianmu import former_rules
from domain.rules.tianmu.house_rules import TianmuHouseRules
from domain.rules.tianmu.state import TianmuActor, TianmuContext

_ART = re.compile(r"\b(artisanat|cuisine|magies?|crafts?|crafting|cooking|tea|magic)\b")
# Without its accent, « thé » is told from the English article by having no word after it.
_TEA = re.compile(r"\bthés?\b|\bthes?\b(?! \w)", re.IGNORECASE)

_A_FIELD = Text(fr="Champ", en="Field")
_A_SPECIALISATION = Text(fr="Spécialisation", en="Specialisation")


def _names_an_art(name: str) -> bool:
    return bool(_ART.search(name_key(name)) or _TEA.search(name))


def level_in(levels: dict[str, int], name: str | None) -> int:
    """What a weapon or a spell calls for, and the sheet lacks, counts for 0."""
    return levels.get(match(name, levels) or name, 0) if name else 0


class Skill(NamedTuple):
    field: str | None = None
    specialisation: str | None = None

    @classmethod
    def on_sheet(cls, actor: TianmuActor, field: str | None, specialisation: str | None) -> Skill:
        profile = actor.sheet.profile
        return cls(
            field and actor.find(_A_FIELD, field, profile.fields),
            specialisation
            and actor.find(_A_SPECIALISATION, specialisation, profile.specialisations),
        )

    def level(self, actor: TianmuActor) -> int:
        profile = actor.sheet.profile
        return level_in(profile.fields, self.field) + level_in(
            profile.specialisations, self.specialisation
        )

    def is_art(self, context: TianmuContext) -> bool:
        """Whether its rolls always take the duality die: a craft, cooking, tea or magic."""
        if former_rules.art_is_a_first_word(context):
            return former_rules.starts_with_an_art(self.specialisation or "")
        return any(map(_names_an_art, filter(None, self)))

    def is_physical(self, context: TianmuContext, said: bool | None) -> bool:
        """As the command `said`, or else whether the house rule lists either of its names."""
        if said is not None or former_rules.physical_only_when_said(context):
            return bool(said)
        listed = TianmuHouseRules.of(context.campaign).physical_skills
        # « Arme » stands for « Arme (sabre) » too.
        names = (form for name in self if name for form in (name, name.partition("(")[0]))
        return any(match(name, listed) for name in names)

    @property
    def label(self) -> str:
        return " + ".join(filter(None, self))


class SkillOptions(Model):
    """The fields that name the skill of a roll."""

    field: Label | None = None
    specialisation: Label | None = None

    def skill_of(self, actor: TianmuActor) -> Skill:
        return Skill.on_sheet(actor, self.field, self.specialisation)
