"""What attacks, tag teams and thrown potions share: a roll against evasion, then a blow."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

from msgspec import Struct
from msgspec.structs import replace
from pydantic import Field

from domain.character import Blow
from domain.dice.rolls import DicePool, Judgement, Roll, WeighedRoll
from domain.engine.fields import Flag, Word
from domain.engine.verdicts import IMPOSED_VERDICT, Success
from domain.language.text import Phrase
from domain.mechanics.blows import MISSED, AttackResult, BlowCommand, BlowVerdict, Defence, Landing
from domain.rules.tianmu import conditions, parries, wounds
from domain.rules.tianmu.attempts import DualityCommand, attempt, trial
from domain.rules.tianmu.damage import DamageOptions, DamageShare
from domain.rules.tianmu.dice import D4, ScoreTrial, added
from domain.rules.tianmu.state import TianmuActor
from domain.rules.tianmu.waiting import use_up, waiting, waiting_dice
from domain.rules.tianmu.weapons import remove_coating
from domain.rules.tianmu.words import Condition, Duality, Poison, Waiting

ENGAGED_BONUS = 1
_GIVES = "gives."


class Exploit(Word):
    """Where the die for a Vulnerable target goes."""

    ROLL = "roll", "jet", "roll", "attack", "attaque"
    DAMAGE = "damage", "dégâts"


class AttackRoll(NamedTuple):
    """One roll against one target, and what it does on a hit."""

    target: TianmuActor
    told: Phrase
    melee: bool
    harms: Sequence[DamageShare] = ()
    weapons: Sequence[tuple[TianmuActor, str]] = ()
    gives: Sequence[tuple[str, int]] = ()
    heals: Roll[int] | None = None
    rank: int = 0
    prefix: str = ""

    @property
    def only_heals(self) -> bool:
        return bool(self.heals and not self.harms and not self.gives)


class OtherStrike(Struct, frozen=True):
    """What became of an attack on a target other than the first."""

    outcome: str | None
    total: int
    hit: bool | None
    pending: bool
    damage: int


class TianmuAttackResult(AttackResult, frozen=True):
    duality: Duality | None


class AttackCommand(conditions.SightOptions, DamageOptions, DualityCommand, BlowCommand):
    """A command that rolls against a target's evasion: `take_aim`, then `deliver`."""

    open_fields: ClassVar[tuple[str, ...]] = ("defence", "surprise", "flanking", "engaged", "area")

    engaged: Flag = False
    vulnerable: Exploit = Exploit.ROLL
    # Repeated, since pydantic would take the field of the first base that has one.
    verdict: Success | BlowVerdict | None = Field(None, description=IMPOSED_VERDICT)

    def is_violent(self, actor: TianmuActor) -> bool:
        return True

    def range_bonus(self, melee: bool) -> int:
        return ENGAGED_BONUS if self.engaged and not melee else 0

    def rolls_of(self, attack: AttackRoll, score: WeighedRoll[int]) -> list[Roll[Any]]:
        rolls: list[Roll[Any]] = [self.trial_of(attack, score).roll]
        rolls.append(self._vulnerable_die(attack, Exploit.DAMAGE))
        rolls += [roll for harm in attack.harms for roll in harm.rolls]
        if attack.heals:
            rolls.append(attack.heals)
        if self.defence is Defence.ACTIVE:
            contact = [self.character] if attack.melee else []
            rolls += parries.plain_rolls(attack.target, attack.prefix, contact)
        return rolls

    def take_aim(self, actor: TianmuActor, attack: AttackRoll) -> Blow:
        """Makes every refusal that concerns the target."""
        self.require_sight(actor, attack.target)
        if not attack.only_heals:
            conditions.require_not_petrified(attack.target)
        traits = {"melee": attack.melee, "wounds": bool(attack.harms), "heals": attack.only_heals}
        return self.aim(attack.target, {**traits, "prefix": attack.prefix})

    def deliver(
        self, actor: TianmuActor, attack: AttackRoll, score: WeighedRoll[int], blow: Blow
    ) -> tuple[Judgement, Landing]:
        """Rolls the attack and, if it hits, its damage, then strikes the blow."""
        beat = self.trial_of(attack, score)
        judgement = attempt(actor, attack.told, beat, attack.target.visibility)
        return judgement, self.follow_through(attack, judgement, blow)

    def follow_through(self, attack: AttackRoll, judgement: Judgement, blow: Blow) -> Landing:
        context, target = attack.target.context, attack.target
        exposed = self._vulnerable_die(attack, Exploit.DAMAGE)
        use_up(target, [Waiting.FAMILIAR_EVASION])
        conditions.shift(target, Condition.VULNERABLE, -1)
        coatings = [remove_coating(wielder, weapon) for wielder, weapon in attack.weapons]
        if not judgement.success:
            return MISSED

        poisons = [(str(Poison(one.poison).condition), one.level) for one in coatings if one]
        traits = blow.traits | _as_traits([*attack.gives, *poisons])
        if attack.heals:
            traits |= {"heal": context.roll(attack.heals), "rank": attack.rank}
        damage = self.damage_to(target, self.throw_damage(attack.harms, context.roll(exposed)))
        blow = replace(blow, total=judgement.total, damage=damage, traits=traits)
        return self.strike(target, blow)

    def trial_of(self, attack: AttackRoll, score: WeighedRoll[int]) -> ScoreTrial:
        target, prefix = attack.target, attack.prefix
        grip = DicePool(prefix + "grappled", 1, D4)
        dodge = DicePool(prefix + "familiar", waiting(target, Waiting.FAMILIAR_EVASION), D4)
        return trial(
            target.context,
            added(
                conditions.strength(target, Condition.LIGHT),
                score,
                conditions.condition_die(grip, Condition.GRAPPLED, target),
                self._vulnerable_die(attack, Exploit.ROLL),
            ),
            target.sheet.profile.evasion,
            certain=conditions.held_as(target, Condition.PARALYSED),
            dodge=waiting_dice(target, Waiting.FAMILIAR_EVASION, dodge),
        )

    def _vulnerable_die(self, attack: AttackRoll, use: Exploit) -> DicePool:
        die = DicePool(attack.prefix + "vulnerable", int(self.vulnerable is use), D4)
        return conditions.condition_die(die, Condition.VULNERABLE, attack.target)


def _as_traits(gives: Sequence[tuple[str, int]]) -> dict[str, int]:
    levels: dict[str, int] = {}
    for condition, level in gives:
        levels[condition] = conditions.worse(condition, levels.get(condition, level), level)
    return {_GIVES + condition: level for condition, level in levels.items()}


def land(target: TianmuActor, blow: Blow) -> int:
    """Deals a blow. Its poison comes after the wound, which would cut its sleep short."""
    damage = wounds.hurt(target, blow.damage) if blow.traits.get("wounds") else 0
    numbers = {name: value for name, value in blow.traits.items() if isinstance(value, int)}
    if "heal" in numbers:
        wounds.cure(target, numbers["heal"], numbers["rank"])
    for name, level in numbers.items():
        if name.startswith(_GIVES):
            damage += wounds.afflict(target, name.removeprefix(_GIVES), level)
    return damage
