"""The invitation link that signs a member in to the web app."""

from __future__ import annotations

import re
from ipaddress import ip_address
from urllib.parse import urlsplit

from domain.json import Json

_ORIGIN = re.compile(r"https?://[^/?#@\s]+", re.IGNORECASE)


def join_link(base_url: str, campaign: str, token: str) -> str:
    # A browser never sends the fragment, so the token reaches no proxy's log and no link preview.
    return f"{base_url.rstrip('/')}/join/{campaign}#{token}"


def with_link(answer: Json, base_url: str, campaign: str | None = None) -> Json:
    """A new campaign, or a member of `campaign`, with the `link` of its token if it has one."""
    token = answer.get("token" if campaign else "gm_token")
    if not token:
        return answer
    return answer | {"link": join_link(base_url, campaign or answer["id"], token)}


def parse_public_url(text: str) -> str:
    """Raises ValueError for anything but the root of a site, which is where the web app stands."""
    url = text.strip().rstrip("/")
    if not (_ORIGIN.fullmatch(url) and urlsplit(url).hostname and urlsplit(url).port != 0):
        raise ValueError(text)
    return url


def is_loopback(url: str) -> bool:
    """Whether the URL leads each machine to itself."""
    try:
        name = urlsplit(url).hostname or ""
        return f".{name}".endswith(".localhost") or ip_address(name).is_loopback
    except ValueError:
        return False
