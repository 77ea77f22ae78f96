"""`do` and `roll`: playing one command."""

from __future__ import annotations

import re
from typing import Annotated, Any

import typer

from rouleau.application.principal import Principal
from rouleau.cli.access import open_campaign
from rouleau.cli.options import (
    AsJson,
    Campaign,
    Choices,
    Database,
    Fields,
    OnConflict,
    Preview,
    policies,
)
from rouleau.cli.sending import send
from rouleau.formats.assignments import parse_assignments
from rouleau.formats.coercion import command_type, expected_by

_FIELD = re.compile(r"[a-z_]{2,}(\.[^=]*)?=")


def do_command(
    context: typer.Context,
    campaign: Campaign,
    type_: Annotated[
        str, typer.Argument(metavar="TYPE", help="`rouleau systems SYSTEM` lists them.")
    ],
    fields: Fields = None,
    preview: Preview = False,
    on_conflict: OnConflict = None,
    choices: Choices = None,
    json: AsJson = False,
    db: Database = None,
) -> None:
    """Play one command."""
    with open_campaign(db, campaign) as principal:
        command = read_command(principal, type_, fields or []) | policies(on_conflict, choices)
        send(context, principal, command, preview, json)


def roll_command(
    context: typer.Context,
    campaign: Campaign,
    words: Annotated[
        list[str],
        typer.Argument(metavar="FORMULA [FIELD=VALUE]...", help="Such as 2d6+3, or '4d6kh3>=12'."),
    ],
    json: AsJson = False,
    db: Database = None,
) -> None:
    """Roll a dice formula."""
    fields = [word for word in words if _FIELD.match(word)]
    if formula := [word for word in words if word not in fields]:
        fields.insert(0, "formula=" + " ".join(formula))
    with open_campaign(db, campaign) as principal:
        send(context, principal, read_command(principal, "roll", fields), False, json)


def read_command(principal: Principal, type_: str, fields: list[str]) -> dict[str, Any]:
    """The command that a type and its `field=value` arguments stand for."""
    type_ = command_type(principal.system, type_)
    return parse_assignments([f"type={type_}", *fields], expected_by(principal.system, type_))
