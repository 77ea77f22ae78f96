"""`rebuild`: the projections, made again from events."""

from __future__ import annotations

from typing import Annotated

import typer

from domain.json import Json
from domain.language.text import Text
from rouleau.application.commands import campaigns, rebuilding
from rouleau.application.principal import Principal, host_principal
from rouleau.cli.access import open_store
from rouleau.cli.options import AsJson, Database
from rouleau.cli.progress import progress_bar
from rouleau.cli.streams import print_json, warn
from rouleau.cli.terminal import show

_REBUILT = Text(
    fr="« {name} » : reconstruite à partir de {seq} {seq|entrée|entrées}.",
    en="“{name}”: rebuilt from {seq} {seq|entry|entries}.",
)
_MATCHES = Text(
    fr="« {name} » : les projections sont fidèles aux événements.",
    en="“{name}”: the projections match the events.",
)
_DIFFERS = Text(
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
    with open_store(db) as store:
        rows = campaigns.listing(store) if campaign is None else [campaigns.find(store, campaign)]
        reports = [_rebuild(host_principal(store, row), check, quiet=json) for row in rows]
    if json:
        print_json(reports)
    elif not reports:
        show("There is no campaign to rebuild.")
    if any(report["faults"] for report in reports):
        raise typer.Exit(1)


def _rebuild(principal: Principal, check: bool, quiet: bool) -> Json:
    faults: list[str] = []
    with progress_bar(principal.campaign.name) as progress:
        if check:
            faults = rebuilding.check(principal, progress)
        else:
            rebuilding.rebuild(principal, progress)
    report = campaigns.summary(principal.campaign) | {"faults": faults}
    if faults:
        warn(_DIFFERS(**report).say(principal.language))
    elif not quiet:
        show((_MATCHES if check else _REBUILT)(**report).say(principal.language))
    return report
