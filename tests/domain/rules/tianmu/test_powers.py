import pytest

from tests.domain.rules.tianmu.cast import AIM, FEAR, HIT, MAGIC, MISS, pick

TAG_TEAM = {"type": "tag_team", "character": "akira", "partner": "yuna", "target": "oni"}


def cast(game, spell, dice=None, **fields):
    return game.do(
        "cast", "yuna", {"roll": HIT, "duality": FEAR} | (dice or {}), spell=spell, **fields
    )


@pytest.mark.parametrize(("roll", "damage"), [([2, 3], 0), ([3, 3], 7)])
def test_a_spell_must_beat_eight_plus_its_surcharge_and_is_paid_either_way(game, roll, damage):
    game.set_hope("yuna", 1)

    result = cast(game, "brasier", {"roll": roll}, target="oni")

    assert pick(result, "margin", "damage") == (sum(roll) + 5 - 10, damage)
    assert game.of("yuna", "hope") == 0


def test_only_a_surcharge_of_two_or_more_costs_hope(game):
    assert cast(game, "etincelle", difficulty=17)["outcome"] == "failure"
    assert game.do("bugi", "akira", {"roll": HIT}, bugi="estoc", target="oni")["damage"] == 2
    assert "Espoir" in game.refused("cast", "yuna", spell="Brasier").detail
    assert "Espoir" in game.refused("bugi", "akira", bugi="Iai").detail


def test_a_spell_always_rolls_duality_and_a_bugi_only_where_a_check_would(game):
    bugi = {"dice": {"roll": HIT}, "bugi": "Estoc"}

    assert cast(game, "Étincelle")["duality"] == "fear"
    assert game.do("bugi", "akira", **bugi)["duality"] is None
    assert game.do("bugi", "akira", tense=True, **bugi)["duality"] == "hope"


def test_damage_and_healing_are_rolled_once_for_all_targets(game):
    both = {"targets": ["akira", "oni"]}

    assert cast(game, "Étincelle", {"damage": 6}, **both)["damage"] == 5 + 4
    assert cast(game, "Rosée", {"heal": 3}, **both)["healed"] == 6
    assert (game.of("akira", "hp"), game.of("oni", "hp")) == (18, 59)


def test_a_healing_spell_with_no_target_heals_its_caster(game):
    game.hurt("yuna", 5)

    cast(game, "Rosée", {"heal": 4})

    assert game.of("yuna", "hp") == 13


def test_a_spectre_takes_all_of_a_spell_and_half_of_a_bugi(game):
    game.give("oni", "spectral")
    game.set_hope("akira", 1)

    assert cast(game, "Étincelle", {"damage": 6}, target="oni")["damage"] == 6 - 2
    assert game.do("bugi", "akira", {"roll": HIT}, bugi="Iai", target="oni")["damage"] == 4 - 2


@pytest.mark.parametrize(("roll", "conditions"), [(MISS, {}), (HIT, {"paralysed": 7})])
def test_a_power_gives_its_condition_on_a_success(game, roll, conditions):
    game.do("bugi", "akira", {"roll": roll}, bugi="Clé", target="oni")

    assert game.conditions("oni") == conditions


def test_an_npc_casts_with_its_d20_and_pays_nothing(game):
    result = game.do("cast", "oni", {"d20": 9}, spell="zzsecret sort", target="akira")

    assert pick(result, "total", "margin", "damage", "duality") == (12, 1, 4, None)


@pytest.mark.parametrize(
    ("character", "allowed", "other"),
    [
        ("yuna", {"type": "cast", "spell": "Rosée"}, {"type": "cast", "spell": "Étincelle"}),
        ("akira", {"type": "bugi", "bugi": "Clé"}, {"type": "bugi", "bugi": "Estoc"}),
    ],
)
def test_a_power_that_allows_it_takes_the_reaction_and_no_token(game, character, allowed, other):
    game.fight(ambush=True)
    reacting = {"character": character, "reaction": True}
    assert "réaction" in game.refusal(other | reacting).detail

    game.play(allowed | reacting)

    assert (game.tokens, game.of(character, "reaction")) == (0, False)
    assert game.refusal(allowed | reacting).code == "no_action_left"


def test_nobody_with_magic_uses_bugi(game):
    game.edit("akira", magic=["Vent"])

    assert "magie" in game.refused("bugi", "akira", bugi="Estoc", force=True).detail


def test_bugi_keep_to_one_school_a_round(game):
    game.set_hope("akira", 1)
    game.fight()
    game.do("bugi", "akira", bugi="Iai")
    game.do("bugi", "akira", bugi="Estoc")
    assert game.refused("bugi", "akira", bugi="Clé").code == "limit_reached"

    game.play(type="round.start")
    game.do("bugi", "akira", bugi="Clé")

    assert game.tokens == 3


@pytest.mark.parametrize(
    ("roll", "partners", "total", "damage"),
    [(HIT, MISS, 17, 6), (MISS, HIT, 13, 6), ([3, 3], [5, 5], 11, 0)],
)
def test_a_tag_team_keeps_the_better_total_and_adds_both_damages(
    game, roll, partners, total, damage
):
    game.set_hope("akira", 4)
    game.fight()

    entry = game.play(TAG_TEAM, dice={"roll": roll, "partner.roll": partners, "duality": FEAR})

    assert pick(entry["result"], "total", "damage") == (total, damage)
    assert (game.of("akira", "hope"), game.tokens, game.fear) == (1, 1, 1)


def test_each_of_a_tag_team_may_bring_a_power_and_pays_for_it(game):
    game.set_hope("akira", 4)
    game.set_hope("yuna", 1)
    dice = {"roll": HIT, "duality": FEAR}

    entry = game.play(TAG_TEAM, bugi="Iai", partner_spell="Brasier", dice=dice)

    assert entry["result"]["damage"] == 8 + 9 - 2
    assert (game.of("akira", "hope"), game.of("yuna", "hope")) == (0, 0)


def test_a_tag_team_may_be_two_different_checks(game):
    game.set_hope("akira", 3)
    partners = {f"partner_{name}": value for name, value in MAGIC.items()}
    dice = {"roll": [3, 4], "partner.roll": [3, 4]}

    result = game.do("tag_team", "akira", dice, partner="yuna", difficulty=11, **AIM, **partners)

    assert pick(result, "total", "success", "damage") == (12, True, 0)


def test_each_pc_starts_one_tag_team_a_session(game):
    game.play(type="session.start")
    game.set_hope("akira", 3)
    game.play(TAG_TEAM)
    game.set_hope("akira", 3)
    game.set_hope("yuna", 3)

    assert game.refusal(TAG_TEAM).code == "limit_reached"
    game.play(TAG_TEAM, character="yuna", partner="akira")
    game.play_all([{"type": "session.end"}, {"type": "session.start"}, TAG_TEAM])
    assert game.of("akira", "hope") == 1


def test_a_tag_team_takes_three_hope_and_another_pc_who_can_act(game):
    game.set_hope("akira", 2)
    assert "3 points" in game.refusal(TAG_TEAM).detail
    game.set_hope("akira", 3)
    assert "deux PJ" in game.refusal(TAG_TEAM, partner="akira").detail
    assert "deux PJ" in game.refusal(TAG_TEAM, partner="oni", target="yuna").detail
    game.give("yuna", "asleep")
    assert "Yuna ne peut pas agir" in game.refusal(TAG_TEAM).detail


@pytest.mark.parametrize("spend", [{"partner_advantage": True}, {"partner_spell": "Brasier"}])
def test_a_player_cannot_spend_a_partners_hope(game, spend):
    game.set_hope("akira", 3)
    game.set_hope("yuna", 1)
    akira = game.player("akira")

    assert akira.refusal(TAG_TEAM | spend).status == 403
    akira.play(TAG_TEAM)


@pytest.mark.parametrize(
    "fields",
    [
        {"difficulty": 9},
        {"target": None},
        {"weapon": "katana", "bugi": "Estoc"},
        {"target": None, "difficulty": 9, "flanking": True},
    ],
)
def test_a_tag_team_has_one_goal_and_each_brings_one_thing(game, fields):
    game.set_hope("akira", 3)

    assert game.refusal(TAG_TEAM | fields).status == 422


def test_no_power_gives_a_condition_to_the_petrified(game):
    game.edit("yuna", spells={"Berceuse": {"condition": "asleep", "level": 3}})
    game.give("oni", "petrified")
    lullaby = {"type": "cast", "character": "yuna", "spell": "Berceuse", "dice": {"roll": [6, 6]}}

    assert game.refusal(lullaby, target="oni").status == 409
    game.play(lullaby, targets=["oni", "akira"], area=True)

    assert (game.conditions("oni"), game.conditions("akira")) == ({"petrified": 1}, {"asleep": 3})
