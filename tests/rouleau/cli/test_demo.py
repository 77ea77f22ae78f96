import re
import signal
from contextlib import contextmanager

import httpx
import pytest

from domain.history.entries import HISTORY_TYPES
from domain.rules import PACKAGES
from rouleau import settings
from rouleau.application.commands import campaigns, members
from rouleau.application.principal import authenticate, host_principal
from rouleau.application.store import Store
from rouleau.systems import demos
from tests.rouleau.cli.shell import finish, spawn
from tests.support.game import demo_game

_LINK = re.compile(r"(http://[^/]+)/join/(\w+)#(\S+)")


@contextmanager
def demo():
    """Gives the links that it printed, each as a server, a campaign and a token."""
    with spawn("demo --port 0") as process:
        printed = ""
        while "Ctrl-C" not in printed:
            line = process.stdout.readline()
            assert line, finish(process)
            printed += line.decode()
        yield _LINK.findall(printed)
        process.send_signal(signal.SIGINT)
        ran = finish(process)
    assert (ran.status, "Traceback" in ran.err) == (0, False)


def settings_at(url, campaign, token):
    headers = {"Authorization": f"Bearer {token}"}
    answer = httpx.get(f"{url}/v1/campaigns/{campaign}", headers=headers, trust_env=False)
    return answer.raise_for_status().json()


@pytest.mark.usefixtures("on_both_databases")
def test_the_demo_serves_and_a_second_run_does_no_harm(shell):
    qin = demos.id_of("qin")
    with demo() as links:
        principals = [settings_at(*link) for link in links]
        assert [(principal["system"], principal["you"]["role"]) for principal in principals] == [
            (system, role) for system in ("qin", "tianmu", "indecises") for role in ("gm", "player")
        ]
        contests = shell.json(f"log {qin} --type contest")["entries"]
        assert {contest["by"]["id"] for contest in contests} == {principals[1]["you"]["id"]}
        assert all(principal["you"]["characters"] for principal in principals[1::2])
        # The command line writes while the server runs.
        undone = shell.json(f"undo {qin}")["seq"]
        assert settings_at(*links[0])["seq"] == undone
        port = links[0][0].rpartition(":")[2]
        assert "already in use" in shell.refusal(f"demo --port {port}")
        assert settings_at(*links[0])["seq"] == undone
    friend = shell.json(f"invite {qin} Friend")["token"]
    before = shell.json("campaigns"), shell.json(f"members {qin}")

    with demo() as links:
        assert [settings_at(*link)["you"] for link in links] == [
            principal["you"] for principal in principals
        ]
        assert settings_at(links[0][0], qin, friend)["seq"] == undone

    assert (shell.json("campaigns"), shell.json(f"members {qin}")) == before


def test_an_interrupted_demo_leaves_nothing(store):
    def interrupt(done, total):
        if done == 100:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        demos.install(store, "qin", interrupt)

    assert campaigns.listing(store) == []
    demos.install(store, "qin")
    assert campaigns.listing(store)[0].last_seq > 150


def test_a_users_campaign_keeps_its_name_to_itself(shell):
    name = "L'épée du gué des Hérons"
    own = shell.json("new --system qin", name)["id"]

    with Store(settings.database_url()) as store:
        demos.install(store, "qin")

        assert campaigns.find(store, name)[:2] == (own, name)
        assert campaigns.find(store, f"{name} (démo)").id == demos.id_of("qin")


def test_a_revoked_player_is_invited_again(shell):
    with Store(settings.database_url()) as store:
        demos.install(store, "qin")
        campaign, _, token = demos.issue_tokens(store, "qin")
        members.revoke(
            host_principal(store, campaign), authenticate(store, campaign.id, token).member.id
        )

        token = demos.issue_tokens(store, "qin").player_token

        assert list(authenticate(store, campaign.id, token).member.characters) == ["mei"]


@pytest.mark.parametrize("system", list(PACKAGES))
def test_each_demo_is_a_real_campaign_that_holds_the_law(system):
    game = demo_game(system)
    entries = game.entries()

    assert len(entries) >= (150 if system == "qin" else 100)
    assert game.state()["session"] >= (3 if system == "qin" else 1)
    assert {"encounter.start", "attack", "contest", "ruling"} <= {one["type"] for one in entries}
    game.check_the_law()


def test_the_qin_demo_shows_what_it_promises():
    entries = demo_game("qin").entries()
    played = [one for one in entries if one["type"] not in HISTORY_TYPES]
    ruling = next(one for one in entries if one["command"].get("decision") == "undo")

    assert any(one["type"] == "task.work" and "Peng Shi Wan" in one["text"] for one in played)
    assert any(one["command"].get("overdraw") for one in played)
    assert any(one["type"] == "first_aid" and one["result"]["success"] for one in played)
    assert entries[ruling["command"]["entry"] - 1]["dice"]
    assert min(ruling["result"]["adjusted"]) > ruling["command"]["entry"]
    assert ruling["result"]["changes"]
