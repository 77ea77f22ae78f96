"""Potions, to heal or to poison: drunk, given or thrown."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Literal

from domain.dice.rolls import Roll
from domain.engine.commands import either
from domain.engine.fields import Flag, Natural, Positive, Ref
from domain.language.text import Phrase, Text
from domain.mechanics.checks import check_fields
from domain.mechanics.purposes import needed, not_with, only_with
from domain.rules.tianmu import conditions, wounds
from domain.rules.tianmu.attack_rolls import AttackCommand, AttackRoll, TianmuAttackResult
from domain.rules.tianmu.attempts import PlannedRoll
from domain.rules.tianmu.budgets import take_action
from domain.rules.tianmu.dice import AIM_DICE, CHECK_DICE
from domain.rules.tianmu.invocations import LOWEST_RANK
from domain.rules.tianmu.parries import PARRY_DICE
from domain.rules.tianmu.sheet import Amount, amount_roll
from domain.rules.tianmu.skills import SkillOptions
from domain.rules.tianmu.state import TianmuActor, TianmuContext
from domain.rules.tianmu.weapons import keep_only
from domain.rules.tianmu.words import Poison

_DRINKS = Text(fr="{who} boit {potion}.", en="{who} drinks {potion}.")
_GIVES = Text(fr="{who} fait boire {potion} à {target}.", en="{who} gives {target} {potion}.")
_THROWS = Text(fr="{who} lance {potion} sur {target}", en="{who} throws {potion} at {target}")
_HEALING = Text(fr="une potion de soin", en="a healing potion")
_POISON = Text(fr="un poison {poison}", en="a {poison} poison")


class TianmuPotionResult(TianmuAttackResult, frozen=True):
    """What a potion did. Only a thrown one has an outcome and a total."""

    healed: int


class UsePotion(SkillOptions, AttackCommand):
    """Takes an action to drink, give or throw a healing potion or a poison.

    Thrown, it must hit like a thrown weapon.
    """

    caption = Text(fr="Utiliser une potion", en="Use a potion")
    open_fields = ("defence", "thrown", "engaged", "area", "poison", "level")
    dice_names = (*CHECK_DICE, *AIM_DICE, *PARRY_DICE, "d20", "heal")

    type: Literal["potion"]
    target: Ref | None = None
    heal: Amount | None = None
    rank: Natural = LOWEST_RANK
    poison: Poison | None = None
    level: Positive = 1
    thrown: Flag = False

    def is_violent(self, actor: TianmuActor) -> bool:
        return self.poison is not None

    def is_attack(self, context: TianmuContext) -> bool:
        return self.poison is not None

    def rolls(self, context: TianmuContext) -> Iterable[Roll[Any]]:
        actor, attack = context.character(self.character), self._attack_roll(context)
        if not self.thrown:
            return [attack.heals] if attack.heals else []
        planned = self._plan_roll(actor)
        duality = self.duality_rolls(actor, planned.is_art)
        return [*self.rolls_of(attack, planned.score), *duality]

    def decide(self, context: TianmuContext) -> TianmuPotionResult:
        actor, attack = context.character(self.character), self._attack_roll(context)
        planned = self._plan_roll(actor)
        take_action(actor)
        keep_only(actor, 1)
        if not self.thrown:
            healed = self._administer(actor, attack)
            return TianmuPotionResult(None, None, None, None, True, False, 0, None, healed)

        blow = self.take_aim(actor, attack)
        before = attack.target.sheet.hp
        judgement, landing = self.deliver(actor, attack, planned.commit(), blow)
        duality = self.conclude(actor, not judgement.success, planned.is_art)
        healed = attack.target.sheet.hp - before
        return TianmuPotionResult(*check_fields(judgement), *landing, duality, healed)

    def _administer(self, actor: TianmuActor, attack: AttackRoll) -> int:
        context, target = actor.context, attack.target
        told = _DRINKS if target.id == actor.id else _GIVES
        context.tell(told(who=actor, target=target, potion=self._potion))
        if attack.heals:
            return wounds.cure(target, context.roll(attack.heals), attack.rank)
        self.require_sight(actor, target)
        conditions.require_not_petrified(target)
        for condition, level in attack.gives:
            conditions.inflict(target, condition, level)
        return 0

    @property
    def _potion(self) -> Phrase:
        return _POISON(poison=self.poison) if self.poison else _HEALING()

    def _plan_roll(self, actor: TianmuActor) -> PlannedRoll:
        skill, bonus = self.skill_of(actor), self.range_bonus(melee=False)
        return PlannedRoll(
            actor, skill, self.options, bonus, physical=True, fights=True, attacks=True
        )

    def _attack_roll(self, context: TianmuContext) -> AttackRoll:
        self._require_fitting_fields()
        actor = context.character(self.character)
        target = context.character(self.target or self.character)
        return AttackRoll(
            target,
            _THROWS(who=actor, potion=self._potion, target=target),
            melee=False,
            gives=[(self.poison.condition.value, self.level)] if self.poison else [],
            heals=None if self.heal is None else amount_roll("heal", self.heal),
            rank=self.rank,
        )

    def _require_fitting_fields(self) -> None:
        if (self.heal is None) == (self.poison is None):
            raise either("heal", "poison")
        not_with("potion", self, "damage_bonus", "surprise", "flanking", "vulnerable")
        if self.poison:
            not_with("poison", self, "rank")
        else:
            not_with("heal", self, "level")
        if self.thrown:
            needed(self.target, "target", "thrown")
        else:
            only_with("thrown", self, "field", "specialisation", "modifier", "advantage")
            only_with("thrown", self, "engaged", "defence")
