"""PostgreSQL as hosts really run it: behind a pooler, with other defaults, and dropping clients."""

import socket
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import psycopg
import pytest
from sqlalchemy import make_url

from domain.errors import Unavailable
from infrastructure.database import migrate, postgresql
from rouleau.application.commands import campaigns, playing, rebuilding
from rouleau.application.store import Store
from tests.support.game import Game
from tests.support.postgres import free_port
from tests.support.programs import running
from tests.support.server import wait_for

NOTE = {"type": "note", "text": "Aube"}


@pytest.fixture
def url(postgres):
    url = postgres.new_database()
    yield url
    postgres.drop_database(url)


def sql(url, statement):
    with psycopg.connect(url.replace("+psycopg", ""), autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else None


def on_port(url, port):
    return make_url(url).set(host="127.0.0.1", port=port).render_as_string(hide_password=False)


def play_in_parallel(store):
    game = Game("qin", store=store)

    def play(_):
        seq = playing.play(game.principal, NOTE)["seq"]
        assert game.state()["seq"] >= seq
        return seq

    with ThreadPoolExecutor(6) as threads:
        assert sorted(threads.map(play, range(60))) == list(range(2, 62))
    game.play(type="undo")
    assert rebuilding.check(game.principal) == []
    campaigns.erase(game.principal, game.principal.campaign.name)
    assert campaigns.listing(store) == []


def test_it_plays_through_pgbouncer_and_leaves_nothing_in_a_session(url):
    real, port = make_url(url), free_port()
    settings = f"""
[databases]
* = host={real.host} port={real.port or 5432}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users
pool_mode = transaction
default_pool_size = 2
server_round_robin = 1
"""
    files = {"settings.ini": settings, "users": f'"{real.username}" "{real.password}"\n'}
    pooled = on_port(url, port)
    left = "SELECT current_setting('lock_timeout'), (SELECT count(*) FROM pg_prepared_statements)"

    with running("pgbouncer", ["settings.ini"], files, port), Store(pooled) as store:
        play_in_parallel(store)

        assert [sql(pooled, left) for _ in range(2)] == [sql(url, left)] * 2


def test_a_direct_connection_still_prepares_its_statements(url):
    with Store(url) as store, store.database.read() as connection:
        for _ in range(10):
            connection.exec_driver_sql("SELECT 1")

        assert connection.exec_driver_sql("SELECT count(*) FROM pg_prepared_statements").scalar()


@pytest.mark.parametrize("level", ["repeatable read", "serializable"])
def test_the_servers_default_isolation_changes_nothing(url, level):
    name = make_url(url).database
    sql(url, f"ALTER DATABASE {name} SET default_transaction_isolation = '{level}'")

    with Store(url) as store:
        play_in_parallel(store)


@pytest.mark.parametrize("encoding", ["LATIN1", "SQL_ASCII"])
def test_a_database_that_is_not_utf8_is_refused_untouched(postgres, encoding):
    url = postgres.new_database(encoding)

    with pytest.raises(Unavailable, match=f"is in {encoding}, and Rouleau needs UTF8"):
        Store(url)

    assert sql(url, "SELECT 1 FROM pg_tables WHERE schemaname = 'public'") == []


def test_a_missing_driver_is_named(url, monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)

    with pytest.raises(Unavailable, match="libpq"):
        Store(url)


def test_connections_that_the_server_closed_are_replaced_unseen(url):
    others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
    with Store(url) as store:
        game = Game("qin", store=store)
        for use in (game.state, lambda: playing.play(game.principal, NOTE), store.database.ping):
            with store.database.read(), store.database.read():
                pass
            assert len(sql(url, f"SELECT pg_terminate_backend(pid) {others}")) >= 2
            wait_for(lambda: not sql(url, f"SELECT 1 {others}"))
            use()

        assert game.state()["seq"] == 2


class Relay:
    """Stands between Rouleau and the server, as a firewall does, and counts the round trips."""

    def __init__(self, url):
        self.trips, self._open = 0, set()
        self._server = make_url(url).host, make_url(url).port or 5432
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = on_port(url, self._listener.getsockname()[1])
        threading.Thread(target=self._accept, daemon=True).start()

    def forget_connections(self):
        """Tells nobody: the client learns of it when it next speaks."""
        self._open.clear()

    def close(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                client, server = self._listener.accept()[0], socket.create_connection(self._server)
                self._open |= {client, server}
                for ends in ((client, server, 1), (server, client, 0)):
                    threading.Thread(target=self._pass_on, args=ends, daemon=True).start()

    def _pass_on(self, source, sink, trip):
        with suppress(OSError), source:
            while (data := source.recv(2**16)) and source in self._open:
                self.trips += trip
                sink.sendall(data)
            source.shutdown(socket.SHUT_RDWR)
            sink.shutdown(socket.SHUT_RDWR)


@contextmanager
def relayed(url):
    relay = Relay(url)
    with Store(relay.url) as store:
        yield relay, store
    relay.close()


def test_connections_that_a_firewall_forgot_are_replaced_unseen(url, monkeypatch):
    monkeypatch.setattr(postgresql, "TRUSTED_IDLE", 0)
    with relayed(url) as (relay, store):
        game = Game("qin", store=store)
        relay.forget_connections()

        assert game.play(NOTE)["seq"] == 2


def test_a_transaction_costs_no_round_trip_but_its_begin_and_its_commit(url, monkeypatch):
    monkeypatch.setattr(postgresql, "TRUSTED_IDLE", 3600)
    with relayed(url) as (relay, store):
        before = relay.trips
        for _ in range(10):
            with store.database.write():
                pass

        assert relay.trips - before == 20


def test_a_migration_waits_for_the_writes_under_way(url, monkeypatch):
    def upgrade(connection):
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")

    with Store(url) as old, ThreadPoolExecutor(1) as thread:
        monkeypatch.setattr(migrate, "LATEST", "9999")
        monkeypatch.setattr(migrate, "_upgrade", upgrade)
        with old.database.write():
            newer = thread.submit(Store, url)
            waiting = "SELECT 1 FROM pg_locks WHERE relation = 'alembic_version'::regclass"
            wait_for(lambda: newer.done() or sql(url, f"{waiting} AND NOT granted"))
            assert not newer.done()
        newer.result().close()
