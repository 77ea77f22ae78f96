"""Getting in: the home page, a new or imported campaign, and a member's link."""

from __future__ import annotations

from typing import BinaryIO

from starlette.responses import Response

from domain.errors import Unauthorized
from domain.language.text import Text
from domain.rules import PACKAGES, rule_system
from rouleau.application.commands import archives, campaigns
from rouleau.application.principal import authenticate
from rouleau.server.bodies import uploaded
from rouleau.server.origins import is_local
from rouleau.web import access
from rouleau.web.routing import Anyone, Uploader, done, page_router
from rouleau.web.visitors import Visitor

router = page_router()
_BAD_LINK = Text(
    fr="Ce lien n'ouvre aucune table : il est incomplet, ou il a été remplacé. "
    "Demandez-en un nouveau au MJ.",
    en="This link opens no table: it is incomplete, or it has been replaced. "
    "Ask the GM for a new one.",
)


@router.get("/")
def home(visitor: Anyone) -> Response:
    return visitor.render(
        "pages/home.html",
        recent=access.memberships(visitor.request),
        systems={name: rule_system(name) for name in PACKAGES},
        needs_host_token=bool(visitor.context.settings.host_token),
        is_local=is_local(visitor.request),
    )


@router.post("/new")
def create(visitor: Anyone) -> Response:
    visitor.context.require_host(visitor.request, visitor.text("host_token"))
    fields = ("name", "system", "language", "timezone")
    wanted = {name: text for name in fields if (text := visitor.text(name))}
    created = campaigns.create(visitor.context.store, wanted)
    return enter_campaign(visitor, created["id"], created["gm_token"])


@router.post("/import")
async def import_campaign(visitor: Uploader) -> Response:
    def read(file: BinaryIO) -> Response:
        imported = archives.import_archive(visitor.context.store, file)
        return enter_campaign(visitor, imported["id"], imported["gm_token"], is_copy=True)

    async with uploaded(visitor.request) as file:
        return await visitor.context.run_import(lambda: read(file))


@router.get("/join/{campaign}")
def join_page(visitor: Anyone, campaign: str) -> Response:
    """The page of a member's link. Its script posts the token, which is in the URL's fragment."""
    known = [one for one in access.memberships(visitor.request) if one.campaign == campaign]
    return visitor.render("pages/join.html", known=known)


@router.post("/join/{campaign}")
def join(visitor: Anyone, campaign: str) -> Response:
    # Chat apps take the punctuation that follows a link for a part of it.
    token = (visitor.text("token") or "").rstrip(".,;:!?)]>»")
    try:
        return enter_campaign(visitor, campaign, token)
    except Unauthorized:
        raise Unauthorized(_BAD_LINK()) from None


def enter_campaign(
    visitor: Visitor, campaign: str, token: str, *, is_copy: bool = False
) -> Response:
    """Signs the browser in with a token, and sends it to that member's Table page."""
    principal = authenticate(visitor.context.store, campaign, token)
    response = done(go=access.Membership.of(principal).address + ("?copy=new" if is_copy else ""))
    access.sign_in(visitor.request, response, principal, token)
    return response
