"""Attacking and defending."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from domain.character import Blow
from domain.dice.rolls import Judgement, Roll
from domain.engine.context import Actor
from domain.engine.fields import Label
from domain.errors import Refused
from domain.language.text import Secret, Text
from domain.mechanics.blows import (
    DEFENCE_DICE,
    MISSED,
    Attack,
    AttackResult,
    Defence,
    DefenceResult,
    Defend,
)
from domain.mechanics.checks import CheckResult, check_fields
from domain.mechanics.purposes import not_with
from domain.rules.qin.actions import find_weapon, lack_of_action, take_action, weapon_of
from domain.rules.qin.attempts import OWN_DICE, CheckOptions, RollingCommand, Wording
from domain.rules.qin.dice import YinYang
from domain.rules.qin.state import QinActor, QinContext
from domain.rules.qin.talents import Talents, chosen_talent, talent_of
from domain.rules.qin.words import Aspect, Basis
from domain.rules.qin.wounds import hurt, incapacity

_DEFENDERS_DICE = YinYang(DEFENCE_DICE)
_BALANCE = "balance"

_ATTACK = Wording(
    Text(fr="porte un coup à {target}[ ({weapon})]", en="strikes at {target}[ ({weapon})]"),
    Text(fr="manque {target}[ ({weapon})]", en="misses {target}[ ({weapon})]"),
)
_BARE_HANDED = Text(fr="à mains nues", en="bare-handed")
_DEFENCE = Wording(
    Text(fr="pare le coup[ {attacker:de}]", en="stops the blow[ from {attacker}]"),
    Text(
        fr="ne parvient pas à parer le coup[ {attacker:de}]",
        en="fails to stop the blow[ from {attacker}]",
    ),
)


class QinAttack(Attack, RollingCommand):
    """Attacks, for an action: Metal + the weapon's talent against the target's defence."""

    weapon: Label | None = None

    def rolls(self, context: QinContext) -> Iterable[Roll[Any]]:
        return self.possible_rolls(context) if self.defence is Defence.ACTIVE else [OWN_DICE]

    def possible_rolls(self, context: QinContext) -> Iterable[Roll[Any]]:
        return [OWN_DICE, _DEFENDERS_DICE]

    def decide(self, context: QinContext) -> AttackResult:
        attacker, target = context.character(self.character), context.character(self.target)
        sheet = attacker.sheet
        name = find_weapon(attacker, self.weapon) if self.weapon else sheet.wielding
        weapon = weapon_of(sheet, name)
        attempt = self.attempt(attacker, Basis.METAL, talent_of(attacker, weapon.talent))
        take_action(attacker)
        blow = self.aim(target, traits={})

        said = {"target": target, "weapon": attacker.own(name or _BARE_HANDED)}
        defence = target.sheet.derived.defence
        judgement, thrown = attempt.roll(defence, _ATTACK, said, visibility=target.visibility)
        if not judgement.success:
            return AttackResult(*check_fields(judgement), *MISSED)
        from_dice = max(0, thrown.yang - thrown.yin) + thrown.balance
        damage = weapon.damage + sheet.profile.aspects[Aspect.METAL] + from_dice + self.damage_bonus
        blow = replace(
            blow, total=judgement.total, damage=damage, traits={_BALANCE: thrown.balance}
        )
        return AttackResult(*check_fields(judgement), *self.strike(target, blow))


class QinDefend(Defend, RollingCommand):
    """Defends, for an action: Water + the wielded weapon's talent against the attack's total."""

    talent: Talents | None = None

    def decide(self, context: QinContext) -> DefenceResult:
        if self.decline:
            not_with("decline", self, "talent", *CheckOptions.model_fields)
        return super().decide(context)

    def roll_defence(self, defender: QinActor, blow: Blow) -> CheckResult:
        return CheckResult(*check_fields(_defend(defender, blow, self, self.talent, OWN_DICE)))


def defence_obstacle(defender: QinActor) -> Refused | None:
    return incapacity(defender) or lack_of_action(defender)


def parry(defender: QinActor, blow: Blow) -> bool:
    return bool(_defend(defender, blow, CheckOptions(), None, _DEFENDERS_DICE).success)


def land(target: QinActor, blow: Blow) -> int:
    return hurt(target, max(0, blow.damage - target.sheet.profile.armour))


def _defend(
    defender: QinActor, blow: Blow, options: CheckOptions, typed: Talents | None, dice: YinYang
) -> Judgement:
    context, sheet = defender.context, defender.sheet
    with_weapon = talent_of(defender, weapon_of(sheet, sheet.wielding).talent)
    talent = chosen_talent(defender, typed) if typed else with_weapon
    attempt = options.attempt(defender, Basis.WATER, talent)
    take_action(defender)

    attacker = Actor(context, blow.attacker) if blow.attacker in context.world.characters else None
    said = {"attacker": Secret(attacker, blow.entry if blow.hidden else None)}
    balance = int(blow.traits.get(_BALANCE) or 0)
    return attempt.roll(blow.total, _DEFENCE, said, dice=dice, balance_to_beat=balance).judgement
