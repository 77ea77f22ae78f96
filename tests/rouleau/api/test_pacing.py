"""The rate limit, and the order in which commands take their turn."""

import asyncio
import threading
import time
from dataclasses import replace

import pytest

from domain.errors import RateLimited, Unavailable
from rouleau.server.rate_limit import RateLimiter
from rouleau.server.write_queue import WriteQueue
from tests.rouleau.api.table import NOTE, Table, refused
from tests.support.game import Game
from tests.support.server import Server


def _allowed(limiter, principal):
    for count in range(10_000):
        try:
            limiter.charge(principal)
        except RateLimited:
            return count
    return None


def test_a_burst_is_ten_seconds_worth_and_refills_at_the_rate():
    now, principal = [1e6], Game("qin").principal
    limiter = RateLimiter(50, clock=lambda: now[0])
    for pause, expected in [(0, 500), (0, 0), (1, 50), (0.1, 5), (3600, 500)]:
        now[0] += pause
        assert _allowed(limiter, principal) == expected
    assert _allowed(limiter, replace(principal, holder="another")) == 500
    assert _allowed(RateLimiter(0), principal) is None


def test_a_token_has_one_allowance_across_workers(tmp_path):
    def send(table, headers=None):
        with server.client(table.token, table.path) as http:
            return http.post("/entries", json=NOTE, headers=headers)

    # One command in ten minutes or so: none is given back while the test runs.
    with Server(str(tmp_path / "rouleau.db"), workers=2, rate_limit=0.002) as server:
        gm = Table.new(server)
        player = gm.invite()
        assert [send(gm).status_code for _ in range(12)] == [201] + [429] * 11
        answer = gm.send(NOTE, headers={"On-Behalf-Of": player.member})
        assert "Trop de commandes" in refused(429, "rate_limited", answer)["detail"]
        assert 400 < int(answer.headers["retry-after"]) <= 500
        assert send(player).status_code == 201
        assert gm.get("/state")["seq"] == 3


def test_a_busy_campaign_keeps_its_order_and_holds_up_no_other():
    write_queue, release, done = WriteQueue(one_writer=False), threading.Event(), []

    async def crowd():
        jobs = [lambda: release.wait(60), *(lambda n=n: done.append(n) for n in range(50))]
        busy = asyncio.gather(*(write_queue.run("busy", job) for job in jobs))
        others = await asyncio.gather(*(write_queue.run(f"{n % 20}", list) for n in range(60)))
        assert (len(others), done) == (60, [])
        release.set()
        await busy

    asyncio.run(crowd())
    write_queue.close()
    assert done == list(range(50))


def test_a_command_that_waited_too_long_is_not_played():
    write_queue, played, started = WriteQueue(one_writer=True, timeout=0.2), [], threading.Event()

    async def queue():
        slow = asyncio.create_task(
            write_queue.run("one", lambda: started.wait(60) and time.sleep(0.3))
        )
        late = asyncio.create_task(write_queue.run("other", lambda: played.append("late")))
        await asyncio.sleep(0)
        started.set()
        with pytest.raises(Unavailable):
            await late
        await slow

    asyncio.run(queue())
    write_queue.close()
    assert played == []
