"""What attacks, tag teams and thrown potions share: a roll against evasion, then a blow."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

from msgspec.structs import replace

from domain.character import Blow
from domain.dice.rolls import Pool, Roll, Verdict, WeighedRoll
from domain.engine.fields import Flag, Word
from domain.language.text import Phrase
from domain.mechanics.blows import MISSED, AttackResult, Defence, Landing, Striking
from domain.rules.tianmu import conditions, parries, wounds
from domain.rules.tianmu.attempts import Staked, attempt, trial, use_up, waiting
from domain.rules.tianmu.damage import Harm, Harming
from domain.rules.tianmu.dice import D4, Beat, added
from domain.rules.tianmu.state import TianmuActor
from domain.rules.tianmu.weapons import wipe
from domain.rules.tianmu.words import Condition, Duality, Poison, Waiting

ENGAGED_BONUS = 1
_GIVES = "gives."


class Exploit(Word):
    """Where the die for a Vulnerable target goes."""

    ROLL = "roll", "jet", "roll", "attack", "attaque"
    DAMAGE = "damage", "dégâts"


class Swing(NamedTuple):
    """One roll against one target, and what it does on a hit."""

    target: TianmuActor
    told: Phrase
    melee: bool
    harms: Sequence[Harm] = ()
    weapons: Sequence[tuple[TianmuActor, str]] = ()
    gives: Sequence[tuple[str, int]] = ()
    heals: Roll[int] | None = None
    rank: int = 0
    prefix: str = ""


class TianmuAttackResult(AttackResult, frozen=True):
    duality: Duality | None


class Swinging(conditions.Sight, Harming, Staked, Striking):
    open_fields: ClassVar[tuple[str, ...]] = ("defence", "surprise", "flanking", "engaged", "area")

    engaged: Flag = False
    vulnerable: Exploit = Exploit.ROLL

    def range_bonus(self, melee: bool) -> int:
        return ENGAGED_BONUS if self.engaged and not melee else 0

    def swing_rolls(self, swing: Swing, score: WeighedRoll[int]) -> list[Roll[Any]]:
        rolls: list[Roll[Any]] = [self._trial(swing, score).roll]
        rolls.append(self._vulnerable_die(swing, Exploit.DAMAGE))
        rolls += [roll for harm in swing.harms for roll in harm.rolls]
        if swing.heals:
            rolls.append(swing.heals)
        if self.defence is Defence.ACTIVE:
            rolls += parries.plain_rolls(swing.target, swing.prefix)
        return rolls

    def take_aim(self, actor: TianmuActor, swing: Swing) -> Blow:
        """Makes every refusal that concerns the target."""
        self.require_sight(actor, swing.target)
        if not swing.heals:
            conditions.require_flesh(swing.target)
        traits = {"melee": swing.melee, "wounds": bool(swing.harms), "heals": bool(swing.heals)}
        return self.aim(swing.target, {**traits, "prefix": swing.prefix})

    def deliver(
        self, actor: TianmuActor, swing: Swing, score: WeighedRoll[int], blow: Blow
    ) -> tuple[Verdict, Landing]:
        context, target = actor.context, swing.target
        verdict = attempt(actor, swing.told, self._trial(swing, score), target.visibility)
        exposed = self._vulnerable_die(swing, Exploit.DAMAGE)
        use_up(target, [Waiting.FAMILIAR_EVASION])
        conditions.shift(target, Condition.VULNERABLE, -1)
        coatings = [wipe(wielder, weapon) for wielder, weapon in swing.weapons]
        if not verdict.success:
            return verdict, MISSED

        poisons = [(str(Poison(one.poison).condition), one.level) for one in coatings if one]
        traits = blow.traits | _as_traits([*swing.gives, *poisons])
        if swing.heals:
            traits |= {"heal": context.roll(swing.heals), "rank": swing.rank}
        damage = self.damage_to(target, self.throw_damage(swing.harms, context.roll(exposed)))
        blow = replace(blow, total=verdict.total, damage=damage, traits=traits)
        return verdict, self.strike(target, blow)

    def _trial(self, swing: Swing, score: WeighedRoll[int]) -> Beat:
        target, prefix = swing.target, swing.prefix
        return trial(
            target.context,
            added(
                conditions.strength(target, Condition.LIGHT),
                score,
                Pool(prefix + "grappled", min(1, target.level(Condition.GRAPPLED)), D4),
                self._vulnerable_die(swing, Exploit.ROLL),
            ),
            target.sheet.profile.evasion,
            certain=target.level(Condition.PARALYSED) > 0,
            dodge=Pool(prefix + "familiar", waiting(target, Waiting.FAMILIAR_EVASION), D4),
        )

    def _vulnerable_die(self, swing: Swing, use: Exploit) -> Pool:
        applies = self.vulnerable is use and swing.target.level(Condition.VULNERABLE) > 0
        return Pool(swing.prefix + "vulnerable", int(applies), D4)


def _as_traits(gives: Sequence[tuple[str, int]]) -> dict[str, int]:
    levels: dict[str, int] = {}
    for condition, level in gives:
        levels[condition] = conditions.worse(condition, levels.get(condition, level), level)
    return {_GIVES + condition: level for condition, level in levels.items()}


def land(target: TianmuActor, blow: Blow) -> int:
    """Poison comes after the wound, which would otherwise cut its sleep short."""
    damage = wounds.hurt(target, blow.damage) if blow.traits.get("wounds") else 0
    numbers = {name: value for name, value in blow.traits.items() if isinstance(value, int)}
    if "heal" in numbers:
        wounds.cure(target, numbers["heal"], numbers["rank"])
    for name, level in numbers.items():
        if name.startswith(_GIVES):
            conditions.inflict(target, name.removeprefix(_GIVES), level)
    return damage
