"""Rosters over HTTP."""

import pytest

from tests.rouleau.api.client import expect, refused
from tests.rouleau.rosters.kit import sample


def post(member, file, query=""):
    return member.request("POST", f"/roster{query}", content=file)


def test_preview_import_and_export(any_gm):
    previewed = expect(200, post(any_gm, sample("qin"), "?preview=true"))
    assert any_gm.get("/state")["seq"] == 2
    answer = expect(200, post(any_gm, sample("qin")))

    assert answer | {"entries": []} == previewed
    assert (answer["updated"], len(answer["created"])) == (["mei"], 4)
    assert answer["columns"]["Souffle"] == "current.breath"
    for format in ("csv", "xlsx"):
        file = any_gm.request("GET", f"/roster?format={format}")
        assert file.headers["content-disposition"].endswith(f'-personnages-mj.{format}"')
        assert expect(200, post(any_gm, file.content))["entries"] == []


def test_a_bad_cell_is_named(gm):
    problem = refused(422, "bad_roster", post(gm, "Nom;Eau\nMei;trois"))

    assert (problem["row"], problem["column"], problem["header"]) == (2, "B", "Eau")
    assert problem["detail"] == "Ligne 2, colonne B (Eau) : « trois » n'est pas un nombre entier."


def test_a_roster_may_be_larger_than_a_command_but_not_over_5_mib(gm):
    def padded(size):
        return b"Nom\nMei".ljust(size)

    assert expect(200, post(gm, padded(5 * 2**20)))["unchanged"] == ["mei"]
    assert "5 Mio" in refused(413, "too_large", post(gm, padded(5 * 2**20 + 1)))["detail"]


@pytest.mark.parametrize("role", ["player", "spectator"])
def test_rosters_are_for_gms(gm, role):
    member = gm.invite(role)

    refused(403, "forbidden", post(member, "Nom\nMei", "?preview=true"))
    refused(403, "forbidden", member.request("GET", "/roster"))
