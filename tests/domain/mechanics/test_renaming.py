"""`sheet.rename`."""

import json

import pytest

from domain.character import CharacterUpdated, CounterChanged, KeyRenamed
from tests.domain.mechanics.commands import rename, update
from tests.domain.rules.qin.cast import dice, mei, new_game

TO_SWORD = rename("mei", "talents", "Jianshu", "Épée")
CHECK = {"type": "check", "character": "mei", "aspect": "metal", "dice": dice(1, 2)}


def talents(scenario):
    return list(scenario.sheet("mei")["talents"].items())


def test_a_counter_keeps_its_value_and_answers_to_its_old_name(scenario):
    scenario.given(update("mei", counters={"sapeks": 30, "pilules": 2}))

    renamed = scenario.when(rename("mei", "counters", "SAPEKS", "sapèques")).then(
        mei(KeyRenamed("counters", "sapeks", "sapèques", 6)),
        mei(CharacterUpdated("Mei", "pc", True, {"sapèques": 30, "pilules": 2})),
    )

    assert renamed.text == "La fiche de Mei est corrigée : « sapeks » devient « sapèques »."
    scenario.when(type="adjust", character="mei", field="counters.sapeks", by=-1).then(
        mei(CounterChanged("sapèques", -1))
    )
    assert list(scenario.sheet("mei")["counters"]) == ["sapèques", "pilules"]


@pytest.mark.parametrize("new", ["Zen", "Meditation", "méditation"])
def test_a_key_keeps_its_place_even_if_only_an_accent_or_a_capital_changes(scenario, new):
    scenario.given(rename("mei", "talents", "Méditation", new))

    assert talents(scenario) == [("Médecine", 2), (new, 1), ("Jianshu", 1)]


def test_the_map_may_be_named_in_french(scenario):
    scenario.given(rename("mei", "Armes", "jian", "épée"))

    assert list(scenario.sheet("mei")["weapons"]) == ["épée"]


def test_every_name_of_a_chain_still_works(scenario):
    scenario.given(TO_SWORD, rename("mei", "talents", "Jianshu", "Escrime"))

    for name in ("Jianshu", "épée", "Escrime"):
        assert "Métal + Escrime : 4" in scenario.when(CHECK, talent=name).text
    assert scenario.sheet("mei")["weapons"]["jian"]["talent"] == "Escrime"


def test_renaming_back_gives_the_same_sheet(scenario):
    before = json.dumps(scenario.sheet("mei"))

    scenario.given(TO_SWORD, rename("mei", "talents", "Épée", "Jianshu"))

    assert json.dumps(scenario.sheet("mei")) == before
    assert "Jianshu" in scenario.when(CHECK, talent="Épée").text


def test_two_names_can_be_swapped_through_a_third(scenario):
    for old, new in (("Six Directions", "x"), ("Foulée légère", "Six Directions")):
        scenario.given(rename("mei", "taos", old, new))
    scenario.given(rename("mei", "taos", "x", "Foulée légère"))

    assert scenario.sheet("mei")["taos"] == {"Foulée légère": 2, "Six Directions": 1}
    scenario.when(CHECK, taos={"Six Directions": 2}).then_refused("refused", "niveau 1")


@pytest.mark.parametrize(
    ("field", "old", "new", "code", "reason"),
    [
        ("talents", "Jianshu", "MEDECINE", "refused", "porte déjà le nom"),
        ("talents", "Jianchu", "Épée", "unknown_name", "Au plus proche : Jianshu"),
        ("aspects", "metal", "fer", "unknown_name", "Liste de la fiche"),
        ("armour", "1", "2", "unknown_name", "Liste de la fiche"),
        ("talents", "Jianshu", " ", "invalid", "new"),
    ],
)
def test_a_bad_rename_is_refused(scenario, field, old, new, code, reason):
    scenario.when(rename("mei", field, old, new)).then_refused(code, reason)


def test_an_edit_sent_after_a_rename_uses_the_old_name_anew(scenario):
    scenario.given(TO_SWORD, update("mei", talents={"Jianshu": 4}))

    assert talents(scenario)[2:] == [("Épée", 1), ("Jianshu", 4)]
    assert "Jianshu : 7" in scenario.when(CHECK, talent="Jianshu").text


def test_the_old_name_still_removes_the_key(scenario):
    scenario.given(TO_SWORD, update("mei", talents={"Jianshu": None}))

    assert talents(scenario) == [("Médecine", 2), ("Méditation", 1)]


def test_an_edit_sent_before_a_rename_that_is_slipped_in_follows_it():
    game, dao = new_game(), {"dao": {"damage": 4, "talent": "Jianshu"}}
    edit = game.play(update("mei", talents={"Jianshu": 4}, weapons=dao))
    check = game.play(CHECK, talent="Jianshu", difficulty=7)

    game.play(TO_SWORD, before=edit["seq"])

    sheet = game.sheet("mei")
    assert sheet["talents"] == {"Médecine": 2, "Méditation": 1, "Épée": 4}
    assert sheet["weapons"]["dao"]["talent"] == "Épée"
    assert "Épée : 7 contre 7" in game.entry(check["seq"])["now"]["text"]
    game.check_the_law()


def test_a_rename_slipped_in_before_an_edit_that_made_it_by_hand_keeps_the_key():
    game = new_game()
    edit = game.play(update("mei", talents={"Épée": 4, "Jianshu": None}))

    game.play(TO_SWORD, before=edit["seq"])

    assert game.sheet("mei")["talents"] == {"Médecine": 2, "Méditation": 1, "Épée": 4}
    game.check_the_law()


def test_a_player_renames_on_their_own_sheet_where_the_table_allows_it():
    game = new_game()
    player = game.player("mei")
    assert "seul le MJ modifie les fiches" in player.refusal(TO_SWORD).detail

    game.play(type="house_rules.set", rules={"players_edit_sheets": True})

    player.play(TO_SWORD)
    assert "Épée" in player.sheet("mei")["talents"]
    assert player.refusal(rename("peng", "talents", "Forge", "Fonte")).code == "forbidden"


@pytest.mark.parametrize(
    ("field", "old"),
    [("talents", "zzsecret sabre"), ("weapons", "zzsecret lame"), ("counters", "zzsecret or")],
)
def test_an_npcs_names_stay_secret(scenario, field, old):
    scenario.given(update("bandit", counters={"zzsecret or": 3}))

    seen = scenario.when(rename("bandit", field, old, "zzsecret autre")).redacted

    assert "zzsecret" not in json.dumps(seen)
    assert "La fiche de Bandit est corrigée." in json.dumps(seen, ensure_ascii=False)
