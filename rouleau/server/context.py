"""What the API and the web app of one worker share."""

from __future__ import annotations

import hmac
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection

from domain.errors import Forbidden, Unauthorized
from domain.language.text import Text
from infrastructure.registry import fingerprint
from rouleau.application.store import Store
from rouleau.server.feed import Feed
from rouleau.server.metrics import Metrics
from rouleau.server.rate_limit import RateLimiter
from rouleau.server.write_queue import WriteQueue
from rouleau.settings import Settings

_HOST_ONLY = Text(
    fr="Il faut pour cela le jeton d'hôte de ce serveur (ROULEAU_HOST_TOKEN).",
    en="That takes this server's host token (ROULEAU_HOST_TOKEN).",
)
_LOCAL_ONLY = Text(
    fr="Sans jeton d'hôte (ROULEAU_HOST_TOKEN), cela ne se fait que sur la machine du serveur, "
    "à l'adresse localhost.",
    en="With no host token (ROULEAU_HOST_TOKEN), that can only be done on the server's own "
    "machine, at the address localhost.",
)
_CROSS_SITE = Text(
    fr="Une page d'un autre site ne peut pas faire cela, sauf si ROULEAU_CORS_ORIGINS le nomme.",
    en="A page of another site may not do that, unless ROULEAU_CORS_ORIGINS names it.",
)
_PROXIED = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")


class AppContext:
    def __init__(self, store: Store, settings: Settings, shared: Path | None = None) -> None:
        self.store, self.settings = store, settings
        self.metrics = Metrics(shared)
        self.limiter = RateLimiter(settings.rate_limit, shared)
        self.feed = Feed(store, self.metrics)
        self.write_queue = WriteQueue(store.database.is_sqlite)

    def require_host(self, request: HTTPConnection, token: str | None) -> None:
        """Lets through the host token or, where there is none, the user of this machine."""
        if expected := self.settings.host_token:
            if not hmac.compare_digest(fingerprint(token or ""), fingerprint(expected)):
                raise Unauthorized(_HOST_ONLY())
        elif not is_local(request):
            raise Forbidden(_LOCAL_ONLY())
        elif is_cross_site(request) and request.headers.get("origin", "") not in set(
            self.settings.cors_origins
        ) - {"*"}:
            raise Forbidden(_CROSS_SITE())

    def close(self) -> None:
        self.feed.close()
        self.write_queue.close()


def app_context(request: HTTPConnection) -> AppContext:
    host: AppContext = request.app.state.host
    return host


def _is_loopback(address: str) -> bool:
    try:
        return ip_address(address).is_loopback
    except ValueError:
        return False


def is_local(request: HTTPConnection) -> bool:
    """False behind a proxy, and for a site that has pointed its own name at this machine."""
    try:
        name = urlsplit(f"//{request.headers.get('host', 'localhost')}").hostname or ""
    except ValueError:
        return False
    named_locally = _is_loopback(name) or f".{name}".endswith(".localhost")
    return named_locally and not any(header in request.headers for header in _PROXIED)


def is_cross_site(request: HTTPConnection) -> bool:
    """Whether a browser says that a page of another origin is asking for a change."""
    headers = request.headers
    if request.scope["method"] in ("GET", "HEAD"):
        return False
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    return "origin" in headers and headers["origin"].partition("://")[2] != headers.get("host")
