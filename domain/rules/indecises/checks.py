"""The d100 check: its bonus, its penalties, its difficulty and its grade."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Annotated, Any, Literal

from pydantic import Field

from domain.dice.rolls import Judgement, Roll, Trial
from domain.engine.fields import Label, Model, Number
from domain.errors import Invalid, MissingField
from domain.language.text import Phrase, Secret, Text
from domain.mechanics.checks import Check, CheckResult, check_fields
from domain.rules.indecises.actions import Action
from domain.rules.indecises.dice import D100, Percentile
from domain.rules.indecises.house_rules import IndecisesHouseRules
from domain.rules.indecises.locations import spend_hindrance
from domain.rules.indecises.melee import CROWD_MALUS, crowd_around
from domain.rules.indecises.state import IndecisesActor, IndecisesContext
from domain.rules.indecises.words import Characteristic, CheckOutcome, Condition, Difficulty
from domain.rules.indecises.wounds import require_alive
from domain.visibility.markers import DIFFICULTY, TOTAL

STUNNED_MALUS = 10
GRADES = (
    Text(fr="Raté", en="Botched"),
    Text(fr="Si ça se trouve ça passe", en="It might just do"),
    Text(fr="Correct", en="Decent"),
    Text(fr="La classe", en="Classy"),
    Text(fr="Juste trop parfait", en="Just too perfect"),
)

_A_SKILL = Text(fr="Compétence", en="Skill")
_ANY_CHARACTERISTIC = Text(fr="caractéristique au choix", en="any characteristic")
_ABILITY = Text(fr="{characteristic}[ + {skill}]", en="{characteristic}[ + {skill}]")
_TERMS = Text(fr="{ability}[ ({difficulty})]", en="{ability}[ ({difficulty})]")
_PASSES = Text(
    fr="{who} réussit son test {terms:de}[ : {score}].",
    en="{who} passes a check of {terms}[: {score}].",
)
_FAILS = Text(
    fr="{who} rate son test {terms:de}[ : {score}].",
    en="{who} fails a check of {terms}[: {score}].",
)
_SCORE = Text(
    fr="{total}[ contre {needed}][, « {grade} »]", en="{total}[ against {needed}][, “{grade}”]"
)
_HINDERED = Text(fr="Malus pour {who} : {causes}.", en="Penalty for {who}: {causes}.")
_CAUSE = Text(fr="−{malus} ({cause})", en="−{malus} ({cause})")
_LOCATED_HIT = Text(fr="coup localisé", en="located hit")
_THREE_ON_ONE = Text(fr="trois contre un", en="three against one")
_WHICH = Text(
    fr="Indiquez la caractéristique du test, « characteristic » : {choices}.",
    en="Give the check's “characteristic”: {choices}.",
)
_ANSWER_IS_FREE = Text(
    fr="Répondre à un test demandé ne coûte rien : retirez « points » et « heroic ».",
    en="Answering a called check costs nothing: leave “points” and “heroic” out.",
)


_MODIFIER_AND_GRADE = {
    Difficulty.EASY: (20, 1),
    Difficulty.NORMAL: (0, 2),
    Difficulty.HARD: (-10, 3),
    Difficulty.EXTREME: (-20, 4),
}
DifficultyField = Annotated[
    Difficulty,
    Field(
        description="Adds +20, 0, −10 or −20, and asks for grade 1, 2, 3 or 4. The totals that "
        "reach those grades are house defaults: 40, 50, 70 and 90."
    ),
    DIFFICULTY,
]


class PercentileTrial(Trial[int], frozen=True):
    bonus: int
    needed: int
    dice: Percentile = D100
    fails_on_01: bool = False

    @property
    def roll(self) -> Percentile:
        return self.dice

    def judge(self, thrown: int) -> Judgement:
        total = thrown + self.bonus
        success = total >= self.needed and not (self.fails_on_01 and thrown == 1)
        outcome = CheckOutcome.SUCCESS if success else CheckOutcome.FAILURE
        return Judgement(total, outcome.value, success, total - self.needed)

    def impose(self, thrown: int, outcome: str | None) -> Judgement:
        """Every check has a total to reach, so none is left without a verdict."""
        return super().impose(thrown, outcome) if outcome else self.judge(thrown)


class GradedResult(CheckResult, frozen=True):
    """`grade` runs from 0 to 4, by the campaign's thresholds, which are house defaults."""

    grade: Annotated[int, TOTAL]


def grade_of(context: IndecisesContext, total: int) -> int:
    thresholds = IndecisesHouseRules.of(context.campaign).thresholds
    return sum(total >= threshold for threshold in thresholds)


def find_skill(actor: IndecisesActor, name: str | None) -> str | None:
    return actor.find(_A_SKILL, name, actor.sheet.profile.skills) if name else None


def ability_bonus(actor: IndecisesActor, characteristic: str, skill: str | None = None) -> int:
    rules, sheet = IndecisesHouseRules.of(actor.context.campaign), actor.sheet
    training = sheet.profile.skills.get(skill, 0) if skill else 0
    return (
        rules.points_per_characteristic * sheet.level(characteristic)
        + rules.points_per_skill * training
    )


def trial_at(context: IndecisesContext, difficulty: Difficulty, bonus: int) -> PercentileTrial:
    modifier, grade = _MODIFIER_AND_GRADE[difficulty]
    thresholds = IndecisesHouseRules.of(context.campaign).thresholds
    return PercentileTrial(bonus + modifier, thresholds[grade - 1])


def take_penalties(actor: IndecisesActor) -> int:
    """Tells of what hinders this roll, and uses up what only hindered the next action."""
    causes = [
        (one.malus, actor.own(Secret(_LOCATED_HIT, one.secret))) for one in actor.sheet.next_action
    ]
    if actor.level(Condition.STUNNED):
        causes.append((STUNNED_MALUS, actor.say_condition(Condition.STUNNED)))
    if melee := crowd_around(actor):
        causes.append((CROWD_MALUS, Secret(_THREE_ON_ONE, melee.secret)))
    if causes:
        said = [_CAUSE(malus=malus, cause=cause) for malus, cause in causes]
        actor.context.tell(_HINDERED(who=actor, causes=said))
    spend_hindrance(actor)
    return sum(malus for malus, _ in causes)


def score(context: IndecisesContext, trial: PercentileTrial, judgement: Judgement) -> Phrase:
    grade = grade_of(context, judgement.total)
    return _SCORE(
        total=Secret(judgement.total, context.withheld.get(TOTAL)),
        needed=context.about_difficulty(trial.needed),
        # An imposed success is not told as “botched”.
        grade=GRADES[grade] if judgement.success and grade else None,
    )


def say_difficulty(context: IndecisesContext, difficulty: Difficulty) -> Secret:
    return context.about_difficulty(None if difficulty is Difficulty.NORMAL else difficulty)


def tell_check(
    actor: IndecisesActor, terms: object, trial: PercentileTrial, judgement: Judgement
) -> None:
    said = _PASSES if judgement.success else _FAILS
    actor.context.tell(said(who=actor, terms=terms, score=score(actor.context, trial, judgement)))


class IndecisesCheckTerms(Model):
    characteristic: Characteristic | None = None
    skill: Label | None = None
    difficulty: DifficultyField = Difficulty.NORMAL
    modifier: Number = 0

    def worded(self, actor: IndecisesActor) -> Phrase:
        skill = actor.own(find_skill(actor, self.skill))
        ability = _ABILITY(characteristic=self.characteristic or _ANY_CHARACTERISTIC, skill=skill)
        return _TERMS(ability=ability, difficulty=say_difficulty(actor.context, self.difficulty))


class IndecisesCheck(IndecisesCheckTerms, Action, Check):
    """Rolls a d100, plus 10 a level of characteristic and 5 a level of skill (house defaults)."""

    open_fields = (*Check.open_fields, "characteristic", "heroic")

    type: Literal["check"]

    def rolls(self, context: IndecisesContext) -> Iterable[Roll[Any]]:
        return [D100]

    def decide(self, context: IndecisesContext) -> GradedResult:
        check, actor = self.take_call(context), context.character(self.character)
        if check.characteristic is None:
            raise MissingField(_WHICH(choices=", ".join(Characteristic)), field="characteristic")
        bonus = ability_bonus(actor, check.characteristic, find_skill(actor, check.skill))
        if self.answer:
            self._answer(actor)
        else:
            self.take_action(actor)

        trial = trial_at(context, check.difficulty, bonus + check.modifier - take_penalties(actor))
        _, judgement = context.roll_check(actor, trial)
        tell_check(actor, check.worded(actor), trial, judgement)
        return GradedResult(*check_fields(judgement), grade_of(context, judgement.total))

    def _answer(self, actor: IndecisesActor) -> None:
        if self.heroic or self.points > 1:
            raise Invalid(_ANSWER_IS_FREE())
        require_alive(actor)
        # The total holds the difficulty's modifier: less the dice, it would give a secret away.
        actor.context.withhold(TOTAL, actor.context.withheld.get(DIFFICULTY))
