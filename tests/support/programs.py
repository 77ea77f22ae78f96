"""Debian's PgBouncer and nginx, run on a free loopback port for the length of a test."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.postgres import account
from tests.support.server import PATIENCE, wait_for


def installed(name):
    found = shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin:/sbin")
    return found or pytest.skip(f"It takes {name}")


@contextmanager
def running(name, arguments, files, port):
    """Starts the program in a folder that holds those files, and waits until it listens."""

    def listening():
        assert process.poll() is None, (folder / "log").read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    program = installed(name)
    with tempfile.TemporaryDirectory(prefix=f"rouleau-{name}-") as made:
        folder = Path(made)
        for file, text in files.items():
            (folder / file).write_text(text)
        if user := account():
            os.chown(folder, user["user"], user["group"])
        with (folder / "log").open("wb") as log:
            process = subprocess.Popen([program, *arguments], cwd=folder, stderr=log, **user)
        try:
            wait_for(listening, name)
            yield
        finally:
            process.terminate()
            process.wait(PATIENCE)
