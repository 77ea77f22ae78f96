"""`rebuild`: the projections, made again from events."""

from __future__ import annotations

from typing import Annotated

import typer

from domain.state import Json
from domain.text import Text
from rouleau.cli.access import opened
from rouleau.cli.options import AsJson, Database
from rouleau.cli.progress import progress_bar
from rouleau.cli.streams import print_json, warn
from rouleau.cli.terminal import show
from rouleau.service import campaigns, rebuilding
from rouleau.service.seats import Seat, gm_seat

_REBUILT = Text(
    fr="« {name} » : reconstruite à partir de {seq} {seq|entrée|entrées}.",
    en="“{name}”: rebuilt from {seq} {seq|entry|entries}.",
)
_SOUND = Text(
    fr="« {name} » : les projections sont fidèles aux événements.",
    en="“{name}”: the projections match the events.",
)
_ASTRAY = Text(
    fr="« {name} » s'écarte de ses événements ({faults}) : lancez « rouleau rebuild {id} ».",
    en="“{name}” differs from its events ({faults}): run “rouleau rebuild {id}”.",
)


def rebuild_command(
    campaign: Annotated[
        str | None, typer.Argument(metavar="[CAMPAIGN]", help="Default: every campaign.")
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Change nothing; exit 1 if a rebuild would.")
    ] = False,
    json: AsJson = False,
    db: Database = None,
) -> None:
    """Make sheets and the log again from the events alone."""
    with opened(db) as store:
        rows = campaigns.listing(store) if campaign is None else [campaigns.find(store, campaign)]
        reports = [_rebuild(gm_seat(store, row), check, quiet=json) for row in rows]
    if json:
        print_json(reports)
    elif not reports:
        show("There is no campaign to rebuild.")
    if any(report["faults"] for report in reports):
        raise typer.Exit(1)


def _rebuild(seat: Seat, check: bool, quiet: bool) -> Json:
    faults: list[str] = []
    with progress_bar(seat.campaign.name) as progress:
        if check:
            faults = rebuilding.check(seat, progress)
        else:
            rebuilding.rebuild(seat, progress)
    report = campaigns.summary(seat.campaign) | {"faults": faults}
    if faults:
        warn(_ASTRAY(**report).say(seat.language))
    elif not quiet:
        show((_SOUND if check else _REBUILT)(**report).say(seat.language))
    return report
