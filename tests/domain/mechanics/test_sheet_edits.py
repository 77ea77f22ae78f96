import pytest

from domain.campaign import SessionStarted
from domain.errors import Forbidden, Invalid
from domain.mechanics import sheet_limits
from rouleau.application.queries import explaining, statistics
from tests.domain.mechanics.commands import rename, update
from tests.domain.rules.qin.cast import aspects
from tests.infrastructure.archives.kit import exported, imported
from tests.support.game import Game
from tests.support.scenario import campaign

LAO = {
    "type": "character.create",
    "name": "Lao",
    "aspects": aspects(2, 2, 2, 2, 2),
    "talents": {"Daoshu": 2},
    "weapons": {"Dao": {"damage": 2, "talent": "Daoshu"}},
    "counters": {"sapèques": 35},
}
PAGE = "x" * 10_000


def names(count, value=1):
    return {f"n{number}": value for number in range(count)}


@pytest.fixture
def game():
    game = Game("qin")
    game.play(LAO)
    return game


@pytest.mark.parametrize(
    ("fields", "change", "said"),
    [
        ({"talents": {"daoshu": 6}}, ("talents.Daoshu", 2, 6), "Daoshu 2 → 6"),
        ({"counters": {"sapeques": 9999}}, ("counters.sapèques", 35, 9999), "sapèques 35 → 9999"),
        ({"aspects": {"bois": 3, "feu": 2}}, ("aspects.wood", 2, 3), "Bois 2 → 3"),
        ({"chi_max": 20}, ("chi_max", 16, 20), "16 → 20"),
        ({"talents": {"Daoshu": None}}, ("talents.Daoshu", 2, None), "retrait de Daoshu (2)"),
        ({"weapons": {"dao": {"damage": 3}}}, ("weapons.Dao.damage", 2, 3), "Dao › Dégâts 2 → 3"),
        ({"weapons": {"Arc": {"damage": 1}}}, ("weapons.Arc.damage", None, 1), "d'Arc (Dégâts 1)"),
        ({"profile": {"Don": "Tigre"}}, ("profile.Don", None, "Tigre"), "Don — → « Tigre »"),
        ({"profile": {"Vie": PAGE}}, ("profile.Vie", None, PAGE), "Vie (nouveau texte)"),
        ({"absent": True}, ("absent", False, True), "Absent non → oui"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_edit_says_what_it_changed(scenario, fields, change, said):
    decision = scenario.given(LAO).when(update("lao", **fields))

    assert [tuple(one.values()) for one in decision.result["changes"]] == [change]
    assert said in decision.text
    assert decision.redacted["text"] == decision.text
    assert decision.redacted["result"] == decision.result


def test_the_table_reads_an_edit_without_the_gms_notes(scenario):
    decision = scenario.given(LAO).when(update("lao", gm_notes="Espion", talents={"Daoshu": 3}))

    assert {one["field"] for one in decision.result["changes"]} == {"gm_notes", "talents.Daoshu"}
    assert decision.redacted["text"] == "La fiche de Lao est mise à jour : Daoshu 2 → 3."
    assert "gm_notes" not in str(decision.redacted)


@pytest.mark.parametrize(("was", "now"), [("npc", "npc"), ("pc", "npc"), ("npc", "pc")])
def test_the_table_reads_nothing_of_an_npcs_sheet(scenario, was, now):
    scenario.given(LAO, kind=was, counters={"or": 771})
    counters = {"or": 772 if now == "npc" else 1}

    decision = scenario.when(update("lao", kind=now, counters=counters))

    assert "771 →" in decision.text
    assert "77" not in str(decision.redacted)


def test_only_a_gm_sends_or_reads_the_gms_notes(game):
    game.play(type="house_rules.set", rules={"players_edit_sheets": True})
    game.play(update("lao", gm_notes="Espion"))
    player = game.player("lao")

    with pytest.raises(Forbidden, match="gm_notes"):
        player.play(update("lao", gm_notes=None))
    player.play(update("lao", profile={"Don": "Tigre"}))

    assert "gm_notes" not in player.sheet("lao")
    assert game.sheet("lao")["gm_notes"] == "Espion"


def test_a_dangling_name_is_warned_of_with_the_nearest(scenario):
    decision = scenario.when(LAO, talents={"Daoshou": 2}, descriptions={"Doa": "Un sabre"})

    assert decision.result["warnings"] == [
        "Dao : « Daoshu » manque dans la liste « Talents ». Au plus proche : Daoshou.",
        "« Doa » a une description, mais manque sur la fiche. Au plus proche : Dao.",
    ]
    assert "warnings" not in scenario.when(update("lao", armour=1)).result
    assert (
        "warnings" not in scenario.when(LAO, name="Hu", kind="npc", talents={}).redacted["result"]
    )


def test_a_description_follows_what_it_describes(scenario):
    scenario.given(LAO, descriptions={"daoshu": "Le sabre"}, profile={"Don": "a", "Patrie": "b"})

    scenario.given(
        rename("lao", "talents", "Daoshu", "Sabre"), rename("lao", "profil", "don", "Gift")
    )

    assert scenario.sheet("lao")["descriptions"] == {"Sabre": "Le sabre"}
    assert list(scenario.sheet("lao")["profile"]) == ["Gift", "Patrie"]


def test_an_item_explains_its_gains_and_losses_even_once_gone(game):
    game.play(type="award", target="lao", items={"Pilule": 2})
    game.play(type="pay", character="lao", items={"pilule": 2})

    steps = explaining.explain(game.principal, "lao", "équipement.pilule")["steps"]

    assert [(one["change"], one["text"]) for one in steps] == [
        (2, "Lao gagne Pilule ×2."),
        (-2, "Lao dépense Pilule ×2."),
    ]


def test_statistics_count_nothing_of_a_starting_point(game):
    game.play(LAO | {"name": "Hu", "current": {"chi": 1, "breath": 3}})

    counted = statistics.stats(game.principal)["characters"]

    assert counted["hu"] | {"name": "Lao"} == counted["lao"]


def test_a_condition_counts_its_rounds_down(game):
    game.play(type="encounter.start", characters=["lao"])
    game.play(type="condition.apply", target="lao", condition="Sonné", rounds=1)
    game.play(type="condition.apply", target="lao", condition="Las")
    game.play(type="condition.apply", target="lao", condition="Drogué", rounds=3, hidden=True)
    assert game.sheet("lao")["durations"] == {"Sonné": 1, "Drogué": 3}

    game.play(type="round.start")

    assert game.player("lao").sheet("lao")["durations"] == {"Sonné": 0}
    steps = explaining.explain(game.principal, "lao", "durations.Sonné")["steps"]
    assert [one["value"] for one in steps] == [1, 0]


def test_the_table_sees_that_an_npc_is_dead_once_it_is_told(game):
    game.play(LAO | {"name": "Hu", "kind": "npc"})
    player = game.player("lao")
    alive = player.sheet("hu")

    death = game.play(type="character.retire", character="hu", dead=True, hidden=True)["seq"]
    assert player.sheet("hu") == alive
    game.play(type="reveal", entry=death)
    assert player.sheet("hu") == alive | {"retired": True, "dead": True}


def test_a_campaign_moves_in_at_its_own_session_number(scenario):
    scenario.when(type="session.start", number=48).then(campaign(SessionStarted(48, None)))
    scenario.when(type="session.start", number=48).then_refused("refused", "La séance 48 a déjà")
    assert scenario.when(type="session.start").session == 49


def test_a_campaign_that_moved_in_exports_and_imports(game):
    game.play(type="session.start", number=48)

    assert imported(game.store, exported(game)).state()["session"] == 48


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        (LAO | {"name": "Hu", "taos": names(501)}, "au plus 500 noms"),
        (update("lao", counters=names(500)), "au plus 500 noms"),
        ({"type": "award", "target": "lao", "items": names(501)}, "au plus 500 noms"),
        (update("lao", profile=names(27, PAGE)), "256 Kio"),
        (LAO | {"name": "Hu", "count": 1000, "gm_notes": PAGE}, "8 Mio"),
    ],
)
def test_a_sheet_has_limits(scenario, command, reason):
    scenario.given(LAO).when(command).then_refused("invalid", reason)


def test_the_past_takes_no_sheet_over_a_limit(game):
    for command in (
        {"type": "amend", "entry": 2, "changes": {"taos": names(501)}},
        LAO | {"name": "Hu", "taos": names(501), "before": 2},
    ):
        with pytest.raises(Invalid, match="500"):
            game.play(command)


def test_a_sheet_stored_past_the_limits_plays_on(game, monkeypatch):
    with monkeypatch.context() as lifted:
        lifted.setattr(sheet_limits, "MOST_KEYS", 1000)
        lifted.setattr(sheet_limits, "LARGEST_SHEET", 10**6)
        game.play(update("lao", counters=names(600), profile=names(30, PAGE)))

    game.play(update("lao", armour=1, before=3))
    game.play(update("lao", counters={"n1": 100}))
    game.play(type="award", target="lao", counters={"n2": 100})

    assert [game.sheet("lao")["counters"][name] for name in ("n1", "n2")] == [100, 101]
    with pytest.raises(Invalid, match="500"):
        game.play(update("lao", counters={"autre": 1}))
