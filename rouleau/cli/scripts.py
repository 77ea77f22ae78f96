"""`play`: a script of commands, all or nothing."""

from __future__ import annotations

from typing import Annotated, Final

import typer

from domain.text import Text
from infrastructure.journal import Filter
from rouleau.cli import paths
from rouleau.cli.access import seated
from rouleau.cli.entries import pages
from rouleau.cli.log import print_log
from rouleau.cli.options import AsJson, Campaign, Database
from rouleau.cli.progress import progress_bar
from rouleau.cli.terminal import show, styled
from rouleau.files.playback import play_steps
from rouleau.files.script import read_script
from rouleau.service.sitting import sit

_PLAYED = Text(
    fr="{count} {count|commande jouée|commandes jouées}, jusqu'à l'entrée {last}.",
    en="Played {count} {count|command|commands}, up to entry {last}.",
)
_LONGEST_TOLD: Final = 50


def play_command(
    campaign: Campaign,
    script: Annotated[
        str, typer.Argument(metavar="SCRIPT", help="YAML, JSON or JSON Lines; - reads a pipe.")
    ],
    json: AsJson = False,
    db: Database = None,
) -> None:
    """Play a file of commands: all of them, or none."""
    with seated(db, campaign) as seat:
        with paths.reading(script) as file:
            steps = read_script(file.read(), "" if script == paths.STANDARD else script)
        with progress_bar(script) as progress, sit(seat) as sitting:
            last = play_steps(sitting, steps, progress)
        if json or len(steps) <= _LONGEST_TOLD:
            print_log(seat, pages(seat, Filter(after=last - len(steps), before=last + 1)), json)
        if not json:
            show(styled(_PLAYED.say(seat.language, count=len(steps), last=last), "green"))
