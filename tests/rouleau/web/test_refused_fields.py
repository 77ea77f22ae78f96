"""A form offers a field exactly when the rules take it beside what is already filled in."""

import pytest

from domain.errors import Invalid, Problem
from rouleau.web.forms import controls as c
from rouleau.web.forms.builder import controls_of
from tests.rouleau.web.pages import Html

MEI = {"character": "mei"}
AT_BANDIT = MEI | {"target": "bandit"}
TEAM = MEI | {"partner": "peng"}
SHEETS = {
    "qin": {"taos": {"Shadow": 1}, "techniques": {"Crane": 1}, "spells": {"Mist": 1}},
    "tianmu": {
        "specialisations": {"Blades": 1},
        "familiar": "Fox",
        "spells": {"Bolt": {"attack": True, "damage": "1d6"}, "Mist": {}},
        "bugi": {"Crane": {"school": "Sky", "attack": True, "damage": "1d6"}},
    },
    "indecises": {"aptitudes": {"Luck": 1}},
}
NAMES = {
    "weapon": "sword",
    "spell": "Mist",
    "bugi": "Crane",
    "technique": "Crane",
    "field": "Body",
    "specialisation": "Blades",
    "talent": "Jianshu",
    "aptitude": "Luck",
    "condition": "asleep",
    "taos": {"Shadow": 1},
}
FORMS = [
    ("tianmu", "cast", MEI | {"targets": ["bandit"], "spell": "Bolt"}),
    ("tianmu", "cast", MEI | {"targets": ["bandit"], "spell": "Mist"}),
    ("tianmu", "bugi", MEI | {"targets": ["bandit"], "bugi": "Crane"}),
    ("tianmu", "attack", AT_BANDIT),
    ("tianmu", "defend", MEI | {"decline": True}),
    ("tianmu", "escape", MEI | {"rest": True}),
    ("tianmu", "tag_team", TEAM | {"target": "bandit", "weapon": "sword"}),
    ("tianmu", "tag_team", TEAM | {"difficulty": 8, "field": "Body", "partner_spell": "Mist"}),
    ("tianmu", "potion", AT_BANDIT | {"heal": 3}),
    ("tianmu", "potion", AT_BANDIT | {"poison": "deadly", "thrown": True}),
    ("tianmu", "familiar", MEI | {"action": "run"}),
    ("tianmu", "familiar", MEI | {"action": "Aider", "roll": True}),
    ("tianmu", "hope.spend", MEI | {"for": "help", "target": "peng"}),
    *(("tianmu", "fear.spend", {"for": use}) for use in ("token", "seize")),
    *(("tianmu", "fear.spend", {"for": use, "target": "mei"}) for use in ("hinder", "boost")),
    ("qin", "defend", MEI | {"decline": True}),
    ("indecises", "destiny.spend", MEI | {"for": "heal"}),
    ("indecises", "destiny.spend", MEI | {"for": "aptitude", "aptitude": "Luck"}),
    ("indecises", "knock_out", {"target": "mei"}),
    ("indecises", "knock_out", {"target": "mei", "coma": True}),
]


@pytest.fixture
def party(new_game):
    def make(system):
        game = new_game(system)
        game.play(MEI | SHEETS[system], type="character.update")
        game.play(type="character.create", like="mei", name="Peng", kind="pc")
        return game

    return make


def some_value(control):
    """Any but its default."""
    if isinstance(control, c.Tick | c.YesNo):
        return True
    if isinstance(control, c.Choice):
        return next(value for value, _ in control.options if value != control.default)
    if isinstance(control, c.Amount):
        return max((control.default or 0) + 1, getattr(control, "least", None) or 0)
    if isinstance(control, c.Character):
        return "bandit"
    return NAMES.get(control.name.rpartition("_")[2])


def is_invalid(game, command):
    try:
        game.preview(command)
    except Problem as refusal:
        return type(refusal) is Invalid
    return False


def fields_of(page):
    return {found["name"].partition(":")[0] for _, found in page.tags if "name" in found}


@pytest.mark.parametrize(("system", "type_", "filled"), FORMS)
def test_a_form_offers_what_the_rules_take(system, type_, filled, party, reader):
    game = party(system)
    group, command = controls_of(game.principal.system.commands[type_]), {"type": type_} | filled
    blank = group.without("verdict", *filled).controls
    others = {one.name: value for one in blank if (value := some_value(one))}

    page = reader(game).page(f"/form/{type_}", **dict(group.write(filled, "")))

    assert not is_invalid(game, command)
    refused = {name for name, value in others.items() if is_invalid(game, command | {name: value})}
    assert others.keys() - fields_of(page) == refused


def test_a_refused_field_stays_until_it_is_emptied(party, reader):
    gm = reader(party("tianmu"))
    form = gm.page("/form/cast", character="mei", targets="bandit", spell="Mist", difficulty=9)

    switched = Html(gm.post("/form/cast", form, spell="Bolt").text)
    emptied = Html(gm.post("/form/cast", switched, difficulty="").text)

    assert ["difficulty", "9"] in switched.sent
    assert "“Difficulty” has no use" in switched.words
    assert "difficulty" not in fields_of(emptied)


def test_an_amendment_leaves_out_the_same_fields(party, reader):
    game = party("tianmu")
    cast = game.play(AT_BANDIT, type="cast", spell="Bolt")
    offered = fields_of(reader(game).page("/form/amend", entry=cast["seq"]))
    assert offered & {"changes.difficulty", "changes.engaged"} == {"changes.engaged"}


def test_an_answer_to_a_call_offers_nothing_to_spend(party, reader):
    game = party("indecises")
    game.play(type="check.call", characters=["mei"], characteristic="power")
    gm, spends = reader(game), {"heroic", "points"}
    assert spends <= fields_of(gm.page("/form/check", character="mei"))
    assert spends.isdisjoint(fields_of(gm.page("/form/check", character="mei", answer="on")))
