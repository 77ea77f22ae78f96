"""The exact odds of a command, computed from the trial that it would roll."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from domain.dice.chances import Chances, chances
from domain.dice.source import NeedsDie
from domain.engine.commands import Command, Spend
from domain.engine.context import AnyContext
from domain.engine.decide import decide
from domain.engine.validation import validate
from domain.errors import Invalid, Problem
from domain.language.text import Phrase, Text

_NO_CHECK = Text(
    fr="La commande « {type} » ne fait pas de test : elle n'a pas de chances à calculer.",
    en="The command “{type}” makes no check, so it has no odds.",
)
_SPEND = Text(
    fr="Avec {spend}, les chances passent de {before} % à {after} %.",
    en="{spend} takes this from {before}% to {after}%.",
)
_SPEND_FOR_A_TOTAL = Text(fr="Avec {spend}.", en="With {spend}.")


class Weighed(NamedTuple):
    """A command's chances, and the context in which they were computed."""

    chances: Chances
    context: AnyContext
    """As it stood when the dice were about to be rolled."""


def weigh(command: Command, new_context: Callable[[Command], AnyContext]) -> Weighed:
    """Decides the command as far as its first die, and computes the chances of its trial."""
    context = new_context(command)
    # Players work out their odds while they wait for their turn.
    context.waives_bookkeeping = True
    try:
        result = decide(context, command).outcome.result
    except NeedsDie:
        result = {}
    if context.trial is not None:
        return Weighed(chances(context.trial), context)
    if result.get("outcome") is None:
        raise not_a_check(command.type)
    certain = Fraction(1)
    totals = {} if result.get("total") is None else {result["total"]: certain}
    return Weighed(
        Chances(certain * result["success"], {result["outcome"]: certain}, totals), context
    )


def weigh_spends(
    command: Command, new_context: Callable[[Command], AnyContext]
) -> list[tuple[Spend, Chances]]:
    """The odds with each single spend that the character can afford."""
    affordable = []
    for spend in command.spends(new_context(command)):
        try:
            spending = validate(type(command), command.recorded() | spend.fields)
            affordable.append((spend, weigh(spending, new_context).chances))
        except Problem:
            continue
    return affordable


def not_a_check(type_: str) -> Invalid:
    return Invalid(_NO_CHECK(type=type_))


def spend_told(label: str, before: Chances, after: Chances) -> Phrase:
    """The sentence that says what a spend does to the odds."""
    if before.success is None or after.success is None:
        return _SPEND_FOR_A_TOTAL(spend=label)
    return _SPEND(spend=label, before=percent(before.success), after=percent(after.success))


def percent(chance: Fraction) -> int:
    """Rounded, but 0 and 100 only for what is certain."""
    return int(chance * 100) if chance in (0, 1) else max(1, min(99, round(chance * 100)))
