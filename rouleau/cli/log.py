"""`log`: the entries, filtered."""

from __future__ import annotations

from collections.abc import Iterable
from enum import StrEnum
from typing import Annotated
from urllib.parse import urlencode

import typer

from domain.engine.fields import Label, Model, Natural, Prose, Seq, Word, whole
from domain.engine.validation import validate
from domain.history.entries import CREATION, REDACTION
from domain.history.filters import EntryFilter
from domain.json import Json
from domain.language.names import find
from domain.language.text import Text
from rouleau.application.principal import Principal
from rouleau.application.queries import reading
from rouleau.cli.access import open_campaign
from rouleau.cli.entries import entries_block, formatter_for, pages
from rouleau.cli.members import member_named
from rouleau.cli.options import AsJson, Campaign, Database, Session, given
from rouleau.cli.streams import as_json
from rouleau.cli.terminal import show, styled

_A_COMMAND = Text(fr="Commande", en="Command")
_NONE = Text(fr="Aucune entrée ne correspond.", en="No entry matches.")
_MORE = Text(
    fr="Il y en a d'autres : ajoutez --{side} {seq}, ou --all.",
    en="There are more: add --{side} {seq}, or --all.",
)


class Order(StrEnum):
    ASC, DESC = "asc", "desc"


class _Status(Word):
    ACTIVE = "active", "active"
    UNDONE = "undone", "annulée", "undone", "annulé"
    AMENDED = "amended", "corrigée", "amended", "corrigé"


class _Wanted(Model):
    after: Annotated[int, whole(0, 2**31 - 1)] | None = None
    before: Seq | None = None
    limit: Annotated[int, whole(1, 1000)]
    character: Prose | None = None
    session: Natural | None = None
    encounter: Seq | None = None
    status: _Status | None = None
    q: Prose | None = None
    by: Label | None = None


def log_command(
    campaign: Campaign,
    character: Annotated[str | None, typer.Option(metavar="NAME", help="Only theirs.")] = None,
    type_: Annotated[
        str | None, typer.Option("--type", metavar="TYPE", help="Only this command.")
    ] = None,
    by: Annotated[
        str | None, typer.Option(metavar="MEMBER", help="Only what they sent: a name or an id.")
    ] = None,
    session: Session = None,
    encounter: Annotated[
        int | None, typer.Option(metavar="SEQ", help="Only the encounter that this entry opened.")
    ] = None,
    status: Annotated[
        str | None, typer.Option("--status", metavar="STATUS", help="active, undone or amended.")
    ] = None,
    search: Annotated[
        str | None, typer.Option("--search", "-q", metavar="WORDS", help="Only with these words.")
    ] = None,
    after: Annotated[
        int | None, typer.Option(metavar="SEQ", help="The first ones after this entry.")
    ] = None,
    before: Annotated[
        int | None, typer.Option(metavar="SEQ", help="The last ones before this entry.")
    ] = None,
    limit: Annotated[
        int, typer.Option("--limit", "-n", metavar="N", help="How many, up to 1000.")
    ] = 500,
    everything: Annotated[bool, typer.Option("--all", help="With no limit.")] = False,
    order: Annotated[Order, typer.Option(help="desc puts the newest first.")] = Order.ASC,
    json: AsJson = False,
    db: Database = None,
) -> None:
    """Show the latest entries, or those that match."""
    with open_campaign(db, campaign) as principal:
        flags = given(after=after, before=before, character=character, session=session)
        flags |= given(encounter=encounter, status=status, q=search, by=by, limit=limit)
        wanted = EntryFilter(**validate(_Wanted, flags).model_dump(mode="json"))
        if type_ is not None:
            types = [CREATION, REDACTION, *principal.system.commands]
            wanted = wanted._replace(type=find(_A_COMMAND, type_, types))
        if wanted.by is not None:
            wanted = wanted._replace(by=_author(principal, wanted.by))
        if everything:
            print_log(
                principal, pages(principal, wanted._replace(descending=order is Order.DESC)), json
            )
            return
        found, following = reading.entries(principal, wanted._replace(descending=after is None))
        found.sort(key=lambda entry: entry["seq"], reverse=order is Order.DESC)
        print_log(principal, [found], json, following)


def _author(principal: Principal, name: str) -> str:
    """A removed member, like this command line's own `host`, has only an id left."""
    if reading.entries(principal, EntryFilter(by=name, limit=1)).entries:
        return name
    return str(member_named(principal, name)["id"])


def print_log(
    principal: Principal,
    found: Iterable[list[Json]],
    json: bool,
    following: EntryFilter | None = None,
) -> None:
    if json:
        _print_json(found, following and _path_of(principal, following))
        return
    say, width = formatter_for(principal), len(str(principal.campaign.last_seq))
    for page in found:
        show(entries_block(say, page, width) if page else say(_NONE))
    if following:
        side = "before" if following.descending else "after"
        show(styled(say(_MORE, side=side, seq=getattr(following, side)), "dim"))


def _print_json(found: Iterable[list[Json]], following: str | None) -> None:
    """One entry a line, as they come."""
    opening, comma = '{"entries": [', ""
    for page in found:
        print(opening, end="")
        opening = ""
        for entry in page:
            print(f"{comma}\n  {as_json(entry)}", end="")
            comma = ","
    print(f'\n], "next": {as_json(following)}}}')


def _path_of(principal: Principal, following: EntryFilter) -> str:
    query = given(**following._asdict())
    query["order"] = Order.DESC if query.pop("descending") else Order.ASC
    return f"/v1/campaigns/{principal.campaign.id}/entries?{urlencode(query)}"
