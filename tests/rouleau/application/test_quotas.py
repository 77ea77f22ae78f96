"""Frozen and full campaigns, and the bound on forks, by every way in."""

import io
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.testclient import TestClient

from domain.errors import OverQuota, Problem
from rouleau.application.commands import admin, archives, batches, campaigns, playing, rebuilding
from rouleau.application.quotas import MEBIBYTE, Quotas
from rouleau.application.store import Store
from rouleau.server.app import create_app
from tests.rouleau.cli.shell import Shell
from tests.rouleau.web.pages import Html, Reader
from tests.support.game import Game, Participant

NOTE = {"type": "note", "text": "x" * 2000}
STOPS = pytest.mark.parametrize(
    ("stop", "code", "french", "english"),
    [
        ({"frozen": True}, "frozen", "a gelé", "has frozen"),
        ({"quota_mb": 0.0001}, "over_quota", "quota de 0,0001", "quota of 0.0001"),
    ],
    ids=["frozen", "full"],
)


def listed(game):
    return admin.overview(admin.principal_in(game.store, game.id).campaign)


def fork(game):
    created = archives.fork(game.principal, {})
    return Participant(game.store, created["id"], created["gm_token"])


@STOPS
def test_a_stopped_campaign_is_only_read_exported_and_erased(store, stop, code, french, english):
    game = Game("qin", store=store)
    first, player = playing.play(game.principal, NOTE, key="before"), game.player()
    admin.change(game.principal, stop)

    for write in (
        lambda: game.play(NOTE),
        lambda: game.play(type="undo"),
        lambda: game.play(type="rekey"),
        lambda: game.preview(NOTE),
        lambda: player.play(type="contest", entry=2, reason="Non"),
        lambda: batches.play_batch(game.principal, {"commands": [NOTE]}),
        lambda: fork(game),
    ):
        with pytest.raises(Problem, match=french) as refusal:
            write()
        assert refusal.value.code == code
    assert english in refusal.value.phrase.say("en")

    before = listed(game)
    rebuilding.rebuild(game.principal)
    assert playing.play(game.principal, NOTE, key="before") == first
    assert len(game.player().entries()) == 2
    assert b"".join(archives.export(game.principal)).count(b"\n") == 3
    assert listed(game) == before
    assert playing.play(admin.principal_in(store, game.id), {"type": "rekey"})["seq"] == 3
    campaigns.erase(game.principal, "Test")
    assert campaigns.listing(store) == []


def test_each_limit_is_lifted_alone(store):
    game = Game("qin", store=store)
    admin.change(game.principal, {"frozen": True, "quota_mb": 0})
    admin.change(game.principal, {"frozen": False})
    assert game.refusal(NOTE).code == "over_quota"
    admin.change(game.principal, {"quota_mb": None})
    assert game.play(NOTE)["seq"] == 2


def test_the_servers_quota_holds_unless_the_campaign_has_its_own(store):
    store.quotas = Quotas(quota_mb=0.02)
    game = Game("qin", store=store)
    with pytest.raises(OverQuota) as refusal:
        batches.play_batch(game.principal, {"commands": [NOTE] * 20})
    for _ in range(refusal.value.extra["index"]):
        assert listed(game)["size"] < 0.02 * MEBIBYTE
        game.play(NOTE)
    assert listed(game)["size"] >= 0.02 * MEBIBYTE
    assert game.refusal(NOTE).code == "over_quota"

    admin.change(game.principal, {"quota_mb": 1})
    game.play(NOTE)
    copy = fork(game)
    assert listed(copy)["quota_mb"] == 1
    assert listed(copy)["size"] > listed(game)["size"]
    with pytest.raises(OverQuota, match="ne tient pas"):
        archives.import_archive(store, io.BytesIO(b"".join(archives.export(game.principal))))
    assert len(campaigns.listing(store)) == 2


def test_forks_of_forks_count_and_erasing_one_frees_its_place(store):
    store.quotas = Quotas(max_forks=2)
    game = Game("qin", store=store)
    child = fork(game)
    grandchild = fork(child)
    assert listed(grandchild)["origin"] == game.id
    campaigns.erase(game.principal, "Test")
    for source in (child, grandchild):
        with pytest.raises(OverQuota, match="2 branches"):
            fork(source)
    fork(Game("qin", store=store))
    campaigns.erase(child.principal, listed(child)["name"])
    fork(grandchild)


def test_forks_made_at_once_do_not_pass_the_bound(store):
    store.quotas = Quotas(max_forks=2)
    game = Game("qin", store=store)
    with ThreadPoolExecutor(6) as threads:
        attempts = [threads.submit(fork, game) for _ in range(6)]
    assert sum(isinstance(one.exception(), OverQuota) for one in attempts) == 4


@STOPS
def test_the_web_app_says_why(tmp_path, stop, code, french, english):
    with Store(str(tmp_path / "rouleau.db")) as store:
        game = Game("qin", store=store)
        with TestClient(create_app(store), "http://localhost") as client:
            browser = Reader(client, game)
            forms = {path: Html(browser.get(path).text) for path in ("/form/note", "/fork")}
            assert french not in browser.page().words
            admin.change(game.principal, stop)
            assert french in browser.page().words
            sent = browser.post("/do/note", forms["/form/note"], text="Pluie")
            assert (sent.status_code, french in sent.text) == (409, True)
            assert ["text", "Pluie"] in Html(sent.text).sent
            assert french in browser.post("/fork", forms["/fork"]).text
            assert [one.last_seq for one in campaigns.listing(store)] == [1]


def test_the_command_line_obeys_the_same_variables(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("ROULEAU_DATABASE_URL", str(tmp_path / "rouleau.db"))
    shell = Shell(capsys)
    shell("new Ford --system qin --language en --external-id 42")
    assert "external id" in shell.run("fork Ford --external-id 42").err
    for name, value, line, said in (
        ("ROULEAU_QUOTA_MB", "0.0001", "do Ford note text=Rain", "reached its quota"),
        ("ROULEAU_MAX_FORKS", "0", "fork Ford", "allows 0 forks"),
        ("ROULEAU_QUOTA_MB", "ten", "campaigns", "ROULEAU_QUOTA_MB"),
        ("ROULEAU_MAX_FORKS", "-1", "campaigns", "ROULEAU_MAX_FORKS"),
    ):
        monkeypatch.setenv(name, value)
        ran = shell.run(line)
        assert (ran.status, said in ran.err) == (1, True), ran
        monkeypatch.setenv(name, " ")
    monkeypatch.setenv("ROULEAU_QUOTA_MB", "0")
    shell("do Ford note text=Rain")
