"""How Tianmu used to decide. An entry keeps the rules that it was recorded under."""

from __future__ import annotations

from domain.rules.tianmu.state import TianmuContext


def refuses_for_npc_numbers(context: TianmuContext) -> bool:
    """First aid was refused for an NPC who was not dying."""
    return context.rules_version < 2
