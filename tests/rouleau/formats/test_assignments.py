import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.errors import Invalid
from rouleau.formats.assignments import parse_assignments


@pytest.mark.parametrize(
    ("words", "fields"),
    [
        (["a=08", "b=-2", "c=true", "d=no"], {"a": 8, "b": -2, "c": True, "d": "no"}),
        (["dice.yin=3", "dice.opponent.yin=4"], {"dice": {"yin": 3, "opponent.yin": 4}}),
        (["dice.roll=3,4", "dice.x=[5]"], {"dice": {"roll": [3, 4], "x": [5]}}),
        (["changes.talents.Médecine=2"], {"changes": {"talents": {"Médecine": 2}}}),
        (["changes.note=null", "a=null"], {"changes": {"note": None}, "a": None}),
        (["targets=[Mei, Bandit 1]"], {"targets": ["Mei", "Bandit 1"]}),
        (["a={b: 08}", "a.c=1"], {"a": {"b": 8, "c": 1}}),
        (["target=Li: the elder, #2"], {"target": "Li: the elder, #2"}),
        (["formula=2d6>=7"], {"formula": "2d6>=7"}),
        (['character="47"'], {"character": "47"}),
    ],
)
def test_words_become_fields(words, fields):
    assert parse_assignments(words) == fields


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["name=Peng", "Shi"], 'In "Shi": it needs field=value'),
        ([""], "field=value"),
        (["dice.=3"], "field=value"),
        (["a.b=1", "a.b=2"], '"a.b" is given twice'),
        (["a=1", "a.b=2"], '"a" is given twice'),
        (["targets=[a, b"], "invalid YAML"),
        (["targets=[a]\n---\n[b]"], "invalid YAML"),
        (["targets=[\udce9]"], "DCE9"),
        (["a." * 30 + "b=1"], "levels deep"),
    ],
)
def test_a_faulty_word_is_refused_with_the_cause(words, cause):
    with pytest.raises(Invalid, match=cause):
        parse_assignments(words)


@given(st.sampled_from(["a", "a.b", "dice.x"]), st.text() | st.text("[]{}:, 1a\"'&*!#"))
def test_any_value_is_read_or_refused(field, value):
    try:
        fields = parse_assignments([f"{field}={value}"])
    except Invalid:
        return

    assert list(fields) == [field.partition(".")[0]]
