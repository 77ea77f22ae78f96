import unicodedata

import pytest

from domain.mechanics import characters
from tests.domain.rules.qin.cast import aspects, hurt, pick, start_fight

PLAIN = {"type": "character.create", "aspects": aspects(2, 2, 2, 2, 2)}


@pytest.mark.parametrize(
    ("name", "id_"),
    [
        ("Peng Shi Wan", "peng-shi-wan"),
        ("Éloïse", "eloise"),
        ("梅", "梅"),
        ("  D'Artagnan / Jr. ", "d-artagnan-jr"),
        ("Cœur-de-Lion", "coeur-de-lion"),
        ("🎲", "character"),
    ],
)
def test_an_id_is_made_from_the_name_and_stored(game, name, id_):
    entry = game.play(PLAIN, name=name)

    assert entry["command"]["id"] == id_
    assert game.sheet(id_)["name"] == name.strip()


def test_names_match_whatever_their_case_accents_and_spaces(game):
    game.play(PLAIN, name=unicodedata.normalize("NFD", "Éloïse Brun"))

    entry = hurt(game, "  ELOISE brun ", 1)

    assert entry["command"]["target"] == "eloise-brun"
    assert game.sheet("eloise-brun")["name"] == "Éloïse Brun"
    assert game.refusal(PLAIN, name="éloise BRUN").status == 409


def test_a_count_makes_a_numbered_band(game):
    entry = game.play(PLAIN, name="Garde", kind="pnj", count=3)

    assert entry["result"]["characters"] == ["garde-1", "garde-2", "garde-3"]
    assert pick(game.sheet("Garde 2"), "kind", "asks_defence") == ("npc", False)


def test_a_retired_character_frees_their_name_but_not_their_id(game):
    start_fight(game)
    game.play(type="character.retire", character="mei", dead=True)

    assert game.refusal(type="damage", target="mei", amount=1).status == 409
    assert game.play(PLAIN, name="Mei")["command"]["id"] == "mei-2"
    assert hurt(game, "Mei", 1)["command"]["target"] == "mei-2"
    assert pick(game.sheet("mei", at=6), "retired", "dead") == (True, True)
    assert game.state()["encounter"]["order"] == ["bandit", "peng"]


def test_an_update_merges_maps_and_keeps_wear(game):
    hurt(game, "mei", 4)
    changes = {"talents": {"medecine": 3, "Jianshu": None}, "aspects": {"terre": 4}}

    game.play(type="character.update", character="mei", name="Mei Lin", **changes)

    sheet = game.sheet("Mei Lin")
    assert (sheet["id"], sheet["talents"]) == ("mei", {"Médecine": 3, "Méditation": 1})
    assert (sheet["aspects"]["earth"], sheet["breath_max"] - sheet["breath"]) == (4, 4)


@pytest.mark.parametrize(
    "changes", [{"name": None}, {"aspects": {"wood": None}}, {"id": "x"}, {"count": 2}]
)
def test_an_update_cannot_leave_a_sheet_incomplete_or_change_its_id(game, changes):
    assert game.refusal(type="character.update", character="mei", **changes).status == 422


def test_a_campaign_holds_only_so_many_characters(game, monkeypatch):
    monkeypatch.setattr(characters, "MOST_CHARACTERS", 5)

    assert "5" in game.refusal(PLAIN, name="Garde", count=3).detail
    assert len(game.play(PLAIN, name="Garde", count=2)["result"]["characters"]) == 2


def test_adjust_keeps_a_pool_within_its_bounds_and_a_counter_free(game):
    game.play(type="character.update", character="mei", counters={"Sapèques": 5})
    adjust = {"type": "adjust", "character": "mei"}

    assert game.play(adjust, field="chi", by=-99)["result"] == {"change": -24}
    assert game.play(adjust, field="Chi", to=99)["result"] == {"change": 24}
    game.play(adjust, field="counters.sapeques", by=-8)

    assert game.sheet("mei")["counters"] == {"Sapèques": -3}
    assert "Sapèques" in game.refusal(adjust, field="counters.sapeque", by=1).detail
    assert game.refusal(adjust, field="chi", by=1, to=1).status == 422


def test_damage_and_healing_give_what_was_really_applied(game):
    dealt = game.play(type="damage", targets=["mei", "peng"], amount=20)
    healed = game.play(type="heal", target="peng", amount=50)

    assert (dealt["result"], healed["result"]) == ({"damage": 39}, {"healed": 19})


def test_a_band_may_be_larger_than_an_encounter(game):
    band = game.play(PLAIN, name="Soldat", count=201)["result"]["characters"]

    assert (len(band), band[-1]) == (201, "soldat-201")
    assert game.refusal(type="encounter.start", characters=band).status == 409
    assert "2000" in game.refusal(PLAIN, name="Archer", count=1797).detail


def test_a_numbered_name_keeps_within_the_limit(game):
    assert game.refusal(PLAIN, name="x" * 98, count=10).extra == {"field": "name"}

    game.play(PLAIN, name="x" * 98, count=9)

    game.play(type="character.update", character="x" * 98 + " 9", armour=1)
