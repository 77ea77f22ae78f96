import pytest

from domain.rules import PACKAGES, rule_system
from rouleau.formats.assignments import parse_assignments
from rouleau.formats.coercion import expected_by
from rouleau.formats.script import read_script

QIN = rule_system("qin")


@pytest.mark.parametrize(
    ("type_", "word", "fields"),
    [
        ("check", "character=47", {"character": "47"}),
        ("check", "character=007", {"character": "007"}),
        ("check", "character=true", {"character": "true"}),
        ("check", "character=[red]Li, the elder", {"character": "[red]Li, the elder"}),
        ("check", "talent=1.50", {"talent": "1.50"}),
        ("check", "nonce=0123", {"nonce": "0123"}),
        ("check", "difficulty=08", {"difficulty": 8}),
        ("check", "difficulty=facile", {"difficulty": "facile"}),
        ("check", "hidden=oui", {"hidden": True}),
        ("check", "hidden=No", {"hidden": False}),
        ("check", "modifier=1,5", {"modifier": "1,5"}),
        ("check", "modifier=true", {"modifier": True}),
        ("check", "dice.yin=3", {"dice": {"yin": 3}}),
        ("check", "unheard_of=3", {"unheard_of": 3}),
        ("note", "text=a=b, c", {"text": "a=b, c"}),
        ("note", "text=[aside] Mei: no, #1", {"text": "[aside] Mei: no, #1"}),
        ("note", 'text="Run"', {"text": '"Run"'}),
        ("note", "text=042", {"text": "042"}),
        ("note", "note=true", {"note": "true"}),
        ("note", "note=", {"note": None}),
        ("session.start", "title=null", {"title": "null"}),
        ("contest", "reason=~", {"reason": "~"}),
        ("character.update", "name=null", {"name": "null"}),
        ("character.update", "counters.reason=3", {"counters": {"reason": 3}}),
        ("character.update", "counters.note=null", {"counters": {"note": None}}),
        ("roll", "formula=07", {"formula": "07"}),
        ("roll", "formula=+3", {"formula": "+3"}),
        ("amend", "changes={note: null, name: 07}", {"changes": {"note": None, "name": "07"}}),
        ("amend", "note=null", {"note": "null"}),
        ("damage", "targets=Mei", {"targets": ["Mei"]}),
        ("damage", "targets=47", {"targets": ["47"]}),
        ("damage", "targets=Mei, 007", {"targets": ["Mei", "007"]}),
        ("damage", 'targets=["Li, the elder", 47]', {"targets": ["Li, the elder", "47"]}),
        ("damage", 'targets="Li, the elder"', {"targets": ["Li, the elder"]}),
        ("undo", "entries=7", {"entries": [7]}),
        ("undo", "entries=7,9", {"entries": [7, 9]}),
        ("amend", "changes.target=47", {"changes": {"target": "47"}}),
        ("amend", "changes.targets=Mei", {"changes": {"targets": ["Mei"]}}),
        ("amend", "changes.amount=47", {"changes": {"amount": 47}}),
        ("amend", "changes.talent=null", {"changes": {"talent": None}}),
        ("character.create", "talents.name=2", {"talents": {"name": 2}}),
        ("character.create", "weapons.x.talent=2", {"weapons": {"x": {"talent": "2"}}}),
    ],
)
def test_a_word_is_read_as_its_field_expects(type_, word, fields):
    assert parse_assignments([word], expected_by(QIN, type_)) == fields


@pytest.mark.parametrize(("written", "read"), [("null", None), ('"arm"', "arm"), ("2", "2")])
def test_free_text_that_is_a_keyword_may_be_null_or_quoted(written, read):
    expected = expected_by(rule_system("indecises"), "attack")

    assert parse_assignments([f"location={written}"], expected) == {"location": read}


@pytest.mark.parametrize("system", [*map(rule_system, PACKAGES)], ids=list(PACKAGES))
def test_null_is_a_word_in_the_documented_fields_alone(system):
    """To make an existing field free text would change what people's scripts mean."""
    verbatim = {
        name
        for type_, model in system.commands.items()
        for name in model.model_fields
        if parse_assignments([f"{name}=null"], expected_by(system, type_))[name] is not None
    }

    names = {"name", "template", "prepared", "encounter"}
    assert verbatim == {*names, "title", "text", "note", "reason"}


@pytest.mark.parametrize(
    ("script", "command"),
    [
        (
            "- {type: damage, targets: 007, note: 12, hidden: no}",
            {"type": "damage", "targets": ["007"], "note": "12", "hidden": False},
        ),
        (
            '{"type": "damage", "targets": "Li, Wu", "note": 12, "hidden": "no"}',
            {"type": "damage", "targets": ["Li, Wu"], "note": "12", "hidden": "no"},
        ),
        ("- {type: note, text: null, label: 08}", {"type": "note", "text": "null"}),
        ("- {type: Undo, entries: fall}", {"type": "undo", "entries": [5]}),
        ("- type: undo\n  entries: fall, 08", {"type": "undo", "entries": [5, 8]}),
        ("- {type: nonsense, a: 08}", {"type": "nonsense", "a": 8}),
        ("- {type: [a], a: 08}", {"type": ["a"], "a": 8}),
    ],
)
def test_so_is_a_value_in_a_script(script, command):
    (step,) = read_script(script.encode(), "script")

    assert step.resolved({"fall": 5}, QIN) == command
