"""`invite`, `members` and `revoke`."""

from __future__ import annotations

import sys
from typing import Annotated, Final
from urllib.parse import urlsplit

import typer

from domain.errors import Invalid, NotFound
from domain.json import Json
from domain.language.names import name_key, unknown
from domain.language.text import Text
from rouleau.application.commands import members
from rouleau.application.commands.members import RoleName
from rouleau.application.principal import Principal
from rouleau.cli.access import open_campaign
from rouleau.cli.entries import formatter_for
from rouleau.cli.options import LOCAL_URL, AsJson, Campaign, Database, ServerUrl, given
from rouleau.cli.qr_codes import qr_code
from rouleau.cli.streams import print_json
from rouleau.cli.terminal import grid, show, show_whole
from rouleau.links import is_loopback, with_link
from rouleau.network import http_url, network_addresses

_LINK = Text(
    fr="Lien pour {name} ({role}[ : {characters}]). Il ne sera plus affiché :",
    en="The link for {name} ({role}[: {characters}]). It is shown only this once:",
)
_TOKEN = Text(fr="Jeton pour l'API : {token}", en="Token for the API: {token}")
_THIS_MACHINE_ONLY = Text(
    fr="Ce lien ne s'ouvre que sur cet ordinateur. Pour un téléphone, lancez « rouleau serve "
    "--lan », et ajoutez --lan à l'invitation.",
    en="This link opens on this computer only. For a phone, run “rouleau serve --lan”, and add "
    "--lan to the invitation.",
)
_NO_NETWORK = Text(
    fr="Cet ordinateur n'est sur aucun réseau : rejoignez d'abord le Wi-Fi.",
    en="This computer is on no network: join the Wi-Fi first.",
)
_REVOKED = Text(
    fr="Le lien et le jeton {name:de} ne fonctionnent plus.",
    en="{name}'s link and token no longer work.",
)
_A_MEMBER = Text(fr="Membre", en="Member")
_AMBIGUOUS = Text(
    fr="Plusieurs membres s'appellent « {name} » : donnez l'un des identifiants {ids}.",
    en="Several members are called “{name}”: give one of the ids {ids}.",
)
_COLUMNS: Final = (
    Text(fr="Nom", en="Name"),
    Text(fr="Rôle", en="Role"),
    Text(fr="Personnages", en="Characters"),
    Text(fr="Identifiant", en="Id"),
)


def invite_command(
    campaign: Campaign,
    name: Annotated[str, typer.Argument(metavar="NAME", help="The new member's name.")],
    role: Annotated[
        str, typer.Option("--role", metavar="ROLE", help="player, spectator or gm.")
    ] = "player",
    characters: Annotated[
        list[str] | None,
        typer.Option("--character", metavar="NAME", help="Whom they play. May be repeated."),
    ] = None,
    external_id: Annotated[
        str | None, typer.Option(metavar="ID", help="Their id elsewhere, for a chat bot.")
    ] = None,
    url: ServerUrl = LOCAL_URL,
    lan: Annotated[
        bool, typer.Option("--lan", help="Link to this machine's address on the home network.")
    ] = False,
    json: AsJson = False,
    db: Database = None,
) -> None:
    """Add a member, and print their link, its QR code and their token."""
    wanted = given(name=name, role=role, characters=characters, external_id=external_id)
    with open_campaign(db, campaign) as principal:
        url = _on_network(url) if lan and is_loopback(url) else url
        member, say = members.invite(principal, wanted), formatter_for(principal)
    member = with_link(member, url, principal.campaign.id)
    if json:
        print_json(member)
        return
    played = [say.name(id_) for id_ in member["characters"]]
    show(say(_LINK, name=member["name"], role=RoleName(member["role"]), characters=played))
    show_whole(member["link"])
    show_whole(say(_TOKEN, token=member["token"]))
    if sys.stdout.isatty() or not is_loopback(url):
        typer.echo(qr_code(member["link"]), sys.stdout)
        if is_loopback(url):
            show(say(_THIS_MACHINE_ONLY))


def _on_network(local_url: str) -> str:
    try:
        port = urlsplit(local_url).port or 80
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--url") from None
    for address in network_addresses():
        return http_url(address, port)
    raise Invalid(_NO_NETWORK())


def members_command(campaign: Campaign, json: AsJson = False, db: Database = None) -> None:
    """List the members."""
    with open_campaign(db, campaign) as principal:
        found, say = members.listing(principal), formatter_for(principal)
    if json:
        print_json({"members": found})
        return
    rows = [
        [one["name"], say(RoleName(one["role"]).text), say.value(one["characters"]), one["id"]]
        for one in found
    ]
    show(grid(rows, [say(column) for column in _COLUMNS]))


def revoke_command(
    campaign: Campaign,
    member: Annotated[str, typer.Argument(metavar="MEMBER", help="Their name or their id.")],
    db: Database = None,
) -> None:
    """Remove a member. Their link and token stop working."""
    with open_campaign(db, campaign) as principal:
        found = member_named(principal, member)
        members.revoke(principal, found["id"])
    show(_REVOKED.say(principal.language, name=found["name"]))


def member_named(principal: Principal, name_or_id: str) -> Json:
    return one_member(members.listing(principal), name_or_id)


def one_member(known: list[Json], name_or_id: str) -> Json:
    found = [one for one in known if one["id"] == name_or_id.strip()]
    found = found or [one for one in known if name_key(one["name"]) == name_key(name_or_id)]
    if not found:
        raise NotFound(unknown(_A_MEMBER, name_or_id, [one["name"] for one in known]))
    if len(found) > 1:
        raise Invalid(_AMBIGUOUS(name=found[0]["name"], ids=[one["id"] for one in found]))
    return found[0]
