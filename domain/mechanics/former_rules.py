"""How the shared mechanics decided under earlier rules, for the entries recorded under them."""

from __future__ import annotations

import math

from domain.dice.rolls import MAX_FACES
from domain.engine.context import AnyContext


def defence_ignores_kind(context: AnyContext) -> bool:
    """Until version 2, `asks_defence` stayed as it was when a character changed kind."""
    return context.rules_version < 2


def ambush_surprises_nobody(context: AnyContext) -> bool:
    """In a game with an order of turns, `ambush` was only announced."""
    return context.rules_version < 2


def turns_go_to_the_fastest(context: AnyContext) -> bool:
    """Whoever joined or came round took the turn from someone slower, even halfway through it."""
    return context.rules_version < 2


def any_encounter_will_do(context: AnyContext) -> bool:
    """A command went to whichever encounter a change to the past left running."""
    return context.rules_version < 2


def hidden_renames_show(context: AnyContext) -> bool:
    """The table saw a new name or kind on the sheet at once, though its entry was hidden."""
    return context.rules_version < 2


def count_makes_no_band(context: AnyContext) -> bool:
    """Characters made with `count` were always numbered from 1, and had no `band`."""
    return context.rules_version < 2


def terms_go_untold(context: AnyContext) -> bool:
    """No sentence gave an attack's modifier, or the other terms that are the GM's to judge."""
    return context.rules_version < 2


def last_dose_replaces(context: AnyContext) -> bool:
    """A condition took the duration of its last dose, even where that cut it short."""
    return context.rules_version < 2


def rounds_outlast_time(context: AnyContext) -> bool:
    """A condition given for some rounds outside a fight stayed, however much time passed."""
    return context.rules_version < 2


def calls_need_the_skill(context: AnyContext) -> bool:
    """A called check was refused if anyone lacked its skill."""
    return context.rules_version < 2


def most_faces(context: AnyContext) -> float:
    """A formula's explosions had no limit together."""
    return math.inf if context.rules_version < 2 else MAX_FACES
