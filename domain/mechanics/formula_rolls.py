"""Free rolls of a dice formula."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Literal

from domain.campaign import FormulaRolled
from domain.dice.formula import FormulaRoll, parse_formula
from domain.dice.rolls import Roll
from domain.engine.commands import Result
from domain.engine.context import AnyContext
from domain.engine.fields import FormulaText, Ref
from domain.engine.verdicts import JudgedCommand, Success, success_word
from domain.language.text import Text
from domain.mechanics.former_rules import most_faces

_ROLLED_BY = Text(
    fr="{who} lance {formula} et obtient {total}[ : {outcome}].",
    en="{who} rolls {formula} and gets {total}[: {outcome}].",
)
_ROLLED = Text(
    fr="Le jet {formula} donne {total}[ : {outcome}].",
    en="The roll {formula} gives {total}[: {outcome}].",
)
_SUM = Text(fr="une somme de {total}", en="a sum of {total}")
_SUCCESSES = Text(fr="{total} succès", en="{total} {total|success|successes}")


class RollResult(Result, frozen=True, omit_defaults=True):
    total: int
    outcome: str | None = None
    success: bool | None = None


class RollFormula(JudgedCommand):
    """Rolls any dice formula."""

    caption = Text(fr="Lancer des dés", en="Roll dice")
    for_players = True
    open_fields = ("formula",)
    in_story = "never"

    type: Literal["roll"]
    formula: FormulaText
    character: Ref | None = None

    def rolls(self, context: AnyContext) -> Iterable[Roll[Any]]:
        return [FormulaRoll("roll", parse_formula(self.formula), most_faces(context))]

    def decide(self, context: AnyContext) -> RollResult:
        actor = context.character(self.character) if self.character else None
        formula = parse_formula(self.formula)
        thrown = formula.throw("roll", context.dice_source.next_face, most_faces(context))
        outcome = context.verdict.get("outcome", success_word(thrown.success))
        rolled = FormulaRolled(self.formula, thrown.total, outcome)
        if actor:
            actor.emit(rolled)
        else:
            context.emit_on_campaign(rolled)

        total: object = thrown.total
        if formula.counts_successes:
            total = _SUCCESSES(total=total)
        elif formula.compares:
            # Other dice rollers read 5d10>=7 as a count of successes.
            total = _SUM(total=total)
        sentence, said = _ROLLED_BY if actor else _ROLLED, outcome and Success(outcome)
        context.tell(sentence(who=actor, formula=self.formula, total=total, outcome=said))
        return RollResult(thrown.total, outcome, rolled.success)
