"""Who sits at the table, their links, the archive, and the ways out."""

from __future__ import annotations

from starlette.responses import Response

from domain.errors import NotFound
from domain.json import Json
from domain.language.names import printable
from rouleau.application.commands import archives, campaigns, members
from rouleau.application.principal import NO_MEMBER
from rouleau.formats.archive import MEDIA_TYPE, filename
from rouleau.links import join_link
from rouleau.server.origins import is_local
from rouleau.server.streaming import download
from rouleau.web import access
from rouleau.web.forms.controls import filled
from rouleau.web.routing import SEAT, Pages, done
from rouleau.web.visitors import Visitor

pages = Pages()


@pages.get(f"{SEAT}/settings")
def settings(visitor: Visitor) -> Response:
    everyone = members.listing(visitor.principal) if visitor.principal.is_gm else []
    return visitor.show("pages/settings.html", members=everyone, roles=members.RoleName)


@pages.get(f"{SEAT}/member")
def member(visitor: Visitor) -> Response:
    """The form for a new member, or for the one of that `id`."""
    everyone, id_ = members.listing(visitor.principal), visitor.text("id")
    found = next((one for one in everyone if one["id"] == id_), None)
    if id_ and not found:
        raise NotFound(NO_MEMBER(id=printable(id_)))
    return visitor.show("dialogs/member.html", member=found, roles=members.RoleName)


@pages.post(f"{SEAT}/member", writes=True)
def save_member(visitor: Visitor) -> Response:
    wanted: Json = {name: text for name in ("name", "role") if (text := visitor.text(name))}
    wanted["characters"] = filled(visitor.data, "characters")
    if id_ := visitor.text("id"):
        members.change(visitor.principal, id_, wanted)
        return done()
    invited = members.invite(visitor.principal, wanted)
    return _link(visitor, invited["name"], invited["token"])


@pages.post(f"{SEAT}/member/link", writes=True)
def renew_link(visitor: Visitor) -> Response:
    renewed = members.change(visitor.principal, visitor.text("id") or "", {"new_token": True})
    own = renewed["id"] == visitor.principal.member.id
    response = _link(visitor, renewed["name"], renewed["token"], own=own)
    if own:
        access.remember(visitor.request, response, visitor.principal, renewed["token"])
        response.headers["X-CSRF-Token"] = access.csrf_token(renewed["token"])
    return response


@pages.post(f"{SEAT}/member/revoke", writes=True)
def revoke(visitor: Visitor) -> Response:
    members.revoke(visitor.principal, visitor.text("id") or "")
    return done()


@pages.post(f"{SEAT}/link")
def own_link(visitor: Visitor) -> Response:
    return _link(visitor, visitor.principal.member.name, visitor.token or "", own=True)


def _link(visitor: Visitor, name: str, token: str, *, own: bool = False) -> Response:
    request = visitor.request
    # Behind a proxy, only the browser knows the address that people use.
    origin = request.headers.get("origin") or str(request.base_url)
    link = join_link(origin, visitor.principal.campaign.id, token)
    response = visitor.show(
        "dialogs/link.html", name=name, link=link, own=own, local=is_local(request)
    )
    response.headers["HX-Trigger"] = "moved"
    return response


@pages.get(f"{SEAT}/archive")
def archive(visitor: Visitor) -> Response:
    principal = visitor.principal
    return download(archives.export(principal), MEDIA_TYPE, filename(principal.campaign.name))


@pages.post(f"{SEAT}/erase", writes=True)
def erase(visitor: Visitor) -> Response:
    campaigns.erase(visitor.principal, visitor.text("confirm"))
    return leave(visitor)


@pages.post(f"{SEAT}/leave")
def leave(visitor: Visitor) -> Response:
    response = done(go="/")
    access.forget(visitor.request, response, visitor.base, token=True)
    return response
