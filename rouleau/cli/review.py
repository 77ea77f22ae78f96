"""`explain` and `recap`: the history of one field, and the story of a campaign."""

from __future__ import annotations

import codecs
import sys
from typing import Annotated
from urllib.parse import quote, urlencode

import typer

from domain.errors import UnknownName
from domain.json import Json
from domain.language.names import match
from domain.language.text import Text
from rouleau.application.queries import explaining, recaps
from rouleau.cli import paths
from rouleau.cli.access import open_campaign
from rouleau.cli.entries import character_names
from rouleau.cli.options import AsJson, Campaign, Database, ForTable, Overwrite, Session
from rouleau.cli.streams import escaped, print_json
from rouleau.cli.terminal import Cell, grid, heading, show, styled
from rouleau.formats.formatter import Formatter

_IS = Text(fr="[{who} · ]{field} : {value}", en="[{who} · ]{field}: {value}")
_MORE = Text(fr="Il y en a d'autres : --{side} {seq}.", en="There are more: --{side} {seq}.")
_WRITTEN = Text(fr="Le récit est dans « {file} ».", en="The recap is in “{file}”.")


def explain_command(
    context: typer.Context,
    campaign: Campaign,
    character: Annotated[
        str,
        typer.Argument(
            metavar="CHARACTER", help="A name or an id. Leave it out for the table's own fields."
        ),
    ],
    field: Annotated[
        str | None,
        typer.Argument(metavar="FIELD", help="Its name or its label, such as counters.gold."),
    ] = None,
    after: Annotated[
        int | None, typer.Option(metavar="SEQ", help="The first steps after this entry.")
    ] = None,
    before: Annotated[
        int | None, typer.Option(metavar="SEQ", help="The last steps before this entry.")
    ] = None,
    limit: Annotated[
        int, typer.Option("--limit", "-n", metavar="N", help="How many steps, up to 1000.")
    ] = 100,
    json: AsJson = False,
    db: Database = None,
) -> None:
    """Show the entries that made a number what it is."""
    with open_campaign(db, campaign) as principal:
        latest = after is None and before is None
        who, asked = (None, character) if field is None else (character, field)
        names = character_names(principal)
        try:
            history = explaining.explain(
                principal, who, asked, after, limit, before=before, latest=latest
            )
        except UnknownName:
            if who is None and match(asked, [*names, *names.values()]):
                context.fail("Missing argument 'FIELD'.")
            raise
    say, who = Formatter(principal.language, principal.system, names.get), history["character"]
    sides = {"after": "next", "before": "previous"}
    if json:
        owner = f"/characters/{quote(who)}" if who else ""
        path = f"/v1/campaigns/{principal.campaign.id}{owner}/explain"
        for side, key in sides.items():
            query = {"field": history["field"], side: history[key], "limit": limit}
            history[key] = history[key] and f"{path}?{urlencode(query)}"
        print_json(history)
        return
    value = say.value(history["value"], history["field"])
    title = say(_IS, who=who and say.name(who), field=history["label"], value=value)
    steps = [_step(say, step, history["field"]) for step in history["steps"]]
    more = [say(_MORE, side=side, seq=history[key]) for side, key in sides.items() if history[key]]
    show(heading(title), grid(steps, numbers=[0, 1, 2], indent=2), *more)


def _step(say: Formatter, step: Json, field: str) -> list[Cell]:
    change = step["change"]
    moved = styled(say.signed(change), "red" if change < 0 else "green") if change else ""
    value = styled(say.value(step["value"], field), "bold")
    return [styled(str(step["seq"]), "cyan"), moved, value, step["text"]]


def recap_command(
    campaign: Campaign,
    format_: Annotated[
        str | None,
        typer.Option(
            "--format", metavar="FORMAT", help="md, html or csv. Default: as the file ends, or md."
        ),
    ] = None,
    style: Annotated[
        str, typer.Option("--style", metavar="STYLE", help="full, or story: only what matters.")
    ] = "full",
    session: Session = None,
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="FILE", help="Write it to this file.")
    ] = paths.STANDARD,
    table: ForTable = False,
    force: Overwrite = False,
    db: Database = None,
) -> None:
    """Tell the story so far, as Markdown, printable HTML or CSV."""
    ending = paths.ending(output)
    with open_campaign(db, campaign, as_table=table) as principal:
        format_ = format_ or (ending if ending in recaps.MEDIA_TYPES else "md")
        chunks = recaps.recap(principal, format_, session, style)
        if output == paths.STANDARD:
            texts = codecs.iterdecode(chunks, "utf-8")
            sys.stdout.buffer.writelines(escaped(text).encode() for text in texts)
        elif paths.write(output, chunks, overwrite=force):
            show(_WRITTEN.say(principal.language, file=output))
