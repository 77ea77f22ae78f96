"""The value and ceiling of each gauge, which the rules work out and no sheet stores."""

from __future__ import annotations

from typing import NamedTuple

from domain.dice.source import DiceSource
from domain.engine.context import Actor, AnyContext, DecisionContext
from projections.sheets.views import WorldView
from rouleau.application.principal import Principal
from rouleau.application.queries.reading import snapshot_at


class Pool(NamedTuple):
    """A gauge as it stands, its label in the campaign's language."""

    name: str
    label: str
    value: int
    ceiling: int | None
    is_health: bool = False
    is_budget: bool = False


Pools = dict[str | None, dict[str, Pool]]
"""By character, None being the table itself, then by name."""


def pools_at(principal: Principal, at: int | None = None, corrected: bool = False) -> Pools:
    """Every gauge that this principal may read."""
    with principal.reading(consistent=corrected) as uow:
        then = snapshot_at(uow, at, corrected)
        return pools_in(
            principal,
            principal.view(then),
            DecisionContext(principal.system, then.world, then.seq, DiceSource()),
        )


def pools_in(principal: Principal, view: WorldView, context: AnyContext) -> Pools:
    system, language, rules = principal.system, principal.language, context.campaign.rules
    found: Pools = {
        None: {
            one.name: Pool(
                one.name, one.label.say(language), one.value(rules), one.ceiling(context)
            )
            for one in system.campaign_gauges
        }
    }
    for character in view.characters:
        if principal.is_gm or character.kind == "pc":
            actor = Actor(context, character.id)
            found[character.id] = {
                one.name: Pool(
                    one.name,
                    one.label.say(language),
                    one.value(character.sheet),
                    one.ceiling(actor),
                    one.is_health,
                    one.is_budget,
                )
                for one in system.gauges
            }
    return found
