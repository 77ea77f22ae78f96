"""Templates, bands, and encounters that are prepared out of sight."""

import json

import pytest

from domain.character import CharacterRetired
from domain.preparation import (
    PREPARATION,
    EncounterPrepared,
    PreparedEncounterRemoved,
    TemplateRemoved,
    TemplateSaved,
)
from tests.domain.rules.indecises.cast import new_game, new_scenario
from tests.support.game import Game
from tests.support.moves import SYSTEMS, rules_of
from tests.support.scenario import Scenario, character

SMUGGLER = {
    "type": "template.save",
    "name": "Saunier",
    "characteristics": {"power": 2, "mind": 1},
    "gm_notes": "Payé par le duc",
}
FORD = {
    "type": "encounter.prepare",
    "name": "Le gué",
    "characters": ["garance"],
    "foes": [{"template": "saunier", "count": 2}],
}
TERMS = {
    "characters": ["garance"],
    "foes": [{"template": "Saunier", "count": 2}],
    "ambush": False,
    "surprised": [],
    "together": False,
    "parallel": False,
}
SPRING = {"type": "encounter.start", "prepared": "le gue"}


def preparation(event):
    return [(PREPARATION, event)]


def create(**fields):
    return {"type": "character.create", **fields}


@pytest.fixture
def scenario():
    return new_scenario(language="en").given(SMUGGLER)


@pytest.fixture
def game():
    return new_game(language="en")


def test_a_template_is_saved_replaced_in_its_place_and_removed(scenario):
    scenario.given({"type": "template.save", "name": "Loup"})

    scenario.when(type="template.save", name="SAUNIER", destiny=2).then(
        preparation(TemplateSaved("SAUNIER", {"destiny": 2}))
    )
    assert list(scenario.world.prepared.templates) == ["SAUNIER", "Loup"]
    scenario.when(type="template.remove", name="saunier").then(
        preparation(TemplateRemoved("SAUNIER"))
    )


def test_an_encounter_is_prepared_and_discarded_and_nothing_in_play_changes(scenario):
    scenario.when(FORD).then(preparation(EncounterPrepared("Le gué", TERMS)))
    scenario.when(type="encounter.discard", name="le gue").then(
        preparation(PreparedEncounterRemoved("Le gué"))
    )


@pytest.mark.parametrize(
    ("command", "code", "reason"),
    [
        (create(template="Saunié"), "unknown_name", "Nearest: Saunier"),
        (create(like="Ogr"), "unknown_name", "Nearest: Ogre"),
        (create(template="Saunier", like="ogre"), "invalid", "only one of them"),
        (create(like="ogre"), "refused", "already called Ogre"),
        (create(name="Rat", count=2, first=3), "refused", "already called Rat 3"),
        (create(), "invalid", "“name” is missing"),
        ({"type": "template.remove", "name": "Loup"}, "unknown_name", "Loup"),
        (FORD | {"foes": [{"template": "Loup"}]}, "unknown_name", "Loup"),
        (FORD | {"foes": [{"template": "Saunier", "count": 200}]}, "refused", "at most 200"),
        (FORD | {"foes": [], "characters": []}, "invalid", "Say who"),
        (FORD | {"surprised": ["ogre"]}, "invalid", "Ogre is not in"),
        (SPRING, "unknown_name", "le gue"),
    ],
)
def test_refusals(scenario, command, code, reason):
    scenario.when(command).then_refused(code, reason)


def test_removing_a_template_says_where_it_will_be_missing(scenario):
    removed = scenario.given(FORD).when(type="template.remove", name="Saunier")

    assert removed.text.endswith("It will be missing from “Le gué”.")
    scenario.when(SPRING).then_refused("unknown_name", "Saunier")


def test_a_character_starts_from_a_template_and_the_fields_sent_merge_into_it(scenario):
    scenario.given(create(template="saunier", characteristics={"power": 3}))

    sheet = scenario.sheet("saunier")
    assert (sheet["name"], sheet["kind"]) == ("Saunier", "npc")
    assert sheet["characteristics"] == {"mind": 1, "finesse": 0, "power": 3, "vitality": 0}


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("source", [{"template": "Garde"}, {"like": "Chef"}, None])
@pytest.mark.parametrize("field", ["weapons", "counters", "items", "profile", "descriptions"])
def test_null_leaves_a_key_out_of_a_new_sheet_or_template(system, source, field):
    weapon = {"damage": 1} if system == "qin" else {}
    value = {"weapons": weapon, "counters": 1, "items": 1}.get(field, "Un mot")
    chief = rules_of(system).CAST[0] | {"name": "Chef", field: {"Épée": value, "Arc": value}}
    scenario = Scenario(system).given(chief, type="character.create")
    scenario.given(type="template.save", name="Garde", like="Chef")
    sent = (source or chief) | {field: {"epee": None, "Arc": value}}

    scenario.given(sent, type="character.create", name="Bleu")
    scenario.given(sent, type="template.save", name="Archer")

    assert list(scenario.sheet("bleu")[field]) == ["Arc"]
    assert list(scenario.world.prepared.templates["Archer"][field]) == ["Arc"]


def test_a_copy_is_an_unhurt_npc_unless_told_otherwise(scenario):
    scenario.given({"type": "damage", "target": "garance", "amount": 2})
    scenario.given(create(like="Garance", name="Reflet"), create(like="ogre", name="Og", kind="pc"))

    copy = scenario.sheet("reflet")
    assert (copy["kind"], copy["state"], copy["skills"]) == ("npc", "fit", {"Escrime": 3})
    assert scenario.sheet("og")["kind"] == "pc"


def test_a_template_gives_what_a_sheet_requires():
    game, aspects = Game("qin"), dict.fromkeys(("metal", "water", "fire", "wood", "earth"), 2)
    assert game.refusal(type="template.save", name="Garde").extra["field"] == "aspects"
    game.play(type="template.save", name="Garde", aspects=aspects)

    game.play(create(template="Garde", aspects={"feu": 4}))

    assert game.sheet("garde")["aspects"] == aspects | {"fire": 4}
    assert game.refusal(create(name="Mei", aspects={"feu": 4})).extra["field"] == "aspects"


def test_numbering_carries_on_past_the_dead_and_is_recorded(scenario):
    rat_2, rat_3 = character("rat-2"), character("rat-3")
    scenario.when(type="character.retire", characters=["rat-2", "rat-3"], dead=True).then(
        rat_2(CharacterRetired(True)), rat_3(CharacterRetired(True))
    )

    more = scenario.when(create(like="rat-3", count=2))

    assert more.result["characters"] == ["rat-4", "rat-5"]
    assert (more.command["id"], more.command["first"]) == ("rat", 4)
    assert scenario.world.characters["rat-5"].band == "Rat"


def test_a_prepared_encounter_makes_its_foes_and_leaves_the_list(scenario):
    foes = [{"template": "Saunier", "count": 2, "surprised": True}, {"template": "Saunier"}]
    scenario.given(FORD | {"foes": foes, "together": True})
    dice = {"garance.initiative": 1, "saunier-1.initiative": 9}

    started = scenario.when(SPRING, dice=dice)

    assert started.result == {"foes": ["saunier-1", "saunier-2", "saunier"]}
    assert scenario.order[-2:] == ["saunier-1", "saunier-2"]
    assert (scenario.world.encounter.name, scenario.world.prepared.encounters) == ("Le gué", {})


def test_a_prepared_encounter_starts_without_whoever_has_left_play(scenario):
    scenario.given(FORD | {"surprised": ["garance"]})
    scenario.given({"type": "character.retire", "character": "garance"}, SPRING)

    assert scenario.world.encounter.characters == ("saunier-1", "saunier-2")


def test_amending_a_template_reaches_those_who_were_made_from_it(game):
    saved, *_ = game.play_all([SMUGGLER, FORD, SPRING])

    game.play(type="amend", entry=saved, changes={"characteristics": {"power": 3}})

    assert game.sheet("saunier-2")["characteristics"]["power"] == 3
    game.check_the_law()


def test_foes_keep_their_numbers_when_earlier_ones_are_undone(game):
    _, first, *_ = game.play_all([SMUGGLER, create(template="Saunier", count=3), FORD, SPRING])

    game.play(type="undo", entries=[first])

    assert game.state()["encounter"]["characters"] == ["garance", "saunier-4", "saunier-5"]
    game.check_the_law()


def test_undoing_the_start_puts_it_back_on_the_list(game):
    game.play_all([SMUGGLER, FORD, SPRING])

    game.play(type="undo")

    assert game.state()["prepared"] == {"Le gué": TERMS}
    assert "saunier-1" not in game.state()["characters"]


def test_the_table_learns_nothing_of_what_is_prepared(game):
    game.play(create(name="Ombre", kind="npc", hidden=True))
    like = {"type": "template.save", "name": "Spectre", "like": "ombre", "hidden": False}
    seqs = game.play_all([SMUGGLER, like, FORD | {"characters": ["garance", "ombre"]}])
    game.play(type="amend", entry=seqs[0], changes={"destiny": 1})
    game.play(like | {"name": "Goule", "before": seqs[0]})
    game.play(create(template="Spectre", name="Passant", kind="pc"))
    game.play(create(like="ombre", name="Badaud", kind="pc"))
    player = game.player("garance")

    seen = json.dumps([player.state(), player.entries()], ensure_ascii=False).lower()

    secrets = ("saunier", "spectre", "goule", "ombre", "gué", "duc", "template", "prepared")
    assert [word for word in secrets if word in seen] == []
    assert all("never revealed" in game.refusal(type="reveal", entry=seq).detail for seq in seqs)
    assert player.refusal(SMUGGLER).code == "forbidden"


def test_starting_shows_its_fighters_but_not_where_they_came_from(game):
    game.play(create(name="Ombre", kind="npc", hidden=True))
    *_, started = game.play_all([SMUGGLER, FORD | {"characters": ["ombre"]}, SPRING])
    player = game.player("garance")

    assert player.state()["encounter"]["characters"] == ["ombre", "saunier-1", "saunier-2"]
    assert player.entry(started)["command"] == {"type": "encounter.start", "name": "Le gué"}


@pytest.mark.parametrize("slipped", [False, True])
def test_a_preview_says_whom_starting_it_would_show(game, slipped):
    game.play(create(name="Ombre", kind="npc", hidden=True))
    *_, last = game.play_all(
        [SMUGGLER, FORD | {"characters": ["ombre"]}, {"type": "note", "text": "Il pleut."}]
    )
    dice = {f"{id_}.initiative": 1 for id_ in ("ombre", "saunier-1", "saunier-2")}
    command = SPRING | {"dice": dice} | ({"before": last} if slipped else {})

    assert game.preview(command)["reveals"] == ["ombre"]
    game.play(command)
    assert "ombre" in game.player().state()["characters"]


def test_started_hidden_its_foes_wait_for_a_reveal(game):
    *_, started = game.play_all([SMUGGLER, FORD, SPRING | {"hidden": True}])
    player = game.player("garance")
    assert "saunier" not in json.dumps([player.state(), player.entries()]).lower()

    game.play(type="reveal", entry=started)

    assert player.state()["encounter"] == game.state()["encounter"]


@pytest.mark.parametrize(
    ("fields", "known_as"),
    [
        ({"like": "mendiant", "name": "Chen"}, None),
        ({"like": "mendiant", "name": "Chen", "known_as": "Moine"}, "Moine"),
        ({"like": "mendiant", "name": "Chen", "count": 1}, "Mendiant 1"),
        ({"template": "Espion", "name": "Chen"}, "Marchand"),
        ({"template": "Espion", "name": "Chen", "kind": "pc"}, None),
    ],
)
def test_a_copy_takes_a_disguise_only_where_it_can_wear_it(game, fields, known_as):
    game.play(type="character.create", name="Prince", known_as="Mendiant", kind="npc")
    game.play(type="template.save", name="Espion", known_as="Marchand")

    (made,) = game.play(fields, type="character.create")["result"]["characters"]

    assert game.sheet(made)["known_as"] == known_as
    game.check_the_law()
