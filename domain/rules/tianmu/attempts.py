"""What goes into any roll: a field, a specialisation, and all that helps or hinders it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, ClassVar, NamedTuple

from msgspec.structs import replace
from pydantic import AfterValidator, Field

from domain.dice.rolls import DicePool, Judgement, Roll, Total, WeighedRoll
from domain.engine.commands import Spend
from domain.engine.events import stored_as
from domain.engine.fields import MOST_IN_ENCOUNTER, Flag, Label, Model, Number, Ref, distinct
from domain.engine.verdicts import JudgedCommand
from domain.language.names import match, name_key
from domain.language.text import Phrase, Text
from domain.mechanics.checks import CheckResult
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
from domain.rules.tianmu.house_rules import TianmuHouseRules
from domain.rules.tianmu.state import Sheet, TianmuActor, TianmuContext, TianmuEvent
from domain.rules.tianmu.words import CheckOutcome, Condition, Duality, Waiting
from domain.visibility.markers import Visibility

HELP_ACTION_BONUS = 2
_ON_ANY_ROLL = (Waiting.HELP, Waiting.HELP_ACTION, Waiting.HINDER, Waiting.BOOST)
# Matches « Magie (Feu) » too, but not « Théologie ».
_ART = re.compile(r"(artisanat|cuisine|the|magie|crafts?|crafting|cooking|tea|magic)\b")
_ARTICLE_LIKE = "the "

_A_FIELD = Text(fr="Champ", en="Field")
_A_SPECIALISATION = Text(fr="Spécialisation", en="Specialisation")
_VERDICT = Text(
    fr="{attempt} : {total}[ contre {difficulty}][, {outcome}].",
    en="{attempt}: {total}[ against {difficulty}][, {outcome}].",
)
_CERTAIN = Text(fr="réussite automatique", en="an automatic success")
_ADVANTAGE = Text(fr="avantage (+1d4) pour 1 point d'Espoir", en="advantage (+1d4) for 1 Hope")

Near = Annotated[list[Ref], Field(max_length=MOST_IN_ENCOUNTER), AfterValidator(distinct)]


@stored_as("tianmu.WaitingAdded")
class WaitingAdded(TianmuEvent, frozen=True):
    kind: str
    count: int

    def apply(self, sheet: Sheet) -> Sheet:
        count = sheet.waiting.get(self.kind, 0) + self.count
        return replace(sheet, waiting=sheet.waiting | {self.kind: count})


@stored_as("tianmu.WaitingUsed")
class WaitingUsed(TianmuEvent, frozen=True):
    kinds: tuple[str, ...]

    def apply(self, sheet: Sheet) -> Sheet:
        left = {kind: count for kind, count in sheet.waiting.items() if kind not in self.kinds}
        return replace(sheet, waiting=left)


def waiting(actor: TianmuActor, kind: Waiting) -> int:
    return actor.sheet.waiting.get(kind, 0)


def use_up(actor: TianmuActor, kinds: Iterable[Waiting]) -> None:
    if used := tuple(kind.value for kind in kinds if waiting(actor, kind)):
        actor.emit(WaitingUsed(used))


def level_in(levels: dict[str, int], name: str | None) -> int:
    """What a weapon or a spell calls for, and the sheet lacks, counts for 0."""
    return levels.get(match(name, levels) or name, 0) if name else 0


class Skill(NamedTuple):
    field: str | None = None
    specialisation: str | None = None

    @classmethod
    def on_sheet(cls, actor: TianmuActor, field: str | None, specialisation: str | None) -> Skill:
        profile = actor.sheet.profile
        return cls(
            field and actor.find(_A_FIELD, field, profile.fields),
            specialisation
            and actor.find(_A_SPECIALISATION, specialisation, profile.specialisations),
        )

    def level(self, actor: TianmuActor) -> int:
        profile = actor.sheet.profile
        return level_in(profile.fields, self.field) + level_in(
            profile.specialisations, self.specialisation
        )

    @property
    def is_art(self) -> bool:
        """Whether its rolls always take the duality die."""
        name = self.specialisation or ""
        return bool(_ART.match(name_key(name))) and not name.casefold().startswith(_ARTICLE_LIKE)

    @property
    def label(self) -> str:
        return " + ".join(filter(None, self))


class SkillOptions(Model):
    """The fields that name the skill of a roll."""

    field: Label | None = None
    specialisation: Label | None = None

    def skill_of(self, actor: TianmuActor) -> Skill:
        return Skill.on_sheet(actor, self.field, self.specialisation)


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

    @property
    def score(self) -> Total:
        """The dice and bonuses that add up to the roll's total."""
        actor, (modifier, advantage, near, prefix) = self.actor, self.options
        waits = {kind: waiting(actor, kind) for kind in self._takes}
        helpers, familiar = waits.get(Waiting.HELP, 0), waits.get(Waiting.FAMILIAR_ATTACK, 0)
        hinder, boost = waits.get(Waiting.HINDER, 0), waits.get(Waiting.BOOST, 0)
        others = [actor.context.character(id_) for id_ in near if id_ != actor.id]
        if self.fights and not actor.is_pc:
            dice, level = DicePool(prefix + "d20", 1, D20), actor.sheet.profile.attack_bonus
        else:
            dice, level = DicePool(prefix + "roll", 2, D6), self.skill.level(actor)
        helped = HELP_ACTION_BONUS * waits.get(Waiting.HELP_ACTION, 0)
        modifier_dice = actor.context.modifier_dice
        fright = DicePool(prefix + "fearsome", 1, D4, bonus=1, sign=-1)
        return added(
            level + modifier + self.bonus + self._corruption + helped,
            dice,
            modifier_dice(DicePool(prefix + "advantage", int(advantage), D4)),
            modifier_dice(DicePool(prefix + "help", helpers, D4, best=True, bonus=1)),
            modifier_dice(DicePool(prefix + "hinder", hinder, D4, bonus=hinder, sign=-1)),
            modifier_dice(DicePool(prefix + "boost", boost, D4, bonus=boost)),
            condition_die(fright, Condition.FEARSOME, *others),
            modifier_dice(DicePool(prefix + "familiar", familiar, D4)),
        )

    def commit(self, hope: int = 0) -> Total:
        """Pays `hope` and any advantage, uses up what waited, and gives the roll to make."""
        score = self.score
        pay_hope(self.actor, hope, self.options.advantage)
        use_up(self.actor, self._takes)
        return score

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
    certain: bool = False,
    dodge: DicePool = NO_DODGE,
) -> ScoreTrial:
    return ScoreTrial(
        score, difficulty, TianmuHouseRules.of(context.campaign).ties_succeed, certain, dodge
    )


def attempt(
    actor: TianmuActor, told: Phrase, beat: ScoreTrial, visibility: Visibility = None
) -> Judgement:
    """Rolls a trial and tells how it went, after the words `told`."""
    context = actor.context
    thrown, judgement = context.roll_check(actor, beat, visibility)
    context.tell(
        _VERDICT(
            attempt=told,
            total=judgement.total,
            difficulty=context.about_difficulty(beat.to_beat(thrown)),
            outcome=_CERTAIN
            if beat.certain and judgement.success
            else judgement.outcome and CheckOutcome(judgement.outcome),
        )
    )
    return judgement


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


class DualityCommand(DualityOptions, RollingCommand):
    """A command that rolls, and may take the duality die."""

    def conclude(self, actor: TianmuActor, failed: bool, always_dual: bool) -> Duality | None:
        duality = self.roll_duality(actor, always_dual)
        fearful = Duality.FEAR if duality is Duality.FEAR else None
        leave_opening(actor, CheckOutcome.FAILURE if failed else fearful)
        return duality
