"""A campaign's members and their tokens."""

from typing import Annotated

from fastapi import Path, Response

from rouleau.api.dependencies import BaseUrl, Gm, RawBody
from rouleau.api.idempotency import TOKEN_KEY, IdempotencyKey
from rouleau.api.responses.campaigns import InvitedMember, Member, Members
from rouleau.api.route_docs import json_body, member_refusals
from rouleau.api.routing import CAMPAIGN, api_router, json_response, no_content
from rouleau.application.commands import members
from rouleau.formats.json_reader import parse_json
from rouleau.links import with_link

router = api_router("Members")
_MEMBERS = f"{CAMPAIGN}/members"
_MEMBER = f"{_MEMBERS}/{{member}}"
MemberId = Annotated[str, Path(description="A member's id.")]


@router.post(
    _MEMBERS,
    status_code=201,
    response_model=InvitedMember,
    responses=member_refusals(409, 413),
    openapi_extra=json_body("NewMember") | TOKEN_KEY,
)
def invite_member(caller: Gm, body: RawBody, key: IdempotencyKey, base: BaseUrl) -> Response:
    """Add a member. Their token is shown only this once. For a GM only."""
    invited = members.invite(caller.authenticate(), parse_json(body), key)
    return json_response(with_link(invited, base, caller.campaign), 201)


@router.get(_MEMBERS, response_model=Members, responses=member_refusals())
def list_members(caller: Gm) -> Response:
    """List the members, oldest first. For a GM only."""
    return json_response({"members": members.listing(caller.authenticate())})


@router.patch(
    _MEMBER,
    response_model=Member,
    responses=member_refusals(409, 413),
    openapi_extra=json_body("MemberChanges"),
)
def change_member(caller: Gm, member: MemberId, body: RawBody, base: BaseUrl) -> Response:
    """Change a member, or replace their token. For a GM only."""
    changed = members.change(caller.authenticate(), member, parse_json(body))
    return json_response(with_link(changed, base, caller.campaign))


@router.delete(_MEMBER, status_code=204, responses=member_refusals(409))
def revoke_member(caller: Gm, member: MemberId) -> Response:
    """Remove a member. Their token stops working, and their streams end. For a GM only."""
    members.revoke(caller.authenticate(), member)
    return no_content()
