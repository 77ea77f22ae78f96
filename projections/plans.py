"""A plan as the GM reads it, and as the table does."""

from __future__ import annotations

from collections.abc import Collection

import msgspec

from domain.dice.cup import Faces
from domain.history import wording
from domain.history.minutes import Minutes
from domain.history.planning import Plan
from domain.state import AnyWorld, Json
from domain.system import AnySystem
from projections.sheets import View, changes
from projections.table_view import hidden_ids, visible_dice


def plan_view(
    system: AnySystem, present: AnyWorld, plan: Plan, veil: Minutes | None = None
) -> Json:
    unseen = unseen_entries(plan, veil)
    language = present.campaign.language
    conflicts = [msgspec.structs.asdict(one) for one in plan.conflicts if one.seq not in unseen]
    for conflict in conflicts if veil else ():
        # The GM's wording may quote an NPC's sheet.
        conflict["detail"] = wording.REASONS[conflict["reason"]].say(language)
    view: Json = {
        key: sorted(seq for seq in getattr(plan, key) if seq not in unseen)
        for key in ("undone", "restored", "adjusted")
    }
    view |= {"conflicts": conflicts, "changes": []}
    if plan.world:
        view["changes"] = changes(View(system, present, veil), View(system, plan.world, veil))
    return view | ({"partial": True} if plan.partial else {})


def unseen_entries(plan: Plan, veil: Minutes | None) -> Collection[int]:
    return {seq for seq in plan.hidden if veil.hides(seq)} if veil else ()


def dice_given(dice: Faces, present: AnyWorld, plan: Plan, veil: Minutes) -> Json:
    """Those of the dice named `k/name` that the table may see."""
    unseen = unseen_entries(plan, veil)
    ids = hidden_ids(present, veil) | (hidden_ids(plan.world, veil) if plan.world else set())
    shown: Json = {}
    for full_name, faces in dice.items():
        seq, _, name = full_name.partition("/")
        if name and int(seq) not in unseen and (seen := visible_dice({name: faces}, ids)):
            shown[full_name] = seen[name]
    return shown
