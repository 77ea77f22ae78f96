"""`undo`, `redo`, `amend` and `rule`: changing the past."""

from __future__ import annotations

from collections.abc import Callable
from inspect import Signature, signature
from typing import Annotated, Any

import typer

from domain.errors import Refused
from domain.history import wording
from domain.history.entries import CREATION, HISTORY_TYPES
from domain.history.filters import EntryFilter
from domain.json import Json
from domain.language.text import Text
from rouleau.application.principal import Principal
from rouleau.application.queries import reading
from rouleau.cli.access import open_campaign
from rouleau.cli.entries import pages
from rouleau.cli.options import (
    AsJson,
    Campaign,
    Choices,
    Database,
    OnConflict,
    Preview,
    given,
    policies,
)
from rouleau.cli.sending import send
from rouleau.formats.assignments import parse_amendment

_NOTHING_PLAYED = Text(fr="Il n'y a rien à corriger.", en="There is nothing to amend.")
_NO_CONTEST = Text(fr="Aucune entrée n'est contestée.", en="No entry is contested.")
_WHICH_CONTEST = Text(
    fr="On conteste {entries} : donnez le numéro de celle à trancher.",
    en="There are contests of {entries}: give the number of the one to rule on.",
)

Seqs = Annotated[list[int] | None, typer.Argument(metavar="[SEQ]...", help="Default: the latest.")]


def _changing_the_past(make_request: Callable[..., Json]) -> Callable[..., None]:
    """Makes a command that sends the request, and has the flags that all four of them share.

    `make_request` takes a principal, then the command's own arguments and flags.
    """

    def command(
        context: typer.Context,
        campaign: Campaign,
        preview: Preview = False,
        on_conflict: OnConflict = None,
        choices: Choices = None,
        note: Annotated[str | None, typer.Option(metavar="TEXT", help="Why, for the log.")] = None,
        json: AsJson = False,
        db: Database = None,
        **own: Any,
    ) -> None:
        fields = given(note=note) | policies(on_conflict, choices)
        with open_campaign(db, campaign) as principal:
            send(context, principal, make_request(principal, **own) | fields, preview, json)

    # Typer reads a command's parameters from its signature, and has no way to share some.
    context, campaign, *flags, _ = signature(command, eval_str=True).parameters.values()
    _, *own = signature(make_request, eval_str=True).parameters.values()
    command.__signature__ = Signature([context, campaign, *own, *flags])  # type: ignore[attr-defined]
    command.__doc__ = make_request.__doc__
    return command


@_changing_the_past
def undo_command(
    _: Principal,
    seqs: Seqs = None,
    since: Annotated[
        int | None, typer.Option(metavar="SEQ", help="Undo everything recorded after this entry.")
    ] = None,
    following: Annotated[
        int | None,
        typer.Option(metavar="SEQ", help="Undo everything after this entry in the order of play."),
    ] = None,
) -> Json:
    """Take entries back, however old, and follow the consequences."""
    return given(type="undo", entries=seqs or None, since=since, following=following)


@_changing_the_past
def redo_command(
    _: Principal,
    seqs: Seqs = None,
    dependents: Annotated[
        bool, typer.Option("--dependents", help="Also those that were undone because these were.")
    ] = False,
) -> Json:
    """Put undone entries back, with their dice."""
    return given(type="redo", entries=seqs or None, dependents=dependents or None)


@_changing_the_past
def amend_command(
    principal: Principal,
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SEQ] FIELD=VALUE",
            help="The entry, or else the latest, and what to change: difficulty=9, dice.NAME=4.",
        ),
    ] = None,
    reroll: Annotated[bool, typer.Option("--reroll", help="Roll its dice again.")] = False,
) -> Json:
    """Correct an entry's fields or dice, and follow the consequences."""
    seq, fields = _split_seq(words or [])
    if not (fields or reroll):
        raise typer.BadParameter("Say what to amend: FIELD=VALUE, dice.NAME=FACE or --reroll.")
    amendment = _amendment(principal, _latest_played(principal) if seq is None else seq, fields)
    return given(type="amend", reroll=reroll or None) | amendment


@_changing_the_past
def rule_command(
    principal: Principal,
    words: Annotated[
        list[str],
        typer.Argument(
            metavar="[SEQ] DECISION [FIELD=VALUE]",
            help="The contested entry, if there are several; then stands, undo, reroll, or amend "
            "with what to change.",
        ),
    ],
    reason: Annotated[str | None, typer.Option(metavar="TEXT", help="Told to the table.")] = None,
) -> Json:
    """Settle a contest: its entry stands, or is undone, amended or rolled again."""
    seq, rest = _split_seq(words)
    if not rest or "=" in rest[0]:
        raise typer.BadParameter("Missing DECISION: stands, undo, amend or reroll.")
    decision, *fields = rest
    amendment = _amendment(principal, _only_contested(principal) if seq is None else seq, fields)
    return given(type="ruling", decision=decision, reason=reason) | amendment


def _split_seq(words: list[str]) -> tuple[int | None, list[str]]:
    has_seq = bool(words) and words[0].isdecimal() and len(words[0]) < 100
    return (int(words[0]), words[1:]) if has_seq else (None, words)


def _amendment(principal: Principal, seq: int, fields: list[str]) -> Json:
    command = reading.as_it_counts(reading.entry(principal, seq))["command"]
    return {"entry": seq} | parse_amendment(fields, principal.system, command)


def _latest_played(principal: Principal) -> int:
    for page in pages(principal, EntryFilter(descending=True)):
        for entry in page:
            if entry["status"] != "undone" and entry["type"] not in (CREATION, *HISTORY_TYPES):
                return int(entry["seq"])
    raise Refused(_NOTHING_PLAYED())


def _only_contested(principal: Principal) -> int:
    contested: set[int] = {one["entry"] for one in reading.state(principal)["contests"]}
    if len(contested) > 1:
        raise Refused(_WHICH_CONTEST(entries=wording.entries([*contested])))
    if not contested:
        raise Refused(_NO_CONTEST())
    return contested.pop()
