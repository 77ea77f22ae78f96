"""What goes into any roll: a field, a specialisation, and all that helps or hinders it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Annotated, Any, ClassVar, NamedTuple

from pydantic import AfterValidator, Field

from domain.dice.rolls import DicePool, Judgement, Roll, Total, WeighedRoll
from domain.engine.commands import Spend
from domain.engine.context import Actor
from domain.engine.fields import MOST_IN_ENCOUNTER, Flag, Number, Ref, distinct
from domain.engine.verdicts import JudgedCommand
from domain.language.text import Phrase, Secret, Text
from domain.mechanics.checks import CheckResult
from domain.mechanics.terms import CommandWithTerms, Term
from domain.rules.tianmu.budgets import leave_opening
from domain.rules.tianmu.conditions import condition_die, strength
from domain.rules.tianmu.dice import (
    CHECK_DICE,
    D4,
    D6,
    D20,
    NO_DODGE,
    ScoreTrial,
    WithSpareDice,
    added,
)
from domain.rules.tianmu.duality import DualityOptions, pay_hope
from domain.rules.tianmu.former_rules import near_only_when_said
from domain.rules.tianmu.house_rules import TianmuHouseRules
from domain.rules.tianmu.skills import Skill
from domain.rules.tianmu.state import TianmuActor, TianmuContext
from domain.rules.tianmu.waiting import use_up, waiting, waiting_dice
from domain.rules.tianmu.words import CheckOutcome, Condition, Duality, Waiting
from domain.visibility.markers import DIFFICULTY, Visibility

HELP_ACTION_BONUS = 2
_ON_ANY_ROLL = (Waiting.HELP, Waiting.HELP_ACTION, Waiting.HINDER, Waiting.BOOST)
_VERDICT = Text(
    fr="{attempt} : {total}[ contre {difficulty}][, {outcome}].",
    en="{attempt}: {total}[ against {difficulty}][, {outcome}].",
)
_CERTAIN = Text(fr="réussite automatique", en="an automatic success")
_WAS_CERTAIN = Text(fr="C'est une {certain}.", en="It is {certain}.")
_IMPORTANT = Text(fr="jet important", en="an important roll")
_TENSE = Text(fr="scène tendue", en="a tense scene")
_ADVANTAGE = Text(fr="avantage (+1d4) pour 1 point d'Espoir", en="advantage (+1d4) for 1 Hope")

Near = Annotated[list[Ref], Field(max_length=MOST_IN_ENCOUNTER), AfterValidator(distinct)]


class RollOptions(NamedTuple):
    """What a command says about one of its rolls. `prefix` starts the names of its dice."""

    modifier: int = 0
    advantage: bool = False
    near: Sequence[str] = ()
    prefix: str = ""


class PlannedRoll(NamedTuple):
    """One character's roll, before any die is thrown."""

    actor: TianmuActor
    skill: Skill
    options: RollOptions
    bonus: int = 0
    physical: bool = False
    fights: bool = False
    """An NPC then rolls its d20."""
    attacks: bool = False
    follows: bool = False
    """It is the second roll of one action: the first has used up the waiting dice."""
    contact: Sequence[str] = ()
    """Those whom it meets hand to hand, and is therefore near."""

    @property
    def is_art(self) -> bool:
        return self.skill.is_art(self.actor.context)

    @property
    def score(self) -> Total:
        """The dice and bonuses that add up to the roll's total."""
        actor, (modifier, advantage, _, prefix) = self.actor, self.options
        waits = {kind: waiting(actor, kind) for kind in self._takes}
        helpers, familiar = waits.get(Waiting.HELP, 0), waits.get(Waiting.FAMILIAR_ATTACK, 0)
        hinder, boost = waits.get(Waiting.HINDER, 0), waits.get(Waiting.BOOST, 0)
        if self.fights and not actor.is_pc:
            dice, level = DicePool(prefix + "d20", 1, D20), actor.sheet.profile.attack_bonus
        else:
            dice, level = DicePool(prefix + "roll", 2, D6), self.skill.level(actor)
        helped = HELP_ACTION_BONUS * waits.get(Waiting.HELP_ACTION, 0)
        waited = partial(waiting_dice, actor)
        fright = DicePool(prefix + "fearsome", 1, D4, bonus=1, sign=-1)
        return added(
            level + modifier + self.bonus + self._corruption + helped,
            dice,
            actor.context.modifier_dice(DicePool(prefix + "advantage", int(advantage), D4)),
            waited(Waiting.HELP, DicePool(prefix + "help", helpers, D4, best=True, bonus=1)),
            waited(Waiting.HINDER, DicePool(prefix + "hinder", hinder, D4, bonus=hinder, sign=-1)),
            waited(Waiting.BOOST, DicePool(prefix + "boost", boost, D4, bonus=boost)),
            condition_die(fright, Condition.FEARSOME, *self._others_near),
            waited(Waiting.FAMILIAR_ATTACK, DicePool(prefix + "familiar", familiar, D4)),
        )

    def commit(self, hope: int = 0) -> Total:
        """Pays `hope` and any advantage, uses up what waited, and gives the roll to make."""
        score = self.score
        pay_hope(self.actor, hope, self.options.advantage)
        use_up(self.actor, self._takes)
        return score

    @property
    def _others_near(self) -> list[TianmuActor]:
        actor, context = self.actor, self.actor.context
        near = [context.character(id_) for id_ in self.options.near]
        if not near_only_when_said(context):
            touched = (*self.contact, *actor.sheet.holds)
            near += [Actor(context, id_) for id_ in touched if id_ in context.world.characters]
        return [one for one in near if one.id != actor.id]

    @property
    def _takes(self) -> tuple[Waiting, ...]:
        if self.follows:
            return ()
        return (*_ON_ANY_ROLL, Waiting.FAMILIAR_ATTACK) if self.attacks else _ON_ANY_ROLL

    @property
    def _corruption(self) -> int:
        corruption = strength(self.actor, Condition.CORRUPTED)
        if self.physical:
            return corruption
        return -corruption if self.skill.specialisation else 0


def trial(
    context: TianmuContext,
    score: WeighedRoll[int],
    difficulty: int | None,
    certain: Secret | None = None,
    dodge: DicePool = NO_DODGE,
) -> ScoreTrial:
    """`certain` is the condition that makes it succeed whatever the dice, if any."""
    ties_succeed = TianmuHouseRules.of(context.campaign).ties_succeed
    cause = certain.visibility if certain else None
    return ScoreTrial(score, difficulty, ties_succeed, certain is not None, dodge, cause)


def attempt(
    actor: TianmuActor, told: Phrase, beat: ScoreTrial, visibility: Visibility = None
) -> Judgement:
    """Rolls a trial and tells how it went, after the words `told`."""
    context = actor.context
    thrown, judgement = context.roll_check(actor, beat, visibility)
    tell_verdict(context, told, beat, thrown, judgement)
    return judgement


def tell_verdict(
    context: TianmuContext,
    told: Phrase,
    beat: ScoreTrial,
    thrown: tuple[int, int],
    judgement: Judgement,
) -> None:
    outcome = judgement.outcome and CheckOutcome(judgement.outcome)
    certain = beat.certain and judgement.success
    if certain:
        # A success that falls short of its difficulty would give a hidden cause away.
        context.withhold(DIFFICULTY, beat.certain_cause)
    context.tell(
        _VERDICT(
            attempt=told,
            total=judgement.total,
            difficulty=context.about_difficulty(beat.to_beat(thrown)),
            outcome=_CERTAIN if certain and beat.certain_cause is None else outcome,
        )
    )
    if certain and beat.certain_cause is not None:
        context.tell(_WAS_CERTAIN(certain=Secret(_CERTAIN, beat.certain_cause)))


class TianmuCheckResult(CheckResult, frozen=True):
    duality: Duality | None


class RollingCommand(JudgedCommand):
    """A command in which a character rolls."""

    for_players = True
    dice_names: ClassVar[tuple[str, ...]] = CHECK_DICE
    """The dice that it accepts faces for, whether or not it comes to roll them."""

    character: Ref
    modifier: Number = 0
    advantage: Flag = False
    near: Near = []

    @property
    def options(self) -> RollOptions:
        return RollOptions(self.modifier, self.advantage, self.near)

    def possible_rolls(self, context: TianmuContext) -> Iterable[Roll[Any]]:
        return [WithSpareDice(self.rolls(context), self.dice_names)]

    def spends(self, context: TianmuContext) -> Iterable[Spend]:
        return [] if self.advantage else [Spend(_ADVANTAGE(), {"advantage": True})]


class DualityCommand(DualityOptions, RollingCommand, CommandWithTerms):
    """A command that rolls, and may take the duality die."""

    gm_flags = ("important", "tense")

    def terms(self, context: TianmuContext) -> Iterator[Term]:
        yield from super().terms(context)
        if self.important:
            yield Term("important", _IMPORTANT())
        if self.tense:
            yield Term("tense", _TENSE())

    def rolls_for(self, planned: PlannedRoll) -> list[Roll[Any]]:
        return [planned.score, *self.duality_rolls(planned.actor, planned.is_art)]

    def conclude(self, actor: TianmuActor, failed: bool, always_dual: bool) -> Duality | None:
        """Rolls any duality die, and notes whether the GM may now take the turn."""
        duality = self.roll_duality(actor, always_dual)
        fearful = Duality.FEAR if duality is Duality.FEAR else None
        leave_opening(actor, CheckOutcome.FAILURE if failed else fearful)
        return duality
