"""A campaign's name and time zone."""

import io

import pytest

from rouleau.application.commands import archives, campaigns, handler
from rouleau.application.principal import authenticate
from rouleau.application.queries import recaps
from tests.rouleau.api.client import MemberClient, expect, refused
from tests.support.game import Game


def test_a_new_name_and_zone_change_no_entry_and_travel(any_gm):
    gm, entries = any_gm, any_gm.entries()
    changed = expect(200, gm.request("PATCH", body={"name": " Le Gué ", "timezone": "nouméa"}))
    assert (changed["name"], changed["timezone"]) == ("Le Gué", "Pacific/Noumea")
    assert (gm.get(), gm.entries()) == (changed, entries)
    assert gm.get("/verification")["sound"]

    fork = MemberClient.of(gm.server, expect(201, gm.request("POST", "/forks", {"at": 1}))).get()
    assert (fork["name"], fork["timezone"]) == ("Le Gué (branche à 1)", "Pacific/Noumea")
    archive = io.BytesIO(gm.request("GET", "/archive").content)
    copy = archives.import_archive(Game("qin").store, archive)
    assert (copy["name"], copy["timezone"]) == ("Le Gué", "Pacific/Noumea")

    assert expect(200, gm.request("PATCH", body={"name": "Autre"}))["timezone"] == "Pacific/Noumea"
    cleared = expect(200, gm.request("PATCH", body={"timezone": None}))
    assert (cleared["name"], cleared["timezone"]) == ("Autre", None)


@pytest.mark.parametrize(
    ("field", "value"),
    [("name", "  "), ("timezone", "Europe/Pariss"), ("timezone", "Europe"), ("timezone", 11)],
)
def test_a_bad_setting_changes_nothing(gm, field, value):
    before = gm.get()
    wanted = {"name": "Autre", "timezone": "UTC", field: value}
    problem = refused(422, "invalid", gm.request("PATCH", body=wanted))
    assert problem["field"] == field
    assert ("Europe/Paris," in problem["detail"]) == (value == "Europe/Pariss")
    assert gm.get() == before


def test_only_a_gm_renames(gm):
    refused(403, "forbidden", gm.invite().request("PATCH", body={"name": "Autre"}))


def test_the_tables_archive_has_a_name_of_its_own(gm):
    for member, name in ((gm, "test.jsonl"), (gm.invite(), "test-table.jsonl")):
        assert f'"{name}"' in member.request("GET", "/archive").headers["content-disposition"]


def test_a_recap_on_26_december_in_noumea_does_not_say_the_25th(monkeypatch):
    monkeypatch.setattr(handler, "now", lambda: "2026-12-25T22:30:00.000Z")
    game = Game("qin")
    game.play(type="session.start")

    def recap(format_):
        principal = authenticate(game.store, game.id, game.token)
        return b"".join(recaps.recap(principal, format_)).decode()

    assert "25 décembre 2026" in recap("md")
    campaigns.change(game.principal, {"timezone": "Pacific/Noumea"})
    assert "26 décembre 2026" in recap("md")
    assert "26 décembre 2026" in recap("html")
    assert "Date (Pacific/Noumea)" in recap("csv")
    assert "2026-12-26 09:30:00" in recap("csv")
