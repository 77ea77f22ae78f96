"""Empty PostgreSQL databases for tests and benchmarks, gone when they are done."""

from __future__ import annotations

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psycopg
from sqlalchemy import make_url

PATIENCE = 60
"""Seconds that a server has to start or to stop."""


class NoPostgres(Exception):
    """This machine has no PostgreSQL server to run."""


class Postgres:
    """A running server, on which `url` may create databases."""

    def __init__(self, url: str) -> None:
        self._url = make_url(url).set(drivername="postgresql+psycopg")
        self._databases: set[str] = set()

    def new_database(self, encoding: str = "UTF8") -> str:
        """The SQLAlchemy URL of a new, empty database."""
        name = f"rouleau_test_{secrets.token_hex(8)}"
        locale = "" if encoding == "UTF8" else "LOCALE 'C'"
        self._execute(f"CREATE DATABASE {name} TEMPLATE template0 ENCODING '{encoding}' {locale}")
        url = self._url.set(database=name).render_as_string(hide_password=False)
        self._databases.add(url)
        return url

    def drop_database(self, url: str) -> None:
        # Raises for any database but one of our own.
        self._databases.remove(url)
        self._execute(f"DROP DATABASE IF EXISTS {make_url(url).database} WITH (FORCE)")

    def close(self) -> None:
        for url in list(self._databases):
            self.drop_database(url)

    def _execute(self, statement: str) -> None:
        url = self._url.set(drivername="postgresql").render_as_string(hide_password=False)
        with psycopg.connect(url, autocommit=True, connect_timeout=10) as connection:
            connection.execute(statement)


class Cluster(Postgres):
    """A server of our own, on a free loopback port, running inside a `with` block.

    Benchmarks keep it `durable`; tests need not wait for the disk.
    """

    def __init__(self, *, durable: bool = True) -> None:
        self._programs = _find_programs()
        self._durable = durable
        self._process: subprocess.Popen[bytes] | None = None
        self._password = secrets.token_hex(16)
        self.port = free_port()
        super().__init__(f"postgresql://rouleau:{self._password}@127.0.0.1:{self.port}/postgres")

    def __enter__(self) -> Cluster:
        self.folder = Path(tempfile.mkdtemp(prefix="rouleau-postgres-"))
        try:
            self._initialise()
            self.start()
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def start(self) -> None:
        """Returns once the server answers, with its data and on its port. Harmless if it runs."""
        if self._process:
            return
        self._process = self._spawn(
            "postgres",
            f"--port={self.port}",
            "--listen_addresses=127.0.0.1",
            "--unix_socket_directories=",
            f"--fsync={self._durable}",
        )
        deadline = time.monotonic() + PATIENCE
        while not self._answers():
            if self._process.poll() is not None or time.monotonic() > deadline:
                self.stop()
                raise self._failure("postgres")
            time.sleep(0.05)

    def stop(self) -> None:
        """Cuts every connection and shuts the server down."""
        if self._process:
            self._process.send_signal(signal.SIGINT)
            self._process.wait(PATIENCE)
            self._process = None

    def restart(self) -> None:
        self.stop()
        self.start()

    def close(self) -> None:
        self.stop()
        shutil.rmtree(self.folder)

    def _initialise(self) -> None:
        (self.folder / "password").write_text(self._password)
        if user := account():
            for path in (self.folder, self.folder / "password"):
                os.chown(path, user["user"], user["group"])
        options = "--username=rouleau --pwfile=password --auth=scram-sha-256 --encoding=UTF8"
        if self._spawn("initdb", *options.split(), "--no-locale", "--no-sync").wait(PATIENCE):
            raise self._failure("initdb")

    def _spawn(self, program: str, *options: str) -> subprocess.Popen[bytes]:
        with (self.folder / "log").open("ab") as log:
            return subprocess.Popen(
                [self._programs / program, "-D", "data", *options],
                cwd=self.folder,
                env={"PATH": os.defpath, "LC_ALL": "C"},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                **account(),
            )

    def _answers(self) -> bool:
        try:
            self._execute("SELECT 1")
        except psycopg.OperationalError:
            return False
        return True

    def _failure(self, program: str) -> RuntimeError:
        return RuntimeError(f"{program} failed:\n{(self.folder / 'log').read_text()}")


@contextmanager
def any_postgres(*, durable: bool = True) -> Iterator[Postgres]:
    """The server that ROULEAU_TEST_DATABASE_URL names, or else a cluster of our own."""
    if url := os.environ.get("ROULEAU_TEST_DATABASE_URL"):
        server = Postgres(url)
        try:
            yield server
        finally:
            server.close()
    else:
        with Cluster(durable=durable) as cluster:
            yield cluster


def _find_programs() -> Path:
    # Debian's come first: root's PATH may lead where the server's account cannot go.
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)
    for initdb in filter(None, [*debian, shutil.which("initdb")]):
        folder = Path(initdb).resolve().parent
        if (folder / "postgres").exists():
            return folder
    raise NoPostgres(
        "PostgreSQL IS NOT TESTED: install its server (initdb and postgres), "
        "or set ROULEAU_TEST_DATABASE_URL"
    )


def account() -> dict[str, Any]:
    """Popen's arguments to run as `nobody` when we are root, whom PostgreSQL turns away."""
    if os.geteuid() != 0:
        return {}
    import pwd  # Unix only, and every test run imports this module.

    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])
