"""An export reads back to the same sheets, and changes nothing where it came from."""

import io
import json
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from domain.language.names import name_key
from domain.mechanics.characters import written
from domain.rules import rule_system
from rouleau.formats.rosters.cell_writing import write_cell
from rouleau.formats.rosters.cells import read_cell
from rouleau.formats.rosters.shapes import roster_fields
from tests.rouleau.rosters.kit import RosterGame, sample
from tests.support.game import demo_game
from tests.support.moves import SYSTEMS

FORMATS = ["csv", "xlsx"]
AWKWARD = [
    "=1+1",
    "'=A1",
    "-",
    "+33",
    "@x,=1;'-2",
    "Nom",
    "PNJ",
    "Total",
    "007",
    'a "b", (c; 2',
    "Or 2",
]


def as_written(game):
    with game.principal.reading() as uow:
        world, system, disclosures = uow.present.world, uow.system, uow.present.disclosures
    return {
        one.id: written(system, one)
        | {gauge.name: gauge.value(one.sheet) for gauge in system.gauges if not gauge.is_budget}
        | {"hidden": disclosures.hides_character(one), "order": list(one.profile)}
        for one in world.characters.values()
        if not one.retired
    }


def check_round_trip(game, format):
    file, fresh = RosterGame.export(game, format), RosterGame(**game.settings)
    fresh.bring(file)

    assert as_written(fresh) == as_written(game)
    assert RosterGame.bring(game, file)["entries"] == []


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize(("format", "language"), [("csv", "fr"), ("xlsx", "en")])
def test_the_demos_and_the_samples(system, format, language):
    game = demo_game(system, language=language)
    check_round_trip(game, format)
    game = RosterGame(system, language)
    game.bring(sample(system))
    check_round_trip(game, format)


@pytest.mark.parametrize("format", FORMATS)
def test_awkward_text(format):
    game = RosterGame("tianmu")
    for index, text in enumerate(AWKWARD):
        game.play(
            type="character.create",
            name=text,
            kind="npc" if index % 2 else "pc",
            hidden=index == 3,
            hp_max=9,
            familiar=text,
            magic=[text],
            fields={text: -1},
            weapons={text: {"damage": "1d6 + 2", "field": text, "note": text}},
            counters={text: -2, "PV": 1},
            items={text: {"quantity": 2, "note": f" {text}\n"}},
            profile=dict([("Âge", "23"), (text, text), ("Vide", "")][:: 1 if index % 3 else -1]),
            descriptions={text: f"{text}\r\n: )"},
            gm_notes=f"{text}\n" * (index % 3) or text,
            absent=index == 2,
            known_as={1: "=L'inconnu"}.get(index),
            asks_defence=None if index else True,
        )

    check_round_trip(game, format)


def test_a_formula_stays_text():
    game = RosterGame("indecises")
    game.play(type="character.create", name="=1+1", profile={"@don": "-2,=3"}, counters={"Or": -2})

    text = game.export("csv").decode()
    with zipfile.ZipFile(io.BytesIO(game.export("xlsx"))) as workbook:
        assert b"<f>" not in workbook.read("xl/worksheets/sheet1.xml")
        assert b"<t>=1+1</t>" in workbook.read("xl/sharedStrings.xml")
    escaped = ['"\'=1+1"', '"\'@don"', "\"'-2,'=3\"", ";-2;"]
    assert [one for one in escaped if one not in text] == []


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("format", FORMATS)
def test_a_blank_roster_has_a_column_for_each_field_of_the_game(system, format):
    game = RosterGame(system)
    game.bring(sample(system))

    answer = game.bring(game.export(format, blank=True))

    fields = {path.partition(".")[0] for path in answer["columns"].values()}
    shared = {"name", "kind", "current", "items", "gm_notes", "hidden"}
    assert fields == shared | rule_system(system).sheet_fields.model_fields.keys()
    assert answer["created"] == answer["updated"] == answer["unchanged"] == []


texts = st.text("ab xd12,;:()\"«»“\\\n-×=é.'", max_size=8) | st.sampled_from(["none", "note"])
words = st.lists(
    st.sampled_from(["Arc", "et", "des", "2", "+1", "/", "-", "x", "niveau"]), max_size=5
)
names = (texts | words.map(" ".join)).map(str.strip).filter(bool)
weapons = st.fixed_dictionaries(
    {"damage": st.integers(1, 2000) | st.just("2d6+1"), "field": names, "note": names}
)
items = st.fixed_dictionaries({"quantity": st.integers(1, 2000)}, optional={"note": texts})


def named(values):
    return st.lists(st.tuples(names, values), min_size=1, unique_by=lambda p: name_key(p[0])).map(
        dict
    )


@pytest.mark.parametrize(
    ("field", "values"),
    [
        ("fields", named(st.integers(-2000, 2000))),
        ("weapons", named(weapons)),
        ("items", named(items)),
        ("descriptions", named(texts)),
        ("magic", st.lists(names, min_size=1)),
        ("gm_notes", texts),
    ],
)
@settings(max_examples=150)
@given(data=st.data())
def test_any_cell_reads_back(field, values, data):
    shape, value = roster_fields(rule_system("tianmu"))[field], data.draw(values)

    read = read_cell(write_cell(value, shape, "fr").strip(), shape)

    assert json.dumps(read, sort_keys=True) == json.dumps(value, sort_keys=True)
