"""The sheet that a template makes, with the values that the rules derive from it."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress

from msgspec.structs import replace

from domain.dice.source import DiceSource
from domain.engine.commands import Command
from domain.engine.context import AnyContext, DecisionContext
from domain.engine.decide import decide
from domain.errors import Invalid, Refused
from domain.history.snapshot import Snapshot
from domain.json import Json
from domain.mechanics.character_creation import enter_play
from domain.mechanics.characters import split_fields
from domain.mechanics.sheet_warnings import warnings_about
from domain.mechanics.templates import template_sheet
from domain.preparation import TemplateSaved
from rouleau.application.authorisation import context_for, read_request
from rouleau.application.principal import Principal
from rouleau.application.queries.pools import pools_in
from rouleau.application.queries.previews import SheetPreview

_ID = "template"


def template_sheets(principal: Principal, names: Iterable[str]) -> dict[str, SheetPreview]:
    """One that the rules refuse today is left out."""
    principal.require_gm()
    found = {}
    with principal.reading() as uow:
        for name in names:
            with suppress(Invalid, Refused):
                found[name] = _made_from(principal, uow.present, name)
    return found


def template_after(principal: Principal, raw: Json) -> SheetPreview:
    """The sheet that a `template.save` would keep."""
    with principal.reading() as uow:
        present = uow.present
        command = read_request(principal, present, raw).request
        assert isinstance(command, Command)
        context = decide(context_for(principal, present, command), command).context
        [name] = (event.name for _, event in context.events if isinstance(event, TemplateSaved))
        return _made_from(principal, present._replace(world=context.world), name)


def _made_from(principal: Principal, then: Snapshot, name: str) -> SheetPreview:
    # Alone in the world, so that no name is taken.
    world = replace(then.world, characters={}, encounters={})
    context: AnyContext = DecisionContext(principal.system, world, then.seq + 1, DiceSource())
    who, fields = split_fields(principal.system, {"kind": "npc"} | template_sheet(context, name))
    actor = enter_play(context, _ID, who, fields, band=None)
    view = principal.view(then._replace(world=context.world))
    pools = pools_in(principal, view, context)[_ID]
    return SheetPreview(view.sheet(actor.state), pools, warnings_about(actor))
