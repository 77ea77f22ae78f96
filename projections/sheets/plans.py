"""What a change to the past would do, as the GM or the table is shown it."""

from __future__ import annotations

from collections.abc import Collection

import msgspec

from domain.dice.source import Faces
from domain.engine.system import AnySystem
from domain.history import wording
from domain.history.plan import Plan
from domain.json import Json
from domain.visibility.disclosures import Disclosures, HiddenCharacters
from domain.world import AnyWorld
from projections.sheets.views import WorldView, changes

_LISTS = ("undone", "restored", "adjusted", "kept", "moot", "flipped", "revised")


def plan_view(
    system: AnySystem, present: AnyWorld, plan: Plan, disclosures: Disclosures | None = None
) -> Json:
    unseen = unseen_entries(plan, disclosures)
    language = present.campaign.language
    conflicts = [
        # The GM's wording may quote an NPC's sheet.
        {
            "seq": seq,
            "reason": reason,
            "detail": (wording.REASONS[reason] if disclosures else why).say(language),
        }
        for seq, reason, why in plan.conflicts
        if seq not in unseen
    ]
    view: Json = {key: sorted({*getattr(plan, key)}.difference(unseen)) for key in _LISTS}
    if disclosures:
        view["revised"] = [seq for seq in view["revised"] if seq not in plan.revised_unseen]
    view |= {"conflicts": conflicts, "changes": []}
    if plan.world:
        view["changes"] = changes(
            WorldView(system, present, disclosures), WorldView(system, plan.world, disclosures)
        )
    return view | ({"partial": True} if plan.partial else {})


def unseen_entries(plan: Plan, disclosures: Disclosures | None) -> Collection[int]:
    return {seq for seq in plan.hidden if disclosures.hides(seq)} if disclosures else ()


def dice_given(dice: Faces, present: AnyWorld, plan: Plan, disclosures: Disclosures) -> Json:
    """Those of the dice named `k/name` that the table may see."""
    unseen = unseen_entries(plan, disclosures)
    worlds = [HiddenCharacters(world, disclosures) for world in (present, plan.world) if world]
    return {
        name: msgspec.to_builtins(faces)
        for name, faces in dice.items()
        if int(name.partition("/")[0]) not in unseen
        and not disclosures.hides(plan.dice_causes.get(name))
        and not any(plan.dice_owners.get(name) in hidden for hidden in worlds)
    }
