"""Who sits at the table. All of it is for a GM."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from domain.errors import NotFound, Refused
from domain.fields import MOST_CHARACTERS, Flag, Label, Model, Ref, Word
from domain.history.minutes import Role
from domain.names import printable
from domain.parsing import Roster
from domain.state import Json
from domain.text import Text
from domain.validation import M, validate
from infrastructure import registry
from infrastructure.registry import Member
from rouleau.service.seats import NO_MEMBER, Seat, Visit, is_id
from rouleau.service.store import now

_LAST_GM = Text(
    fr="{name} est le dernier MJ : nommez-en un autre d'abord.",
    en="{name} is the last GM: add another first.",
)
_Characters = Annotated[list[Ref], Field(max_length=MOST_CHARACTERS)]


class RoleName(Word):
    GM = "gm", "MJ", "GM", "meneur", "meneuse"
    PLAYER = "player", "joueur", "player", "joueuse"
    SPECTATOR = "spectator", "spectateur", "spectator", "spectatrice"

    @property
    def role(self) -> Role:
        return "gm" if self is RoleName.GM else "player" if self is RoleName.PLAYER else "spectator"


class NewMember(Model):
    name: Label
    role: RoleName = RoleName.PLAYER
    characters: _Characters = []
    external_id: Label | None = None


class MemberChanges(Model):
    """`new_token` revokes the member's token and gives another."""

    name: Label | None = None
    role: RoleName | None = None
    characters: _Characters | None = None
    external_id: Label | None = None
    new_token: Flag = False


def invite(seat: Seat, raw: object) -> Json:
    """Gives the member and their `token`, which is shown only this once."""
    seat.require_gm()
    with seat.writing() as visit:
        new = _read(visit, NewMember, raw)
        characters = _bound(visit, new.characters)
        member = Member(registry.new_id(), new.name, new.role.role, characters, new.external_id)
        token = registry.add_member(visit.connection, visit.campaign.id, member, now())
    return _view(member) | {"token": token}


def listing(seat: Seat) -> list[Json]:
    seat.require_gm()
    with seat.reading() as visit:
        return [_view(one) for one in registry.all_members(visit.connection, visit.campaign.id)]


def change(seat: Seat, id_: str, raw: object) -> Json:
    seat.require_gm()
    with seat.writing() as visit:
        member, changes = _member(visit, id_), _read(visit, MemberChanges, raw)
        if changes.role and changes.role is not RoleName.GM:
            _require_another_gm(visit, member)
        member = member._replace(
            name=changes.name or member.name,
            role=changes.role.role if changes.role else member.role,
        )
        if changes.characters is not None:
            member = member._replace(characters=_bound(visit, changes.characters))
        if "external_id" in changes.model_fields_set:
            member = member._replace(external_id=changes.external_id)
        registry.update_member(visit.connection, visit.campaign.id, member)
        if not changes.new_token:
            return _view(member)
        return _view(member) | {
            "token": registry.renew_token(visit.connection, visit.campaign.id, id_)
        }


def revoke(seat: Seat, id_: str) -> None:
    seat.require_gm()
    with seat.writing() as visit:
        _require_another_gm(visit, _member(visit, id_))
        registry.remove_member(visit.connection, visit.campaign.id, id_)


def _read(visit: Visit, model: type[M], raw: object) -> M:
    roster = Roster(visit.present.world.characters.values())
    return validate(model, raw, lambda name: roster.identify(name).id)


def _bound(visit: Visit, ids: list[str]) -> dict[str, int]:
    return {id_: visit.present.world.characters[id_].created for id_ in ids}


def _member(visit: Visit, id_: str) -> Member:
    member = is_id(id_) and registry.member_by_id(visit.connection, visit.campaign.id, id_)
    if not member:
        raise NotFound(NO_MEMBER(id=printable(id_)))
    return member


def _require_another_gm(visit: Visit, member: Member) -> None:
    everyone = registry.all_members(visit.connection, visit.campaign.id)
    if [one.id for one in everyone if one.role == "gm"] == [member.id]:
        raise Refused(_LAST_GM(name=member.name))


def _view(member: Member) -> Json:
    return member._asdict() | {"characters": list(member.characters)}
