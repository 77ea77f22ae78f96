"""The list of commands. Each is imported only when asked for, so that `sheet` starts quickly."""

from __future__ import annotations

from importlib import import_module
from typing import Any, Final

import typer
from typer.core import TyperGroup

from rouleau.cli.options import Database

_PANELS: Final = {
    "Host": {"serve": "hosting"},
}
_COMMANDS: Final = {
    name: (module, panel) for panel, names in _PANELS.items() for name, module in names.items()
}


class _LazyGroup(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        # For a misspelt name, Typer picks its suggestions among the commands that are loaded.
        for name in [cmd_name] if cmd_name in _COMMANDS else _COMMANDS:
            self.commands[name] = _load(name)
        return self.commands.get(cmd_name)


def _load(name: str) -> Any:
    module, panel = _COMMANDS[name]
    function = getattr(import_module(f"rouleau.cli.{module}"), f"{name}_command")
    single = typer.Typer(add_completion=False)
    single.command(name, rich_help_panel=panel)(function)
    return typer.main.get_command(single)


def _rouleau(db: Database = None) -> None:
    """Keeps the state of tabletop campaigns, and can undo any roll in them."""


def program() -> Any:
    app = typer.Typer(cls=_LazyGroup, add_completion=False, no_args_is_help=True)
    app.callback()(_rouleau)
    return typer.main.get_command(app)
