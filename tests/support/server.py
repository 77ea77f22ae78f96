"""A real Rouleau server, in processes of its own, on a free loopback port."""

import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

import httpx

from rouleau.server.settings import Settings

PATIENCE = 90
ROOT = Path(__file__).parents[2]
FOURTH_SYSTEM = "from domain.rules import PACKAGES; PACKAGES['knuckles'] = 'tests.tiny.system'"
"""The `prelude` that does in a server what the `knuckles` fixture does in a test."""
_PROGRAM = """
import sys
{prelude}
from rouleau.server.serve import serve
database, port, workers = sys.argv[1:]
serve(database, "127.0.0.1", int(port), int(workers), lambda url: print(url, flush=True))
"""


def wait_for(condition, what="the condition"):
    """Returns the first true value that the function gives."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.03)
    return value


def settings_from(environment):
    """The settings of a server that has these variables and no other."""
    with mock.patch.dict(os.environ, environment, clear=True):
        return Settings.read()


class Server:
    """Runs inside a `with` block: `Server(url, workers=2, host_token="x", rate_limit=1)`.

    Each setting becomes its ROULEAU_ variable; the rate limit is off unless given. `prelude` is
    Python that the first process runs before serving, for instance to register a rule system.
    """

    def __init__(self, database, workers=1, prelude="", **settings):
        self.database, self.workers, self.prelude = database, workers, prelude
        self.host_token, self.admin_token = settings.get("host_token"), settings.get("admin_token")
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("ROULEAU_")}
        own = {f"ROULEAU_{k.upper()}": str(v) for k, v in ({"rate_limit": 0} | settings).items()}
        self.environment = inherited | own
        self.port, self.process = 0, None

    def __enter__(self):
        self._folder = tempfile.TemporaryDirectory(prefix="rouleau-server-")
        self.folder = Path(self._folder.name)
        try:
            self.start()
        except BaseException:
            self.kill()
            self._folder.cleanup()
            raise
        self.http = self.client()
        return self

    def __exit__(self, *_):
        self.http.close()
        self.kill()
        self._folder.cleanup()

    def start(self):
        """Returns once every worker listens. After a stop or a kill, it is on the same port."""
        program = _PROGRAM.format(prelude=self.prelude)
        announced = self.folder / "url"
        with announced.open("wb") as output, (self.folder / "log").open("ab") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-c", program, self.database, str(self.port), str(self.workers)],
                cwd=ROOT,
                env=self.environment | {"TMPDIR": str(self.folder)},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=log,
                start_new_session=True,
            )

        def listening():
            assert self.process.poll() is None, f"the server did not start:\n{self.log}"
            return announced.read_text().endswith("\n")

        wait_for(listening, "the server to start")
        self.url = announced.read_text().strip()
        self.port = int(self.url.rpartition(":")[2])

    def stop(self):
        """Asks it to stop, and returns its exit status."""
        self.process.terminate()
        return self.process.wait(PATIENCE)

    def kill(self):
        """SIGKILL, to the server and its workers: they are a process group of their own."""
        if self.process and self.process.returncode is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait(PATIENCE)
            wait_for(self.is_gone, "the port to close")

    def is_gone(self):
        with socket.socket() as probe:
            return not self.port or probe.connect_ex(("127.0.0.1", self.port)) != 0

    @property
    def log(self):
        return (self.folder / "log").read_text(errors="replace")

    def client(self, token=None, path=""):
        return httpx.Client(
            base_url=f"http://127.0.0.1:{self.port}{path}",
            headers={"Authorization": f"Bearer {token}"} if token else {},
            timeout=PATIENCE,
            trust_env=False,
            # Loading certificates takes longer than most tests, and nothing here speaks TLS.
            verify=False,
        )

    def create_campaign(self, system="qin", **settings):
        """The API's answer, with `id` and `gm_token`."""
        headers = {"Authorization": f"Bearer {self.host_token}"} if self.host_token else {}
        wanted = {"name": "Test", "system": system} | settings
        answer = self.http.post("/v1/campaigns", json=wanted, headers=headers)
        assert answer.status_code == 201, answer.text
        return answer.json()
