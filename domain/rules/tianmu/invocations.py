"""A spell or a bugi in use: what it costs, how it is rolled, and what it does."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from domain.dice.rolls import Roll
from domain.engine.events import stored_as
from domain.errors import LimitReached, Waivable
from domain.language.names import name_key
from domain.language.text import Text
from domain.rules.tianmu.attempts import PlannedRoll, RollOptions
from domain.rules.tianmu.budgets import BudgetEvent
from domain.rules.tianmu.damage import DamageShare
from domain.rules.tianmu.sheet import amount_roll
from domain.rules.tianmu.skills import Skill
from domain.rules.tianmu.state import Budget, Bugi, Power, TianmuActor
from domain.rules.tianmu.words import WeaponKind

FREE_SURCHARGE = 1
LOWEST_RANK = 1

_A_SPELL = Text(fr="Sort", en="Spell")
_A_BUGI = Text(fr="Bugi", en="Bugi")
_HAS_MAGIC = Text(
    fr="Qui possède une magie n'utilise pas les bugi, et c'est le cas {who:de}.",
    en="Nobody with magic uses bugi, and {who} has magic.",
)
_ONE_SCHOOL = Text(
    fr="{who} s'en tient à une école de bugi par tour[ : {school}].",
    en="{who} keeps to one bugi school a round[: {school}].",
)


@stored_as("tianmu.BugiSchoolChosen")
class BugiSchoolChosen(BudgetEvent, frozen=True):
    school: str

    def use(self, budget: Budget) -> Budget:
        return replace(budget, bugi_school=self.school)


class Invocation(NamedTuple):
    """A spell or a bugi of someone's sheet, about to be used."""

    actor: TianmuActor
    name: str
    power: Power

    @classmethod
    def spell(cls, actor: TianmuActor, name: str) -> Invocation:
        name = actor.find(_A_SPELL, name, actor.sheet.profile.spells)
        return cls(actor, name, actor.sheet.profile.spells[name])

    @classmethod
    def bugi(cls, actor: TianmuActor, name: str) -> Invocation:
        if actor.sheet.profile.magic:
            actor.context.unless_waived(Waivable(_HAS_MAGIC(who=actor)))
        name = actor.find(_A_BUGI, name, actor.sheet.profile.bugi)
        return cls(actor, name, actor.sheet.profile.bugi[name])

    @property
    def is_spell(self) -> bool:
        return not isinstance(self.power, Bugi)

    @property
    def cost(self) -> int:
        return int(self.actor.is_pc and self.power.surcharge > FREE_SURCHARGE)

    @property
    def gives(self) -> list[tuple[str, int]]:
        return [(self.power.condition, self.power.level)] if self.power.condition else []

    @property
    def cures(self) -> bool:
        """It heals, or has a rank and nothing else to do with it."""
        power = self.power
        return power.heal is not None or bool(power.rank and not power.damage and not self.gives)

    @property
    def is_attack(self) -> bool:
        return bool(self.power.attack)

    @property
    def is_melee(self) -> bool:
        """Unless the sheet gives its `kind`, a bugi strikes hand to hand and a spell from afar."""
        return self.power.kind == WeaponKind.MELEE if self.power.kind else not self.is_spell

    @property
    def healing(self) -> Roll[int]:
        return amount_roll("heal", self.power.heal or 0)

    @property
    def rank(self) -> int:
        return LOWEST_RANK if self.power.rank is None else self.power.rank

    def plan_roll(self, options: RollOptions, targets: Sequence[str]) -> PlannedRoll:
        return PlannedRoll(
            self.actor,
            Skill(self.power.field, self.power.specialisation),
            options,
            physical=self.is_attack or not self.is_spell,
            fights=True,
            attacks=self.is_attack,
            contact=targets if self.is_melee else (),
        )

    def harms(self, prefix: str = "") -> list[DamageShare]:
        if not self.power.damage:
            return []
        roll = amount_roll(prefix + "damage", self.power.damage)
        return [DamageShare(self.actor, roll, hurts_spectres=self.is_spell)]

    def effect_rolls(self) -> list[Roll[int]]:
        return [*(harm.roll for harm in self.harms()), self.healing]

    def keep_to_school(self) -> None:
        actor, school = self.actor, self.power.school if isinstance(self.power, Bugi) else None
        if school is None or not actor.in_encounter:
            return
        chosen = actor.sheet.budget.bugi_school
        if chosen is None:
            actor.emit(BugiSchoolChosen(school))
        elif name_key(chosen) != name_key(school):
            actor.context.unless_forced(
                LimitReached(_ONE_SCHOOL(who=actor, school=actor.own(chosen)))
            )
