"""`do`, `roll`, `undo` and `redo`: one command each."""

from __future__ import annotations

import re
from typing import Annotated, Any

import typer

from domain.errors import Conflicting
from domain.json import Json
from domain.language.text import Text
from rouleau.application.commands import playing
from rouleau.application.principal import Principal
from rouleau.application.queries import previews
from rouleau.cli.access import seated
from rouleau.cli.entries import entries_block, formatter_for
from rouleau.cli.options import AsJson, Campaign, Database, Fields, Preview, given
from rouleau.cli.plans import plan_blocks, plan_of
from rouleau.cli.streams import print_json
from rouleau.cli.terminal import show, styled
from rouleau.formats.assignments import parse_assignments
from rouleau.formats.formatter import Formatter
from rouleau.formats.shapes import command_shape, command_type

_ACCEPTED = Text(
    fr="Aperçu : cette commande serait acceptée. Rien n'est enregistré.",
    en="Preview: this command would be accepted. Nothing is recorded.",
)
_PREVIEW = Text(fr="Aperçu : rien n'est enregistré.", en="Preview: nothing is recorded.")
_IF_CASCADED = Text(
    fr="Ce que ferait --on-conflict cascade :", en="What --on-conflict cascade would do:"
)
_CHOOSE = Text(
    fr="Ajoutez --on-conflict cascade pour annuler aussi les entrées en conflit, "
    "ou --on-conflict recompute pour les décider à nouveau.",
    en="Add --on-conflict cascade to undo the entries in conflict too, "
    "or --on-conflict recompute to decide them again.",
)
_FIELD = re.compile(r"[a-z_]{2,}(\.[^=]*)?=")

Seqs = Annotated[list[int] | None, typer.Argument(metavar="[SEQ]...", help="Default: the latest.")]
OnConflict = Annotated[
    str | None,
    typer.Option(
        metavar="POLICY",
        help="If later entries no longer hold: stop (the default), cascade or recompute.",
    ),
]
Note = Annotated[str | None, typer.Option(metavar="TEXT", help="Why, for the log.")]


def do_command(
    campaign: Campaign,
    type_: Annotated[
        str, typer.Argument(metavar="TYPE", help="`rouleau systems SYSTEM` lists them.")
    ],
    fields: Fields = None,
    preview: Preview = False,
    on_conflict: OnConflict = None,
    json: AsJson = False,
    db: Database = None,
) -> None:
    """Play one command."""
    with seated(db, campaign) as principal:
        command = typed(principal, type_, fields or []) | given(on_conflict=on_conflict)
        _send(principal, command, preview, json)


def roll_command(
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
    with seated(db, campaign) as principal:
        _send(principal, typed(principal, "roll", fields), False, json)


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
    with seated(db, campaign) as principal:
        _send(principal, {"type": "undo"} | fields, preview, json)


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
    with seated(db, campaign) as principal:
        _send(principal, {"type": "redo"} | fields, preview, json)


def typed(principal: Principal, type_: str, fields: list[str]) -> dict[str, Any]:
    type_ = command_type(principal.system, type_)
    return parse_assignments([f"type={type_}", *fields], command_shape(principal.system, type_))


def _send(principal: Principal, command: Json, preview: bool, json: bool) -> None:
    # Read first, since an undone character takes their name with them.
    earlier = formatter_for(principal)
    try:
        answer = (previews.preview if preview else playing.play)(principal, command)
    except Conflicting as refusal:
        if not json:
            show(earlier(_IF_CASCADED), *plan_blocks(principal, earlier, refusal.extra["plan"]), "")
        raise
    if json:
        print_json(answer)
        return
    later = formatter_for(principal)
    say = Formatter(
        principal.language, principal.system, lambda id_: later.name_of(id_) or earlier.name_of(id_)
    )
    if preview:
        plan = answer["result"]
        show(styled(say(_PREVIEW if plan else _ACCEPTED), "yellow"))
    else:
        plan = plan_of(answer)
        show(entries_block(say, [answer]))
    if plan:
        show(*plan_blocks(principal, say, plan))
        if preview and plan["conflicts"] and "on_conflict" not in command:
            show("", say(_CHOOSE))
