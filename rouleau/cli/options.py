"""The arguments and flags that many commands share."""

from __future__ import annotations

import os
from typing import Annotated, Any, Final

import typer

from rouleau import settings
from rouleau.cli.streams import as_path
from rouleau.links import parse_public_url

PORT: Final = 8000
LOCAL_URL: Final = f"http://127.0.0.1:{PORT}"
_PUBLIC_URL: Final = "ROULEAU_PUBLIC_URL"


def _inherited(context: typer.Context, given: str | None) -> str | None:
    """`--db` may also stand before the command's name."""
    return given or (context.parent.params["db"] if context.parent else None)


def _server_url(given: str) -> str:
    """The variable is held to the server's rule. The flag takes any text, as it always has."""
    if given != os.environ.get(_PUBLIC_URL):
        return given
    try:
        return parse_public_url(given.strip() or LOCAL_URL)
    except ValueError:
        raise typer.BadParameter("give an address with no path: https://example.org.") from None


Database = Annotated[
    str | None,
    typer.Option(
        "--db",
        metavar="URL",
        callback=_inherited,
        help="An SQLite file or a database URL. Default: ROULEAU_DATABASE_URL, or your own file.",
    ),
]
Campaign = Annotated[str, typer.Argument(metavar="CAMPAIGN", help="Its name or its id.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, in the shape of the API.")]
Fields = Annotated[
    list[str] | None,
    typer.Argument(metavar="[FIELD=VALUE]...", help="Dots nest: counters.gold=3."),
]
Session = Annotated[int | None, typer.Option(metavar="N", help="Only this game session.")]
ForTable = Annotated[
    bool, typer.Option("--table", help="Only what the players may see, to hand to them.")
]
Overwrite = Annotated[bool, typer.Option("--force", help="Replace the file if there is one.")]
Preview = Annotated[bool, typer.Option("--preview", help="Record nothing: say what would happen.")]
OnConflict = Annotated[
    str | None,
    typer.Option(
        metavar="POLICY",
        help="If later entries no longer hold: keep (the story stands), cascade (undo them too), "
        "recompute (decide them again), or stop, the default.",
    ),
]
Choices = Annotated[
    list[str] | None,
    typer.Option(
        "--choice",
        metavar="SEQ=POLICY",
        help="keep, cascade or recompute, for that entry alone. May be repeated.",
    ),
]
ServerUrl = Annotated[
    str,
    typer.Option(
        "--url",
        metavar="URL",
        envvar=_PUBLIC_URL,
        callback=_server_url,
        help="Where the server is reached, for the link.",
    ),
]


def database_url(db: str | None) -> str:
    return settings.database_url(db and as_path(db))


def given(**fields: Any) -> dict[str, Any]:
    """The flags that were typed, as the fields of a request."""
    return {name: value for name, value in fields.items() if value is not None}


def policies(on_conflict: str | None, choices: list[str] | None) -> dict[str, Any]:
    """`--on-conflict` and each `--choice`, as the fields of a request."""
    by_seq: dict[str, str] = {}
    for choice in choices or ():
        seqs, equals, policy = choice.partition("=")
        if not equals:
            raise typer.BadParameter("give SEQ=POLICY, such as 12=keep.", param_hint="--choice")
        by_seq |= {seq.strip(): policy.strip() for seq in seqs.split(",")}
    return given(on_conflict=on_conflict, choices=by_seq or None)
