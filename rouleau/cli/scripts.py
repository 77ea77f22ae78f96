"""`play`: a script of commands, all or nothing."""

from __future__ import annotations

from typing import Annotated, Final

import typer

from domain.history.filters import EntryFilter
from domain.language.text import Text
from rouleau.application.commands.scripts import play_script
from rouleau.cli import paths
from rouleau.cli.access import open_campaign
from rouleau.cli.entries import pages
from rouleau.cli.log import print_log
from rouleau.cli.options import AsJson, Campaign, Database
from rouleau.cli.progress import progress_bar
from rouleau.cli.terminal import show, styled
from rouleau.formats.script import read_script

_PLAYED = Text(
    fr="{count} {count|commande jouée|commandes jouées}, jusqu'à l'entrée {last}.",
    en="Played {count} {count|command|commands}, up to entry {last}.",
)
_MOST_ENTRIES_SHOWN: Final = 50


def play_command(
    campaign: Campaign,
    script: Annotated[
        str, typer.Argument(metavar="SCRIPT", help="YAML, JSON or JSON Lines; - reads a pipe.")
    ],
    json: AsJson = False,
    db: Database = None,
) -> None:
    """Play a file of commands: all of them, or none."""
    with open_campaign(db, campaign) as principal:
        with paths.reading(script) as file:
            steps = read_script(file.read(), "" if script == paths.STANDARD else script)
        with progress_bar(script) as progress:
            last = play_script(principal, steps, progress)
        if json or len(steps) <= _MOST_ENTRIES_SHOWN:
            print_log(
                principal,
                pages(principal, EntryFilter(after=last - len(steps), before=last + 1)),
                json,
            )
        if not json:
            show(styled(_PLAYED.say(principal.language, count=len(steps), last=last), "green"))
