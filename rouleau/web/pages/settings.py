"""The Settings page: members, their links, the name and zone, the archive, leaving and erasing."""

from __future__ import annotations

import secrets

import segno
from markupsafe import Markup
from starlette.responses import Response

from domain.errors import AlreadyCreated, KeyReused, NotFound, Refused
from domain.json import Json
from domain.language.names import printable
from domain.language.text import Text
from rouleau.application.commands import archives, campaigns, members
from rouleau.application.principal import NO_MEMBER
from rouleau.formats.archive import MEDIA_TYPE
from rouleau.links import is_loopback, join_link
from rouleau.server.streaming import download
from rouleau.web import access
from rouleau.web.access import MEMBER_PATH
from rouleau.web.forms.controls import filled
from rouleau.web.routing import Member, done, page_router, queued
from rouleau.web.visitors import MemberVisitor

router = page_router(MEMBER_PATH)
_ALREADY_INVITED = Text(
    fr="Cette invitation est déjà faite. Fermez ceci, puis modifiez ce membre pour lui faire un "
    "nouveau lien.",
    en="This invitation already went through. Close this, then edit that member to make them a "
    "new link.",
)


@router.get("/settings")
def settings(visitor: Member) -> Response:
    everyone = members.listing(visitor.principal) if visitor.principal.is_gm else []
    response = visitor.render("pages/settings.html", members=everyone, roles=members.RoleName)
    if "hx-request" not in visitor.request.headers:
        # The home page's list follows a new name.
        access.sign_in(visitor.request, response, visitor.principal, visitor.token)
    return response


@router.get("/campaign")
def campaign(visitor: Member) -> Response:
    visitor.principal.require_gm()
    return visitor.render("dialogs/campaign.html")


@router.post("/campaign")
@queued
def save_campaign(visitor: Member) -> Response:
    wanted = {"name": visitor.not_blank("name"), "timezone": visitor.text("timezone")}
    campaigns.change(visitor.principal, wanted)
    # The name is in the page's title and header too.
    return done(go=f"{visitor.base}/settings")


@router.get("/member")
def member(visitor: Member) -> Response:
    """The form for a new member, or for the one of that `id`."""
    everyone, id_ = members.listing(visitor.principal), visitor.text("id")
    found = next((one for one in everyone if one["id"] == id_), None)
    if id_ and not found:
        raise NotFound(NO_MEMBER(id=printable(id_)))
    key = secrets.token_urlsafe(24)
    return visitor.render("dialogs/member.html", member=found, key=key, roles=members.RoleName)


def _member_fields(visitor: MemberVisitor) -> Json:
    wanted: Json = {name: text for name in ("name", "role") if (text := visitor.not_blank(name))}
    if wanted:
        wanted["characters"] = filled(visitor.data, "characters")
    return wanted


@router.post("/member")
@queued
def save_member(visitor: Member) -> Response:
    wanted = _member_fields(visitor)
    if id_ := visitor.text("id"):
        members.change(visitor.principal, id_, wanted)
        return done()
    try:
        invited = members.invite(visitor.principal, wanted, visitor.text("_key"))
    except (AlreadyCreated, KeyReused):
        raise Refused(_ALREADY_INVITED()) from None
    return _link(visitor, invited["name"], invited["token"])


@router.post("/member/link")
@queued
def renew_link(visitor: Member) -> Response:
    wanted = _member_fields(visitor) | {"new_token": True}
    renewed = members.change(visitor.principal, visitor.text("id") or "", wanted)
    own = renewed["id"] == visitor.principal.member.id
    response = _link(visitor, renewed["name"], renewed["token"], own=own)
    if own:
        access.sign_in(visitor.request, response, visitor.principal, renewed["token"])
        response.headers["X-CSRF-Token"] = access.csrf_token(renewed["token"])
    return response


@router.post("/member/revoke")
@queued
def revoke(visitor: Member) -> Response:
    members.revoke(visitor.principal, visitor.text("id") or "")
    return done()


@router.post("/link")
def own_link(visitor: Member) -> Response:
    return _link(visitor, visitor.principal.member.name, visitor.token, own=True)


def _link(visitor: MemberVisitor, name: str, token: str, *, own: bool = False) -> Response:
    request = visitor.request
    # Behind a proxy, only the browser knows the address that people use.
    base = visitor.context.base_url(request, request.headers.get("origin"))
    link = join_link(base, visitor.principal.campaign.id, token)
    response = visitor.render(
        "dialogs/link.html",
        leaving=own and visitor.text("leaving"),
        name=name,
        link=link,
        own=own,
        qr_code=Markup(segno.make_qr(link).svg_inline(light="#fff", omitsize=True)),
        local=is_loopback(link),
        listens_everywhere=visitor.context.listens_everywhere,
    )
    response.headers["HX-Trigger"] = "moved"
    return response


@router.get("/archive")
def archive(visitor: Member) -> Response:
    principal = visitor.principal
    return download(archives.export(principal), MEDIA_TYPE, archives.filename(principal))


@router.post("/erase")
@queued
def erase(visitor: Member) -> Response:
    campaigns.erase(visitor.principal, visitor.text("confirm"))
    return leave(visitor)


@router.post("/leave")
def leave(visitor: Member) -> Response:
    response = done(go="/")
    access.sign_out(visitor.request, response, visitor.base)
    return response
