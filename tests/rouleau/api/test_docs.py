"""Nothing is left out of the manual, and its examples work."""

import os
import re
import shlex
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
import yaml

from rouleau.api.openapi import error_codes
from rouleau.api.routing import CAMPAIGN
from rouleau.application.store import Store
from rouleau.server.settings import Settings
from tests.rouleau.api.client import MEI, NOTE, MemberClient, bearer, expect
from tests.rouleau.api.spec import operations, published
from tests.support.game import Game, Participant
from tests.support.server import ROOT, settings_from

PACKAGES = ("domain", "infrastructure", "projections", "rouleau")


def _page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def _examples(name, language):
    return re.findall(rf"^ *```{language}\n(.*?)^ *```", _page(name), re.S | re.M)


def _shell(script, **variables):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "no_proxy": "*"} | variables
    done = subprocess.run(["sh", "-ec", script], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_every_route_is_documented_with_all_that_it_takes():
    rows = dict(re.findall(r"^\| `([A-Z]+ [^`]+)` \|(.*)", _page("api.md"), re.M))
    for method, path, operation in operations():
        row = rows.pop(f"{method} {path.replace(CAMPAIGN, 'C')}")
        taken = [(one["in"], one["name"]) for one in operation.get("parameters", ())]
        assert set(re.findall(r"`\?(\w+)=", row)) == {n for at, n in taken if at == "query"}, path
        body = re.search(r"schemas/(\w+)", str(operation.get("requestBody")))
        fields = body and published()["components"]["schemas"][body[1]].get("properties")
        for name in (*(fields or ()), *(name for at, name in taken if at == "header")):
            assert re.search(f"`{name}[`:]", _page("api.md")), name
    assert not rows


def test_every_error_code_is_documented():
    rows = re.findall(r"^\| (\d{3}) \| (.*?) \|", _page("api.md"), re.M)
    listed = {
        (int(status), code.strip("`")) for status, codes in rows for code in codes.split(", ")
    }
    assert listed == {(status, code) for status, codes in error_codes().items() for code in codes}


def test_every_setting_is_documented():
    sources = (file for package in PACKAGES for file in (ROOT / package).rglob("*.py"))
    used = {
        name for file in sources for name in re.findall(r"ROULEAU_\w+", file.read_text("utf-8"))
    }
    used |= {f"ROULEAU_{name.upper()}" for name in Settings.model_fields}
    assert set(re.findall(r"^\| `(ROULEAU_\w+)`", _page("settings.md"), re.M)) == used


def test_every_metric_is_documented(gm):
    text = gm.server.http.get("/metrics", headers=bearer(gm.server.host_token)).text
    documented = re.findall(r"^\| `(rouleau_\w+)`", _page("hosting.md"), re.M)
    assert set(re.findall(r"^# TYPE (\w+)", text, re.M)) == set(documented)


def test_the_first_calls(server):
    [script] = _examples("api.md", "sh")
    lines = _shell(script, URL=server.url, ROULEAU_HOST_TOKEN=server.host_token).splitlines()
    assert "7" in lines[0]
    assert lines[-1] == "undone"


def test_the_chat_bot(server):
    gm = MemberClient.new(server, name="The Ford", language="en")
    gm.play(MEI)
    [invitations] = _examples("chat-bot.md", "sh")
    said = _shell(invitations.replace('"The Ford"', gm.id), ROULEAU_DATABASE_URL=server.database)
    example = {}
    exec(_examples("chat-bot.md", "python")[0], example)
    bot = example["Bot"](server.url, gm.id, re.search(r"rlo_[\w-]{43}", said)[0])

    with closing(bot.api):
        assert bot.on_message("m1", "1001", "hello") is None
        assert bot.on_message("m2", "1002", "!roll d6") == "Ask the GM for an invitation."
        assert "wood" in bot.on_message("m3", "1001", "!check wod 7")
        gm.play(NOTE, hidden=True)
        told = bot.on_message("m4", "1001", "!check wood 7")
        assert bot.on_message("m4", "1001", "!check wood 7") == told
        [entry] = expect(200, gm.request("GET", "/entries?after=3"))["entries"]
        assert (entry["by"]["name"], entry["text"]) == ("Mei's player", told)
        with closing(bot.narrate(gm.invite("spectator").member, after=2)) as story:
            assert next(story) == (4, told)


def test_a_restored_backup_is_rekeyed(tmp_path):
    live, backup = tmp_path / "rouleau.db", tmp_path / "backup.db"
    roll = {"type": "roll", "formula": "d6"}
    with Store(str(live)) as store:
        game = Game("qin", store=store)
        with closing(sqlite3.connect(live)) as source, closing(sqlite3.connect(backup)) as copy:
            source.backup(copy)
        published_secret = game.play(roll)["proof"]["secret"]

    [rekey] = [script for script in _examples("hosting.md", "sh") if "rekey" in script]
    _shell(rekey, ROULEAU_DATABASE_URL=str(backup))
    with Store(str(backup)) as store:
        again = Participant(store, game.id, game.token).play(roll)
    assert again["seq"] == 3
    assert again["proof"]["secret"] != published_secret


@pytest.fixture(scope="module")
def services():
    return yaml.safe_load((ROOT / "docker-compose.yml").read_text("utf-8"))["services"]


def test_compose_passes_on_every_setting(services):
    documented = re.findall(r"^\| `(ROULEAU_\w+)`", _page("settings.md"), re.M)
    assert set(documented) - services["rouleau"]["environment"].keys() == set()


def test_compose_draws_its_secrets_once(services, tmp_path):
    # Only root may give a file away.
    script = "chown() { :; }\n" + services["secrets"]["entrypoint"][-1].replace("$$", "$")

    def drawn(folder):
        folder.mkdir(exist_ok=True)
        _shell(f"cd {shlex.quote(str(folder))}\n{script}")
        return {file.name: file.read_text() for file in folder.iterdir()}

    first, elsewhere = drawn(tmp_path / "first"), drawn(tmp_path / "elsewhere")
    assert drawn(tmp_path / "first") == first
    assert set(first.values()).isdisjoint(elsewhere.values())
    assert first["pgpass"].strip().endswith(f":{first['postgres_password']}")

    given = {
        name: re.sub(r"\$\{\w+:-(.*)\}", r"\1", value).replace("/secrets", str(tmp_path / "first"))
        for name, value in services["rouleau"]["environment"].items()
    }
    assert settings_from(given).host_token == first["host_token"]
    assert settings_from(given).admin_token == first["admin_token"]
    assert len(first["host_token"]) == len(first["admin_token"]) == 64
