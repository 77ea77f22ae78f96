"""Servers that are killed, databases that go away and disks that fill up."""

import itertools
import resource
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import psycopg
import pytest

from domain.errors import Unavailable
from infrastructure.database import engine as database
from rouleau.application.commands import playing
from rouleau.application.principal import authenticate
from rouleau.application.store import Store
from tests.rouleau.api.client import MEI, NOTE, MemberClient, expect, refused
from tests.support.game import Game
from tests.support.postgres import Cluster, NoPostgres
from tests.support.server import PATIENCE, Server, wait_for

CLIENTS, KILLS = 4, 3


def _rouleau(*arguments):
    done = subprocess.run([sys.executable, "-m", "rouleau", *arguments], capture_output=True)
    assert done.returncode == 0, done.stderr


def _insist(http, command, key):
    """As a phone does: the same key again until there is an answer."""
    for tries in itertools.count(1):
        assert tries < PATIENCE * 20, "the server never came back"
        try:
            return expect(
                201, http.post("/entries", json=command, headers={"Idempotency-Key": key})
            )
        except httpx.TransportError:
            time.sleep(0.05)
    return None


def test_kill_9_loses_nothing_acknowledged_and_doubles_nothing_retried(database_url):
    acknowledged, over = {}, threading.Event()

    def play(client):
        with server.client(gm.token, gm.path) as http:
            for number in itertools.takewhile(lambda _: not over.is_set(), itertools.count()):
                key = f"{client}-{number}"
                command = {"type": "roll", "formula": "3d6", "character": "Mei", "note": key}
                acknowledged[key] = _insist(http, command, key)

    def let_them_play():
        enough = len(acknowledged) + 40
        wait_for(lambda: len(acknowledged) > enough or any(one.done() for one in players))

    with Server(database_url, workers=2) as server, ThreadPoolExecutor(CLIENTS) as threads:
        gm = MemberClient.new(server)
        gm.play(MEI)
        players = [threads.submit(play, client) for client in range(CLIENTS)]
        try:
            for _ in range(KILLS):
                let_them_play()
                server.kill()
                server.start()
            let_them_play()
        finally:
            over.set()
        for player in players:
            player.result()
        assert gm.entries()[2:] == sorted(acknowledged.values(), key=lambda entry: entry["seq"])
    _rouleau("verify", gm.id, "--db", database_url)
    _rouleau("rebuild", "--check", "--db", database_url)


def _unavailable(answer):
    problem = refused(503, "unavailable", answer)
    assert int(answer.headers["retry-after"]) > 0
    return problem


def _goes_on_after(outage, gm):
    key = {"Idempotency-Key": "during"}
    with gm.stream("?after=0") as entries:
        assert next(entries)["seq"] == 1
        with outage:
            for _ in range(3):
                _unavailable(gm.send(NOTE, headers=key))
        wait_for(lambda: gm.send(NOTE, headers=key).status_code == 201, "the server to recover")
        assert next(entries)["seq"] == gm.get()["seq"] == 2
    assert gm.get("/verification")["sound"]


def test_it_outlasts_a_restart_of_postgresql():
    try:
        cluster = Cluster(durable=False)
    except NoPostgres as reason:
        pytest.skip(str(reason))

    @contextmanager
    def stopped():
        cluster.stop()
        assert str(cluster.port) not in _unavailable(server.http.get("/healthz"))["detail"]
        _unavailable(gm.request("GET", "/state"))
        yield
        cluster.start()

    with cluster, Server(cluster.new_database()) as server:
        gm = MemberClient.new(server)
        _goes_on_after(stopped(), gm)
        expect(200, server.http.get("/healthz"))
        assert f"port {cluster.port} failed" in server.log


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="It takes Linux")
def test_it_outlasts_a_full_disk_under_sqlite(tmp_path):
    @contextmanager
    def full():
        # The kernel then refuses every write of this process to a file, the log's included.
        _, most = limits = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
        archive = gm.request("GET", "/archive").content
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (0, most))
        yield
        _unavailable(server.http.post("/v1/imports", content=archive))
        _unavailable(gm.request("POST", "/forks", {}))
        assert gm.get("/state")["seq"] == 1
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, limits)

    with Server(str(tmp_path / "rouleau.db")) as server:
        gm = MemberClient.new(server)
        _goes_on_after(full(), gm)


def _connect(url, **options):
    return psycopg.connect(url.replace("+psycopg", ""), **options)


def test_it_outlasts_a_full_disk_under_postgresql(servers):
    """No disk is filled: a trigger raises PostgreSQL's error for one, half-way through a write."""
    gm = MemberClient.new(servers("postgresql"))

    @contextmanager
    def full():
        with _connect(gm.server.database, autocommit=True) as connection:
            connection.execute(
                "CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql"
                " AS 'BEGIN RAISE disk_full; END';"
                "CREATE TRIGGER no_room BEFORE INSERT ON log EXECUTE FUNCTION no_room()"
            )
            try:
                yield
            finally:
                connection.execute("DROP FUNCTION no_room CASCADE")

    _goes_on_after(full(), gm)


def test_a_lock_that_is_never_let_go_is_given_up_on(database_url, monkeypatch):
    with Store(database_url) as holder:
        game = Game("qin", store=holder)
        monkeypatch.setattr(database, "TIMEOUT", 1)
        with Store(database_url) as waiter, game.principal.writing(), pytest.raises(Unavailable):
            playing.play(authenticate(waiter, game.id, game.token), NOTE)
