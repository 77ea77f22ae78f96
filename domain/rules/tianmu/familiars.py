"""What a familiar does: a free trick once a round, or an action of its owner's, rolled or not."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Annotated, Any, Literal

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from domain.dice.rolls import Roll
from domain.engine.commands import Result, Spend
from domain.engine.events import stored_as
from domain.engine.fields import Flag, Number, Title, Word
from domain.errors import Gone
from domain.json import Json
from domain.language.text import Text
from domain.mechanics.checks import check_fields
from domain.mechanics.purposes import only_with
from domain.rules.tianmu.attempts import DualityCommand, PlannedRoll, attempt, trial
from domain.rules.tianmu.budgets import BudgetEvent, require_turn, take_action
from domain.rules.tianmu.skills import SkillOptions
from domain.rules.tianmu.state import Budget, TianmuActor, TianmuContext
from domain.rules.tianmu.waiting import add_waiting, waiting
from domain.rules.tianmu.words import Duality, Waiting
from domain.visibility.markers import DIFFICULTY, Mark

_NO_FAMILIAR = Text(fr="{who} n'a pas de familier.", en="{who} has no familiar.")
_FAMILIAR = Text(
    fr="Le familier {who:de}[, {name},] {deed}.", en="{who}'s familiar[, {name},] {deed}."
)
_OTHER_TRICK = Text(fr="agit : {action}", en="acts: {action}")
_ROLLS = Text(fr="Son jet[ {skill:de}]", en="Its roll[ of {skill}]")


class Trick(Word):
    """What a familiar does for free, once a round."""

    RUN = "run", "courir"
    HIDE = "hide", "se cacher", "hide", "cacher"
    WATCH = "watch", "surveiller"
    HELP = "help", "aider", "help", "aide"


class Aid(Word):
    ATTACK = "attack", "attaque"
    EVASION = "evasion", "esquive"


_TRICK_TEXTS: dict[Word, Text] = {
    Trick.RUN: Text(fr="court", en="runs"),
    Trick.HIDE: Text(fr="se cache", en="hides"),
    Trick.WATCH: Text(fr="fait le guet", en="keeps watch"),
    Aid.ATTACK: Text(fr="l'aidera à sa prochaine attaque", en="will help with their next attack"),
    Aid.EVASION: Text(
        fr="l'aidera à esquiver la prochaine attaque", en="will help them evade the next attack"
    ),
}


@stored_as("tianmu.FamiliarActed")
class FamiliarActed(BudgetEvent, frozen=True):
    def use(self, budget: Budget) -> Budget:
        return replace(budget, familiar_acted=True)


class TianmuFamiliarResult(Result, frozen=True):
    """That of a check if the familiar rolled, and otherwise empty."""

    outcome: str | UnsetType | None = UNSET
    success: bool | UnsetType | None = UNSET
    total: int | UnsetType = UNSET
    margin: Annotated[int | UnsetType | None, DIFFICULTY] = UNSET
    duality: Duality | UnsetType | None = UNSET


class UseFamiliar(SkillOptions, DualityCommand):
    """Has a familiar run, hide, watch or help, free once a round; anything else is an action.

    With `roll`, a `difficulty`, a `field` or a `specialisation`, it is a check of its owner's.
    """

    caption = Text(fr="Faire agir le familier", en="Use the familiar")
    open_fields = ("action", "to", "difficulty")

    type: Literal["familiar"]
    action: Annotated[Title, Mark.KEYWORD]
    to: Aid = Aid.ATTACK
    roll: Flag = False
    difficulty: Annotated[Number | None, DIFFICULTY] = None
    physical: Flag | None = None

    @classmethod
    def fixed_texts(cls, sent: Json) -> set[str]:
        return {"action"} if Trick.named(sent["action"]) else set()

    @property
    def is_rolled(self) -> bool:
        asked = self.roll or self.field or self.specialisation or "roll" in self.dice
        return bool(asked) or self.difficulty is not None

    def rolls(self, context: TianmuContext) -> Iterable[Roll[Any]]:
        if not self.is_rolled:
            return []
        return self.rolls_for(self._plan_roll(context.character(self.character)))

    def spends(self, context: TianmuContext) -> Iterable[Spend]:
        return super().spends(context) if self.is_rolled else []

    def decide(self, context: TianmuContext) -> TianmuFamiliarResult:
        owner, trick = context.character(self.character), Trick.named(self.action)
        if trick is not Trick.HELP:
            only_with(Trick.HELP.value, self, "to")
        if not self.is_rolled:
            only_with("roll", self, "modifier", "advantage", "physical", "important", "tense")
        if owner.sheet.profile.familiar is None:
            raise Gone(_NO_FAMILIAR(who=owner))
        planned = self._plan_roll(owner)
        if trick is None or owner.sheet.budget.familiar_acted:
            take_action(owner)
        else:
            require_turn(owner)
            if owner.in_encounter:
                owner.emit(FamiliarActed())

        deed = _TRICK_TEXTS[self.to if trick is Trick.HELP else trick] if trick else _OTHER_TRICK
        name = owner.own(owner.sheet.profile.familiar)
        context.tell(_FAMILIAR(who=owner, name=name, deed=deed(action=self.action)))
        result = self._roll(planned) if self.is_rolled else TianmuFamiliarResult()
        aid = Waiting.FAMILIAR_ATTACK if self.to is Aid.ATTACK else Waiting.FAMILIAR_EVASION
        if trick is Trick.HELP and result.success is not False and not waiting(owner, aid):
            add_waiting(owner, aid)
        return result

    def _plan_roll(self, owner: TianmuActor) -> PlannedRoll:
        skill = self.skill_of(owner)
        physical = skill.is_physical(owner.context, self.physical)
        return PlannedRoll(owner, skill, self.options, physical=physical)

    def _roll(self, planned: PlannedRoll) -> TianmuFamiliarResult:
        owner = planned.actor
        if "roll" in self.dice:
            # Dice are no part of the recorded command, which has to roll again without them.
            owner.context.store(roll=True)
        beat = trial(owner.context, planned.commit(), self.difficulty)
        judgement = attempt(owner, _ROLLS(skill=owner.own(planned.skill.label)), beat)
        duality = self.conclude(owner, judgement.success is False, planned.is_art)
        return TianmuFamiliarResult(*check_fields(judgement), duality)
