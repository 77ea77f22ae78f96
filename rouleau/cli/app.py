"""The list of commands. Each is imported only when asked for, so that `sheet` starts quickly."""

from __future__ import annotations

import gc
from pkgutil import resolve_name
from typing import Annotated, Any, Final, NamedTuple

import typer
from typer.core import TyperGroup

from rouleau.cli.options import Database


class _Command(NamedTuple):
    """`panel` is its heading in `--help`, and `function` is `module:name`."""

    panel: str
    function: str
    is_brief: bool = False
    """Ends too soon to be worth collecting garbage, and exits with no clean-up: not `atexit`."""
    takes_minus_sign: bool = False
    """Has an argument that may start with one, and is then no flag."""


_COMMANDS: Final = {
    "demo": _Command("Start", "rouleau.cli.hosting:demo_command"),
    "new": _Command("Start", "rouleau.cli.campaigns:new_command"),
    "campaigns": _Command("Start", "rouleau.cli.campaigns:campaigns_command"),
    "settings": _Command("Start", "rouleau.cli.campaigns:settings_command"),
    "systems": _Command("Start", "rouleau.cli.systems:systems_command"),
    "roster": _Command("Start", "rouleau.cli.rosters:roster_command"),
    "do": _Command("Play", "rouleau.cli.playing:do_command"),
    "roll": _Command("Play", "rouleau.cli.playing:roll_command", takes_minus_sign=True),
    "play": _Command("Play", "rouleau.cli.scripts:play_command"),
    "odds": _Command("Play", "rouleau.cli.odds:odds_command"),
    "undo": _Command("Change the past", "rouleau.cli.history:undo_command"),
    "redo": _Command("Change the past", "rouleau.cli.history:redo_command"),
    "amend": _Command("Change the past", "rouleau.cli.history:amend_command"),
    "rule": _Command("Change the past", "rouleau.cli.history:rule_command"),
    "fork": _Command("Change the past", "rouleau.cli.archives:fork_command"),
    "sheet": _Command("Read", "rouleau.cli.sheets:sheet_command", is_brief=True),
    "log": _Command("Read", "rouleau.cli.log:log_command"),
    "explain": _Command("Read", "rouleau.cli.review:explain_command"),
    "stats": _Command("Read", "rouleau.cli.stats:stats_command"),
    "recap": _Command("Read", "rouleau.cli.review:recap_command"),
    "serve": _Command("Host", "rouleau.cli.hosting:serve_command"),
    "invite": _Command("Host", "rouleau.cli.members:invite_command"),
    "members": _Command("Host", "rouleau.cli.members:members_command"),
    "revoke": _Command("Host", "rouleau.cli.members:revoke_command"),
    "backup": _Command("Keep", "rouleau.cli.backups:backup_command"),
    "export": _Command("Keep", "rouleau.cli.archives:export_command"),
    "import": _Command("Keep", "rouleau.cli.archives:import_command"),
    "verify": _Command("Keep", "rouleau.cli.archives:verify_command"),
    "rebuild": _Command("Keep", "rouleau.cli.rebuilding:rebuild_command"),
    "redact": _Command("Keep", "rouleau.cli.redactions:redact_command"),
    "erase": _Command("Keep", "rouleau.cli.campaigns:erase_command"),
}


class _LazyGroup(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        # For a misspelt name, Typer picks its suggestions among the commands that are loaded.
        for name in [cmd_name] if cmd_name in _COMMANDS else _COMMANDS:
            self.commands[name] = _load(name, _COMMANDS[name])
        return self.commands.get(cmd_name)


def _load(name: str, command: _Command) -> Any:
    function = resolve_name(command.function)
    # `main` paused the garbage collector for the imports, which make nothing worth collecting.
    if not gc.isenabled() and not command.is_brief:
        gc.freeze()
        gc.enable()
    single = typer.Typer(add_completion=False)
    settings = {"ignore_unknown_options": command.takes_minus_sign}
    single.command(name, rich_help_panel=command.panel, context_settings=settings)(function)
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
