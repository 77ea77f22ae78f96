"""Cookies, the guard against cross-site request forgery, and the security headers.

Each member has their own address and their own token cookie, sent to that address alone. So one
browser can be a GM in one tab and a player in another, and neither turns into the other.
"""

from __future__ import annotations

import hashlib
import hmac
import json
from base64 import urlsafe_b64decode, urlsafe_b64encode
from typing import NamedTuple
from urllib.parse import unquote

from starlette.requests import Request
from starlette.responses import Response

from domain.errors import Forbidden
from domain.language.names import name_key
from domain.language.text import Text
from rouleau.application.commands.campaigns import created_when
from rouleau.application.principal import Principal, is_id
from rouleau.server.origins import is_cross_site

MEMBER_PATH = "/c/{campaign}/{member}"
TOKEN_COOKIE = "rouleau_seat"
_MEMBERSHIPS_COOKIE = "rouleau_recent"
_LONGEST_LIFE = 400 * 24 * 3600
_LONGEST_COOKIE = 3000
SECURITY_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_FORGED = Text(
    fr="Ce formulaire ne vient pas de cette page, ou n'est plus à jour : rechargez-la.",
    en="This form did not come from this page, or is out of date: reload the page.",
)


class Membership(NamedTuple):
    """A campaign that this browser has joined, for the home page to list. It holds no secret."""

    campaign: str
    member: str
    title: str
    name: str
    system: str
    created: str = ""

    @classmethod
    def of(cls, principal: Principal) -> Membership:
        campaign, member = principal.campaign, principal.member
        names = (campaign.name[:60], member.name[:30])
        return cls(campaign.id, member.id, *names, campaign.system, created_when(campaign))

    def has_namesake(self, among: list[Membership]) -> bool:
        """Whether another campaign bears its name, as an imported copy does."""
        titles = (name_key(one.title) for one in among if one.campaign != self.campaign)
        return name_key(self.title) in titles

    @property
    def address(self) -> str:
        return MEMBER_PATH.format(campaign=self.campaign, member=self.member)


def memberships(request: Request) -> list[Membership]:
    """Those in the browser's cookie, latest first. A damaged cookie lists none."""
    try:
        listed = json.loads(urlsafe_b64decode(request.cookies.get(_MEMBERSHIPS_COOKIE, "") + "=="))
        found = [Membership(*(str(part).encode().decode() for part in one)) for one in listed]
    except (ValueError, TypeError, RecursionError):
        return []
    return [one for one in found if is_id(one.campaign) and is_id(one.member)]


def sign_in(request: Request, response: Response, principal: Principal, token: str) -> None:
    """Sets the member's token cookie, and lists their campaign first on the home page."""
    latest = Membership.of(principal)
    others = [one for one in memberships(request) if one.address != latest.address]
    _set_cookie(request, response, TOKEN_COOKIE, token, latest.address)
    _set_memberships(request, response, [latest, *others])


def sign_out(request: Request, response: Response, address: str) -> None:
    response.delete_cookie(TOKEN_COOKIE, address, httponly=True)
    unlist(request, response, address)


def unlist(request: Request, response: Response, address: str) -> None:
    """Takes a membership off the home page."""
    others = [one for one in memberships(request) if one.address != address]
    _set_memberships(request, response, others)


def _set_memberships(request: Request, response: Response, listed: list[Membership]) -> None:
    packed = urlsafe_b64encode(json.dumps(listed, ensure_ascii=False).encode()).decode()
    if len(packed) > _LONGEST_COOKIE:
        _set_memberships(request, response, listed[:-1])
    else:
        _set_cookie(request, response, _MEMBERSHIPS_COOKIE, packed.rstrip("="), "/")


def _set_cookie(request: Request, response: Response, name: str, value: str, path: str) -> None:
    # Any proxy is believed here: a lie could only make the cookie stricter.
    told = (request.headers.get(header, "") for header in ("origin", "x-forwarded-proto"))
    secure = any(one.startswith("https") for one in (request.url.scheme, *told))
    response.set_cookie(name, value, _LONGEST_LIFE, path=path, httponly=True, secure=secure)


def csrf_token(token: str) -> str:
    """What a page sends in `X-CSRF-Token`, derived from the member's token.

    With no token it is no secret, but another site's page cannot send that header at all.
    """
    return hmac.new(token.encode(), b"csrf", hashlib.sha256).hexdigest()


def check_csrf(request: Request, token: str) -> None:
    sent = request.headers.get("x-csrf-token", "").encode()
    # Origin alone is not held against a request, since a proxy may have rewritten Host.
    from_elsewhere = "sec-fetch-site" in request.headers and is_cross_site(request)
    if from_elsewhere or not hmac.compare_digest(sent, csrf_token(token).encode()):
        raise Forbidden(_FORGED())


def host_token(request: Request) -> str:
    return unquote(request.headers.get("x-host-token", "")).strip()
