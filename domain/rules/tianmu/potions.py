"""Potions, to heal or to poison: drunk, given or thrown."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Literal

from domain.dice.rolls import Roll
from domain.engine.commands import either
from domain.engine.fields import Flag, Natural, Positive, Ref
from domain.language.text import Phrase, Text
from domain.mechanics.checks import check_fields
from domain.rules.tianmu import conditions, wounds
from domain.rules.tianmu.attempts import Effort, Skilled
from domain.rules.tianmu.budgets import take_action
from domain.rules.tianmu.dice import AIM_DICE, CHECK_DICE
from domain.rules.tianmu.parries import PARRY_DICE
from domain.rules.tianmu.powers import LOWEST_RANK
from domain.rules.tianmu.purposes import needed, not_with, only_with
from domain.rules.tianmu.sheet import Amount, amount_roll
from domain.rules.tianmu.state import TianmuActor, TianmuContext
from domain.rules.tianmu.swings import Swing, Swinging, TianmuAttackResult
from domain.rules.tianmu.weapons import keep_only
from domain.rules.tianmu.words import Poison

_DRINKS = Text(fr="{who} boit {potion}.", en="{who} drinks {potion}.")
_GIVES = Text(fr="{who} fait boire {potion} à {target}.", en="{who} gives {target} {potion}.")
_THROWS = Text(fr="{who} lance {potion} sur {target}", en="{who} throws {potion} at {target}")
_HEALING = Text(fr="une potion de soin", en="a healing potion")
_POISON = Text(fr="un poison {poison}", en="a {poison} poison")


class TianmuPotionResult(TianmuAttackResult, frozen=True):
    """Only a thrown potion has a verdict."""

    healed: int


class UsePotion(Skilled, Swinging):
    """An action: a healing potion or a poison. Thrown, it must hit like a thrown weapon."""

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

    def rolls(self, context: TianmuContext) -> Iterable[Roll[Any]]:
        actor, swing = context.character(self.character), self._swing(context)
        if not self.thrown:
            return [swing.heals] if swing.heals else []
        effort = self._effort(actor)
        duality = self.duality_rolls(actor, effort.skill.is_art)
        return [*self.swing_rolls(swing, effort.score), *duality]

    def decide(self, context: TianmuContext) -> TianmuPotionResult:
        actor, swing = context.character(self.character), self._swing(context)
        effort = self._effort(actor)
        take_action(actor)
        keep_only(actor, 1)
        if not self.thrown:
            healed = self._administer(actor, swing)
            return TianmuPotionResult(None, None, None, None, True, False, 0, None, healed)

        blow = self.take_aim(actor, swing)
        before = swing.target.sheet.hp
        verdict, landing = self.deliver(actor, swing, effort.commit(), blow)
        duality = self.conclude(actor, not verdict.success, effort.skill.is_art)
        healed = swing.target.sheet.hp - before
        return TianmuPotionResult(*check_fields(verdict), *landing, duality, healed)

    def _administer(self, actor: TianmuActor, swing: Swing) -> int:
        context, target = actor.context, swing.target
        told = _DRINKS if target.id == actor.id else _GIVES
        context.tell(told(who=actor, target=target, potion=self._potion))
        if swing.heals:
            return wounds.cure(target, context.roll(swing.heals), swing.rank)
        self.require_sight(actor, target)
        conditions.require_flesh(target)
        for condition, level in swing.gives:
            conditions.inflict(target, condition, level)
        return 0

    @property
    def _potion(self) -> Phrase:
        return _POISON(poison=self.poison) if self.poison else _HEALING()

    def _effort(self, actor: TianmuActor) -> Effort:
        skill, bonus = self.skill_of(actor), self.range_bonus(melee=False)
        return Effort(actor, skill, self.stance, bonus, physical=True, fights=True, attacks=True)

    def _swing(self, context: TianmuContext) -> Swing:
        self._refuse_strays()
        actor = context.character(self.character)
        target = context.character(self.target or self.character)
        return Swing(
            target,
            _THROWS(who=actor, potion=self._potion, target=target),
            melee=False,
            gives=[(self.poison.condition.value, self.level)] if self.poison else [],
            heals=None if self.heal is None else amount_roll("heal", self.heal),
            rank=self.rank,
        )

    def _refuse_strays(self) -> None:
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
