"""Cookies, the guard against forged requests, and the headers of every page.

Each seat has its own address and its own cookie, sent to that address alone. So one browser
can hold a GM's seat and a player's in two tabs, and neither turns into the other.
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
from domain.language.text import Text
from rouleau.application.principal import Principal, is_id

SEAT_COOKIE = "rouleau_seat"
_RECENT_COOKIE = "rouleau_recent"
_LONGEST_LIFE = 400 * 24 * 3600
_LONGEST_COOKIE = 3000
HEADERS = {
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


class Recent(NamedTuple):
    """A seat that this browser has taken, for the home page to list. It holds no secret."""

    campaign: str
    member: str
    title: str
    name: str
    system: str

    @property
    def address(self) -> str:
        return f"/c/{self.campaign}/{self.member}"


def recent_of(principal: Principal) -> Recent:
    campaign, member = principal.campaign, principal.member
    return Recent(campaign.id, member.id, campaign.name[:60], member.name[:30], campaign.system)


def recent_seats(request: Request) -> list[Recent]:
    try:
        listed = json.loads(urlsafe_b64decode(request.cookies.get(_RECENT_COOKIE, "") + "=="))
        principals = [
            Recent(*(str(part).encode().decode() for part in principal)) for principal in listed
        ]
    except (ValueError, TypeError, RecursionError):
        return []
    return [
        principal
        for principal in principals
        if is_id(principal.campaign) and is_id(principal.member)
    ]


def remember(request: Request, response: Response, principal: Principal, token: str) -> None:
    recent = recent_of(principal)
    others = [one for one in recent_seats(request) if one.address != recent.address]
    _set(request, response, SEAT_COOKIE, token, recent.address)
    _list(request, response, [recent, *others])


def forget(request: Request, response: Response, address: str, *, token: bool) -> None:
    if token:
        response.delete_cookie(SEAT_COOKIE, address, httponly=True)
    _list(request, response, [one for one in recent_seats(request) if one.address != address])


def _list(request: Request, response: Response, principals: list[Recent]) -> None:
    packed = urlsafe_b64encode(json.dumps(principals, ensure_ascii=False).encode()).decode()
    if len(packed) > _LONGEST_COOKIE:
        _list(request, response, principals[:-1])
    else:
        _set(request, response, _RECENT_COOKIE, packed.rstrip("="), "/")


def _set(request: Request, response: Response, name: str, value: str, path: str) -> None:
    # Any proxy is believed here: a lie could only make the cookie stricter.
    told = (request.headers.get(header, "") for header in ("origin", "x-forwarded-proto"))
    secure = any(one.startswith("https") for one in (request.url.scheme, *told))
    response.set_cookie(name, value, _LONGEST_LIFE, path=path, httponly=True, secure=secure)


def csrf_token(token: str | None) -> str:
    """Before a seat is taken it is no secret, but another site cannot send a header at all."""
    return hmac.new((token or "").encode(), b"csrf", hashlib.sha256).hexdigest()


def require_own_page(request: Request, token: str | None) -> None:
    sent = request.headers.get("x-csrf-token", "").encode()
    from_here = request.headers.get("sec-fetch-site", "same-origin") == "same-origin"
    if not (from_here and hmac.compare_digest(sent, csrf_token(token).encode())):
        raise Forbidden(_FORGED())


def host_token(request: Request) -> str:
    return unquote(request.headers.get("x-host-token", "")).strip()
