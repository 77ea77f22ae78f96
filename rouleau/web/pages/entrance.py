"""Getting in: the home page, a new or imported campaign, and a member's link."""

from __future__ import annotations

from typing import BinaryIO

from starlette.responses import Response

from domain.errors import Unauthorized
from domain.language.text import Text
from domain.rules import PACKAGES, rule_system
from rouleau.application.commands import archives, campaigns
from rouleau.application.principal import authenticate
from rouleau.server.context import app_context
from rouleau.web import access
from rouleau.web.routing import Pages, done
from rouleau.web.visitors import Stranger

pages = Pages()
_BAD_LINK = Text(
    fr="Ce lien n'ouvre aucune table : il est incomplet, ou il a été remplacé. "
    "Demandez-en un nouveau au MJ.",
    en="This link opens no table: it is incomplete, or it has been replaced. "
    "Ask the GM for a new one.",
)


@pages.get("/")
def home(stranger: Stranger) -> Response:
    return stranger.show(
        "pages/home.html",
        recent=access.recent_seats(stranger.request),
        systems={name: rule_system(name) for name in PACKAGES},
        needs_host_token=bool(app_context(stranger.request).settings.host_token),
    )


@pages.post("/new")
def create(stranger: Stranger) -> Response:
    app_context(stranger.request).require_host(stranger.request, stranger.text("host_token"))
    wanted = {
        name: text for name in ("name", "system", "language") if (text := stranger.text(name))
    }
    created = campaigns.create(stranger.store, wanted)
    return let_in(stranger, created["id"], created["gm_token"])


@pages.post("/import", upload=True)
def bring_in(stranger: Stranger, file: BinaryIO) -> Response:
    imported = archives.import_archive(stranger.store, file)
    return let_in(stranger, imported["id"], imported["gm_token"])


@pages.get("/join/{campaign}")
def doorstep(stranger: Stranger) -> Response:
    """Only the browser knows the token, which is in the link's fragment: it sends it from here."""
    campaign = stranger.request.path_params["campaign"]
    known = [one for one in access.recent_seats(stranger.request) if one.campaign == campaign]
    return stranger.show("pages/join.html", known=known)


@pages.post("/join/{campaign}")
def join(stranger: Stranger) -> Response:
    # Chat apps take the punctuation that follows a link for a part of it.
    token = (stranger.text("token") or "").rstrip(".,;:!?)]>»")
    try:
        return let_in(stranger, stranger.request.path_params["campaign"], token)
    except Unauthorized:
        raise Unauthorized(_BAD_LINK()) from None


def let_in(asker: Stranger, campaign: str, token: str) -> Response:
    principal = authenticate(asker.store, campaign, token)
    response = done(go=access.recent_of(principal).address)
    access.remember(asker.request, response, principal, token)
    return response
