"""A PC's parry: a reaction and a melee weapon, against the attack's total."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from domain.character import Blow
from domain.dice.rolls import Judgement, Roll
from domain.engine.fields import Label
from domain.errors import Refused, Waivable
from domain.language.text import Text
from domain.mechanics.blows import DEFENCE_DICE, DefenceResult, Defend
from domain.mechanics.checks import CheckResult, check_fields
from domain.mechanics.purposes import not_with
from domain.rules.tianmu.attempts import PlannedRoll, RollingCommand, RollOptions, attempt, trial
from domain.rules.tianmu.budgets import lack_of_reaction, leave_opening, use_reaction
from domain.rules.tianmu.conditions import incapacity
from domain.rules.tianmu.dice import EFFORT_DICE, prefixed
from domain.rules.tianmu.skills import Skill
from domain.rules.tianmu.state import TianmuActor, TianmuContext
from domain.rules.tianmu.weapons import BARE_HANDS, in_hand
from domain.rules.tianmu.words import CheckOutcome, WeaponKind

PARRY_DICE = prefixed(DEFENCE_DICE, "roll", "help", "hinder", "boost", "fearsome")
"""Those of a parry that the GM settles within the attack."""

_PARRIES = Text(fr="{who} tente de parer[ ({weapon})]", en="{who} tries to parry[ ({weapon})]")
_NPC = Text(fr="Seuls les PJ parent : {who} ne le peut pas.", en="Only PCs parry: {who} cannot.")
_ONLY_HEALS = Text(fr="On ne pare pas une potion de soin.", en="Nobody parries a healing potion.")
_NO_BLADE = Text(
    fr="Pour parer, {who} doit se servir d'une arme de mêlée en main.",
    en="To parry, {who} must use a wielded melee weapon.",
)
_NO_SHIELD = Text(
    fr="Sans bouclier, {who} ne pare que les attaques de mêlée.",
    en="With no shield, {who} parries only melee attacks.",
)


def defence_obstacle(defender: TianmuActor, blow: Blow) -> Refused | None:
    if not defender.is_pc:
        return Refused(_NPC(who=defender))
    if blow.traits.get("heals"):
        return Refused(_ONLY_HEALS())
    if not _melee_weapons(defender, defender.sheet.wielding):
        return Waivable(_NO_BLADE(who=defender))
    if not blow.traits.get("melee") and not defender.sheet.profile.shield:
        return Waivable(_NO_SHIELD(who=defender))
    return incapacity(defender) or lack_of_reaction(defender)


def plain_rolls(defender: TianmuActor, prefix: str, contact: list[str]) -> list[Roll[Any]]:
    return _rolls(defender, RollOptions(prefix=prefix + DEFENCE_DICE), contact)


def parry(defender: TianmuActor, blow: Blow) -> bool:
    options = RollOptions(prefix=f"{blow.traits.get('prefix', '')}{DEFENCE_DICE}")
    return bool(_parry(defender, blow, _usual_blade(defender), options).success)


def _melee_weapons(defender: TianmuActor, among: Iterable[str]) -> list[str]:
    weapons = defender.sheet.profile.weapons
    return [name for name in among if weapons[name].kind == WeaponKind.MELEE]


def _usual_blade(defender: TianmuActor) -> str | None:
    """The first melee weapon in hand. A waived parry makes do with the sheet's, or with none."""
    sheet = defender.sheet
    return next(iter(_melee_weapons(defender, [*sheet.wielding, *sheet.profile.weapons])), None)


def _contact(blow: Blow | None) -> list[str]:
    return [blow.attacker] if blow and blow.traits.get("melee") else []


def _rolls(defender: TianmuActor, options: RollOptions, contact: list[str]) -> list[Roll[Any]]:
    armed = defender.context.waive or _melee_weapons(defender, defender.sheet.wielding)
    return [_plan_roll(defender, _usual_blade(defender), options, contact).score] if armed else []


def _plan_roll(
    defender: TianmuActor, blade: str | None, options: RollOptions, contact: list[str]
) -> PlannedRoll:
    weapon = defender.sheet.profile.weapons[blade] if blade else BARE_HANDS
    skill = Skill(weapon.field, weapon.specialisation)
    return PlannedRoll(defender, skill, options, physical=True, contact=contact)


def _parry(defender: TianmuActor, blow: Blow, blade: str | None, options: RollOptions) -> Judgement:
    use_reaction(defender)
    planned = _plan_roll(defender, blade, options, _contact(blow))
    beat = trial(defender.context, planned.commit(), blow.total)
    judgement = attempt(defender, _PARRIES(who=defender, weapon=blade), beat)
    leave_opening(defender, None if judgement.success else CheckOutcome.FAILURE)
    return judgement


class TianmuDefend(Defend, RollingCommand):
    """Parries the waiting blow with a melee weapon, for the round's reaction, or takes it."""

    dice_names = EFFORT_DICE

    weapon: Label | None = None

    def rolls(self, context: TianmuContext) -> Iterable[Roll[Any]]:
        defender = context.character(self.character)
        return [] if self.decline else _rolls(defender, self.options, _contact(defender.state.blow))

    def decide(self, context: TianmuContext) -> DefenceResult:
        if self.decline:
            not_with("decline", self, "weapon", "advantage")
        return super().decide(context)

    def roll_defence(self, defender: TianmuActor, blow: Blow) -> CheckResult:
        blade = in_hand(defender, self.weapon) if self.weapon else _usual_blade(defender)
        if blade and not _melee_weapons(defender, [blade]):
            defender.context.unless_waived(Waivable(_NO_BLADE(who=defender)))
        return CheckResult(*check_fields(_parry(defender, blow, blade, self.options)))
