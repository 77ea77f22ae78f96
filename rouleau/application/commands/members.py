"""A campaign's members. All of it is for a GM."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from domain.engine.fields import MOST_CHARACTERS, Flag, Label, Model, Ref, Word
from domain.engine.parsing import CharacterIndex
from domain.engine.validation import M, validate
from domain.errors import NotFound, Refused
from domain.json import Json
from domain.language.names import printable
from domain.language.text import Text
from domain.visibility.disclosures import Role
from infrastructure.members import (
    Member,
    add_member,
    all_members,
    member_by_id,
    new_id,
    remove_member,
    renew_token,
    update_member,
)
from rouleau.application.commands.token_keys import KeyedRequest
from rouleau.application.principal import NO_MEMBER, Principal, is_id
from rouleau.application.store import now
from rouleau.application.unit_of_work import UnitOfWork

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


def invite(principal: Principal, raw: object, key: str | None = None) -> Json:
    """Gives the member and their `token`. The same `key` adds no second member."""
    principal.require_gm()
    keyed = KeyedRequest(principal.holder, key, raw) if key else None
    with principal.writing() as uow:
        if keyed and (first := keyed.repeat(uow.connection, uow.campaign.id)):
            return _view(uow, _member(uow, first.member)) | {"token": first.token}
        new = _read(uow, NewMember, raw)
        characters = _with_creation_seqs(uow, new.characters)
        member = Member(new_id(), new.name, new.role.role, characters, new.external_id)
        token = add_member(uow.connection, uow.campaign.id, member, now())
        if keyed:
            token = keyed.bind(uow.connection, uow.campaign.id, member.id, token)
        return _view(uow, member) | {"token": token}


def listing(principal: Principal) -> list[Json]:
    principal.require_gm()
    with principal.reading() as uow:
        return [_view(uow, one) for one in all_members(uow.connection, uow.campaign.id)]


def change(principal: Principal, id_: str, raw: object) -> Json:
    principal.require_gm()
    with principal.writing() as uow:
        member, changes = _member(uow, id_), _read(uow, MemberChanges, raw)
        if changes.role and changes.role is not RoleName.GM:
            _require_another_gm(uow, member)
        member = member._replace(
            name=changes.name or member.name,
            role=changes.role.role if changes.role else member.role,
        )
        if changes.characters is not None:
            member = member._replace(characters=_with_creation_seqs(uow, changes.characters))
        if "external_id" in changes.model_fields_set:
            member = member._replace(external_id=changes.external_id)
        update_member(uow.connection, uow.campaign.id, member)
        if not changes.new_token:
            return _view(uow, member)
        return _view(uow, member) | {"token": renew_token(uow.connection, uow.campaign.id, id_)}


def revoke(principal: Principal, id_: str) -> None:
    principal.require_gm()
    with principal.writing() as uow:
        _require_another_gm(uow, _member(uow, id_))
        remove_member(uow.connection, uow.campaign.id, id_)


def _read(uow: UnitOfWork, model: type[M], raw: object) -> M:
    index = CharacterIndex(uow.present.world.characters.values())
    return validate(model, raw, lambda name: index.identify(name).id)


def _with_creation_seqs(uow: UnitOfWork, ids: list[str]) -> dict[str, int]:
    return {id_: uow.present.world.characters[id_].created for id_ in ids}


def _member(uow: UnitOfWork, id_: str) -> Member:
    member = is_id(id_) and member_by_id(uow.connection, uow.campaign.id, id_)
    if not member:
        raise NotFound(NO_MEMBER(id=printable(id_)))
    return member


def _require_another_gm(uow: UnitOfWork, member: Member) -> None:
    everyone = all_members(uow.connection, uow.campaign.id)
    if [one.id for one in everyone if one.role == "gm"] == [member.id]:
        raise Refused(_LAST_GM(name=member.name))


def _view(uow: UnitOfWork, member: Member) -> Json:
    return member._asdict() | {"characters": member.characters_in(uow.present.world)}
