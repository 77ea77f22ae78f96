"""`roster`: characters in and out of a spreadsheet."""

from __future__ import annotations

from typing import Annotated

import typer

from domain.language.text import Text
from rouleau.application.commands import rosters
from rouleau.application.principal import Principal
from rouleau.application.queries.rosters import export_roster
from rouleau.cli import paths
from rouleau.cli.access import open_campaign
from rouleau.cli.options import AsJson, Campaign, Database, Overwrite, Preview
from rouleau.cli.progress import progress_bar
from rouleau.cli.streams import print_json
from rouleau.cli.terminal import grid, show, styled
from rouleau.formats.rosters.wording import read_as
from rouleau.formats.spreadsheets.worksheet import LARGEST_FILE, BadRoster

_HEADER, _READ_AS = Text(fr="En-tête", en="Header"), Text(fr="Lu comme", en="Read as")
_CREATED = Text(fr="Entrée en jeu : {names}.", en="New: {names}.")
_UPDATED = Text(fr="Mise à jour : {names}.", en="Updated: {names}.")
_UNCHANGED = Text(fr="Sans changement : {names}.", en="Unchanged: {names}.")
_NOTHING_RECORDED = Text(fr="Rien n'a été enregistré.", en="Nothing was recorded.")
_RECORDED = Text(
    fr="{count} {count|entrée enregistrée|entrées enregistrées} : {first}[ à {last}].",
    en="Recorded {count} {count|entry|entries}: {first}[ to {last}].",
)
_EXPORTED = Text(
    fr="Les personnages sont dans « {file} », avec les PNJ cachés et les notes du MJ.",
    en="The characters are in “{file}”, with hidden NPCs and the GM's notes.",
)
_BLANK = Text(fr="Le tableau à remplir est dans « {file} ».", en="The blank roster is in “{file}”.")
_LINES = Text(fr="{lines}", en="{lines}")


def roster_command(
    campaign: Campaign,
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="CSV, TSV, xlsx or ods; - is a pipe.")
    ],
    preview: Preview = False,
    worksheet: Annotated[
        str | None, typer.Option(metavar="NAME", help="Read only this worksheet of a workbook.")
    ] = None,
    export: Annotated[
        bool, typer.Option("--export", help="Write FILE instead: xlsx if it ends so, else CSV.")
    ] = False,
    blank: Annotated[
        bool, typer.Option("--blank", help="Write FILE with the headers alone, to fill in.")
    ] = False,
    force: Overwrite = False,
    json: AsJson = False,
    db: Database = None,
) -> None:
    """Make or update characters from a spreadsheet, or write them to one."""
    if (export or blank) and (preview or worksheet):
        raise typer.BadParameter("--preview and --worksheet are for reading a file.")
    if (export or blank) and paths.ending(file) in ("ods", "xls", "tsv"):
        raise typer.BadParameter("a roster is written as .csv or .xlsx.", param_hint="FILE")
    with open_campaign(db, campaign) as principal:
        if export or blank:
            is_workbook = paths.ending(file) == "xlsx"
            written = export_roster(principal, "xlsx" if is_workbook else "csv", blank=blank)
            if paths.write(file, [written.content], overwrite=force):
                show((_BLANK if blank else _EXPORTED).say(principal.language, file=file))
            return
        imported = _import(principal, file, worksheet, preview, every_fault=not json)
    if json:
        print_json(imported.as_json())
    else:
        _print(principal, imported)


def _import(
    principal: Principal, file: str, worksheet: str | None, preview: bool, every_fault: bool
) -> rosters.Imported:
    with paths.reading(file) as stream:
        data = stream.read(LARGEST_FILE + 1)
    try:
        roster = rosters.read_file(principal, data, worksheet)
        with progress_bar(file) as progress:
            return rosters.import_roster(principal, roster, preview, progress)
    except BadRoster as refusal:
        if every_fault and (faults := refusal.extra.get("faults")):
            refusal.phrase = _LINES(lines="\n".join(fault["detail"] for fault in faults))
        raise


def _print(principal: Principal, imported: rosters.Imported) -> None:
    language, entries = principal.language, imported.entries
    columns = (
        (one.header, read_as(principal.system, one.path).say(language)) for one in imported.columns
    )
    groups = {
        _CREATED: imported.created,
        _UPDATED: imported.updated,
        _UNCHANGED: imported.unchanged,
    }
    outcome = _NOTHING_RECORDED()
    if entries:
        last = entries[-1] if len(entries) > 1 else None
        outcome = _RECORDED(count=len(entries), first=entries[0], last=last)
    show(
        grid(columns, (_HEADER.say(language), _READ_AS.say(language))),
        "",
        *(
            text.say(language, names=list(names.values()))
            for text, names in groups.items()
            if names
        ),
        *(styled(warning, "yellow") for warning in imported.warnings),
        styled(outcome.say(language), "green" if entries else "dim"),
    )
