"""The order in which commands are run."""

import asyncio
import threading
import time
from functools import partial

import pytest

from domain.errors import Unavailable
from rouleau.server.write_queue import THREADS, WriteQueue


def test_a_busy_campaign_keeps_its_order_and_holds_up_no_other():
    write_queue, release, done = WriteQueue(1), threading.Event(), []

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
    write_queue, played, started = WriteQueue(1, timeout=0.2), [], threading.Event()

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
    write_queue, done = WriteQueue(1), []

    async def crowd():
        sent = "aaaaabbc"
        await asyncio.gather(*(write_queue.run(one, partial(done.append, one)) for one in sent))

    asyncio.run(crowd())
    write_queue.close()
    assert "".join(done) == "abcabaaa"


def test_quick_jobs_of_many_campaigns_run_one_after_another(monkeypatch):
    monkeypatch.setattr("rouleau.server.write_queue._QUICK", 600)
    write_queue, running, crowds = WriteQueue(1), set(), []

    def job(campaign):
        running.add(campaign)
        time.sleep(0.002)
        crowds.append(len(running))
        running.remove(campaign)

    async def crowd():
        await asyncio.gather(*(write_queue.run(one, partial(job, one)) for one in "abcdefgh"))

    asyncio.run(crowd())
    write_queue.close()
    assert crowds == [1] * 8


def test_long_jobs_each_get_a_thread_up_to_the_most():
    write_queue, together, release = (
        WriteQueue(1),
        threading.Barrier(THREADS + 1),
        threading.Event(),
    )
    extra = []

    async def crowd():
        long = [
            write_queue.run(f"{n}", lambda: (together.wait(60), release.wait(60)))
            for n in range(THREADS)
        ]
        jobs = asyncio.gather(*long, write_queue.run("extra", lambda: extra.append("run")))
        await asyncio.to_thread(together.wait, 60)
        await asyncio.sleep(0.05)
        assert extra == []
        release.set()
        await jobs

    asyncio.run(crowd())
    write_queue.close()
    assert extra == ["run"]


def test_a_job_that_fails_or_is_given_up_on_leaves_the_queue_running():
    write_queue, release, played = WriteQueue(1), threading.Event(), []

    async def queue():
        with pytest.raises(ZeroDivisionError):
            await write_queue.run("one", lambda: 1 / 0)
        running = asyncio.create_task(write_queue.run("one", lambda: release.wait(60)))
        waiting = asyncio.create_task(write_queue.run("one", lambda: played.append("given up")))
        await asyncio.sleep(0)
        waiting.cancel()
        running.cancel()
        release.set()
        return await write_queue.run("one", lambda: "next")

    assert asyncio.run(queue()) == "next"
    write_queue.close()
    assert played == []
