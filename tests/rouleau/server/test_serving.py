"""Starting, staying up and stopping."""

import json
import logging
import os
import shutil
import signal
import socket

import pytest
from prometheus_client.parser import text_string_to_metric_families

from domain.errors import Problem
from rouleau.server.logs import JsonLines
from rouleau.server.serve import serve
from rouleau.server.workers import _config
from tests.rouleau.api.client import NOTE, MemberClient, expect, refused
from tests.support.server import PATIENCE, Server, settings_from, wait_for


@pytest.fixture
def path(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("ROULEAU_HOST_TOKEN")]:
        monkeypatch.delenv(name)
    return tmp_path / "rouleau.db"


@pytest.mark.parametrize("host", ["0.0.0.0", "", "::"])
def test_with_no_host_token_it_stays_on_loopback(path, host):
    with pytest.raises(Problem, match="ROULEAU_HOST_TOKEN"):
        serve(str(path), host, 0, 1)
    assert not path.exists()


def test_a_port_in_use_is_named(path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(Problem, match=f"Port {port} is already in use"):
            serve(str(path), "localhost", port, 1)


@pytest.mark.parametrize(
    ("workers", "how"), [(1, signal.SIGINT), (2, signal.SIGTERM), (2, signal.SIGHUP)]
)
def test_it_stops_cleanly_with_a_stream_open(path, workers, how):
    with Server(str(path), workers) as server:
        gm = MemberClient.new(server)
        with gm.stream("?after=0") as entries:
            assert next(entries)["seq"] == 1
            server.process.send_signal(how)
            assert list(entries) == []
        assert server.process.wait(PATIENCE) == 0
        lines = [json.loads(line) for line in server.log.splitlines()]
        assert {line["level"] for line in lines} == {"info"}
        assert lines[-1]["message"] == "stopped"
        assert sorted(left.name for left in server.folder.iterdir()) == ["log", "url"]
    assert [left.name for left in path.parent.iterdir()] == [path.name]


def test_a_dead_worker_is_replaced_and_none_outlives_the_server(path):
    def answering_worker():
        with server.client() as http:
            http.get("/v1/nothing")
        lines = map(json.loads, server.log.rpartition("\n")[0].splitlines())
        return [line["pid"] for line in lines if line["message"] == "request"][-1]

    with Server(str(path), workers=2) as server:
        for dead in (1, 2):
            os.kill(answering_worker(), signal.SIGKILL)
            wait_for(lambda dead=dead: server.log.count("a worker died") == dead)
        MemberClient.new(server).play(NOTE)
        server.process.kill()
        wait_for(server.is_gone, "the workers to leave")


def test_a_bug_is_a_problem_for_the_client_and_a_trace_for_the_host(path):
    prelude = "from rouleau.application.queries import reading; reading.state = lambda *_: 1 / 0"
    with Server(str(path), prelude=prelude) as server:
        gm = MemberClient.new(server)
        problem = refused(
            500, "internal_error", server.http.get(f"{gm.path}/state", headers=gm.headers)
        )
        assert "Zero" not in problem["detail"]
        assert "ZeroDivisionError" in server.log
        expect(201, gm.send(NOTE))


def test_a_token_that_an_exception_quotes_is_blanked():
    error = ValueError('rlo_a-B_1 and top"secret')
    record = logging.makeLogRecord({"msg": "rlo_x \ud800", "exc_info": (ValueError, error, None)})
    line = json.loads(JsonLines('top"secret').format(record))
    assert line["exception"] == "ValueError: [token] and [token]"
    assert line["message"].startswith("[token]")


def test_a_worker_that_cannot_start_stops_the_server(path):
    # Workers are given a folder where their database should be.
    prelude = (
        "from rouleau.server import serve as module; run = module.run_workers\n"
        "module.run_workers = lambda count, _, *rest: run(count, sys.argv[1] + '.d', *rest)"
    )
    path.with_suffix(".db.d").mkdir()
    with (
        pytest.raises(AssertionError, match=r"(?s)a worker failed.*A worker could not start"),
        Server(str(path), workers=2, prelude=prelude),
    ):
        pass


def test_metrics_outlast_a_cleaned_temporary_folder_and_a_dead_worker(path):
    def ask(times):
        for _ in range(times):
            with server.client() as http:
                http.get("/v1/systems")

    def counted():
        families = text_string_to_metric_families(server.http.get("/metrics").text)
        samples = [sample for family in families for sample in family.samples]
        return {
            (sample.name, sample.labels.get("le")): sample.value
            for sample in samples
            if sample.labels.get("route") == "/v1/systems"
        }

    with Server(str(path), workers=2) as server:
        ask(10)
        for left in server.folder.iterdir():
            if left.is_dir():
                shutil.rmtree(left)
        lines = map(json.loads, server.log.rpartition("\n")[0].splitlines())
        os.kill(next(one["pid"] for one in lines if one["message"] == "request"), signal.SIGKILL)
        wait_for(lambda: "a worker died" in server.log)
        ask(10)

        found = counted()
        assert found["rouleau_requests_total", None] == 20
        assert found["rouleau_request_seconds_count", None] == 20
        assert found["rouleau_request_seconds_bucket", "30.0"] == 20
        assert found["rouleau_request_seconds_sum", None] > 0


def test_windows_is_served_by_one_worker_and_told_so(path):
    prelude = "import rouleau.server.serve as s; s.sys = type('sys', (), {'platform': 'win32'})"
    with Server(str(path), workers=2, prelude=prelude) as server:
        MemberClient.new(server)

        lines = [json.loads(line) for line in server.log.splitlines()]
        assert lines[0]["message"] == "Windows runs one worker only"
        assert {line["pid"] for line in lines} == {server.process.pid}


def test_an_idle_connection_is_kept_for_longer_than_caddy_keeps_it():
    config = _config(lambda: None, settings_from({}), 1)

    assert config.timeout_keep_alive > 120
