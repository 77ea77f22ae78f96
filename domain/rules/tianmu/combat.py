"""Attacks, with one weapon or two."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from pydantic import Field

from domain.dice.rolls import DicePool, Roll, Total
from domain.engine.fields import Label, Ref
from domain.engine.verdicts import IMPOSED_VERDICT, Success
from domain.errors import Refused
from domain.json import Json
from domain.language.text import Text
from domain.mechanics.blows import Attack, BlowVerdict, strike_verdict
from domain.mechanics.checks import check_fields
from domain.mechanics.purposes import only_with
from domain.rules.tianmu.attack_rolls import (
    AttackCommand,
    AttackRoll,
    OtherStrike,
    TianmuAttackResult,
)
from domain.rules.tianmu.attempts import PlannedRoll
from domain.rules.tianmu.budgets import take_action
from domain.rules.tianmu.damage import DamageShare
from domain.rules.tianmu.dice import AIM_DICE, CHECK_DICE, D4, added, prefixed
from domain.rules.tianmu.parries import PARRY_DICE
from domain.rules.tianmu.sheet import amount_roll
from domain.rules.tianmu.skills import Skill
from domain.rules.tianmu.state import TianmuActor, TianmuContext
from domain.rules.tianmu.weapons import BARE_HANDS, in_hand
from domain.rules.tianmu.words import WeaponKind

SECOND = "second."
_STRIKE_DICE = ("d20", "damage", "penalty", *AIM_DICE, *PARRY_DICE)

_ATTACKS = Text(
    fr="{who} attaque {target}[ {surprise}][ ({weapons})]",
    en="{who} attacks {target}[ {surprise}][ ({weapons})]",
)
_BY_SURPRISE = Text(fr="par surprise", en="by surprise")
_NO_PAIR = Text(
    fr="Pour attaquer à deux armes, il faut deux armes distinctes à une main, de mêlée ou de jet.",
    en="A two-weapon attack takes two different one-handed weapons, melee or thrown.",
)
_TWO_TARGETS = Text(
    fr="Deux armes de types différents visent deux cibles : nommez l'autre avec « second_target ».",
    en="Weapons of different kinds strike two targets: name the other with “second_target”.",
)
_ONE_TARGET = Text(
    fr="Deux armes du même type frappent une seule cible : retirez « second_target ».",
    en="Weapons of one kind strike a single target: leave “second_target” out.",
)


class TianmuWeaponResult(TianmuAttackResult, frozen=True, omit_defaults=True):
    """With two targets, the check is the first's; `damage` and `pending` cover both."""

    second: OtherStrike | None = None


class TianmuAttackVerdict(BlowVerdict):
    """With two targets, `second` holds the verdicts of the strike at the second."""

    second: BlowVerdict | None = None


class _Strike(NamedTuple):
    planned: PlannedRoll
    attack: AttackRoll
    penalty: DicePool

    def score(self, base: Total) -> Total:
        return added(0, base, self.penalty)


class TianmuAttack(Attack, AttackCommand):
    """Attacks with a wielded weapon, or two, to beat the target's evasion."""

    dice_names = (*CHECK_DICE, *_STRIKE_DICE, *prefixed(SECOND, "roll", "fearsome", *_STRIKE_DICE))

    weapon: Label | None = None
    second_weapon: Label | None = None
    second_target: Ref | None = None
    verdict: Success | TianmuAttackVerdict | None = Field(None, description=IMPOSED_VERDICT)

    @classmethod
    def verdict_in(cls, result: Json) -> Json:
        return _for_each_strike(Attack.verdict_in, result)

    @classmethod
    def verdict_to_impose(cls, result: Json) -> Json:
        return _for_each_strike(Attack.verdict_to_impose, result)

    def rolls(self, context: TianmuContext) -> Iterable[Roll[Any]]:
        strikes = self._strikes(context)
        for strike in strikes:
            yield from self.rolls_of(strike.attack, strike.score(strike.planned.score))
        is_art = any(strike.planned.is_art for strike in strikes)
        yield from self.duality_rolls(context.character(self.character), is_art)

    def decide(self, context: TianmuContext) -> TianmuWeaponResult:
        actor, strikes = context.character(self.character), self._strikes(context)
        take_action(actor)
        blows = [self.take_aim(actor, strike.attack) for strike in strikes]
        scores = [strike.score(strike.planned.commit()) for strike in strikes]
        judgement, landing = self.deliver(actor, strikes[0].attack, scores[0], blows[0])
        second, failed = None, not judgement.success
        if len(strikes) > 1:
            with context.imposing(strike_verdict(context.verdict.get("second"))):
                other, landed = self.deliver(actor, strikes[1].attack, scores[1], blows[1])
            second = OtherStrike(other.outcome, other.total, *landed)
            failed = failed or not other.success
            landing = landing._replace(
                pending=landing.pending or landed.pending, damage=landing.damage + landed.damage
            )
        duality = self.conclude(actor, failed, any(one.planned.is_art for one in strikes))
        return TianmuWeaponResult(*check_fields(judgement), *landing, duality, second)

    def _strikes(self, context: TianmuContext) -> list[_Strike]:
        actor, target = context.character(self.character), context.character(self.target)
        if self.second_weapon is None:
            only_with("second_weapon", self, "second_target")
            armed = self.weapon or actor.sheet.profile.weapons
            return [self._strike(actor, target, [in_hand(actor, self.weapon)] if armed else [])]

        second = in_hand(actor, self.second_weapon)
        first = in_hand(actor, self.weapon or self._waived_match(actor, second), besides=second)
        kinds = {actor.sheet.profile.weapons[name].kind for name in (first, second)}
        # Two weapons that are both in hand are one-handed, so their `hands` need no check.
        if first == second or WeaponKind.RANGED in kinds:
            raise Refused(_NO_PAIR())
        if len(kinds) == 1:
            if self.second_target:
                raise Refused(_ONE_TARGET())
            return [self._strike(actor, target, [first, second])]
        if self.second_target is None or self.second_target == self.target:
            raise Refused(_TWO_TARGETS())
        strikes = [
            self._strike(actor, target, [first]),
            self._strike(actor, context.character(self.second_target), [second], SECOND),
        ]
        # Both are made from one spot.
        contact = [id_ for strike in strikes for id_ in strike.planned.contact]
        return [one._replace(planned=one.planned._replace(contact=contact)) for one in strikes]

    def _waived_match(self, actor: TianmuActor, second: str) -> str | None:
        """Under `waive`, the first weapon, in hand or not, that makes this attack with `second`."""
        if not self.waive:
            return None
        kinds = {name: weapon.kind for name, weapon in actor.sheet.profile.weapons.items()}
        for name in (*actor.sheet.wielding, *kinds):
            fits_targets = (kinds[name] == kinds[second]) == (self.second_target is None)
            if name != second and kinds[name] != WeaponKind.RANGED and fits_targets:
                return name
        return None

    def _strike(
        self, actor: TianmuActor, target: TianmuActor, names: list[str], prefix: str = ""
    ) -> _Strike:
        weapon, *off_hand = [actor.sheet.profile.weapons[name] for name in names] or [BARE_HANDS]
        melee, follows = weapon.kind == WeaponKind.MELEE, prefix == SECOND
        harm = DamageShare.of(actor, weapon, prefix)
        if off_hand:
            harm = harm._replace(off_hand=amount_roll(SECOND + "damage", off_hand[0].damage))
        planned = PlannedRoll(
            actor,
            Skill(weapon.field, weapon.specialisation),
            self.options._replace(prefix=prefix, advantage=self.advantage and not follows),
            self.range_bonus(melee),
            physical=True,
            fights=True,
            attacks=True,
            follows=follows,
            contact=[target.id] if melee else [],
        )
        surprise = _BY_SURPRISE if self.surprise else None
        told = _ATTACKS(who=actor, target=target, surprise=surprise, weapons=actor.own(names))
        attack = AttackRoll(
            target, told, melee, [harm], [(actor, name) for name in names], prefix=prefix
        )
        penalty = DicePool(prefix + "penalty", int(self.second_target is not None), D4, sign=-1)
        return _Strike(planned, attack, actor.context.modifier_dice(penalty))


def _for_each_strike(verdicts: Callable[[Json], Json], result: Json) -> Json:
    """The `verdicts` of a stored result, with those of its second strike under `second`."""
    if not (second := result.get("second")):
        return verdicts(result)
    # The result's `pending` covers both strikes. The first waits if its `hit` is unknown.
    first = result | {"pending": result["hit"] is None}
    success = second["outcome"] == Success.SUCCESS
    return verdicts(first) | {"second": verdicts(second | {"success": success})}
