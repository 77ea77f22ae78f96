import pytest

from domain.errors import Invalid, NotFound, UnknownName
from rouleau.application.queries.explaining import explain
from tests.projections.games import NOTE, qin
from tests.support.game import Game
from tests.support.moves import rules_of


def steps(participant, field, character="mei", **page):
    found = explain(participant.principal, character, field, **page)["steps"]
    return [(step["seq"], step["change"], step["value"]) for step in found]


def earn(amount, **fields):
    return {
        "type": "adjust",
        "character": "mei",
        "field": "counters.sapèques",
        "by": amount,
    } | fields


def test_it_follows_an_undo_through_a_ceiling():
    game = qin()
    full = game.sheet("mei")["breath"]
    for type_, amount in (("damage", 8), ("heal", 10), ("damage", 5)):
        game.play(type=type_, target="mei", amount=amount)
    assert steps(game, "breath")[1:] == [(6, -8, full - 8), (7, 8, full), (8, -5, full - 5)]

    game.play(type="undo", entries=[6])

    why = explain(game.principal, "Mei", "breath")
    assert steps(game, "breath") == [(2, full, full), (8, -5, full - 5)]
    assert (why["value"], why["total"], why["next"], why["previous"]) == (full - 5, 2, None, None)
    assert why["steps"][1]["text"].startswith("Mei subit 5 points de dégâts.")


def test_an_amended_entry_is_told_as_it_counts_now():
    game = qin()
    game.play(type="damage", target="mei", amount=2)
    game.play(type="amend", entry=6, changes={"amount": 3})

    last = explain(game.principal, "mei", "breath")["steps"][-1]

    assert (last["seq"], last["change"]) == (6, -3)
    assert "3 points" in last["text"]


@pytest.mark.parametrize(
    ("typed", "field", "label"),
    [
        (" CHI ", "chi", "Chi"),
        ("souffle", "breath", "Souffle"),
        ("Chi maximal", "chi_max", "Chi maximal"),
        ("chi max", "chi_max", "Chi maximal"),
        ("Compteurs.SAPEQUES", "counters.sapèques", "Compteurs › sapèques"),
        ("sapeques", "counters.sapèques", "Compteurs › sapèques"),
        ("aspects.bois", "aspects.wood", "Aspects › Bois"),
        ("Bois", "aspects.wood", "Aspects › Bois"),
        ("talents.medecine", "talents.Médecine", "Talents › Médecine"),
        ("armes.JIAN.dégâts", "weapons.jian.damage", "Armes › jian › Dégâts"),
        ("counters.p.o.", "counters.p.o.", "Compteurs › p.o."),
    ],
)
def test_fields_go_by_the_names_that_people_give_them(typed, field, label):
    game = qin()
    game.play(type="character.update", character="mei", counters={"p.o.": 4})

    why = explain(game.principal, "MEI", typed)

    assert (why["field"], why["label"]) == (field, label)
    assert why["steps"][-1]["value"] == why["value"] is not None


@pytest.mark.parametrize(
    ("typed", "nearest"),
    [("breth", "breath"), ("soufle", "souffle"), ("counters.sapek", "counters.sapèques")],
)
def test_an_unknown_field_gets_the_nearest(typed, nearest):
    with pytest.raises(UnknownName, match=f"introuvable pour Mei. Au plus proche : {nearest}"):
        explain(qin().principal, "mei", typed)


@pytest.mark.parametrize(
    "field", ["", " ", ".", "chi.", "chi.x", "\0", "\ud800", "a." * 5000, "#chi"]
)
def test_a_malformed_field_is_refused(field):
    with pytest.raises(Invalid) as refused:
        explain(qin().principal, "mei", field)
    assert refused.value.extra == {"field": "field"}


@pytest.mark.parametrize(
    "page", [{"limit": 0}, {"limit": 1001}, {"after": -1}, {"after": 2**63}, {"before": 6}]
)
def test_a_page_out_of_range_is_refused(page):
    with pytest.raises(Invalid, match=f"« {next(iter(page))} » doit être"):
        explain(qin().principal, "mei", "chi", **page)


def test_an_unknown_character_is_not_found():
    with pytest.raises(NotFound, match="Mei"):
        explain(qin().principal, "Mai", "chi")


def test_what_has_left_the_sheet_is_still_explained():
    game = qin()
    game.play(type="condition.apply", target="mei", condition="Trempée", level=2)
    game.play(type="condition.remove", target="mei", condition="trempee")

    assert steps(game, "états.trempee") == [(6, 2, 2), (7, -2, None)]
    assert steps(game, "conditions") == [(2, None, {}), (6, None, {"Trempée": 2}), (7, None, {})]


def test_a_condition_of_the_system_goes_by_its_french_name_even_if_never_had():
    game = Game("tianmu")
    game.play(rules_of("tianmu").CAST[0])
    [who] = game.state()["characters"]
    assert steps(game, "conditions.empoisonné", who) == []

    game.play(type="condition.apply", target=who, condition="poisoned")

    assert (
        steps(game, "conditions.empoisonné", who) == steps(game, "EMPOISONNE", who) == [(3, 1, 1)]
    )


def test_a_house_rule_is_a_step_of_what_it_changes():
    game = qin()
    game.play(type="damage", target="mei", amount=game.sheet("mei")["breath"] - 1)
    game.play(type="house_rules.set", rules={"wound_penalties": [0, 1, 2, 3, 9]})

    assert [seq for seq, _, _ in steps(game, "penalty")] == [2, 6, 7]


def test_pages_go_both_ways_in_the_order_of_play(store):
    game = qin(store)
    seqs = game.play_all([earn(1), NOTE] * 110)[::2]
    slipped = [game.play(earn(2, before=seqs[n]))["seq"] for n in (6, 6, 60)]
    expected = [2, *seqs[:6], *slipped[:2], *seqs[6:60], slipped[2], *seqs[60:]]

    def walk(cursor, link, **page):
        why = explain(game.principal, "mei", "sapèques", limit=8, **page)
        further = walk(cursor, link, **{cursor: why[link]}) if why[link] else []
        return [[step["seq"] for step in why["steps"]], *further]

    assert [seq for page in walk("after", "next") for seq in page] == expected
    backwards = walk("before", "previous", latest=True)
    assert backwards[0] == expected[-8:]
    assert [seq for page in reversed(backwards) for seq in page] == expected
    assert sum(change for _, change, _ in steps(game, "sapèques", limit=1000)) == 30 + 110 + 6


def test_a_page_goes_on_from_a_step_that_was_undone_since():
    game = qin()
    game.play_all([earn(1), earn(2), earn(3)])
    cursor = explain(game.principal, "mei", "sapèques", limit=3)["next"]

    game.play(type="undo", entries=[cursor])

    assert steps(game, "sapèques", after=cursor) == [(8, 3, 34)]


def tianmu():
    game = Game("tianmu")
    game.play(rules_of("tianmu").CAST[0])
    [who] = game.state()["characters"]
    return game, who


@pytest.mark.parametrize("typed", ["fear", "PEUR"])
def test_a_pool_of_the_table_is_explained_like_any_other(typed):
    game, who = tianmu()
    game.play_all([{"type": "adjust", "field": "fear", "by": by} for by in (3, 2, -1)])
    game.play(type="undo", entries=[4])

    why = explain(game.principal, None, typed)

    assert (why["character"], why["field"], why["label"], why["value"]) == (None, "fear", "Peur", 2)
    assert steps(game, typed, None) == [(1, 0, 0), (3, 3, 3), (5, -1, 2)]
    assert explain(game.principal, who, typed) == why


@pytest.mark.parametrize(
    "typed", ["tokens", "jetons d'action", "Action tokens", "encounter.tokens"]
)
def test_a_field_of_the_encounter_is_explained_during_it_and_after(typed, store):
    game = Game("tianmu", store=store)
    game.play(rules_of("tianmu").CAST[0])
    [who] = game.state()["characters"]
    game.play(type="adjust", field="fear", by=3)
    game.play(type="encounter.start", characters=[who])
    game.play({"type": "fear.spend", "for": "token"})
    why = explain(game.principal, None, typed)
    assert (why["field"], why["value"]) == ("encounter.tokens", 1)

    game.play_all([{"type": "encounter.end"}, *[NOTE] * 110])

    assert explain(game.principal, None, typed)["value"] is None
    assert steps(game, typed, None) == [(4, 0, 0), (5, 1, 1), (6, -1, None)]


def test_a_player_is_not_told_why_a_hidden_entry_changed_a_pool_of_the_table():
    game, _ = tianmu()
    game.play(type="adjust", field="fear", by=3, note="Le traître", hidden=True)

    last = explain(game.player().principal, None, "fear")["steps"][-1]

    assert (last["change"], last["hidden"]) == (3, True)
    assert "traître" not in last["text"]


def test_an_unknown_field_of_the_table_gets_the_nearest():
    game, _ = tianmu()
    with pytest.raises(UnknownName, match=r"introuvable pour la table\. Au plus proche : peur"):
        explain(game.principal, None, "peurs")
    with pytest.raises(UnknownName, match="introuvable pour la table"):
        explain(game.principal, None, "empoisonné")
