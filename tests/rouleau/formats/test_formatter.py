from datetime import date

import pytest

from domain.language.text import Text
from domain.rules import rule_system
from rouleau.formats.formatter import Formatter

NAMES = {"mei": "Mei", "wood": "Old Wood"}


def formatter(language, **options):
    return Formatter(language, rule_system("qin"), NAMES.get, **options)


@pytest.mark.parametrize(
    ("number", "french", "english"),
    [
        (12000, "+12000", "+12000"),
        (-3, "−3", "−3"),
        (1.26, "+1,3", "+1.3"),
        (-2.0, "−2,0", "−2.0"),
        (-0.04, "+0,0", "+0.0"),
    ],
)
def test_a_signed_number(number, french, english):
    assert (Formatter("fr").signed(number), Formatter("en").signed(number)) == (french, english)


@pytest.mark.parametrize(
    ("chance", "shown"),
    [("0", 0), ("1/1000", 1), ("29/100", 29), (0.575, 57), ("999/1000", 99), ("1", 100)],
)
def test_only_what_is_certain_reads_zero_or_a_hundred(chance, shown):
    assert Formatter("en").percent(chance) == f"{shown}%"
    assert Formatter("fr").percent(chance) == f"{shown} %"


@pytest.mark.parametrize(
    ("day", "french", "english"),
    [
        (date(2026, 8, 1), "1er août 2026", "1 August 2026"),
        (date(2026, 12, 21), "21 décembre 2026", "21 December 2026"),
    ],
)
def test_a_date(day, french, english):
    assert (Formatter("fr").date(day), Formatter("en").date(day)) == (french, english)


def test_french_punctuation_never_starts_a_line_of_a_page():
    say, text = formatter("fr", no_break_spaces=True), Text(fr="« Oui » : non ?", en="Yes : no")

    assert say(text) == "«\u00a0Oui\u00a0»\u00a0: non\u00a0?"
    assert say.percent("1/2") == "50\u00a0%"
    assert formatter("en", no_break_spaces=True)(text) == "Yes : no"


@pytest.mark.parametrize(
    ("value", "field", "shown"),
    [
        (None, "", "—"),
        (0, "", "0"),
        (False, "", "non"),
        ("mei", "", "Mei"),
        ("npc", "kind", "PNJ"),
        ("npc", "reason", "npc"),
        ("wood", "target", "Old Wood"),
        ("mei", "weapon", "mei"),
        (["mei", "wood"], "order", "Mei, Old Wood"),
        ({"day": 3, "PV": -1}, "counters", "day 3, PV −1"),
        ({"Arc": {"damage": 2}, "Dao": {"damage": 0}}, "weapons", "Arc (Dégâts 2), Dao"),
    ],
)
def test_a_value_reads_as_its_field_means_it(value, field, shown):
    assert formatter("fr").value(value, field) == shown


@pytest.mark.parametrize(
    ("path", "shown"),
    [
        ("weapons.Dao.damage", "Weapons › Dao › Damage"),
        ("counters.day", "Counters › day"),
        ("changes.modifier", "Modifier"),
        ("dice.7/mei.yin.0", "Mei · Yin"),
    ],
)
def test_a_nested_field_is_labelled_step_by_step(path, shown):
    assert formatter("en").path(path) == shown
