"""Installs the sample campaigns. The first line of a `demo.yaml` is `# <the campaign's name>`."""

from __future__ import annotations

import hashlib
from dataclasses import replace
from functools import partial
from itertools import chain, count
from pathlib import Path
from typing import Final, NamedTuple

from sqlalchemy.exc import IntegrityError

from domain.json import Json
from domain.language.names import name_key
from domain.rules import PACKAGES
from infrastructure.campaigns import CampaignRow, get_campaign
from infrastructure.members import Member, add_member, new_id
from rouleau.application.commands import campaigns, members
from rouleau.application.commands.creation import create_campaign
from rouleau.application.commands.handler import CommandHandler
from rouleau.application.commands.rebuilding import Progress
from rouleau.application.commands.scripts import play_steps
from rouleau.application.principal import Principal, host_principal
from rouleau.application.store import Store, now
from rouleau.application.unit_of_work import UnitOfWork
from rouleau.formats.script import ScriptStep, read_script
from rouleau.systems import SYSTEMS_FOLDER

# The external ids of the two members that are the demo's own.
_GM, _PLAYER = "demo-gm", "demo-player"
_PLAYER_NAME: Final = "Table 1"


class DemoTokens(NamedTuple):
    """A demo campaign, with a token for its GM and one for its player."""

    campaign: CampaignRow
    gm_token: str
    player_token: str


def systems() -> list[str]:
    return [system for system in PACKAGES if script_of(system).is_file()]


def script_of(system: str) -> Path:
    return SYSTEMS_FOLDER / system / "demo.yaml"


def id_of(system: str) -> str:
    """A demo is known by its id, never by its name, which anyone's campaign may bear."""
    return hashlib.sha256(f"rouleau demo {system}".encode()).hexdigest()[:16]


def install(store: Store, system: str, progress: Progress | None = None) -> None:
    """Plays the demo in one transaction, unless it is already there."""
    if _stored(store, system):
        return
    script = script_of(system)
    written = script.read_bytes()
    steps = read_script(written, script.name)
    name = _free_name(store, written.splitlines()[0].decode().removeprefix("#").strip())
    principal = campaigns.new_principal(store, name, system, "fr")
    principal = replace(
        principal,
        campaign=principal.campaign._replace(id=id_of(system)),
        member=principal.member._replace(external_id=_GM),
    )
    house_rules = principal.system.house_rules().model_dump(mode="json")
    try:
        create_campaign(
            principal,
            {"name": name, "system": system},
            house_rules,
            partial(_play, steps, progress),
        )
    except IntegrityError:
        # Another run may have got there first.
        if not _stored(store, system):
            raise


def _play(steps: list[ScriptStep], progress: Progress | None, handler: CommandHandler) -> None:
    """Plays the script, whose contests the demo's player sends, then gives that player a PC."""
    uow = handler.uow
    player = Member(new_id(), _PLAYER_NAME, "player", external_id=_PLAYER)
    play_steps(handler, steps, progress, replace(uow.principal, member=player, holder=player.id))
    player = player._replace(characters=_first_hero(uow))
    add_member(uow.connection, uow.campaign.id, player, now())


def _first_hero(uow: UnitOfWork) -> dict[str, int]:
    everyone = uow.present.world.characters.values()
    heroes = [one for one in everyone if one.kind == "pc" and not one.retired]
    return {hero.id: hero.created for hero in heroes[:1]}


def issue_tokens(store: Store, system: str) -> DemoTokens:
    """Tokens are not kept, so the demo's two members get new ones. Nobody else's changes."""
    principal = host_principal(store, campaigns.find(store, id_of(system)))
    with principal.reading() as uow:
        hero = list(_first_hero(uow))
    gm = {"external_id": _GM, "role": "gm", "name": principal.member.name}
    player = {"external_id": _PLAYER, "role": "player", "name": _PLAYER_NAME, "characters": hero}
    return DemoTokens(principal.campaign, _new_token(principal, gm), _new_token(principal, player))


def _new_token(principal: Principal, wanted: Json) -> str:
    for member in members.listing(principal):
        if all(member[key] == wanted[key] for key in ("external_id", "role")):
            return str(members.change(principal, member["id"], {"new_token": True})["token"])
    return str(members.invite(principal, wanted)["token"])


def _stored(store: Store, system: str) -> bool:
    with store.database.read() as connection:
        return get_campaign(connection, id_of(system)) is not None


def _free_name(store: Store, name: str) -> str:
    """A name that no campaign has, so that the user can still call their own by its name."""
    taken = {name_key(one.name) for one in campaigns.listing(store)}
    names = chain([name, f"{name} (démo)"], (f"{name} (démo {n})" for n in count(2)))
    return next(one for one in names if name_key(one) not in taken)
