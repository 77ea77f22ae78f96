"""The order of damage: add, double, halve, then take off armour."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from domain.dice.formula import FormulaRoll
from domain.dice.rolls import Roll
from domain.engine.fields import Flag, Model, Number
from domain.rules.tianmu.conditions import strength
from domain.rules.tianmu.sheet import amount_roll
from domain.rules.tianmu.skills import level_in
from domain.rules.tianmu.state import TianmuActor, Weapon
from domain.rules.tianmu.words import Condition, WeaponKind

FLANKING_PIERCES = 1


class DamageShare(NamedTuple):
    """One character's share of the damage, before its dice are thrown."""

    dealer: TianmuActor
    roll: Roll[int]
    bonus: int = 0
    off_hand: FormulaRoll | None = None
    hurts_spectres: bool = False
    piercing: int = 0
    purification: int = 0

    @classmethod
    def of(cls, dealer: TianmuActor, weapon: Weapon, prefix: str = "") -> DamageShare:
        mastery = level_in(dealer.sheet.profile.specialisations, weapon.specialisation)
        return cls(
            dealer,
            amount_roll(prefix + "damage", weapon.damage),
            bonus=mastery // 2 if weapon.kind == WeaponKind.MELEE else 0,
            hurts_spectres=weapon.magical or weapon.purification > 0,
            piercing=weapon.piercing,
            purification=weapon.purification,
        )

    @property
    def rolls(self) -> list[Roll[int]]:
        return [self.roll, self.off_hand] if self.off_hand else [self.roll]

    def throw(self) -> int:
        context = self.dealer.context
        amount = context.roll(self.roll) + self.bonus + strength(self.dealer, Condition.CORRUPTED)
        return amount + (max(0, context.roll(self.off_hand)) // 2 if self.off_hand else 0)

    def pierces(self, target: TianmuActor) -> int:
        unclean = target.sheet.profile.demonic or target.level(Condition.CORRUPTED)
        return self.piercing + (1 + self.purification if self.purification and unclean else 0)


class DamageOptions(Model):
    """The fields of a command that bear on its damage."""

    damage_bonus: Number = 0
    surprise: Flag = False
    flanking: Flag = False

    def throw_damage(
        self, harms: Sequence[DamageShare], extra: int = 0
    ) -> list[tuple[DamageShare, int]]:
        """Each share, as far as it is the same for every target. Bonuses join the first."""
        shares, extra = [], extra + self.damage_bonus
        for harm in harms:
            doubled = self.surprise or harm.dealer.level(Condition.INVISIBLE)
            shares.append((harm, (harm.throw() + extra) * (2 if doubled else 1)))
            extra = 0
        return shares

    def damage_to(self, target: TianmuActor, shares: Sequence[tuple[DamageShare, int]]) -> int:
        magical = sum(amount for harm, amount in shares if harm.hurts_spectres)
        plain = sum(amount for harm, amount in shares if not harm.hurts_spectres)
        if target.level(Condition.SPECTRAL):
            plain //= 2
        pierced = max((harm.pierces(target) for harm, _ in shares), default=0)
        armour = max(0, target.sheet.profile.armour - pierced - FLANKING_PIERCES * self.flanking)
        return max(0, magical + plain - armour)
