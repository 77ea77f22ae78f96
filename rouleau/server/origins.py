"""Where a request comes from: this machine, or a page of another site."""

from __future__ import annotations

from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection

from rouleau.links import is_loopback

_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")


def is_local(request: HTTPConnection) -> bool:
    """Whether the request comes from this machine, and is addressed to it, with no proxy between.

    The name is checked because another site can point its own at this machine (DNS rebinding).
    """
    if any(header in request.headers for header in _PROXY_HEADERS):
        return False
    named = f"//{request.headers.get('host', 'localhost')}"
    try:
        # A machine that calls one of its own addresses does so from that address.
        peer, reached = request.scope["client"][0], request.scope["server"][0]
        if not (peer == reached or _address(peer).is_loopback):
            return False
        return is_loopback(named) or _address(urlsplit(named).hostname or "") == _address(reached)
    except (ValueError, TypeError):
        return False


def _address(text: str) -> IPv4Address | IPv6Address:
    address = ip_address(text)
    return getattr(address, "ipv4_mapped", None) or address


def is_cross_site(request: HTTPConnection) -> bool:
    """Whether a browser says that a page of another origin is asking for a change."""
    headers = request.headers
    if request.scope["method"] in ("GET", "HEAD"):
        return False
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    # A proxy may rewrite Host, so only a local request's can be compared with its Origin.
    if "origin" not in headers or not is_local(request):
        return False
    return headers["origin"].partition("://")[2] != headers.get("host")
