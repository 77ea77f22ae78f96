"""The app context: the services that the API and the web app of one worker share."""

from __future__ import annotations

import hashlib
import hmac
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import TypeVar

from starlette.requests import HTTPConnection

from domain.errors import Forbidden, Unauthorized
from domain.language.text import Text
from rouleau.application.store import Store
from rouleau.links import is_loopback
from rouleau.network import http_url, network_addresses
from rouleau.server.counters import Counters
from rouleau.server.feed import Feed
from rouleau.server.metrics import Metrics
from rouleau.server.origins import is_cross_site, is_local
from rouleau.server.rate_limit import RateLimiter
from rouleau.server.read_queue import ReadQueue
from rouleau.server.settings import Settings
from rouleau.server.turns import Turns
from rouleau.server.write_queue import WriteQueue

T = TypeVar("T")
LARGE_BODIES, _SMALL_BODY = 4, 2**16
_HOST_ONLY = Text(
    fr="Il faut pour cela le jeton d'hôte de ce serveur (ROULEAU_HOST_TOKEN).",
    en="That takes this server's host token (ROULEAU_HOST_TOKEN).",
)
_ADMIN_ONLY = Text(
    fr="Il faut pour cela le jeton d'administration de ce serveur (ROULEAU_ADMIN_TOKEN).",
    en="That takes this server's admin token (ROULEAU_ADMIN_TOKEN).",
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


class AppContext:
    def __init__(
        self, store: Store, settings: Settings, counters: Counters | None, listens_everywhere: bool
    ) -> None:
        self.store, self.settings = store, settings
        self.listens_everywhere = listens_everywhere
        self.metrics = Metrics(counters)
        self.limiter = RateLimiter(float(settings.rate_limit), counters)
        self.read_queue = ReadQueue()
        # SQLite has one writer, while PostgreSQL can answer some as others are being decided.
        self.write_queue = WriteQueue(at_once=1 if store.database.is_sqlite else 3)
        self.feed = Feed(store, self.metrics, self.read_queue)
        self._large_bodies = Turns(LARGE_BODIES)
        self._named_origins = set(settings.cors_origins) - {"*"}

    def is_admin(self, token: str | None) -> bool:
        return _is_token(token, self.settings.admin_token)

    def require_admin(self, token: str | None) -> None:
        """Where no admin token is set, nobody is let through, not even this machine's user."""
        if not self.is_admin(token):
            raise Unauthorized(_ADMIN_ONLY())

    def require_host(self, request: HTTPConnection, token: str | None) -> None:
        """Lets through the host token or, where there is none, the user of this machine."""
        if self.is_admin(token):
            return
        if expected := self.settings.host_token:
            if not _is_token(token, expected):
                raise Unauthorized(_HOST_ONLY())
        elif not is_local(request):
            raise Forbidden(_LOCAL_ONLY())
        elif is_cross_site(request) and request.headers.get("origin") not in self._named_origins:
            raise Forbidden(_CROSS_SITE())

    def base_url(self, request: HTTPConnection, origin: str | None = None) -> str:
        """Where a link must lead, to open on another device. `origin` is a web page's own."""
        if self.settings.public_url:
            return self.settings.public_url
        used = origin or str(request.base_url)
        if self.listens_everywhere and is_loopback(used) and is_local(request):
            # Asked each time, since a laptop changes networks.
            for address in network_addresses():
                return http_url(address, request.scope["server"][1])
        return used

    def room_for_body(self, request: HTTPConnection) -> AbstractAsyncContextManager[None]:
        """A body waits in memory for its turn, so few large ones are read from one sender."""
        headers, campaign = request.headers, request.path_params.get("campaign")
        is_large = int(headers.get("content-length", 0)) > _SMALL_BODY
        if campaign and (is_large or "transfer-encoding" in headers):
            sender = headers.get("authorization") or headers.get("cookie")
            return self._large_bodies.of((campaign, sender))
        return nullcontext()

    async def run_import(self, work: Callable[[], T]) -> T:
        """Imports take their turn in the read queue, as one campaign would."""
        return await self.read_queue.run("", "imports", work)

    def close(self) -> None:
        """Closes the store too: a worker process has no later chance to."""
        self.feed.close()
        self.write_queue.close()
        self.store.close()


def app_context(request: HTTPConnection) -> AppContext:
    context: AppContext = request.app.state.context
    return context


def _is_token(sent: str | None, expected: str | None) -> bool:
    return bool(sent and expected and hmac.compare_digest(_digest(sent), _digest(expected)))


def _digest(token: str) -> bytes:
    return hashlib.sha256(token.encode(errors="replace")).digest()
