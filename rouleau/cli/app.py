"""The list of commands. Each is imported only when asked for, so that `sheet` starts quickly."""

from __future__ import annotations

import gc
from importlib import import_module
from typing import Annotated, Any, Final

import typer
from typer.core import TyperGroup

from rouleau.cli.options import Database

_PANELS: Final = {
    "Start": {
        "demo": "hosting",
        "new": "campaigns",
        "campaigns": "campaigns",
        "systems": "systems",
    },
    "Play": {"do": "playing", "roll": "playing", "play": "scripts", "odds": "odds"},
    "Change the past": {"undo": "playing", "redo": "playing", "fork": "archives"},
    "Read": {
        "sheet": "sheets",
        "log": "log",
        "explain": "review",
        "stats": "stats",
        "recap": "review",
    },
    "Host": {"serve": "hosting", "invite": "members", "members": "members", "revoke": "members"},
    "Keep": {
        "export": "archives",
        "import": "archives",
        "verify": "archives",
        "rebuild": "rebuilding",
        "erase": "campaigns",
    },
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
    # `main` paused the collector: what is imported lives until the end, and a sheet ends soon.
    if not gc.isenabled() and name != "sheet":
        gc.freeze()
        gc.enable()
    single = typer.Typer(add_completion=False)
    # A formula may start with a minus sign.
    settings = {"ignore_unknown_options": name == "roll"}
    single.command(name, rich_help_panel=panel, context_settings=settings)(function)
    return typer.main.get_command(single)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"rouleau {version('rouleau')}")
        raise typer.Exit


_Version = Annotated[
    bool,
    typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version."),
]


def _rouleau(db: Database = None, version: _Version = False) -> None:
    """Keeps the state of tabletop campaigns, and can undo any roll in them."""


def program() -> Any:
    app = typer.Typer(cls=_LazyGroup, add_completion=False, no_args_is_help=True)
    app.callback()(_rouleau)
    return typer.main.get_command(app)
