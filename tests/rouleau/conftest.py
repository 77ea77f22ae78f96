"""Real servers, for the tests of the API and of the server."""

import pytest

from tests.rouleau.api.client import MEI, MemberClient
from tests.support.server import Server


@pytest.fixture(scope="session")
def servers(tmp_path_factory, request):
    """Servers that tests share, since each takes seconds to start. A test has its own campaign."""
    running = {}

    def server_on(kind):
        if kind not in running:
            if kind == "sqlite":
                url = f"sqlite:///{tmp_path_factory.mktemp('api') / 'rouleau.db'}"
            else:
                url = request.getfixturevalue("postgres").new_database()
            tokens = {"host_token": "the-host's-own-secret", "admin_token": "the-admin's-secret"}
            running[kind] = Server(url, workers=2, **tokens).__enter__()
        return running[kind]

    yield server_on
    logs = "".join(server.log for server in running.values())
    for server in running.values():
        server.__exit__()
    assert [line for line in logs.splitlines() if '"level":"error"' in line] == []


@pytest.fixture
def server(servers):
    return servers("sqlite")


@pytest.fixture(params=["sqlite", "postgresql"])
def any_server(servers, request):
    return servers(request.param)


def _with_mei(server):
    gm = MemberClient.new(server)
    gm.play(MEI)
    return gm


@pytest.fixture
def gm(server):
    """A French campaign of Qin, where entry 2 created Mei."""
    return _with_mei(server)


@pytest.fixture
def any_gm(any_server):
    """The same, on each database."""
    return _with_mei(any_server)
