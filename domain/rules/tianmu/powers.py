"""Spells and bugi: a check against 8 plus the surcharge, or an attack, then their effects."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Annotated, Any, Literal

from msgspec import UNSET, UnsetType
from pydantic import Field

from domain.dice.rolls import Judgement, Roll
from domain.engine.commands import Targeted
from domain.engine.fields import EachKeyOnce, Flag, Label, Number, Ref
from domain.engine.verdicts import IMPOSED_VERDICT, Success
from domain.errors import Waivable
from domain.json import Json
from domain.language.text import Phrase, Text
from domain.mechanics.blows import Attack, BlowVerdict, clear_blow, strike_verdict
from domain.mechanics.checks import check_fields
from domain.mechanics.purposes import not_with, only_with
from domain.mechanics.terms import Term
from domain.rules.tianmu import conditions, wounds
from domain.rules.tianmu.attack_rolls import AttackCommand, AttackRoll, OtherStrike
from domain.rules.tianmu.attempts import (
    PlannedRoll,
    TianmuCheckResult,
    attempt,
    tell_verdict,
    trial,
)
from domain.rules.tianmu.budgets import take_action, take_reaction
from domain.rules.tianmu.dice import AIM_DICE, CHECK_DICE, Shared, SharedScore, WithSpareDice
from domain.rules.tianmu.invocations import Invocation
from domain.rules.tianmu.parries import PARRY_DICE
from domain.rules.tianmu.state import TianmuActor, TianmuContext
from domain.rules.tianmu.words import Condition
from domain.visibility.markers import DIFFICULTY, CharacterId

BASE_DIFFICULTY = 8

_CASTS = Text(
    fr="{who} lance un sort[ ({name})][ sur {targets}][ {reacting}]",
    en="{who} casts a spell[ ({name})][ on {targets}][ {reacting}]",
)
_PERFORMS = Text(
    fr="{who} exécute un bugi[ ({name})][ sur {targets}][ {reacting}]",
    en="{who} performs a bugi[ ({name})][ on {targets}][ {reacting}]",
)
_REACTING = Text(fr="en réaction", en="as a reaction")
_NO_REACTION = Text(
    fr="La fiche {who:de} ne permet pas d'utiliser cela[ ({name})] en réaction.",
    en="{who}'s sheet does not allow that[ ({name})] as a reaction.",
)
_AGAINST = Text(fr="Sur {target}", en="On {target}")


class TianmuPowerResult(TianmuCheckResult, frozen=True):
    """Only an attack has the last three. With several targets, its check is the first's."""

    damage: int
    healed: int
    hit: bool | UnsetType | None = UNSET
    pending: bool | UnsetType = UNSET
    others: dict[CharacterId, OtherStrike] | UnsetType = UNSET


class TianmuPowerVerdict(BlowVerdict):
    """For an attack on several targets, `others` holds the verdicts of all but the first."""

    others: Annotated[dict[Ref, BlowVerdict], EachKeyOnce] = {}


class UsePower(AttackCommand, Targeted):
    """The base of `cast` and `bugi`."""

    open_fields = (*AttackCommand.open_fields, "reaction")
    dice_names = (*CHECK_DICE, *AIM_DICE, *PARRY_DICE, "d20", "damage", "heal")

    difficulty: Annotated[Number | None, DIFFICULTY] = None
    reaction: Flag = False
    verdict: Success | TianmuPowerVerdict | None = Field(None, description=IMPOSED_VERDICT)

    @classmethod
    def verdict_in(cls, result: Json) -> Json:
        return _for_each_target(Attack.verdict_in, result)

    @classmethod
    def verdict_to_impose(cls, result: Json) -> Json:
        return _for_each_target(Attack.verdict_to_impose, result)

    def invocation(self, actor: TianmuActor) -> Invocation:
        raise NotImplementedError

    def is_violent(self, actor: TianmuActor) -> bool:
        used = self.invocation(actor)
        return used.is_attack or bool(used.harms())

    def is_attack(self, context: TianmuContext) -> bool:
        """It does harm, or gives someone else a condition."""
        actor = context.character(self.character)
        used, aimed = self.invocation(actor), self.targets or [self.target or actor.id]
        afflicts = used.gives and not used.cures and aimed != [actor.id]
        return bool(self.is_violent(actor) or afflicts)

    def terms(self, context: TianmuContext) -> Iterator[Term]:
        yield from super().terms(context)
        usual = _usual_difficulty(self.invocation(context.character(self.character)))
        if self.difficulty is not None and self.difficulty < usual and self.is_attack(context):
            yield Term("difficulty")

    def rolls(self, context: TianmuContext) -> Iterable[Roll[Any]]:
        used = self.invocation(context.character(self.character))
        planned = self._plan_roll(used)
        duality = self.duality_rolls(used.actor, used.is_spell or planned.is_art)
        if not used.is_attack:
            return [planned.score, *(used.effect_rolls() if self._targets(used) else []), *duality]
        score = SharedScore(planned.score)
        attacks = self._attack_rolls(used)
        return [*(roll for attack in attacks for roll in self.rolls_of(attack, score)), *duality]

    def possible_rolls(self, context: TianmuContext) -> Iterable[Roll[Any]]:
        used = self.invocation(context.character(self.character))
        if used.is_attack:
            return super().possible_rolls(context)
        return [WithSpareDice([self._plan_roll(used).score, *used.effect_rolls()], self.dice_names)]

    def decide(self, context: TianmuContext) -> TianmuPowerResult:
        used = self.invocation(context.character(self.character))
        return self._attack(used) if used.is_attack else self._check(used)

    def _plan_roll(self, used: Invocation) -> PlannedRoll:
        planned = used.plan_roll(self.options, [target.id for target in self._targets(used)])
        return planned._replace(bonus=self.range_bonus(used.is_melee) if used.is_attack else 0)

    def _check(self, used: Invocation) -> TianmuPowerResult:
        only_with("attack", self, "defence", "engaged", "vulnerable")
        actor, targets = used.actor, self._targets(used)
        self._take_action_or_reaction(used)
        used.keep_to_school()
        for target in targets:
            self._require_target(used, target)

        planned = self._plan_roll(used)
        difficulty = _usual_difficulty(used) if self.difficulty is None else self.difficulty
        beat = trial(actor.context, planned.commit(used.cost), difficulty)
        judgement = attempt(actor, self._told(used, targets), beat, actor.visibility)
        effects = self._take_effect(used, targets) if judgement.success and targets else (0, 0)
        duality = self.conclude(actor, not judgement.success, used.is_spell or planned.is_art)
        return TianmuPowerResult(*check_fields(judgement), duality, *effects)

    def _attack(self, used: Invocation) -> TianmuPowerResult:
        """One roll meets each target's evasion, and one throw of damage serves for all."""
        not_with("attack", self, "difficulty")
        actor, planned, attacks = used.actor, self._plan_roll(used), self._attack_rolls(used)
        context, hp = actor.context, sum(attack.target.sheet.hp for attack in attacks)
        self._take_action_or_reaction(used)
        used.keep_to_school()
        blows = [self.take_aim(actor, attack) for attack in attacks]

        score = SharedScore(planned.commit(used.cost))
        judgement, first = self.deliver(actor, attacks[0], score, blows[0])
        others: dict[str, OtherStrike] = {}
        for attack, blow in zip(attacks[1:], blows[1:], strict=True):
            imposed = context.verdict.get("others", {}).get(attack.target.id)
            with context.imposing(strike_verdict(imposed)):
                other = self._judge_again(attack, score)
                landing = self.follow_through(attack, other, blow)
            others[attack.target.id] = OtherStrike(other.outcome, other.total, *landing)

        missed = not judgement.success and all(
            one.outcome != Success.SUCCESS for one in others.values()
        )
        damage = first.damage + sum(one.damage for one in others.values())
        return TianmuPowerResult(
            *check_fields(judgement),
            self.conclude(actor, missed, used.is_spell or planned.is_art),
            damage,
            healed=sum(attack.target.sheet.hp for attack in attacks) - hp + damage,
            hit=first.hit,
            pending=first.pending or any(one.pending for one in others.values()),
            others=others or UNSET,
        )

    def _attack_rolls(self, used: Invocation) -> list[AttackRoll]:
        targets = self.recipients(used.actor.context)
        if self.area:
            # A statue in the area is left alone, unless there is nobody else to attack.
            targets = [one for one in targets if not one.level(Condition.PETRIFIED)] or targets
        harms = [harm._replace(roll=Shared(harm.roll)) for harm in used.harms()]
        heals = Shared(used.healing) if used.cures else None
        told = self._told(used, targets[:1])
        first = AttackRoll(
            targets[0], told, used.is_melee, harms, gives=used.gives, heals=heals, rank=used.rank
        )
        return [first, *(first._replace(target=t, told=_AGAINST(target=t)) for t in targets[1:])]

    def _judge_again(self, attack: AttackRoll, score: SharedScore) -> Judgement:
        """For one more target. It is no new check, so that luck counts the roll once."""
        context, beat = attack.target.context, self.trial_of(attack, score)
        context.withhold(DIFFICULTY, attack.target.visibility)
        thrown, imposed = context.roll(beat.roll), context.verdict.get("outcome")
        judgement = beat.impose(thrown, imposed) if imposed else beat.judge(thrown)
        tell_verdict(context, attack.told, beat, thrown, judgement)
        return judgement

    def _targets(self, used: Invocation) -> list[TianmuActor]:
        if self.target or self.targets:
            return self.recipients(used.actor.context)
        return [used.actor] if used.cures and not used.harms() else []

    def _take_action_or_reaction(self, used: Invocation) -> None:
        actor = used.actor
        if not self.reaction:
            take_action(actor)
            return
        if not used.power.reaction:
            actor.context.unless_waived(
                Waivable(_NO_REACTION(who=actor, name=actor.own(used.name)))
            )
        conditions.require_able(actor)
        take_reaction(actor)

    def _require_target(self, used: Invocation, target: TianmuActor) -> None:
        self.require_sight(used.actor, target)
        if (used.harms() or (used.gives and not used.cures)) and not self.area:
            conditions.require_not_petrified(target)
        if used.harms():
            clear_blow(target)

    def _told(self, used: Invocation, targets: list[TianmuActor]) -> Phrase:
        return (_CASTS if used.is_spell else _PERFORMS)(
            who=used.actor,
            name=used.actor.own(used.name),
            targets=targets if any(one.id != used.actor.id for one in targets) else None,
            reacting=_REACTING if self.reaction else None,
        )

    def _take_effect(self, used: Invocation, targets: list[TianmuActor]) -> tuple[int, int]:
        """Damage and healing are rolled once, for all targets."""
        shares, healing = self.throw_damage(used.harms()), used.actor.context.roll(used.healing)
        damage = healed = 0
        for target in targets:
            if shares:
                damage += wounds.hurt(target, self.damage_to(target, shares))
            if used.cures:
                healed += wounds.cure(target, healing, used.rank)
            if not target.level(Condition.PETRIFIED):
                damage += sum(wounds.afflict(target, *given) for given in used.gives)
        return damage, healed


def _usual_difficulty(used: Invocation) -> int:
    return BASE_DIFFICULTY + used.power.surcharge


def _for_each_target(verdicts: Callable[[Json], Json], result: Json) -> Json:
    """The `verdicts` of a stored result. A power that is no attack hits whenever it succeeds."""
    hit = result.get("hit", result.get("success"))
    # The result's `pending` covers every target. The first waits if its `hit` is unknown.
    first = verdicts(result | {"hit": hit, "pending": hit is None})
    others = {
        id_: verdicts(one | {"success": one["outcome"] == Success.SUCCESS})
        for id_, one in result.get("others", {}).items()
    }
    return first | ({"others": others} if others else {})


class Cast(UsePower):
    """Casts a spell. It costs a PC 1 Hope from surcharge 2 up."""

    caption = Text(fr="Lancer un sort", en="Cast a spell")

    type: Literal["cast"]
    spell: Label

    def invocation(self, actor: TianmuActor) -> Invocation:
        return Invocation.spell(actor, self.spell)


class UseBugi(UsePower):
    """Performs a bugi, of one school a round. It costs a PC 1 Hope from surcharge 2 up."""

    caption = Text(fr="Exécuter un bugi", en="Perform a bugi")

    type: Literal["bugi"]
    bugi: Label

    def invocation(self, actor: TianmuActor) -> Invocation:
        return Invocation.bugi(actor, self.bugi)
