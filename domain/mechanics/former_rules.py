"""How the shared mechanics decided under earlier rules, for the entries recorded under them."""

from __future__ import annotations

from domain.engine.context import AnyContext


def defence_ignores_kind(context: AnyContext) -> bool:
    """Until version 2, `asks_defence` stayed as it was when a character changed kind."""
    return context.rules_version < 2
