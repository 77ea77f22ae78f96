"""How PostgreSQL is connected to, directly or through a pooler such as PgBouncer."""

from __future__ import annotations

import selectors
import time
from functools import partial
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, exc
from sqlalchemy.pool import ConnectionPoolEntry

from domain.errors import Unavailable
from domain.language.text import Text

CONNECTIONS = 20
"""At most. A server's read queue has fewer threads, by more than its write queue has."""
HUGE_ROW = 4 * 2**20
"""Characters."""
_GROWN, _OWN_SESSION = "grown", "own_session"
TRUSTED_IDLE = 5.0
"""Seconds for which an unused connection is taken to be alive, unless its socket says not."""

_NO_DRIVER = Text(
    fr="PostgreSQL demande sa bibliothèque cliente, libpq : installez-la, dans le PATH.",
    en="PostgreSQL takes its client library, libpq: install it, on the PATH.",
)
_NOT_UTF8 = Text(
    fr="Cette base est en {encoding}, et Rouleau demande UTF8. Créez-en une avec « createdb "
    "--encoding=UTF8 --template=template0 », et portez-y les campagnes avec pg_dump.",
    en="This database is in {encoding}, and Rouleau needs UTF8. Make one with “createdb "
    "--encoding=UTF8 --template=template0”, and move any campaigns to it with pg_dump.",
)
# select() fails on a busy server's descriptors, but is all that Windows has.
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)


def postgresql_engine(url: URL, timeout: int) -> Engine:
    """Its connections begin no transaction unasked, so that `Database` can say which kind."""
    # A server that vanishes without a word is given up on within a minute, not in two hours.
    defaults = {
        "connect_timeout": 5,
        "keepalives_idle": timeout,
        "keepalives_interval": 5,
        "keepalives_count": 3,
        "tcp_user_timeout": 2 * timeout * 1000,
    }
    options = {name: value for name, value in defaults.items() if name not in url.query}
    try:
        engine = create_engine(
            url,
            isolation_level="AUTOCOMMIT",
            pool_size=CONNECTIONS,
            max_overflow=0,
            pool_timeout=timeout,
            hide_parameters=True,
            connect_args=options | {"client_encoding": "utf8", "autocommit": True},
        )
    except ImportError as error:
        raise Unavailable(_NO_DRIVER()) from error
    event.listen(engine, "connect", partial(_configure, timeout), insert=True)
    event.listen(engine, "checkin", _note_last_use)
    event.listen(engine, "checkout", _replace_if_dropped)
    return engine


def _configure(timeout: int, connection: Any, entry: ConnectionPoolEntry) -> None:
    asked = "SELECT pg_backend_pid(), current_setting('server_encoding')"
    process, encoding = connection.execute(asked).fetchone()
    if encoding != "UTF8":
        connection.close()
        raise Unavailable(_NOT_UTF8(encoding=encoding))
    # A pooler greets its clients with a process id of its own making. Behind one, the next
    # transaction may run in another session, so nothing is left in this one.
    if process == connection.info.backend_pid:
        connection.execute(f"SET lock_timeout = {timeout * 1000}")
        entry.info[_OWN_SESSION] = True
    else:
        connection.prepare_threshold = None


def begin_statement(connection: Connection, isolation: str, timeout: int) -> str:
    """One round trip, which depends on no default of the server's."""
    begin = f"BEGIN ISOLATION LEVEL {isolation}"
    if _OWN_SESSION in connection.info:
        return begin
    return f"{begin}; SET LOCAL lock_timeout = {timeout * 1000}"


def _note_last_use(_: Any, entry: ConnectionPoolEntry) -> None:
    entry.info["used_at"] = time.monotonic()
    if entry.info.pop(_GROWN, False):
        entry.invalidate()


def close_after_use(connection: Connection) -> None:
    """For one that has carried a huge row, since libpq never shrinks its buffers."""
    connection.info[_GROWN] = True


def _replace_if_dropped(connection: Any, entry: ConnectionPoolEntry, _: Any) -> None:
    """The pool's own `pre_ping` would add a round trip to every use of a busy connection."""
    used_at = entry.info.pop("used_at", None)
    if used_at is None:
        return
    if time.monotonic() - used_at > TRUSTED_IDLE or _has_input(connection):
        try:
            connection.execute("", prepare=False)
        except connection.Error as error:
            raise exc.DisconnectionError from error


def _has_input(connection: Any) -> bool:
    """What reaches an idle connection is the server's last word, or the socket's end."""
    with _Selector() as selector:
        selector.register(connection.fileno(), selectors.EVENT_READ)
        return bool(selector.select(0))
