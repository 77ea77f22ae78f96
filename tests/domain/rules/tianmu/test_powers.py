import pytest

from domain.campaign import SessionStarted
from domain.rules.tianmu.budgets import ActionTaken, TokensAdded
from domain.rules.tianmu.duality import FearGained, HopeGained, HopeSpent
from domain.rules.tianmu.invocations import BugiSchoolChosen
from domain.rules.tianmu.tag_teams import TagTeamLed, TagTeamRenewed
from domain.rules.tianmu.wounds import Healed, Wounded
from tests.domain.mechanics.commands import damage, give, update
from tests.domain.rules.tianmu.cast import (
    AIM,
    FEAR,
    HIT,
    MAGIC,
    MISS,
    akira,
    do,
    fight,
    hope_at,
    oni,
    pick,
    yuna,
)
from tests.support.scenario import campaign, encounter, passed

TAG_TEAM = {"type": "tag_team", "character": "akira", "partner": "yuna", "target": "oni"}


def cast(spell, dice=None, **fields):
    return do("cast", "yuna", {"roll": HIT, "duality": FEAR} | (dice or {}), spell=spell, **fields)


@pytest.mark.parametrize(("roll", "damage"), [([2, 3], 0), ([3, 3], 7)])
def test_a_spell_must_beat_eight_plus_its_surcharge_and_is_paid_either_way(scenario, roll, damage):
    scenario.given(hope_at("yuna", 1))

    result = scenario.when(cast("brasier", {"roll": roll}, target="oni")).result

    assert pick(result, "margin", "damage") == (sum(roll) + 5 - 10, damage)
    assert scenario.of("yuna", "hope") == 0


def test_only_a_surcharge_of_two_or_more_costs_hope(scenario):
    assert scenario.when(cast("etincelle", difficulty=17)).result["outcome"] == "failure"
    assert (
        scenario.when(do("bugi", "akira", {"roll": HIT}, bugi="estoc", target="oni")).result[
            "damage"
        ]
        == 2
    )
    scenario.given(hope_at("akira", 0))
    scenario.when(do("cast", "yuna", spell="Brasier")).then_refused("refused", "Espoir")
    scenario.when(do("bugi", "akira", bugi="Iai")).then_refused("refused", "Espoir")


def test_a_spell_always_rolls_duality_and_a_harmless_bugi_only_where_a_check_would(scenario):
    bugi = {"dice": {"roll": HIT}, "bugi": "Clé"}

    assert scenario.when(cast("Étincelle")).result["duality"] == "fear"
    assert scenario.when(do("bugi", "akira", **bugi)).result["duality"] is None
    assert scenario.when(do("bugi", "akira", tense=True, **bugi)).result["duality"] == "hope"


def test_damage_and_healing_are_rolled_once_for_all_targets(scenario):
    both = {"targets": ["akira", "oni"]}

    assert scenario.when(cast("Étincelle", {"damage": 6}, **both)).result["damage"] == 5 + 4
    assert scenario.when(cast("Rosée", {"heal": 3}, **both)).result["healed"] == 6
    assert (scenario.of("akira", "hp"), scenario.of("oni", "hp")) == (18, 59)


def test_a_healing_spell_with_no_target_heals_its_caster(scenario):
    scenario.given(damage("yuna", 5))

    scenario.when(cast("Rosée", {"heal": 4})).then(
        yuna(passed(12 + 5, margin=9, chance="11/12"), Healed(4))
    )

    assert scenario.of("yuna", "hp") == 13


def test_a_spectre_takes_all_of_a_spell_and_half_of_a_bugi(scenario):
    scenario.given(give("oni", "spectral"), hope_at("akira", 1))

    assert scenario.when(cast("Étincelle", {"damage": 6}, target="oni")).result["damage"] == 6 - 2
    assert (
        scenario.when(do("bugi", "akira", {"roll": HIT}, bugi="Iai", target="oni")).result["damage"]
        == 4 - 2
    )


@pytest.mark.parametrize(("roll", "conditions"), [(MISS, {}), (HIT, {"paralysed": 7})])
def test_a_power_gives_its_condition_on_a_success(scenario, roll, conditions):
    scenario.when(do("bugi", "akira", {"roll": roll}, bugi="Clé", target="oni")).accepted()

    assert scenario.conditions("oni") == conditions


def test_an_npc_casts_with_its_d20_and_pays_nothing(scenario):
    result = scenario.when(
        do("cast", "oni", {"d20": 9}, spell="zzsecret sort", target="akira")
    ).result

    assert pick(result, "total", "margin", "damage", "duality") == (12, 1, 4, None)


@pytest.mark.parametrize(
    ("character", "allowed", "other"),
    [
        ("yuna", {"type": "cast", "spell": "Rosée"}, {"type": "cast", "spell": "Étincelle"}),
        ("akira", {"type": "bugi", "bugi": "Clé"}, {"type": "bugi", "bugi": "Estoc"}),
    ],
)
def test_a_power_that_allows_it_takes_the_reaction_and_no_token(
    scenario, character, allowed, other
):
    scenario.given(fight(ambush=True))
    reacting = {"character": character, "reaction": True}
    scenario.when(other | reacting).then_refused("refused", "réaction")

    scenario.when(allowed | reacting).accepted()

    assert (scenario.tokens, scenario.of(character, "reaction")) == (0, False)
    scenario.when(allowed | reacting).then_refused("no_action_left")


def test_nobody_with_magic_uses_bugi(scenario):
    scenario.given(update("akira", magic=["Vent"]))

    scenario.when(do("bugi", "akira", bugi="Estoc", force=True)).then_refused("refused", "magie")


def test_bugi_keep_to_one_school_a_round(scenario):
    scenario.given(hope_at("akira", 1), fight())
    scenario.when(do("bugi", "akira", {"roll": HIT}, bugi="Iai")).then(
        encounter(TokensAdded(1)),
        akira(ActionTaken(), BugiSchoolChosen("Sabre"), HopeSpent(1)),
        akira(passed(12 + 5, margin=7, chance="13/18"), HopeGained(1)),
    )
    scenario.given(do("bugi", "akira", bugi="Estoc"))
    scenario.when(do("bugi", "akira", bugi="Clé")).then_refused("limit_reached")

    scenario.given(type="round.start")
    scenario.when(do("bugi", "akira", bugi="Clé")).accepted()

    assert scenario.tokens == 3


@pytest.mark.parametrize(
    ("roll", "partners", "total", "damage"),
    [(HIT, MISS, 17, 6), (MISS, HIT, 13, 6), ([3, 3], [5, 5], 11, 0)],
)
def test_a_tag_team_keeps_the_better_total_and_adds_both_damages(
    scenario, roll, partners, total, damage
):
    scenario.given(hope_at("akira", 4), fight())

    decision = scenario.when(
        TAG_TEAM, dice={"roll": roll, "partner.roll": partners, "duality": FEAR}
    )

    assert pick(decision.result, "total", "damage") == (total, damage)
    assert (scenario.of("akira", "hope"), scenario.tokens, scenario.fear) == (1, 1, 1)


def test_each_of_a_tag_team_may_bring_a_power_and_pays_for_it(scenario):
    scenario.given(hope_at("akira", 4), hope_at("yuna", 1))
    dice = {"roll": HIT, "duality": FEAR}

    decision = scenario.when(TAG_TEAM, bugi="Iai", partner_spell="Brasier", dice=dice)

    assert decision.result["damage"] == 8 + 9 - 2
    assert (scenario.of("akira", "hope"), scenario.of("yuna", "hope")) == (0, 0)


def test_a_tag_team_may_be_two_different_checks(scenario):
    scenario.given(hope_at("akira", 3))
    partners = {f"partner_{name}": value for name, value in MAGIC.items()}
    dice = {"roll": [3, 4], "partner.roll": [3, 4]}

    result = scenario.when(
        do("tag_team", "akira", dice, partner="yuna", difficulty=11, **AIM, **partners)
    ).result

    assert pick(result, "total", "success", "damage") == (12, True, 0)


def test_each_pc_starts_one_tag_team_a_session(scenario):
    scenario.given(type="session.start")
    scenario.given(hope_at("akira", 3))
    # Both miss in 15/36 × 33/36 of throws: Akira needs a 7, and Yuna an 11.
    scenario.when(TAG_TEAM, dice={"roll": HIT, "partner.roll": MISS, "duality": FEAR}).then(
        akira(TagTeamLed(), HopeSpent(3), passed(12 + 5, margin=6, chance="89/144")),
        oni(Wounded(5 + 1 + 2 - 2)),
        campaign(FearGained(1)),
    )
    assert [scenario.of(who, "tag_team_used") for who in ("akira", "yuna")] == [True, False]
    scenario.given(hope_at("akira", 3), hope_at("yuna", 3))

    scenario.when(TAG_TEAM).then_refused("limit_reached")
    scenario.given(TAG_TEAM, character="yuna", partner="akira")
    scenario.given(type="session.end")
    scenario.when(type="session.start").then(
        campaign(SessionStarted(2, None)),
        akira(HopeGained(1)),
        yuna(HopeGained(1)),
        akira(TagTeamRenewed()),
        yuna(TagTeamRenewed()),
    )
    scenario.when(TAG_TEAM, dice={"duality": FEAR}).accepted()
    assert scenario.of("akira", "hope") == 1


def test_a_tag_team_takes_three_hope_and_another_pc_who_can_act(scenario):
    scenario.given(hope_at("akira", 2))
    scenario.when(TAG_TEAM).then_refused("refused", "3 points")
    scenario.given(hope_at("akira", 3))
    scenario.when(TAG_TEAM, partner="akira").then_refused("refused", "deux PJ")
    scenario.when(TAG_TEAM, partner="oni", target="yuna").then_refused("refused", "deux PJ")
    scenario.given(give("yuna", "asleep"))
    scenario.when(TAG_TEAM).then_refused("refused", "Yuna ne peut pas agir")


@pytest.mark.parametrize("spend", [{"partner_advantage": True}, {"partner_spell": "Brasier"}])
def test_a_player_cannot_spend_a_partners_hope(game, spend):
    game.play(hope_at("akira", 3))
    game.play(hope_at("yuna", 1))
    akira = game.player("akira")

    assert akira.refusal(TAG_TEAM | spend).code == "forbidden"
    akira.play(TAG_TEAM)


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"difficulty": 9}, "un seul des deux"),
        ({"target": None}, "un seul des deux"),
        ({"weapon": "katana", "bugi": "Estoc"}, "bugi"),
        ({"target": None, "difficulty": 9, "flanking": True}, "flanking"),
    ],
)
def test_a_tag_team_has_one_goal_and_each_brings_one_thing(scenario, fields, reason):
    scenario.given(hope_at("akira", 3))

    scenario.when(TAG_TEAM | fields).then_refused("invalid", reason)


def test_no_power_gives_a_condition_to_the_petrified(scenario):
    scenario.given(update("yuna", spells={"Berceuse": {"condition": "asleep", "level": 3}}))
    scenario.given(give("oni", "petrified"))
    lullaby = {"type": "cast", "character": "yuna", "spell": "Berceuse", "dice": {"roll": [6, 6]}}

    scenario.when(lullaby, target="oni").then_refused("refused", "Rien ne peut atteindre")
    scenario.when(lullaby, targets=["oni", "akira"], area=True).accepted()

    assert (scenario.conditions("oni"), scenario.conditions("akira")) == (
        {"petrified": 1},
        {"asleep": 3},
    )
