"""Serves the API and the web app, until told to stop."""

from __future__ import annotations

import errno
import os
import socket
import sys
from collections.abc import Callable
from contextlib import ExitStack
from ipaddress import ip_address

from domain.errors import Invalid, Unavailable
from domain.language.names import printable
from domain.language.text import Text
from rouleau.application.store import Store
from rouleau.network import http_url, network_addresses
from rouleau.server.logs import log, start_logging
from rouleau.server.settings import Settings
from rouleau.server.workers import listens_everywhere, run_here, run_workers

_NEEDS_TOKEN = Text(
    fr="Sur {host}, tout le réseau pourrait créer des campagnes. Définissez d'abord "
    "ROULEAU_HOST_TOKEN (un long secret aléatoire), ou prenez --lan, qui réserve "
    "la création à cette machine.",
    en="On {host}, anyone on the network could create campaigns. Set ROULEAU_HOST_TOKEN to a "
    "long random secret first, or use --lan, which keeps creating them to this machine.",
)
_PORT_IN_USE = Text(
    fr="Le port {port} est déjà pris, peut-être par un autre Rouleau : changez-en avec --port.",
    en="Port {port} is already in use, perhaps by another Rouleau: pick another with --port.",
)
_CANNOT_LISTEN = Text(
    fr="Impossible d'écouter sur {host}, port {port} : {cause}.",
    en="Cannot listen on {host}, port {port}: {cause}.",
)
_OUT_OF_RANGE = Text(
    fr="Il faut un port entre 0 et 65535, et au moins un processus.",
    en="It takes a port from 0 to 65535, and at least one worker.",
)


def serve(
    database: str,
    host: str,
    port: int,
    workers: int,
    on_ready: Callable[[str], None] | None = None,
    *,
    lan: bool = False,
) -> None:
    """Returns after SIGINT or SIGTERM. `on_ready` gets the base URL; port 0 takes a free one.

    `lan` allows any address without a host token.
    """
    if not 0 <= port <= 65535 or workers < 1:
        raise Invalid(_OUT_OF_RANGE())
    settings = Settings.read()
    with ExitStack() as stack:
        listener = stack.enter_context(_listen(host, port, lan or bool(settings.host_token)))
        url = _base_url(listener)
        # Opening it migrates it, before any worker starts.
        store = stack.enter_context(Store(database))
        start_logging(settings)
        if workers > 1 and sys.platform == "win32":
            # Processes that share a listening socket there stall in accept().
            log.warning("Windows runs one worker only", extra={"fields": {"asked": workers}})
            workers = 1

        def ready() -> None:
            log.info("listening", extra={"fields": {"url": url, "workers": workers}})
            if on_ready:
                on_ready(url)

        if workers == 1:
            run_here(store, settings, listener, ready)
        else:
            store.close()
            run_workers(workers, database, settings, listener, ready)
        log.info("stopped")


def _listen(host: str, port: int, may_be_public: bool) -> socket.socket:
    """Bound here, not by uvicorn: to refuse with a sentence and to learn which port is free."""
    try:
        found = socket.getaddrinfo(
            host.strip("[]") or None, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE
        )
        # IPv4 first: every client that is given a name tries it.
        family, *_, address = min(found, key=lambda one: one[0] != socket.AF_INET)
        if not may_be_public and not ip_address(address[0]).is_loopback:
            raise Invalid(_NEEDS_TOKEN(host=address[0]))
        both = address[0] == "::" and socket.has_dualstack_ipv6()
        listener = socket.create_server(address, family=family, backlog=2048, dualstack_ipv6=both)
    except (OSError, UnicodeError) as error:
        code = getattr(error, "errno", None) or 0
        if code == errno.EADDRINUSE:
            raise Unavailable(_PORT_IN_USE(port=port)) from None
        cause = os.strerror(code) if code > 0 else getattr(error, "strerror", error)
        raise Invalid(_CANNOT_LISTEN(host=printable(host), port=port, cause=cause)) from None
    # Connections inherit it. Without it an answer in two writes can wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if sys.platform != "win32":
        # Or the kernel would hold megabytes for each client that has stopped reading.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, 2**17)
    return listener


def _base_url(listener: socket.socket) -> str:
    address, port, *_ = listener.getsockname()
    if listens_everywhere(listener):
        address = [*network_addresses(), "::1" if address == "::" else "127.0.0.1"][0]
    return http_url(address, port)
