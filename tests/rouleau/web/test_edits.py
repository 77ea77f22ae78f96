"""Forms that edit what is already there: an entry, or a sheet."""

import pytest

from tests.rouleau.web.pages import Html

CHECK = {"type": "check", "character": "mei", "aspect": "wood", "difficulty": 7}
NEAR_MISS = CHECK | {"dice": {"yin": 1, "yang": 5}}
UPDATE = {"type": "character.update", "character": "mei"}


def filled_in(member, type_, typed, **query):
    """The form, drawn again once those fields are typed."""
    form = member.page(f"/form/{type_}", **query)
    return Html(member.post(f"/form/{type_}", form, **typed).text)


def save(member, type_, typed, **query):
    form = filled_in(member, type_, typed, **query)
    answer = member.post(f"/do/{type_}", form)
    assert answer.status_code == 204, Html(answer.text).words
    return form


def offered(form, name):
    return [one["value"] for _, one in form.tags if one.get("name") == name and one["value"]]


def boxes(form, die):
    return [value for name, value in form.sent if name == f"dice.{die}"]


# Amending


def test_amending_a_die_keeps_a_tao_that_has_left_the_sheet(new_game, reader):
    game = new_game()
    game.play(UPDATE, taos={"Six Directions": 2})
    game.play(NEAR_MISS, taos={"Six Directions": 1})
    game.play(UPDATE, taos={"Six Directions": None})
    chi = game.sheet("mei")["chi"]

    save(reader(game), "amend", {"dice.yang": 6}, entry=5)

    assert game.entry(7)["command"]["changes"] == {}
    assert game.entry(5)["now"]["command"]["taos"] == {"Six Directions": 1}
    assert game.sheet("mei")["chi"] == chi


@pytest.mark.parametrize("typed", [{"changes.name": "Lin"}, {"changes.weapons.1.value.damage": 4}])
def test_amending_a_sheet_edit_leaves_a_removed_weapon_removed(typed, new_game, reader):
    game = new_game()
    game.play(UPDATE, weapons={"sword": None, "spear": {"damage": 2}})
    form = save(reader(game), "amend", typed, entry=4)
    assert "taken off the sheet" in form.words
    assert list(game.sheet("mei")["weapons"]) == ["spear"]


def test_amending_part_of_a_field_leaves_the_rest_as_it_was_sent(new_game, reader):
    game = new_game("tianmu")
    weapons = {"sword": {"damage": "1d8", "magical": False}, "axe": {"damage": "1d6"}}
    game.play(UPDATE, weapons=weapons)
    save(reader(game), "amend", {"changes.weapons.1.value.damage": "1d10"}, entry=4)
    assert game.entry(4)["now"]["command"]["weapons"] == weapons | {"axe": {"damage": "1d10"}}


def test_an_amendment_does_not_adopt_the_planners_waivers(new_game, reader):
    game = new_game()
    game.play_all([{"type": "damage", "target": "mei", "amount": 14}, NEAR_MISS])
    game.play(type="undo", entries=[4], on_conflict="keep")

    save(reader(game), "amend", {"changes.note": "Up the wall"}, entry=5)
    assert game.entry(5)["now"]["command"]["verdict"] == "failure"

    game.play(type="redo", entries=[4])
    assert "verdict" not in game.entry(5)["now"]["command"]


def test_a_verdict_in_several_parts_survives_an_amendment(new_game, reader):
    game = new_game()
    verdict = {"outcome": "success", "hit": False}
    game.play(type="attack", character="mei", target="bandit", verdict=verdict)
    gm = reader(game)

    save(gm, "amend", {"changes.modifier": 1}, entry=4)
    assert game.entry(4)["now"]["command"]["verdict"] == verdict
    save(gm, "amend", {"changes.verdict": ""}, entry=4)
    assert "verdict" not in game.entry(4)["now"]["command"]


def test_waivers_are_for_the_gm_alone(new_game, reader):
    game = new_game("tianmu")
    fields = {"character": "mei", "field": "Body", "difficulty": 8}
    gm, player = (reader(one).page("/form/check", **fields) for one in (game, game.player("mei")))
    assert (offered(gm, "verdict"), offered(gm, "waive")) == (["success", "failure"], ["on"])
    assert {name for name, _ in player.sent}.isdisjoint({"verdict", "waive", "without"})


def test_a_rolls_own_bonus_die_can_be_left_out(new_game, reader):
    game = new_game("tianmu")
    game.play(type="adjust", character="mei", field="hope", to=2)
    dice = {"roll": [2, 3], "advantage": 4}
    game.play(type="check", character="mei", field="Body", advantage=True, dice=dice)
    gm, total = reader(game), game.entry(5)["result"]["total"]
    assert offered(gm.page("/form/amend", entry=5), "changes.without") == ["advantage"]

    form = save(gm, "amend", {"changes.without": "advantage"}, entry=5)
    assert boxes(form, "advantage") == []
    assert game.entry(5)["now"]["result"]["total"] == total - 4


def test_forms_in_the_past_offer_the_names_of_that_moment(new_game, reader):
    game = new_game()
    game.play(type="attack", character="mei", target="bandit", dice={"yin": 1, "yang": 2})
    game.play(UPDATE, weapons={"sword": None, "spear": {"damage": 2}})
    game.play(UPDATE, weapons={"bow": {"damage": 2}}, before=4)
    game.play(type="condition.apply", target="mei", condition="Drunk")
    game.play(type="condition.remove", target="mei", condition="Drunk")
    gm = reader(game)

    assert offered(gm.page("/form/amend", entry=4), "changes.weapon") == ["sword", "bow"]
    assert offered(gm.page("/form/attack", character="mei", before=4), "weapon") == ["sword", "bow"]
    ending = gm.page("/form/condition.remove", target="mei", targets="mei", before=8)
    assert offered(ending, "condition") == ["Drunk"]


def test_a_miss_amended_to_a_hit_has_a_box_for_its_damage(new_game, reader):
    game = new_game("tianmu")
    game.play(type="attack", character="mei", target="bandit", dice={"roll": [1, 2]})
    gm = reader(game)
    form = filled_in(gm, "amend", {"dice.roll": [5, 6]}, entry=4)
    assert boxes(form, "damage") == [""]
    assert "its verdict may change" in form.words
    assert "1 entry amended, the rest up to the dice" in form.words
    save(gm, "amend", {"dice.roll": [5, 6], "dice.damage": 4}, entry=4)
    assert game.sheet("bandit")["hp"] == 16


@pytest.mark.parametrize(
    ("formula", "shown"), [("3d6", ["3", "4", ""]), ("1d6", ["3"]), ("2d8", ["", ""])]
)
def test_the_boxes_follow_an_amended_formula(formula, shown, new_game, reader):
    game = new_game()
    game.play(type="roll", formula="2d6", dice={"roll": [3, 4]})
    form = save(reader(game), "amend", {"changes.formula": formula}, entry=4)

    assert boxes(form, "roll") == shown
    sources = [die["source"] for die in game.entry(4)["now"]["dice"]["roll"]]
    assert sources == ["entered" if face else "server" for face in shown]


def test_a_third_die_can_be_typed(new_game, reader):
    game = new_game()
    game.play(type="roll", formula="2d6", dice={"roll": [3, 4]})
    save(reader(game), "amend", {"changes.formula": "3d6", "dice.roll": [3, 4, 5]}, entry=4)
    assert game.entry(4)["now"]["result"]["total"] == 12


@pytest.mark.parametrize("type_", ["amend", "ruling"])
def test_an_amendment_whose_answer_was_lost_is_saved_when_sent_again(type_, new_game, reader):
    game = new_game()
    game.play(NEAR_MISS)
    game.player("mei").play(type="contest", entry=4, hidden=True)
    gm = reader(game)
    form = save(gm, type_, {"dice.yang": 8, "changes.modifier": 1}, entry=4, decision="amend")
    assert gm.post(f"/do/{type_}", form).status_code == 204
    assert game.state()["seq"] == 6


# Editing a sheet


def test_renaming_a_talent_takes_its_weapons_along(new_game, reader):
    game = new_game()
    save(reader(game), "character.update", {"changes.talents.0.key": "Escrime"}, character="mei")
    sheet = game.sheet("mei")
    assert (sheet["talents"], sheet["weapons"]["sword"]["talent"]) == ({"Escrime": 2}, "Escrime")
    assert [entry["type"] for entry in game.entries()[3:]] == ["sheet.rename"]


def test_renaming_the_weapon_in_hand_keeps_it_in_hand(new_game, reader):
    game = new_game("tianmu")
    game.play(UPDATE, weapons={"bow": {"damage": "1d4"}})
    save(reader(game), "character.update", {"changes.weapons.0.key": "jian"}, character="mei")
    assert "jian" in game.play(type="attack", character="mei", target="bandit")["text"]


@pytest.mark.parametrize("name", ["Jiànshù", "jianshu"])
def test_mending_only_an_accent_or_a_capital_is_saved(name, new_game, reader):
    game = new_game()
    save(reader(game), "character.update", {"changes.talents.0.key": name}, character="mei")
    assert game.sheet("mei")["talents"] == {name: 2}


@pytest.mark.parametrize(
    ("names", "talents", "of_the_sword"),
    [
        (["Forge", "Smithing"], {"Forge": 2, "Smithing": 3}, "Forge"),
        (["Forge", "Jianshu"], {"Forge": 2, "Jianshu": 3}, "Jianshu"),
        (["Forge", ""], {"Forge": 2}, "Forge"),
    ],
    ids=["chain", "swap", "over a removed row"],
)
def test_a_row_may_take_the_name_of_another(names, talents, of_the_sword, new_game, reader):
    game = new_game()
    game.play(UPDATE, talents={"Forge": 3})
    typed = {f"changes.talents.{row}.key": name for row, name in enumerate(names)}
    typed["changes.talents.1.value"] = 3 if names[1] else ""
    save(reader(game), "character.update", typed, character="mei")
    sheet = game.sheet("mei")
    assert (sheet["talents"], sheet["weapons"]["sword"]["talent"]) == (talents, of_the_sword)


def test_renames_and_an_update_are_saved_together_and_once(new_game, reader):
    game = new_game()
    gm = reader(game)
    typed = {"changes.talents.0.key": "Escrime", "changes.weapons.0.key": "jian"}
    form = gm.page("/form/character.update", character="mei")

    refused = gm.post("/do/character.update", form, **typed, **{"changes.name": "Bandit"})
    assert "already called Bandit" in Html(refused.text).words
    assert game.state()["seq"] == 3

    for _ in range(2):
        saved = gm.post("/do/character.update", form, **typed, **{"changes.talents.0.value": 3})
        assert (saved.status_code, game.state()["seq"]) == (204, 6)
    sheet = game.sheet("mei")
    assert (sheet["talents"], sheet["weapons"]["jian"]["talent"]) == ({"Escrime": 3}, "Escrime")


def test_the_rename_form_offers_what_the_sheet_holds(new_game, reader):
    game = new_game()
    gm = reader(game)
    form = filled_in(gm, "sheet.rename", {"field": "talents"}, character="mei")
    assert (offered(form, "field"), offered(form, "old")) == (["talents", "weapons"], ["Jianshu"])
    gm.post("/do/sheet.rename", form, old="Jianshu", new="Escrime")
    assert game.sheet("mei")["talents"] == {"Escrime": 2}


@pytest.mark.parametrize(
    ("type_", "query", "typed", "is_offered"),
    [
        ("character.update", {"character": "mei"}, {}, False),
        ("character.update", {"character": "mei"}, {"changes.kind": "npc"}, True),
        ("character.update", {"character": "bandit"}, {}, True),
        ("character.create", {}, {}, False),
        ("character.create", {}, {"kind": "npc"}, True),
        ("template.save", {}, {}, True),
    ],
)
def test_only_an_npcs_form_offers_a_disguise(type_, query, typed, is_offered, new_game, reader):
    form = filled_in(reader(new_game()), type_, typed, **query)

    assert any(name.endswith("known_as") for name, _ in form.sent) == is_offered
