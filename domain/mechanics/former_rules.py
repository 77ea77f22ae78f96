"""How the shared mechanics decided under earlier rules, for the entries recorded under them."""

from __future__ import annotations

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


def batches_are_no_bands(context: AnyContext) -> bool:
    """Characters made with `count` were always numbered from 1, and had no `band`."""
    return context.rules_version < 2


def terms_go_untold(context: AnyContext) -> bool:
    """No sentence gave an attack's modifier, or the other terms that are the GM's to judge."""
    return context.rules_version < 2
