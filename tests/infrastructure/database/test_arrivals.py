"""On SQLite, an import or a fork comes in short steps, and shows only once it is whole."""

import signal
import subprocess
import sys

import pytest

from domain.errors import ExternalIdTaken, Unavailable
from infrastructure.database import arrivals, engine
from projections.runner import ProjectionRunner
from rouleau.application.commands import admin, archives, campaigns, rebuilding
from rouleau.application.principal import host_principal
from rouleau.application.queries import admin_feed
from rouleau.application.store import Store
from tests.infrastructure.archives.kit import imported, refusal, rows_in, story, story_archives
from tests.projections.games import NOTE, qin
from tests.support.server import ROOT, Server, wait_for

KILLED_HALF_WAY = """
import os, signal, sys
from infrastructure.database import arrivals
from rouleau.application.commands.archives import import_archive
from rouleau.application.store import Store
arrivals.STEP_BYTES = 5000
arrivals.time.sleep = lambda _: os.kill(os.getpid(), signal.SIGKILL)
import_archive(Store(sys.argv[1]), sys.stdin.buffer)
"""


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setattr(arrivals, "STEP_BYTES", 5000)
    with Store(str(tmp_path / "rouleau.db")) as store:
        yield store


@pytest.fixture
def after_each_step(monkeypatch):
    return lambda action: monkeypatch.setattr(arrivals.time, "sleep", lambda _: action())


def test_others_play_all_along_and_see_nothing_of_it(store, monkeypatch, after_each_step):
    source, other, seen = story(store), qin(store), []
    monkeypatch.setattr(engine, "TIMEOUT", 0)
    process = ProjectionRunner.process

    def play_and_look():
        other.play(NOTE)
        in_feed = admin_feed.page(store, admin_feed.Cursor(), 1000, "gm").items
        listed = {one.id for one in campaigns.listing(store)}
        seen.append(listed | {item["campaign"] for _, item in in_feed})

    def process_then_play(self, *arguments):
        process(self, *arguments)
        if self.campaign != other.id:
            play_and_look()

    after_each_step(play_and_look)
    with monkeypatch.context() as patched:
        patched.setattr(ProjectionRunner, "process", process_then_play)
        fork = campaigns.find(store, archives.fork(source.principal, {})["id"])

    assert len(seen) > fork.last_seq + 5
    assert all(ids == {source.id, other.id} for ids in seen)
    assert rebuilding.check(host_principal(store, fork)) == []


def test_one_that_is_refused_at_the_last_step_leaves_nothing(store, after_each_step):
    rival, before = qin(store), rows_in(store)
    after_each_step(lambda: admin.change(rival.principal, {"external_id": "pris"}))

    refusal(store, story_archives()[0], ExternalIdTaken, external_id="pris")

    assert rows_in(store) == before


def test_one_that_was_taken_for_dead_cannot_complete(store, monkeypatch, after_each_step):
    def give_up_on_it():
        after_each_step(lambda: None)
        monkeypatch.setattr(arrivals, "ABANDONED_AFTER", -60)
        store.tidy()

    after_each_step(give_up_on_it)

    assert "stalled" in refusal(store, story_archives()[0], Unavailable).detail


def test_a_server_deletes_what_a_killed_process_had_copied(store):
    path, kept = store.database.url.database, imported(store, story_archives()[0])
    before, program = rows_in(store), [sys.executable, "-c", KILLED_HALF_WAY, path]

    killed = subprocess.run(program, input=story_archives()[0], cwd=ROOT)
    store.tidy()

    assert killed.returncode == -signal.SIGKILL
    assert rows_in(store) > before
    assert [one.id for one in campaigns.listing(store)] == [kept.id]
    a_minute_later = "from infrastructure.database import arrivals; arrivals.ABANDONED_AFTER = 0"
    with Server(path, prelude=a_minute_later):
        wait_for(lambda: rows_in(store) == before)
