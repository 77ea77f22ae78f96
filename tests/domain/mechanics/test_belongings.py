import pytest

from domain.character import CounterChanged, ItemChanged
from tests.domain.mechanics.commands import rename, update
from tests.domain.rules.qin.cast import aspects, mei, peng
from tests.support.game import Game

SHEET = {"type": "character.create", "aspects": aspects(2, 2, 2, 2, 2)}
PAY = {"type": "pay", "character": "mei"}
GIVE = {"type": "give", "character": "mei", "target": "peng"}


@pytest.fixture
def rich(scenario):
    items = {"Corde": {"quantity": 2, "note": "dix pas"}}
    return scenario.given(update("mei", counters={"Taëls": 35}, items=items))


def test_an_award_adds_to_each_as_their_sheet_spells_it(rich):
    decision = rich.when(
        type="award",
        targets=["mei", "peng"],
        counters={"taels": 3},
        items={"corde": 2},
        reason="Butin",
    ).then(
        mei(CounterChanged("Taëls", 3), ItemChanged("Corde", 2)),
        peng(CounterChanged("taels", 3), ItemChanged("corde", 2)),
    )

    assert decision.text == "Mei et Peng gagnent 3 taels et corde ×2 : Butin."
    assert rich.sheet("mei")["items"] == {"Corde": {"quantity": 4, "note": "dix pas"}}


def test_an_item_that_is_all_paid_leaves_the_sheet(rich):
    decision = rich.when(PAY, counters={"taels": 35}, items={"corde": 2}).then(
        mei(CounterChanged("Taëls", -35), ItemChanged("Corde", -2))
    )

    assert decision.text == "Mei dépense 35 Taëls et Corde ×2."
    assert (rich.sheet("mei")["items"], rich.sheet("mei")["counters"]["Taëls"]) == ({}, 0)


def test_a_gift_takes_its_note_along(rich):
    decision = rich.when(GIVE, items={"corde": 1}).then(
        mei(ItemChanged("Corde", -1)), peng(ItemChanged("Corde", 1, "dix pas"))
    )

    assert decision.text == "Mei donne Corde à Peng."


@pytest.mark.parametrize(
    ("command", "code", "reason"),
    [
        (PAY | {"counters": {"taels": 36}}, "refused", "il en faut 36, et Mei en a 35"),
        (PAY | {"items": {"cordes": 1}}, "refused", "Au plus proche : Corde"),
        (PAY | {"counters": {"taels": -1}}, "invalid", "au moins 0"),
        (PAY, "invalid", "au moins un compteur"),
        (GIVE | {"target": "mei", "items": {"corde": 1}}, "invalid", "soi-même"),
        ({"type": "award", "target": "mei", "counters": {"taels": 10**6}}, "refused", "plus de"),
    ],
)
def test_what_cannot_move_is_refused(rich, command, code, reason):
    rich.when(command).then_refused(code, reason)


def test_a_waived_gift_moves_only_what_there_is(rich):
    decision = rich.when(GIVE, counters={"taels": 50}, waive=True).then(
        mei(CounterChanged("Taëls", -35)), peng(CounterChanged("Taëls", 35))
    )

    assert decision.result == {"counters": {"Taëls": 35}, "items": {}}


def test_a_former_name_still_finds_its_item_and_cannot_spend_it_twice(rich):
    rich.given(rename("mei", "équipement", "corde", "Longe"))

    rich.when(PAY, items={"corde": 2, "longe": 1}).then_refused("refused", "il en faut 3")
    rich.when(type="award", target="mei", items={"corde": 1}).then(mei(ItemChanged("Longe", 1)))


def test_the_table_reads_nothing_of_what_npcs_have(scenario):
    scenario.given(SHEET, name="Hu", kind="npc", count=2)
    goods = {"counters": {"rubis": 777}, "items": {"poison": 1}}

    for command in (
        {"type": "award", "target": "hu-1"},
        {"type": "give", "character": "hu-1", "target": "hu-2"},
        {"type": "pay", "character": "hu-2"},
    ):
        decision = scenario.when(command | goods)
        assert "777 rubis et poison" in decision.text
        assert not any(word in str(decision.redacted) for word in ("777", "rubis", "poison"))


def test_keeping_the_story_pays_what_is_left_and_drops_a_gift_of_nothing():
    game = Game("qin")
    game.play_all([SHEET | {"name": "Mei", "counters": {"XP": 2}}, SHEET | {"name": "Peng"}])
    loot = game.play(type="award", target="mei", counters={"XP": 3}, items={"jade": 1})["seq"]
    paid = game.play(PAY | {"counters": {"XP": 4}})["seq"]
    given = game.play(GIVE | {"items": {"jade": 1}})["seq"]

    plan = game.play(type="undo", entries=[loot], on_conflict="keep")["result"]

    assert (plan["kept"], plan["moot"]) == ([paid], [given])
    assert (game.sheet("mei")["counters"], game.sheet("peng")["items"]) == ({"XP": 0}, {})
