"""`odds`: the exact chances of a check or an attack."""

from __future__ import annotations

import shlex
from collections.abc import Iterator
from fractions import Fraction
from typing import Annotated, Any, Final

import typer

from domain.json import Json
from domain.language.text import Text
from rouleau.application.queries import previews
from rouleau.cli.access import open_campaign
from rouleau.cli.entries import formatter_for
from rouleau.cli.options import AsJson, Campaign, Database, Fields
from rouleau.cli.playing import read_command
from rouleau.cli.streams import as_json, print_json
from rouleau.cli.terminal import Block, Cell, bar, grid, heading, show, styled
from rouleau.formats.formatter import Formatter

_SUCCESS = Text(fr="Chances de réussite : {percent}", en="Chance of success: {percent}")
_TOTALS = Text(fr="Chances de chaque total", en="Chance of each total")
_OPTIONS = Text(fr="En dépensant", en="By spending")
_LONGEST_RATIO: Final = 24


def odds_command(
    campaign: Campaign,
    type_: Annotated[str, typer.Argument(metavar="TYPE", help="Such as check or attack.")],
    fields: Fields = None,
    json: AsJson = False,
    db: Database = None,
) -> None:
    """Give the exact odds of a check or an attack, and with each spend."""
    with open_campaign(db, campaign) as principal:
        command = read_command(principal, type_, fields or [])
        odds, say = previews.odds(principal, command), formatter_for(principal)
    if json:
        print_json(odds)
        return
    asked = (
        (styled(say.label(field, command["type"]), "dim"), say.value(value, field))
        for field, value in command.items()
        if field != "type"
    )
    caption = principal.system.commands[command["type"]].caption
    show(heading(say(caption)), grid(asked, indent=2), "", *_blocks(say, odds))


def _blocks(say: Formatter, odds: Json) -> Iterator[Block]:
    if odds["success"] is None:
        yield heading(say(_TOTALS))
        chances = {say.number(int(total)): chance for total, chance in odds["totals"].items()}
    else:
        percent = say.percent(odds["success"])
        yield heading(say(_SUCCESS, percent=percent), _exactly(odds["success"]))
        chances = {say.word(outcome): chance for outcome, chance in odds["outcomes"].items()}
    yield grid((_row(say, *item) for item in chances.items()), numbers=[2], indent=2)
    if odds["options"]:
        rows: list[list[Cell]] = [
            [option["text"], styled(" ".join(_assignments(option["spend"])), "dim")]
            for option in odds["options"]
        ]
        yield from ("", heading(say(_OPTIONS)), grid(rows, indent=2))


def _row(say: Formatter, title: str, ratio: str) -> list[Cell]:
    chance = Fraction(ratio)
    return [title, bar(float(chance), "cyan"), say.percent(chance), styled(_exactly(ratio), "dim")]


def _exactly(ratio: str) -> str:
    return ratio if len(ratio) <= _LONGEST_RATIO else ""


def _assignments(fields: dict[str, Any]) -> Iterator[str]:
    """The `field=value` arguments that make `do` spend this."""
    for name, value in fields.items():
        yield shlex.quote(f"{name}={value if isinstance(value, str) else as_json(value)}")
