from tests.domain.mechanics.commands import give
from tests.domain.rules.tianmu.cast import HIT, fear_at, fear_for, hope_at, hope_for


def test_hope_spent_on_an_advantage_says_so(scenario):
    scenario.given(hope_at("akira", 5))
    common = {"character": "akira", "advantage": True, "dice": {"roll": HIT}}

    alone = scenario.when(type="check", **common).text
    among_others = scenario.when(type="tag_team", partner="yuna", difficulty=9, **common).text

    assert alone.startswith("Akira dépense 1 point d'Espoir pour prendre l'avantage.")
    assert among_others.startswith(
        "Akira dépense 4 points d'Espoir, dont 1 pour prendre l'avantage."
    )


def test_poison_is_told_as_the_actions_that_it_leaves(scenario):
    scenario.given(give("akira", "poisoned", 2), hope_at("akira", 1))

    acted = scenario.when(type="act", character="akira", text="Il court !")
    relieved = scenario.when(hope_for("relief", "akira", condition="poisoned"))

    assert acted.text == "Akira agit : Il court ! Le poison laisse encore 1 action à Akira."
    assert relieved.text.endswith("Le poison laisse encore 2 actions à Akira.")


def test_fear_dice_are_told_without_opening_on_a_figure(scenario):
    scenario.given(fear_at(2))

    assert scenario.when(fear_for("hinder", target="akira", amount=2)).text == (
        "Le MJ dépense 2 points de Peur. Le prochain jet d'Akira subira 2 dés d'entrave."
    )


def test_a_potion_that_only_ends_petrification_says_nothing_of_hit_points(scenario):
    scenario.given(give("akira", "petrified"))

    assert scenario.when(type="potion", character="yuna", target="akira", heal=3).text == (
        "Yuna fait boire une potion de soin à Akira. L'état « Pétrifié » prend fin pour Akira."
    )
