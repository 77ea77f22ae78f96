"""Two client generators read the OpenAPI document as it is, and their clients play."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from rouleau.application.store import Store
from tests.support.game import demo_game
from tests.support.moves import SYSTEMS
from tests.support.server import ROOT, Server

HERE = Path(__file__).parent
PYTHON_TOOLS, NODE_MODULES = HERE / "python/.venv/bin", HERE / "typescript/node_modules"
ADMIN_TOKEN = "the-admin's-secret"


def run(folder, *command, **variables):
    """Gives what it printed, which may include no complaint."""
    path = os.pathsep.join(map(str, (PYTHON_TOOLS, NODE_MODULES / ".bin", os.environ["PATH"])))
    environment = os.environ | {"PATH": path, "no_proxy": "*", "NO_COLOR": "1"} | variables
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, ""), done.stdout + done.stderr
    return done.stdout


def example(language):
    page = (ROOT / "docs/clients.md").read_text("utf-8")
    return re.search(rf"^```{language}\n(.*?)^```", page, re.S | re.M)[1]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(str(tmp_path_factory.mktemp("clients") / "db"), admin_token=ADMIN_TOKEN) as server:
        # The first request makes the document, for which a generator waits only 5 seconds.
        server.http.get("/openapi.json")
        yield server


@pytest.fixture(scope="module")
def python(server, tmp_path_factory):
    """Runs Python where the generated client is installed, and Rouleau is not."""
    if not PYTHON_TOOLS.exists():
        pytest.skip("It takes `make client-tools`")
    folder = tmp_path_factory.mktemp("python")
    said = run(folder, "openapi-python-client", "generate", "--url", f"{server.url}/openapi.json")
    package = folder / "rouleau-client"
    assert said == f"Generating {package}\n"
    variables = {"PYTHONPATH": str(package), "PYTHONDONTWRITEBYTECODE": ""}
    return lambda *arguments: run(folder, "python", *arguments, **variables)


def test_python_plays_a_fight(server, python):
    python(HERE / "python/fight.py", server.url, ADMIN_TOKEN)


def test_pythons_example(server, python):
    campaign = server.create_campaign()
    program = f"{example('python')}\nimport sys; print(roll(*sys.argv[1:]))"
    said = python("-c", program, server.url, campaign["id"], campaign["gm_token"])
    assert re.fullmatch(r"You rolled \d+\.\n", said)


@pytest.mark.parametrize("system", SYSTEMS)
def test_python_reads_each_value_as_its_own_type(server, python, system):
    with Store(server.database) as store:
        gm = demo_game(system, store=store)
        tokens = gm.token, gm.player(role="spectator").token
    foreign = tuple(other.title() for other in SYSTEMS if other != system)
    for token in tokens:
        read = json.loads(python(HERE / "python/reading.py", server.url, gm.id, token))
        assert "AttackEntry" in read["classes"]
        # A called check has the fields of its system's checks.
        assert [key for key in read["untyped"] if not key.startswith("CalledCheck.")] == []
        misread = {name for name in read["classes"] if any(other in name for other in foreign)}
        assert misread <= ({"QinHealedEvent"} if system == "tianmu" else set())


@pytest.fixture(scope="module")
def typescript(server, tmp_path_factory):
    """Calls a function of the fight or of the example, once both have been type-checked."""
    if not NODE_MODULES.exists():
        pytest.skip("It takes npm, then `make client-tools`")
    folder = tmp_path_factory.mktemp("typescript")
    for name in ("fight.ts", "package.json"):
        shutil.copy(HERE / "typescript" / name, folder)
    (folder / "example.ts").write_text(example("typescript"))
    (folder / "node_modules").symlink_to(NODE_MODULES)
    said = run(folder, "openapi-typescript", f"{server.url}/openapi.json", "-o", "rouleau.d.ts")
    assert len(said.splitlines()) == 2, said
    run(folder, "tsc", "--strict", "--module", "nodenext", "fight.ts", "example.ts")

    def call(module, function):
        campaign = server.create_campaign()
        arguments = json.dumps([server.url, campaign["id"], campaign["gm_token"]])
        answer = f"await (await import('./{module}.js')).{function}(...{arguments})"
        program = f"console.log(JSON.stringify({answer}))"
        return json.loads(
            run(folder, "node", "--no-warnings", "--input-type=module", "-e", program)
        )

    return call


def test_typescript_plays_a_fight(typescript):
    assert typescript("fight", "fight") == {"chi": 9, "blow": "a hit", "undo": "undone: 7"}


def test_typescripts_example(typescript):
    assert re.fullmatch(r"You rolled \d+\.", typescript("example", "roll"))
