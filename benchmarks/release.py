"""This tree against another commit, through what both have: HTTP, the command line, archives."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import httpx
import uvloop

from benchmarks.clients import CLIENTS, Access, one_second, send, warmed_players
from benchmarks.measuring import ROOT, Figure, at_least, growth, paired, python, timed
from benchmarks.workload import CAST, evening_with_undo
from tests.support.postgres import free_port
from tests.support.server import wait_for

RELEASED = "9f09645"
_ENTRIES = 4_000
_PACKAGES = ("domain", "infrastructure", "projections", "rouleau")
_NAME = "Banc"
Trees = dict[str, Path]


def measure(
    new_database: Callable[[], str], scale: float, commit: str = RELEASED
) -> Iterator[Figure]:
    # Or compiling would be most of a start.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        trees = {"ours": ROOT, "theirs": _check_out(commit, folder / "tree")}
        for tree in trees.values():
            python("-m", "compileall", "-q", *_PACKAGES, tree=tree)
        yield _http(trees, new_database, max(3, int(15 * scale)), commit)

        archive = _archive(trees["theirs"], folder, max(1_000, int(_ENTRIES * scale)))
        urls: dict[str, str] = {}

        def whole_log(task: str, side: str) -> float:
            if task == "import":
                urls[side] = new_database()
            run = python("-m", "benchmarks.whole_log", task, urls[side], archive, tree=trees[side])
            return float(json.loads(run)["seconds"])

        for task, target in (("import", 2), ("rebuild", 2.5)):
            turns = (partial(whole_log, task, side) for side in trees)
            ours, theirs = paired(max(1, int(7 * scale)), *turns)
            both = f"{ours:.2f} s against {theirs:.2f} s"
            yield at_least(f"{task}, speed against {commit}", theirs / ours, target, of=both)

        def sheet(side: str) -> float:
            return timed(lambda: _rouleau(trees[side], urls[side], "sheet", _NAME))

        ours, theirs = paired(max(3, int(21 * scale)), *(partial(sheet, side) for side in trees))
        yield growth(f"rouleau sheet from a cold start, against {commit}", ours, theirs, 1.1)


def _check_out(commit: str, tree: Path) -> Path:
    """It runs on this tree's libraries, so that only the two sources differ."""
    tree.mkdir()
    files = subprocess.run(["git", "archive", commit], cwd=ROOT, check=True, stdout=subprocess.PIPE)
    subprocess.run(["tar", "-x"], cwd=tree, input=files.stdout, check=True)
    return tree


def _rouleau(tree: Path, url: str, *arguments: object) -> str:
    return python("-m", "rouleau", *arguments, "--db", url, tree=tree)


def _archive(tree: Path, folder: Path, entries: int) -> Path:
    """Played by the other commit, since only the later of the two can read both formats."""
    commands = [*CAST]
    while len(commands) < entries:
        commands += evening_with_undo(len(commands) + 1)
    url, script, archive = (folder / name for name in ("old.db", "script.json", "archive.jsonl"))
    script.write_text(json.dumps(commands))
    _rouleau(tree, str(url), "new", _NAME, "--system", "qin")
    _rouleau(tree, str(url), "play", _NAME, script)
    python("-m", "benchmarks.whole_log", "export", url, archive, tree=tree)
    return archive


def _http(trees: Trees, new_database: Callable[[], str], rounds: int, commit: str) -> Figure:
    def contender(port: int) -> Callable[[], float]:
        players = uvloop.run(warmed_players(port, [_campaign(port) for _ in range(CLIENTS)]))
        return lambda: len(uvloop.run(one_second(port, players)))

    with ExitStack() as stack:
        ports = {
            side: stack.enter_context(_server(tree, new_database())) for side, tree in trees.items()
        }
        ours, theirs = paired(rounds, *map(contender, ports.values()))
    rates = f"{ours:.0f}/s against {theirs:.0f}/s"
    return at_least(f"HTTP commands, against {commit}", ours / theirs, 1.3, of=rates)


@contextmanager
def _server(tree: Path, url: str) -> Iterator[int]:
    """Gives its port, once it listens."""
    port = free_port()
    inherited = {name: one for name, one in os.environ.items() if not name.startswith("ROULEAU_")}
    with tempfile.TemporaryFile() as log:
        server = subprocess.Popen(
            [sys.executable, "-m", "rouleau", "serve", "--port", str(port), "--db", url],
            cwd=tree,
            env=inherited | {"ROULEAU_RATE_LIMIT": "0"},
            stdout=log,
            stderr=log,
        )

        def answers() -> bool:
            if server.poll() is not None:
                log.seek(0)
                raise RuntimeError(log.read().decode())
            try:
                return httpx.get(f"http://127.0.0.1:{port}/healthz", trust_env=False).is_success
            except httpx.TransportError:
                return False

        try:
            wait_for(answers, "the server to start")
            yield port
        finally:
            server.terminate()
            server.wait()


def _campaign(port: int) -> Access:
    url, wanted = f"http://127.0.0.1:{port}/v1/campaigns", {"name": _NAME, "system": "qin"}
    created = httpx.post(url, json=wanted, trust_env=False).raise_for_status().json()
    access = Access(created["id"], created["gm_token"])
    uvloop.run(send(port, map(access.post, CAST)))
    return access
