"""`redact`."""

from __future__ import annotations

from typing import Annotated

import typer

from domain.history import wording
from domain.json import Json
from domain.language.text import Language, Text
from rouleau.application.commands import redactions
from rouleau.cli.access import open_campaign
from rouleau.cli.members import one_member
from rouleau.cli.options import AsJson, Campaign, Database, Preview, given
from rouleau.cli.streams import print_json
from rouleau.cli.terminal import grid, show

_NAMES = Text(fr="Noms à caviarder : {names}.", en="Names to blank: {names}.")
_ENTRIES = Text(fr="Cela touche {entries}.", en="It touches {entries}.")
_MORE = Text(fr="Et {n} {n|autre texte|autres textes}.", en="And {n} more {n|text|texts}.")
_NONCES = Text(
    fr="Les dés de {n} {n|entrée|entrées} ne pourront plus être vérifiés.",
    en="The dice of {n} {n|entry|entries} can then no longer be checked.",
)
_NOTHING = Text(fr="Il n'y a rien à caviarder.", en="There is nothing to blank.")
_COLUMNS = (Text(fr="Entrée", en="Entry"), Text(fr="Texte", en="Text"))


def redact_command(
    campaign: Campaign,
    entries: Annotated[
        list[int] | None,
        typer.Argument(metavar="[SEQ]...", help="The entries whose free text is to go."),
    ] = None,
    member: Annotated[
        str | None,
        typer.Option(
            "--member",
            metavar="MEMBER",
            help="A name or an id, even of someone removed: their name and all that they typed.",
        ),
    ] = None,
    preview: Preview = False,
    json: AsJson = False,
    db: Database = None,
) -> None:
    """Blank a member's name and words, or those of some entries. There is no way back."""
    with open_campaign(db, campaign) as principal:
        id_ = member and one_member(redactions.authors(principal), member)["id"]
        wanted = given(member=id_, entries=entries or None)
        answer = (redactions.preview if preview else redactions.redact)(principal, wanted)
    if json:
        print_json(answer)
    elif preview:
        _show_preview(answer, principal.language)
    else:
        show(answer["text"])


def _show_preview(preview: Json, language: Language) -> None:
    if preview["texts"]:
        rows = [[str(one["seq"]), one["text"]] for one in preview["texts"]]
        show(grid(rows, [column.say(language) for column in _COLUMNS]))
    phrases = (
        _MORE(n=preview["more_texts"] or None),
        _NAMES(names=preview["names"]),
        _ENTRIES(entries=wording.entries(preview["entries"])),
        _NONCES(n=preview["nonces"] or None),
    )
    for line in [*filter(None, (one.say(language) for one in phrases))] or [_NOTHING.say(language)]:
        show(line)
