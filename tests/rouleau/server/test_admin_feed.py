"""The feed across campaigns on real processes: parallel writers, kills and slow commits."""

import json
import os
import sqlite3
import subprocess
import sys
import threading
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import count

import httpx

from rouleau.application.commands.handler import command_handler
from rouleau.application.store import Store
from tests.rouleau.api.admin import AdminClient
from tests.rouleau.api.client import NOTE, MemberClient, expect, refused
from tests.rouleau.api.test_docs import _examples
from tests.support.game import Participant
from tests.support.server import PATIENCE, Server, wait_for

ADMIN = "the-admin's-own-secret"
FEED = "/v1/admin/feed"


def events(server, cursor):
    """Each item of one connection, with its cursor."""
    headers = {"Accept": "text/event-stream", "Last-Event-ID": cursor}
    with server.client(ADMIN) as http, http.stream("GET", FEED, headers=headers) as answer:
        for line in answer.raise_for_status().iter_lines():
            name, _, value = line.partition(": ")
            if name == "id":
                cursor = value
            elif name == "data":
                yield cursor, [json.loads(value)]


def pages(server, cursor):
    with server.client(ADMIN) as http:
        while True:
            page = http.get(FEED, params={"after": cursor, "limit": 7}).raise_for_status().json()
            cursor = page["cursor"]
            yield cursor, page["items"]
            time.sleep(0 if page["items"] else 0.02)


class Load:
    """Threads that go on through outages, until `stopping` is set or their servers are gone."""

    def __init__(self, servers):
        self.servers, self.stopping, self.over = servers, threading.Event(), threading.Event()
        self.written = Counter()

    def write(self, gm, name):
        for number in count():
            for attempt in count():
                server = self.servers[(number + attempt) % len(self.servers)]
                with suppress(httpx.TransportError), server.client(gm.token, gm.path) as http:
                    key = {"Idempotency-Key": f"{name}-{number}"}
                    expect(201, http.post("/entries", json=NOTE, headers=key))
                    break
                if self.over.wait(0.05):
                    return
            self.written[name] += 1
            if self.stopping.wait(0.02):
                return

    def consume(self, source, received):
        cursor = ""
        for attempt in count():
            with suppress(httpx.TransportError):
                for after, items in source(self.servers[attempt % len(self.servers)], cursor):
                    cursor = after
                    for item in items:
                        received[item["campaign"]].append(item["entry"]["hash"])
            if self.over.wait(0.05):
                return

    def goes_on(self):
        start = self.written.total()
        wait_for(lambda: self.written.total() > start + 25, "more writes")


@contextmanager
def documented_consumer(server, folder):
    """Ends with a `kill -9`."""
    [program] = _examples("hosted-service.md", "python")
    environment = os.environ | {"URL": server.url, "ROULEAU_ADMIN_TOKEN": ADMIN, "no_proxy": "*"}
    with subprocess.Popen([sys.executable, "-c", program], cwd=folder, env=environment) as process:
        try:
            yield
            assert process.poll() is None
        finally:
            process.kill()


def counted(folder):
    with suppress(sqlite3.OperationalError), closing(sqlite3.connect(folder / "activity.db")) as db:
        return dict(db.execute("SELECT campaign, sum(n) FROM counts GROUP BY campaign"))


def test_every_consumer_gets_each_entry_once_and_in_order(database_url, tmp_path):
    with ThreadPoolExecutor(8) as threads, ExitStack() as stack:
        main, other = servers = [
            stack.enter_context(Server(database_url, workers, admin_token=ADMIN))
            for workers in (2, 1)
        ]
        load = Load(servers)
        stack.callback(load.over.set)
        stack.callback(load.stopping.set)
        slow, *busy = gms = [MemberClient.new(main) for _ in range(3)]
        received = [defaultdict(list) for _ in range(3)]
        readers = list(map(threads.submit, [load.consume] * 3, (events, pages, pages), received))
        writers = [threads.submit(load.write, gm, name) for name, gm in enumerate(busy * 2)]

        with documented_consumer(main, tmp_path):
            load.goes_on()
            wait_for(lambda: counted(tmp_path), "the consumer to count")
        with documented_consumer(main, tmp_path):
            with Store(database_url) as store:
                principal = Participant(store, slow.id, slow.token).principal
                with command_handler(principal) as handler:
                    handler.play(NOTE)
                    handler.uow.finish()
                    if store.database.is_sqlite:
                        # Its one writer holds up the others, and the relay.
                        time.sleep(0.5)
                    else:
                        # Entries that are younger than this one are committed, and read, first.
                        younger = busy[0].play(NOTE)["hash"]
                        wait_for(lambda: all(younger in one[busy[0].id] for one in received))
                    assert all(len(one[slow.id]) <= 1 for one in received)
            load.goes_on()
            main.kill()
            load.goes_on()
            main.start()
            other.kill()
            load.goes_on()
            load.stopping.set()
            for writer in writers:
                writer.result(PATIENCE)

            logs = {gm.id: [entry["hash"] for entry in gm.entries()] for gm in gms}
            assert len(logs[slow.id]) == 2
            lengths = {id_: len(log) for id_, log in logs.items()}

            def caught_up():
                assert [one.result() for one in readers if one.done()] == []
                return all(len(one[id_]) >= lengths[id_] for one in received for id_ in logs)

            wait_for(caught_up, "the consumers")
            assert received == [logs] * 3
            wait_for(lambda: counted(tmp_path) == lengths, "the documented consumer")

            load.over.set()
            assert main.stop() == 0
        assert '"level":"error"' not in main.log + other.log


def test_a_stream_takes_the_view_and_cursor_of_a_page(tmp_path):
    with Server(str(tmp_path / "rouleau.db"), admin_token=ADMIN) as server:
        admin, gm = AdminClient(server), MemberClient.new(server)
        first = admin.get("/admin/feed")
        with closing(events(server, first["cursor"])) as stream:
            gm.play(NOTE, hidden=True)
            cursor, items = next(stream)
            assert admin.get("/admin/feed", after=first["cursor"]) == {
                "items": items,
                "cursor": cursor,
            }
            assert items[0]["entry"]["type"] == "hidden"
            [whole] = admin.get("/admin/feed", after=first["cursor"], view="gm")["items"]
            assert whole["entry"]["text"] == NOTE["text"]
            expect(204, admin.request("DELETE", f"/admin/campaigns/{gm.id}"))
            cursor, items = next(stream)
            assert (
                items == admin.get("/admin/feed")["items"] == [{"campaign": gm.id, "erased": True}]
            )
        assert admin.get("/admin/feed", after=cursor) == {"items": [], "cursor": cursor}
        headers = {"Accept": "text/event-stream", "Last-Event-ID": "9"}
        answer = admin.request("GET", "/admin/feed", headers=headers)
        assert refused(422, "invalid", answer)["field"] == "Last-Event-ID"
