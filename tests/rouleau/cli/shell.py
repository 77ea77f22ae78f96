"""The `rouleau` program, typed at as in a shell."""

import json
import os
import shlex
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from rouleau.cli.running import run
from tests.support.server import PATIENCE

ROOT = Path(__file__).parents[3]
MEI = "aspects='{metal: 2, water: 3, fire: 2, wood: 3, earth: 3}' talents.Médecine=2"


class Ran(NamedTuple):
    status: int
    out: str
    err: str


class Shell:
    """Runs it within this process, which is quick. `spawn` and `finish` run the real thing."""

    def __init__(self, capsys):
        self._capsys = capsys

    def run(self, line, *words):
        status = run([*shlex.split(line, comments=True), *words])
        return Ran(status, *self._capsys.readouterr())

    def __call__(self, line, *words):
        ran = self.run(line, *words)
        assert (ran.status, ran.err) == (0, ""), ran
        return ran.out

    def json(self, line, *words):
        return json.loads(self(line, *words, "--json"))

    def refusal(self, line, *words):
        ran = self.run(line, *words)
        assert (ran.status, ran.err.count("\n")) == (1, 1), ran
        return ran.err


@contextmanager
def spawn(line, environment=None, python=("-m", "rouleau"), **streams):
    process = subprocess.Popen(
        [sys.executable, *python, *shlex.split(line)],
        env=os.environ | {"PYTHONPATH": str(ROOT)} | (environment or {}),
        # A test run in the background hands down its deafness to Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | streams,
    )
    with process:
        try:
            yield process
        finally:
            process.kill()


def finish(process, given=None):
    out, err = process.communicate(given, timeout=PATIENCE)
    return Ran(process.returncode, (out or b"").decode(), (err or b"").decode())


def for_real(line, environment=None, given=None, **options):
    with spawn(line, environment, **options) as process:
        return finish(process, given)
