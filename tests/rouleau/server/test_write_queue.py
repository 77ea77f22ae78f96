"""The order in which commands are run."""

import asyncio
import threading
import time
from functools import partial

import pytest

from domain.errors import Unavailable
from rouleau.server.write_queue import WriteQueue


def test_a_busy_campaign_keeps_its_order_and_holds_up_no_other():
    write_queue, release, done = WriteQueue(), threading.Event(), []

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
    write_queue, played, started = WriteQueue(timeout=0.2), [], threading.Event()

    async def queue():
        slow = asyncio.create_task(
            write_queue.run("one", lambda: started.wait(60) and time.sleep(0.3))
        )
        late = asyncio.create_task(write_queue.run("one", lambda: played.append("late")))
        await asyncio.sleep(0)
        started.set()
        with pytest.raises(Unavailable):
            await late
        await slow

    asyncio.run(queue())
    write_queue.close()
    assert played == []


def test_campaigns_take_turns_when_threads_are_short(monkeypatch):
    monkeypatch.setattr("rouleau.server.write_queue.THREADS", 1)
    write_queue, done = WriteQueue(), []

    async def crowd():
        sent = "aaaaabbc"
        await asyncio.gather(*(write_queue.run(one, partial(done.append, one)) for one in sent))

    asyncio.run(crowd())
    write_queue.close()
    assert "".join(done) == "abcabaaa"
