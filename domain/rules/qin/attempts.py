"""How any Qin check is paid for, rolled and told."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from domain.dice.rolls import Judgement, Roll
from domain.engine.commands import Spend
from domain.engine.fields import Number, Ref
from domain.engine.verdicts import JudgedCommand
from domain.errors import Waivable
from domain.language.text import Phrase, Text
from domain.rules.qin.chi import ChiCost, ChiSpending, lose_chi_to_fumble, regain_chi
from domain.rules.qin.dice import AutomaticSuccess, Throw, YinYang, YinYangTrial
from domain.rules.qin.state import QinActor, QinContext
from domain.rules.qin.talents import Talent
from domain.rules.qin.words import Aspect, Basis, CheckOutcome
from domain.rules.qin.wounds import penalty
from domain.visibility.markers import Visibility

OWN_DICE = YinYang()

TERMS = Text(fr="{basis}[ + {talent}]", en="{basis}[ + {talent}]")
_SENTENCE = Text(
    fr="{who}[ dépense {cost} et] {deed} : {score}", en="{who}[ spends {cost} and] {deed}: {score}"
)
_SCORE = Text(
    fr="{total}[ contre {difficulty}][, marge {margin}].",
    en="{total}[ against {difficulty}][, margin {margin}].",
)
_DOUBLE = Text(fr="double {face}, {outcome} !", en="double {face}, {outcome}!")
_OUTMATCHED = Text(
    fr="{score}[, mais il fallait un Équilibre supérieur à {face}].",
    en="{score}[, but it took a Balance higher than {face}].",
)
_BALANCE = Text(fr="double {face}", en="double {face}")
_NO_DICE = Text(fr="réussite automatique.", en="an automatic success.")
_NO_AUTO_IN_COMBAT = Text(
    fr="Pas de réussite automatique en pleine rencontre : {who} doit lancer les dés.",
    en="No automatic success in an encounter: {who} has to roll.",
)
_NO_AUTO = Text(
    fr="Pas de réussite automatique pour {who}[ : {level} n'atteint pas {difficulty}].",
    en="No automatic success for {who}[: {level} does not reach {difficulty}].",
)
_MORE_FORCE = Text(fr="+{level} de force intérieure", en="+{level} of inner force")


class Wording(NamedTuple):
    """The verb phrases that tell of a success and of a failure. Each may quote `{terms}`."""

    done: Text
    failed: Text


class Rolled(NamedTuple):
    judgement: Judgement
    thrown: Throw

    @property
    def fumble(self) -> bool:
        """By the outcome, since an imposed verdict makes a plain roll of a double."""
        return self.judgement.outcome == CheckOutcome.FUMBLE

    @property
    def balance(self) -> int:
        return self.thrown.balance if self.judgement.outcome == CheckOutcome.BALANCE else 0

    @property
    def gain(self) -> int:
        """The margin of a success, or else 0."""
        return (self.judgement.margin or 0) if self.judgement.success else 0


class Attempt(NamedTuple):
    """A check that the rules have allowed: rolling it refuses nothing."""

    actor: QinActor
    terms: Phrase
    level: int
    """All that counts before Chi and dice."""
    inner_force: int
    chi_cost: ChiCost

    def roll(
        self,
        difficulty: int | None,
        wording: Wording,
        said: Mapping[str, object] | None = None,
        *,
        visibility: Visibility = None,
        dice: YinYang = OWN_DICE,
        balance_to_beat: int | None = None,
        balance_gives: int | None = None,
    ) -> Rolled:
        """Pays, rolls and tells the check. `said` holds the values that `wording` needs.

        A Balance gives back its face in Chi, or else `balance_gives`.
        """
        actor, context = self.actor, self.actor.context
        place = len(context.lines)
        self.chi_cost.pay()
        trial = YinYangTrial(dice, self.level + self.inner_force, difficulty, balance_to_beat)
        thrown, judgement = context.roll_check(actor, trial, visibility)
        score = _score(context, trial, thrown, judgement)
        self._tell(
            place, wording.failed if judgement.success is False else wording.done, score, said or {}
        )
        rolled = Rolled(judgement, thrown)
        if rolled.fumble:
            lose_chi_to_fumble(actor)
        elif rolled.balance:
            regain_chi(actor, balance_gives or rolled.balance)
        return rolled

    def require_certain(self, difficulty: int) -> None:
        actor = self.actor
        if actor.in_encounter:
            actor.context.unless_waived(Waivable(_NO_AUTO_IN_COMBAT(who=actor)))
        if self.level < difficulty:
            actor.context.unless_waived(
                Waivable(_NO_AUTO(who=actor, level=actor.own(self.level), difficulty=difficulty))
            )

    def succeed(self, wording: Wording) -> Judgement:
        """Succeeds without dice, once `require_certain` has allowed it."""
        context = self.actor.context
        place, trial = len(context.lines), AutomaticSuccess(self.level + self.inner_force)
        self.chi_cost.pay()
        _, judgement = context.roll_check(self.actor, trial)
        failed = judgement.success is False
        score = (
            _SCORE(total=judgement.total, difficulty=None, margin=None) if failed else _NO_DICE()
        )
        self._tell(place, wording.failed if failed else wording.done, score, {})
        return judgement

    def _tell(self, place: int, verb: Text, score: Phrase, values: Mapping[str, object]) -> None:
        actor = self.actor
        wording = verb(terms=actor.own(self.terms), **values)
        line = _SENTENCE(who=actor, cost=self.chi_cost.said, deed=wording, score=score)
        # The check reads better before whatever came of paying for it.
        actor.context.lines.insert(place, line)


def _score(context: QinContext, trial: YinYangTrial, thrown: Throw, judgement: Judgement) -> Phrase:
    rolled = Rolled(judgement, thrown)
    if rolled.fumble or (rolled.balance and judgement.success):
        outcome = CheckOutcome.FUMBLE if rolled.fumble else CheckOutcome.BALANCE
        return _DOUBLE(face=thrown.yin, outcome=outcome)
    if trial.balance_to_beat and not judgement.success:
        score = _BALANCE(face=thrown.balance) if thrown.balance else judgement.total
        return _OUTMATCHED(score=score, face=context.about_difficulty(trial.balance_to_beat))
    return _SCORE(
        total=judgement.total,
        difficulty=context.about_difficulty(trial.difficulty),
        margin=context.about_difficulty(judgement.margin if judgement.success else None),
    )


class CheckOptions(ChiSpending):
    """The fields that any check takes: a modifier, and Chi to spend."""

    modifier: Number = 0

    def attempt(self, actor: QinActor, basis: Basis, talent: Talent, bonus: int = 0) -> Attempt:
        sheet = actor.sheet
        base = (
            sheet.derived.resistance if basis is Basis.RESISTANCE else sheet.profile.aspects[basis]
        )
        level = base + talent.level + bonus + self.modifier - penalty(sheet, actor.context.campaign)
        terms = TERMS(basis=basis, talent=talent.name)
        return Attempt(actor, terms, level, self.inner_force, self.chi_cost(actor))


class RollingCommand(CheckOptions, JudgedCommand):
    """A command in which a character rolls a check."""

    for_players = True

    character: Ref

    def rolls(self, context: QinContext) -> Iterable[Roll[Any]]:
        return [OWN_DICE]

    def spends(self, context: QinContext) -> Iterable[Spend]:
        earth = context.character(self.character).sheet.profile.aspects[Aspect.EARTH]
        return [
            Spend(_MORE_FORCE(level=level), {"inner_force": level})
            for level in range(self.inner_force + 1, earth + 1)
        ]
