"""Every command's form, made from its type."""

import re

import pytest

from domain.history.entries import HISTORY_TYPES
from domain.language.labels import label_of
from domain.rules import rule_system
from rouleau.web.forms.builder import controls_of
from rouleau.web.forms.controls import Group
from tests.rouleau.web.pages import Html
from tests.support.moves import SYSTEMS

each_system = pytest.mark.parametrize("system", SYSTEMS)


def names_in(control):
    for inner in control.controls if isinstance(control, Group) else ():
        yield inner.name
        yield from names_in(getattr(inner, "value", inner))


@each_system
def test_every_field_has_a_label(system):
    rules = rule_system(system)
    fields = {
        (type_, name)
        for type_, one in rules.commands.items()
        for name in names_in(controls_of(one))
    }
    assert [(type_, name) for type_, name in fields if not label_of(rules, name, type_)] == []


@each_system
def test_every_command_can_be_reached_and_shows_no_raw_name(system, demo, reader):
    game = demo(system)
    gm, state = reader(game), game.state()
    game.play(type="note", text="Chut", hidden=True)
    starts = [
        gm.page("/menu"),
        gm.page("/menu", character=next(iter(state["characters"]))),
        gm.page("/entry", seq=state["contests"][0]["entry"]),
        gm.page("/entry", seq=state["seq"] + 1),
    ]
    addresses = {
        re.sub(r".*/form/|\?.*", "", address): address
        for start in starts
        for address in start.buttons()
        if "/form/" in address
    }

    assert addresses.keys() == rule_system(system).commands.keys()
    pages = [*addresses.values(), "", "/history", "/review", "/settings"]
    assert {path: found for path in pages if (found := gm.page(path).raw_names())} == {}


@each_system
def test_every_button_of_the_table_opens(system, demo, reader):
    game = demo(system)
    for participant in (game, game.player(next(iter(game.state()["characters"])))):
        member = reader(participant)
        # One of each kind: the same address with the same fields, whatever their values.
        kinds = {re.sub(r"(?<!field)=[^&]*", "", one): one for one in member.page().buttons()}
        assert len(kinds) > 10
        assert [one for one in kinds.values() if member.page(one).raw_names()] == []


@each_system
def test_a_form_holds_all_of_a_command(system, demo, reader):
    """An entry opened for amending, and sent back untouched, has nothing changed."""
    game = demo(system)
    gm = reader(game)
    kinds = {
        (one["type"], *sorted(one["command"])): one
        for one in game.entries()[1:]
        if one["type"] not in HISTORY_TYPES and one["status"] == "active"
    }
    assert len(kinds) > 30
    for one in kinds.values():
        answer = gm.post("/form/amend", gm.page("/form/amend", entry=one["seq"]))
        assert "Changez un champ ou un dé" in Html(answer.text).words, one["command"]


def test_no_form_needs_more_of_an_npc_than_a_player_sees(new_game, reader):
    player = reader(new_game().player("mei"))
    types = rule_system("qin").commands
    statuses = {player.get(f"/form/{type_}", character="bandit").status_code for type_ in types}
    assert statuses == {200, 403, 422}


def test_a_name_typed_twice_or_left_without_its_value_is_refused(new_game, reader):
    game = new_game()
    gm = reader(game)
    form = gm.page("/form/character.update", character="mei")
    row = "changes.talents.1"

    twice = gm.post("/do/character.update", form, **{f"{row}.key": "Jianshu", f"{row}.value": 1})
    bare = gm.post("/do/character.update", form, **{f"{row}.key": "Forge"})

    assert "“Jianshu” is there twice" in Html(twice.text).words
    assert "“Talents › Forge”: it must be a whole number" in Html(bare.text).words
    assert [f"{row}.key", "Forge"] in Html(bare.text).sent
    assert game.state()["seq"] == 3


def test_one_value_for_all_takes_exceptions(new_game, reader):
    game = new_game()
    gm = reader(game)
    redrawn = Html(gm.post("/form/time.pass", gm.page("/form/time.pass"), rest="full").text)
    gm.post("/do/time.pass", redrawn, nights=1, **{"rest:mei": "light"})
    assert game.entry(4)["command"]["rest"] == {"mei": "light", "bandit": "full"}


def test_an_exploding_real_die_asks_for_the_next(new_game, reader):
    gm = reader(new_game())
    drawn = Html(gm.post("/form/roll", formula="2d6!", **{"dice.roll": [6, 2]}).text)
    assert [value for name, value in drawn.sent if name == "dice.roll"] == ["6", "2", ""]


def test_typed_dice_outlast_a_mistake_elsewhere(new_game, reader):
    gm = reader(new_game())
    drawn = Html(gm.post("/form/roll", formula="2d6+", **{"dice.roll": [3, 2]}).text)
    assert [value for name, value in drawn.sent if name == "dice.roll"] == ["3", "2"]


def test_indecises_says_which_numbers_are_house_defaults(new_game, reader):
    gm = reader(new_game("indecises"))
    check = "/form/check?character=mei&characteristic=mind"
    for path in (
        check,
        "/form/attack?character=mei&target=bandit",
        "/form/house_rules.set",
        "/settings",
    ):
        assert "house defaults" in gm.page(path).words


@pytest.mark.parametrize(
    ("system", "address", "said"),
    [
        ("indecises", "check?character=mei", "À compléter : Caractéristique."),
        ("qin", "check?character=mei", "À compléter : Aspect."),
        ("indecises", "destiny.spend?character=mei&for=action&aptitude=x", "« Points d'action »"),
        ("tianmu", "hope.spend?character=mei&for=relief", "Avec « Soulagement »"),
    ],
)
def test_a_refusal_words_an_option_as_its_form_does(system, address, said, new_game, reader):
    assert said in reader(new_game(system, language="fr")).page(f"/form/{address}").words


def test_a_refusal_names_the_box_of_a_list(new_game, reader):
    gm = reader(new_game())
    penalties = {"changes.wound_penalties": [0, -1, 1, 3, 5]}
    answer = gm.post("/do/house_rules.set", gm.page("/form/house_rules.set"), **penalties)
    assert "“Wound penalties › Bruised”" in Html(answer.text).words


def test_forms_offer_the_likeliest_characters_first(new_game, reader):
    game = new_game("tianmu")
    for name, kind in (("Hermit", "npc"), ("Peng", "pc"), ("Oni", "npc")):
        game.play(type="character.create", name=name, kind=kind, hp_max=9)
    game.play(type="encounter.start", characters=["mei", "peng", "oni"])
    player = reader(game.player("mei"))

    def offered(type_, field):
        tags = player.page(f"/form/{type_}").tags
        return [one["value"] for _, one in tags if one.get("name") == field and one["value"]]

    assert offered("tag_team", "partner") == ["peng"]
    assert offered("tag_team", "target") == ["oni", "peng", "bandit", "hermit"]
    assert offered("cast", "targets") == ["mei", "peng", "oni", "bandit", "hermit"]


def test_a_defence_says_what_it_is_up_against(new_game, reader):
    game = new_game()
    game.play(type="attack", character="bandit", target="mei", dice={"yin": 1, "yang": 8})
    total = game.entry(4)["result"]["total"]
    assert f"Bandit's attack is at {total}" in reader(game.player("mei")).page("/form/defend").words


def test_a_refusal_leaves_quotes_in_a_name_as_they_were_typed(new_game, reader):
    game = new_game()
    game.play(type="character.update", character="mei", name="Mei “force” Lin")
    words = reader(game).page("/form/check?character=mei&answer=on").words
    assert "No called check is waiting for Mei “force” Lin" in words


def test_a_refusal_labels_the_fields_that_its_sentence_names(new_game, reader):
    words = reader(new_game()).page("/form/adjust?field=breath&by=1").words
    assert "is on a sheet: give a “Character”" in words
