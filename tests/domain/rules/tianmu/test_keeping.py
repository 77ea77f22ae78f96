"""Changes to the past that keep the story, and renames, which cost no later entry."""

import pytest

from tests.domain.mechanics.commands import damage, give, rename, update
from tests.domain.rules.tianmu.cast import (
    HIT,
    MISS,
    check,
    do,
    fight,
    hope_for,
    pick,
    smash,
    strike,
)
from tests.support.game import demo_game


def undo(game, seq):
    plan = game.play(type="undo", entries=[seq], on_conflict="keep")["result"]
    game.check_the_law()
    return plan


def now(game, seq):
    entry = game.entry(seq)
    return entry | entry.get("now", {})


def test_no_escape_of_the_demo_takes_a_later_entry_with_it():
    game = demo_game("tianmu")
    escapes = [entry["seq"] for entry in game.entries(type="escape")]

    plans = [game.preview(type="undo", entries=[seq], on_conflict="keep") for seq in escapes]

    assert len(escapes) == 2
    assert [pick(plan["result"], "undone", "flipped") for plan in plans] == [
        ([seq], []) for seq in escapes
    ]


def test_what_was_bought_with_hope_stays_when_the_hope_was_never_gained(game):
    gain, helps, roll = game.play_all(
        [
            check(important=True),
            hope_for("help", "akira", target="yuna"),
            check("yuna", {"help": 3}, difficulty=9),
        ]
    )

    assert pick(undo(game, gain), "undone", "kept") == ([gain], [helps])
    assert (now(game, helps)["command"]["waive"], game.sheet("akira")["hope"]) == (True, 0)
    assert now(game, roll)["result"]["total"] == 11


def test_a_roll_does_without_the_die_that_an_undone_escape_would_give_it(game):
    _, escape, attack = game.play_all(
        [
            do("grapple", "yuna", {"roll": HIT}, target="oni"),
            do("escape", "oni", {"roll": HIT}, difficulty=5),
            strike({"roll": [3, 3]}),
        ]
    )

    assert undo(game, escape)["kept"] == [attack]
    assert pick(now(game, attack)["command"], "without", "verdict") == (["grappled"], None)


def test_care_for_a_wound_that_is_gone_is_moot(game):
    wound, aid = game.play_all([damage("yuna", 20), do("first_aid", "akira", target="yuna")])

    assert undo(game, wound)["moot"] == [aid]


def test_a_parry_stands_when_the_weapon_was_never_drawn(game):
    _, draw, blow, parry = game.play_all(
        [
            do("wield", "akira", weapons=[]),
            do("wield", "akira", weapons=["katana"]),
            smash(),
            do("defend", "akira", {"roll": HIT}),
        ]
    )

    assert pick(undo(game, draw), "undone", "kept") == ([draw], [blow, parry])
    assert pick(game.sheet("akira"), "hp", "wielding") == (20, [])


def two_strikes(game, change, first, second):
    """After that change, the oni strikes at Akira and Yuna, who has a shield."""
    both = ["zzsecret massue", "zzsecret roc"]
    game.play_all([do("wield", "oni", weapons=both), update("yuna", shield=True)])
    dice = {"d20": first, "penalty": 1, "second.d20": second, "second.penalty": 1}
    attack = smash("akira", dice, second_weapon=both[1], second_target="yuna")
    return game.play_all([change, attack, do("defend", "yuna", {"roll": MISS})])


def test_a_second_strike_keeps_its_verdict_while_the_first_still_misses(game):
    change, attack, _ = two_strikes(game, update("oni", attack_bonus=8), first=1, second=5)
    refusal = game.refusal(type="undo", entries=[change], on_conflict="stop")
    assert refusal.code == "conflict"

    assert pick(undo(game, change), "undone", "kept") == ([change], [attack])
    result = now(game, attack)["result"]
    assert (result["hit"], *pick(result["second"], "total", "pending")) == (False, 7, True)


def test_a_blow_that_landed_at_once_still_does_when_the_other_was_parried(game):
    game.play(give("akira", "paralysed"))
    change, _, _ = two_strikes(game, update("oni", attack_bonus=4), first=18, second=18)

    assert undo(game, change)["kept"] == []
    assert (game.state()["pending"], game.sheet("akira")["hp"]) == ([], 15)


@pytest.mark.parametrize(
    ("field", "attribute", "old"),
    [("fields", "field", "Corps"), ("specialisations", "specialisation", "Arme martiale")],
)
def test_weapons_and_bugi_follow_a_renamed_skill(scenario, field, attribute, old):
    weapons, bugi = scenario.given(rename("akira", field, old, "Sabre")).of(
        "akira", "weapons", "bugi"
    )

    assert (weapons["katana"][attribute], bugi["Iai"][attribute]) == ("Sabre", "Sabre")
    assert scenario.when(strike()).result["total"] == 17


def test_a_renamed_weapon_stays_in_hand_with_its_poison(scenario):
    scenario.given(
        do("wield", "akira", weapons=["tanto", "katana"]),
        do("coat", "akira", weapon="tanto", poison="deadly", level=2),
        rename("akira", "weapons", "tanto", "tantō"),
    )

    assert scenario.of("akira", "wielding", "coatings") == (
        ["tantō", "katana"],
        {"tantō": {"poison": "deadly", "level": 2}},
    )


def test_a_weapon_named_by_both_its_names_is_wielded_once(scenario):
    scenario.given(rename("akira", "weapons", "tanto", "dague"))

    scenario.given(do("wield", "akira", weapons=["tanto", "dague"]))

    assert scenario.of("akira", "wielding") == ["dague"]


def test_renames_slipped_into_the_past_cost_no_later_entry(game):
    seqs = game.play_all(
        [
            damage("yuna", 10),
            do("treat", "akira", {"roll": [4, 4]}, target="yuna", field="Esprit"),
            do("coat", "akira", weapon="tanto", poison="tranquilliser"),
            {"type": "check.call", "character": "akira", "field": "Esprit", "difficulty": 7},
            check(answer=True),
            fight(),
            do("wield", "akira", weapons=["tanto"]),
            strike(weapon="tanto"),
            do("bugi", "akira", {"roll": HIT}, bugi="Estoc", target="oni"),
            do("cast", "yuna", {"roll": [2, 3]}, spell="Étincelle", target="oni"),
        ]
    )
    told = [game.entry(seq)["result"] for seq in seqs]

    for slipped in (
        rename("akira", "specialisations", "Médecine", "Soins"),
        rename("akira", "fields", "Esprit", "Âme"),
        rename("akira", "weapons", "tanto", "dague"),
        rename("akira", "bugi", "Estoc", "Pointe"),
        rename("yuna", "spells", "Étincelle", "Flammèche"),
        rename("yuna", "specialisations", "Magie", "Magie (Feu)"),
    ):
        game.play(slipped, before=seqs[0], on_conflict="stop")

    assert [now(game, seq)["result"] for seq in seqs] == told
    assert "(dague)" in now(game, seqs[7])["text"]
    game.check_the_law()
