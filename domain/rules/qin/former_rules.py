"""How Qin used to decide. An entry keeps the rules that it was recorded under."""

from __future__ import annotations

from domain.rules.qin.state import QinContext


def refuses_for_npc_numbers(context: QinContext) -> bool:
    """An NPC's talents, level and wounds could refuse an opposed check, or first aid."""
    return context.rules_version < 2
