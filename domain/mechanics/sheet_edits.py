"""What the commands that edit a sheet share: who may send them."""

from __future__ import annotations

from collections.abc import Container

from domain.engine.commands import Command
from domain.engine.context import AnyContext
from domain.errors import Forbidden
from domain.language.text import Text

_SHEETS_CLOSED = Text(
    fr="À cette table, seul le MJ modifie les fiches.",
    en="At this table, only the GM edits sheets.",
)


class SheetEdit(Command):
    """A player may send it for their own character, where a house rule lets them."""

    for_players = True

    def authorise(self, context: AnyContext, own: Container[str]) -> None:
        if not context.system.house_rules.of(context.campaign).players_edit_sheets:
            raise Forbidden(_SHEETS_CLOSED())
        super().authorise(context, own)
