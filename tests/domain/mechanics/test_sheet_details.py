import pytest

from domain.character import (
    AbsenceSet,
    CharacterUpdated,
    DefenceChosen,
    DescriptionsWritten,
    GmNotesWritten,
    Item,
    ItemsWritten,
    ProfileWritten,
)
from tests.domain.mechanics.commands import update
from tests.domain.rules.qin.cast import aspects, mei, pick
from tests.support.scenario import Scenario

PLAIN = {"type": "character.create", "name": "Lao", "aspects": aspects(2, 3, 2, 3, 3)}
SHEETS = {"qin": PLAIN, "tianmu": {"hp_max": 20}, "indecises": {}}


def created(system, **fields):
    return Scenario(system).when(SHEETS[system], type="character.create", name="Lao", **fields)


def test_a_sheet_holds_words_and_things(scenario):
    fields = {
        "profile": {"Don": "Griffe du tigre"},
        "items": {"Corde": {"note": "dix pas"}, "Pilule": 2, "Rien": 0},
        "descriptions": {"Jianshu": "L'épée"},
        "gm_notes": "Fille du ministre",
        "absent": True,
    }

    decision = scenario.when(update("mei"), **fields).then(
        mei(
            ProfileWritten({"Don": "Griffe du tigre"}),
            ItemsWritten({"Corde": Item(1, "dix pas"), "Pilule": Item(2)}),
            DescriptionsWritten({"Jianshu": "L'épée"}),
            GmNotesWritten("Fille du ministre"),
            AbsenceSet(True),
        )
    )

    assert "Griffe du tigre" in str(decision.redacted)
    assert "ministre" not in str(decision.redacted)
    assert "gm_notes" not in str(decision.redacted)


def test_a_quantity_alone_keeps_the_note(scenario):
    scenario.given(update("mei", items={"Corde": {"note": "dix pas"}}))

    scenario.when(update("mei", items={"corde": 3})).then(
        mei(ItemsWritten({"Corde": Item(3, "dix pas")}))
    )


@pytest.mark.parametrize(
    ("system", "weapon"), [("qin", {"damage": 2}), ("tianmu", {}), ("indecises", {})]
)
def test_a_weapon_has_a_note_only_while_it_is_given_one(system, weapon):
    scenario = Scenario(system).given(
        SHEETS[system], type="character.create", name="Lao", weapons={"Jian": weapon}
    )
    bare = scenario.sheet("lao")["weapons"]["Jian"]

    scenario.given(update("lao", weapons={"Jian": {"note": "De son père"}}))
    assert scenario.sheet("lao")["weapons"]["Jian"] == bare | {"note": "De son père"}
    scenario.given(update("lao", weapons={"Jian": {"note": None}}))
    assert scenario.sheet("lao")["weapons"]["Jian"] == bare
    assert "note" not in bare


@pytest.mark.parametrize(
    ("system", "current", "expected"),
    [
        ("qin", {"chi": 9, "Souffle": 8}, {"chi": 9, "breath": 8, "wound": "light"}),
        ("qin", {"chi": 0}, {"mortal": True}),
        ("tianmu", {"hp": 7, "hope": 3}, {"hp": 7, "hope": 3}),
        ("indecises", {"health": 2, "destiny": 4}, {"health": 2, "destiny": 4}),
    ],
)
def test_a_character_arrives_as_play_left_them(system, current, expected):
    scenario = Scenario(system)

    decision = scenario.when(SHEETS[system], type="character.create", name="Lao", current=current)

    assert decision.text == "Lao entre en jeu."
    assert {field: scenario.sheet("lao")[field] for field in expected} == expected


def test_a_current_value_must_fit_a_lasting_pool():
    created("tianmu", current={"hp": 21}).then_refused("invalid", "21", "20")
    created("qin", current={"actions": 1}).then_refused("invalid", "actions", "breath")


@pytest.mark.parametrize(("kind", "other"), [("pc", "npc"), ("npc", "pc")])
@pytest.mark.parametrize("by_hand", [None, True, False])
def test_asking_to_defend_follows_the_kind_unless_set_by_hand(scenario, kind, other, by_hand):
    scenario.given(PLAIN, kind=kind, asks_defence=by_hand)

    for now in (other, kind, other):
        scenario.given(update("lao", kind=now))
        assert scenario.sheet("lao")["asks_defence"] == (
            now == "pc" if by_hand is None else by_hand
        )

    scenario.given(update("lao", asks_defence=None), update("lao", kind=kind))
    assert scenario.sheet("lao")["asks_defence"] == (kind == "pc")


def test_choosing_what_the_kind_gives_anyway_is_recorded(scenario):
    scenario.when(update("mei", asks_defence=True)).then(
        mei(CharacterUpdated("Mei", "pc", True, scenario.sheet("mei")["counters"])),
        mei(DefenceChosen(by_hand=True)),
    )


def test_an_old_change_of_kind_still_leaves_the_defence_alone(scenario):
    scenario.rules_version = 1

    scenario.given(update("mei", kind="npc"))

    assert pick(scenario.sheet("mei"), "kind", "asks_defence") == ("npc", True)
