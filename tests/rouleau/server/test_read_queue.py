"""Who reads when, and what stops a read."""

import asyncio
import select
import socket
import threading
from collections import Counter
from contextlib import ExitStack

import pytest

from infrastructure.database.postgresql import CONNECTIONS
from rouleau.application.cancellation import Cancelled, cancelled_by
from rouleau.server import write_queue
from rouleau.server.context import LARGE_BODIES
from rouleau.server.read_queue import IN_ALL, PER_CAMPAIGN, PER_SENDER, ReadQueue
from tests.projections.games import qin, told
from tests.rouleau.api.client import NOTE, MemberClient
from tests.support.server import Server, wait_for

# A search for “forever” reads the log until it is stopped, and says so in the server's log.
ENDLESS_SEARCH = """
import time
from infrastructure.readmodels.audit_log import AuditLog
def search(self, wanted, reader, search=AuditLog.search):
    while wanted.q == "forever":
        if not self.characters_read:
            sys.stderr.write("searching\\n")
        self.get([1])
        time.sleep(0.02)
    return search(self, wanted, reader)
AuditLog.search = search
"""


def run_held(requests, at_first):
    """Counts those that start while none is allowed to end."""
    queue, release, started = ReadQueue(), threading.Event(), []

    def job(request):
        return queue.run(*request, lambda: (started.append(request), release.wait(60)))

    async def crowd():
        jobs = asyncio.gather(*map(job, requests))
        await asyncio.to_thread(wait_for, lambda: len(started) >= at_first)
        await asyncio.sleep(0.1)
        held = Counter(started)
        release.set()
        await jobs
        return held

    return asyncio.run(crowd())


def test_one_sender_leaves_room_for_their_table_and_one_table_for_the_others():
    requests = [("busy", "player")] * 40 + [("busy", "gm")] * 40 + [("other", "gm")]

    assert run_held(requests, PER_CAMPAIGN + 1) == {
        ("busy", "player"): PER_SENDER,
        ("busy", "gm"): PER_CAMPAIGN - PER_SENDER,
        ("other", "gm"): 1,
    }


def test_all_readers_together_leave_the_writers_their_connections():
    held = run_held([(f"campaign {n}", "gm") for n in range(40)], IN_ALL)

    assert held.total() == IN_ALL < CONNECTIONS - write_queue.THREADS


def test_a_read_is_cancelled_and_a_write_is_not(store):
    game, gone = qin(store), threading.Event()
    gone.set()

    with cancelled_by(gone):
        assert game.play(type="undo")["seq"] == 6
        with pytest.raises(Cancelled):
            told(game)

    assert told(game)


def test_endless_searches_hold_up_nobody_and_stop_when_their_sender_hangs_up(database_url):
    with Server(database_url, prelude=ENDLESS_SEARCH) as server:
        gm, other = MemberClient.new(server), MemberClient.new(server)
        player = gm.invite()
        request = (
            f"GET {gm.path}/entries?q=forever HTTP/1.1\r\n"
            f"Host: localhost\r\nAuthorization: Bearer {player.token}\r\n\r\n"
        )
        with ExitStack() as sockets:
            for _ in range(60):
                connection = socket.create_connection(("127.0.0.1", server.port))
                sockets.enter_context(connection).sendall(request.encode())
            wait_for(lambda: server.log.count("searching") == PER_SENDER)

            for table in (gm, other):
                assert table.play(NOTE)["seq"] == table.get("/state")["seq"] == 2
            assert server.log.count("searching") == PER_SENDER

        # This takes its turn after all sixty.
        assert player.get("/state")["seq"] == 2
        assert server.stop() == 0
        assert '"level":"error"' not in server.log


def test_few_large_bodies_are_read_at_once_from_one_sender(gm):
    def announce(token):
        """The server answers “100 Continue” when it starts to read the body."""
        connection = sockets.enter_context(socket.create_connection(("127.0.0.1", alone.port)))
        connection.sendall(
            f"POST {gm.path}/entries HTTP/1.1\r\nHost: localhost\r\nContent-Length: 900000\r\n"
            f"Authorization: Bearer {token}\r\nExpect: 100-continue\r\n\r\n".encode()
        )
        return connection

    def being_read(connections):
        return select.select(connections, [], [], 0)[0]

    with Server(gm.server.database) as alone, ExitStack() as sockets:
        waiting = [announce(gm.token) for _ in range(20)]
        another = announce(gm.invite().token)
        wait_for(lambda: being_read([another]) and len(being_read(waiting)) >= LARGE_BODIES)

        first, *others = being_read(waiting)
        assert len(others) == LARGE_BODIES - 1
        first.close()
        waiting.remove(first)
        wait_for(lambda: len(being_read(waiting)) == LARGE_BODIES)
