"""The live stream, on servers of two workers."""

import asyncio
import subprocess
import sys
from contextlib import ExitStack, aclosing
from itertools import islice

import psycopg
import pytest

from rouleau.server import feed
from rouleau.server.metrics import Metrics
from rouleau.server.read_queue import ReadQueue
from tests.rouleau.api.client import NOTE, bearer, events_in, expect
from tests.support.game import Game, shared_store
from tests.support.server import wait_for


def _seqs(entries, count):
    return [entry["seq"] for entry in islice(entries, count)]


def test_it_gives_new_entries_as_the_log_does(any_gm):
    with any_gm.stream() as entries:
        sent = any_gm.play(NOTE, text="Deux\n\nlignes\r\ndata: 1")
        assert next(entries) == sent


def test_it_resumes_with_no_gap_and_no_repeat(any_gm, tmp_path):
    script = tmp_path / "notes.yaml"
    script.write_text("- {type: note, text: Il pleut}\n" * 450)
    command = [sys.executable, "-m", "rouleau", "play", any_gm.id, str(script)]
    with any_gm.stream("?after=0") as entries:
        assert _seqs(entries, 2) == [1, 2]
        subprocess.run([*command, "--db", any_gm.server.database], check=True, capture_output=True)
        assert _seqs(entries, 10) == list(range(3, 13))
    # A client that reconnects keeps its first URL.
    with any_gm.stream("?after=0", {"Last-Event-ID": "12"}) as entries:
        any_gm.play(NOTE)
        assert _seqs(entries, 441) == list(range(13, 454))


def test_it_gives_the_table_view_of_the_role_held_now(any_gm):
    player = any_gm.invite()
    with player.stream() as entries, any_gm.stream(headers={"On-Behalf-Of": player.member}) as bot:
        for role, seen in (("player", "hidden"), ("gm", "note"), ("spectator", "hidden")):
            expect(200, any_gm.request("PATCH", f"/members/{player.member}", {"role": role}))
            any_gm.play(NOTE, hidden=True)
            assert next(entries)["type"] == next(bot)["type"] == seen


@pytest.mark.parametrize("how", ["revoked", "replaced", "demoted", "erased"])
def test_it_ends_with_the_right_to_it(any_gm, how):
    member = any_gm.invite("gm")
    headers = {"On-Behalf-Of": any_gm.member} if how == "demoted" else None
    ending = {
        "revoked": ("DELETE", f"/members/{member.member}"),
        "replaced": ("PATCH", f"/members/{member.member}", {"new_token": True}),
        "demoted": ("PATCH", f"/members/{member.member}", {"role": "player"}),
        "erased": ("DELETE", "?confirm=Test"),
    }
    with member.stream("?after=1", headers) as entries:
        assert next(entries)["seq"] == 2
        assert any_gm.request(*ending[how]).is_success
        any_gm.send(NOTE)
        assert list(entries) == []


def _open_streams(server):
    text = server.http.get("/metrics", headers=bearer(server.host_token)).text
    return float(text.partition("\nrouleau_open_streams ")[2].split()[0])


def test_200_streams_each_get_every_entry_and_hold_no_connection(any_gm):
    server = any_gm.server
    with ExitStack() as stack:
        clients = [stack.enter_context(server.client(any_gm.token)) for _ in range(4)]
        opened = (http.stream("GET", f"{any_gm.path}/stream") for http in clients * 50)
        streams = [events_in(stack.enter_context(one).iter_lines()) for one in opened]
        wait_for(lambda: _open_streams(server) == 200)
        seqs = [any_gm.play(NOTE)["seq"] for _ in range(20)]
        assert all(_seqs(entries, 20) == seqs for entries in streams)
        if server.database.startswith("postgresql"):
            with psycopg.connect(server.database.replace("+psycopg", "")) as connection:
                query = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"
                assert connection.execute(query).fetchone()[0] <= 41
    wait_for(lambda: _open_streams(server) == 0)


def test_a_heartbeat_comes_while_nothing_happens(monkeypatch):
    assert feed.HEARTBEAT == 15
    monkeypatch.setattr(feed, "HEARTBEAT", 0.05)
    game = Game("qin")

    async def listen():
        live = feed.Feed(shared_store(), Metrics(), ReadQueue())
        try:
            async with (
                asyncio.timeout(60),
                aclosing(live.follow(game.principal, game.token)) as news,
            ):
                while (await anext(news)).is_heartbeat:
                    pass
                return [await anext(news), await anext(news)]
        finally:
            live.close()

    assert [(one.seq, one.is_heartbeat) for one in asyncio.run(listen())] == [(1, True)] * 2
