"""`undo` and `redo`: changing the past."""

from __future__ import annotations

from typing import Annotated

import typer

from rouleau.cli.access import open_campaign
from rouleau.cli.options import AsJson, Campaign, Database, OnConflict, Preview, given
from rouleau.cli.sending import send

Seqs = Annotated[list[int] | None, typer.Argument(metavar="[SEQ]...", help="Default: the latest.")]
Note = Annotated[str | None, typer.Option(metavar="TEXT", help="Why, for the log.")]


def undo_command(
    campaign: Campaign,
    seqs: Seqs = None,
    since: Annotated[
        int | None, typer.Option(metavar="SEQ", help="Undo everything after this entry.")
    ] = None,
    preview: Preview = False,
    on_conflict: OnConflict = None,
    note: Note = None,
    json: AsJson = False,
    db: Database = None,
) -> None:
    """Take entries back, however old, and follow the consequences."""
    fields = given(entries=seqs or None, since=since, on_conflict=on_conflict, note=note)
    with open_campaign(db, campaign) as principal:
        send(principal, {"type": "undo"} | fields, preview, json)


def redo_command(
    campaign: Campaign,
    seqs: Seqs = None,
    preview: Preview = False,
    on_conflict: OnConflict = None,
    note: Note = None,
    json: AsJson = False,
    db: Database = None,
) -> None:
    """Put undone entries back, with their dice."""
    fields = given(entries=seqs or None, on_conflict=on_conflict, note=note)
    with open_campaign(db, campaign) as principal:
        send(principal, {"type": "redo"} | fields, preview, json)
