"""Where a request comes from: this machine, or a page of another site."""

from __future__ import annotations

from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection

_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")


def is_local(request: HTTPConnection) -> bool:
    """Whether the request is addressed to localhost, with no proxy on the way.

    The name is checked because another site can point its own at this machine (DNS rebinding).
    """
    try:
        name = urlsplit(f"//{request.headers.get('host', 'localhost')}").hostname or ""
        named_locally = f".{name}".endswith(".localhost") or ip_address(name).is_loopback
    except ValueError:
        return False
    return named_locally and not any(header in request.headers for header in _PROXY_HEADERS)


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
