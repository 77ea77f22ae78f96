"""A sheet as it is handed round the table."""

from __future__ import annotations

from typing import NamedTuple

from domain.dice.source import DiceSource
from domain.engine.context import DecisionContext
from domain.json import Json
from projections.sheets.views import WorldView
from rouleau.application.principal import Principal
from rouleau.application.queries.pools import Pool, pools_in
from rouleau.application.queries.reading import character_in, snapshot_at


class Handout(NamedTuple):
    """`pools` is None where the reader may not see the sheet, but only who it is."""

    sheet: Json
    pools: dict[str, Pool] | None
    names: dict[str, str]
    """By id, those that the sheet may mention."""


def handout(
    principal: Principal, character: str, at: int | None = None, corrected: bool = False
) -> Handout:
    """A GM prints a PC's sheet for its player, so it holds only what the table may see."""
    with principal.reading(consistent=corrected) as uow:
        then = snapshot_at(uow, at, corrected)
        view = principal.view(then)
        who = character_in(view, character)
        table = WorldView(principal.system, then.world, then.disclosures)
        if any(one.id == who.id and one.kind == "pc" for one in table.characters):
            view, who = table, character_in(table, who.id)
        context = DecisionContext(principal.system, then.world, then.seq, DiceSource())
        pools = pools_in(principal, view, context).get(who.id)
        return Handout(view.sheet(who), pools, {one.id: one.name for one in view.characters})
