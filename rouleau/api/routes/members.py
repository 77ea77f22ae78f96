"""Who sits at the table."""

from __future__ import annotations

from domain.json import Json
from rouleau.api.operations import CAMPAIGN, Call, Operations
from rouleau.application.commands import members

route = Operations("Members")
_MEMBERS = f"{CAMPAIGN}/members"
_MEMBER = f"{_MEMBERS}/{{member}}"


@route(f"POST {_MEMBERS}", "gm", body="NewMember", answers={201: "InvitedMember"})
def invite_member(call: Call) -> Json:
    """Add a member. Their token is shown only this once."""
    return members.invite(call.principal, call.json())


@route(f"GET {_MEMBERS}", "gm", answers={200: "Members"})
def list_members(call: Call) -> Json:
    """List the members, oldest first."""
    return {"members": members.listing(call.principal)}


@route(f"PATCH {_MEMBER}", "gm", body="MemberChanges", answers={200: "Member"}, refusals=(409,))
def change_member(call: Call) -> Json:
    """Change a member, or replace their token."""
    return members.change(call.principal, call.path["member"], call.json())


@route(f"DELETE {_MEMBER}", "gm", answers={204: None}, refusals=(409,))
def revoke_member(call: Call) -> None:
    """Remove a member. Their token stops working, and their streams end."""
    members.revoke(call.principal, call.path["member"])
