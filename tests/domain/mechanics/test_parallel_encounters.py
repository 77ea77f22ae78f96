"""Several encounters at once: which one a command is for, and what each keeps to itself."""

import pytest

from domain.character import DurationsShifted
from domain.encounter import EncounterLeft
from tests.domain.mechanics.commands import create, give
from tests.domain.rules.indecises.cast import new_game, new_scenario, rat_3, roll
from tests.support.game import Game
from tests.support.scenario import encounter


def start(name, *characters, **fields):
    return {"type": "encounter.start", "name": name, "characters": list(characters), **fields}


CELLAR = start("Cave", "garance", "ogre")
ROOF = start("Toit", "rat-1", "rat-2", parallel=True)


def next_round(which):
    return {"type": "round.start", "encounter": which}


def rounds(who):
    return {one["name"]: one["round"] for one in who.state()["encounters"]}


@pytest.fixture
def scenario():
    return new_scenario(language="en").given(CELLAR, ROOF)


@pytest.fixture
def game():
    return new_game(language="en")


@pytest.mark.parametrize(
    ("command", "code", "reason"),
    [
        (start("Cour", "rat-3"), "refused", "already running"),
        (start("toit", "rat-3", parallel=True), "refused", "already called “Toit”"),
        (start(None, "rat-3", parallel=True), "invalid", "needs a name"),
        (start("Cour", "ogre", parallel=True), "refused", "already in the encounter “Cave”"),
        ({"type": "round.start"}, "invalid", "Several encounters"),
        ({"type": "turn.end"}, "invalid", "Several encounters"),
        ({"type": "encounter.end"}, "invalid", "Several encounters"),
        ({"type": "encounter.join", "character": "rat-3"}, "invalid", "Several encounters"),
        ({"type": "encounter.join", "character": "ogre", "encounter": "Toit"}, "refused", "Cave"),
        ({"type": "encounter.leave", "character": "rat-3"}, "refused", "not in the encounter"),
        ({"type": "turn.end", "character": "ogre", "encounter": "Toit"}, "refused", "not in the"),
        ({"type": "initiative.set", "order": ["ogre", "rat-1"]}, "refused", "Rat 1 is not in"),
        (next_round("Toi"), "unknown_name", "Nearest: Toit"),
        (next_round("rat-3"), "unknown_name", "rat-3"),
        ({"type": "time.pass", "hours": 1}, "refused", "during an encounter"),
    ],
)
def test_refusals(scenario, command, code, reason):
    scenario.when(command).then_refused(code, reason)


@pytest.mark.parametrize("which", ["Toit", "TOIT", "rat-2", "Rat 1"])
def test_an_encounter_goes_by_its_name_or_a_fighter_and_its_name_is_recorded(scenario, which):
    decision = scenario.when(next_round(which))

    assert decision.command["encounter"] == "Toit"
    assert decision.text.startswith("Round 2 begins in “Toit”.")
    assert [one.round for one in scenario.world.encounters.values()] == [1, 2]


def test_durations_run_in_their_own_encounter(scenario):
    scenario.given(give("ogre", "Blind", rounds=0), give("rat-1", "Blind", rounds=0))

    scenario.given(next_round("Toit"))
    assert [scenario.sheet(id_)["conditions"] for id_ in ("ogre", "rat-1")] == [{"Blind": 1}, {}]
    scenario.given({"type": "encounter.end", "encounter": "Toit"})
    assert scenario.sheet("ogre")["conditions"] == {"Blind": 1}


def test_whoever_changes_encounter_keeps_the_rounds_that_they_had_left(scenario):
    scenario.given(give("rat-3", "Blind", rounds=1), next_round("Toit"), next_round("Toit"))
    scenario.given({"type": "encounter.join", "character": "rat-3", "encounter": "Toit"})
    scenario.given(next_round("Toit"))
    scenario.given({"type": "adjust", "character": "rat-3", "field": "action_points", "to": 0})

    scenario.when(type="encounter.leave", character="rat-3").then(
        encounter(EncounterLeft("rat-3")), rat_3(DurationsShifted(-3))
    )
    assert scenario.sheet("rat-3")["conditions"] == {"Blind": 1}
    assert scenario.given(next_round("Cave")).sheet("rat-3")["conditions"] == {}


def test_a_waiting_blow_holds_up_only_its_own_encounter(scenario):
    scenario.given(roll("attack", "ogre", 70, target="garance", force=True))

    scenario.given(next_round("Toit"), {"type": "encounter.end", "encounter": "Toit"})

    scenario.when(type="round.start").then_refused("blow_waiting", "Garance")


def test_a_heroic_run_outlasts_what_happens_in_another_encounter(scenario):
    leap = {"type": "act", "character": "garance", "heroic": "ogre"}

    scenario.given(leap, next_round("Toit"), leap)
    assert scenario.sheet("garance")["destiny"] == 5
    scenario.given(next_round("Cave"), leap)
    assert scenario.sheet("garance")["destiny"] == 4


def test_several_join_and_leave_at_once(scenario):
    left = scenario.when(type="encounter.leave", characters=["ogre", "rat-1"])
    joined = scenario.when(type="encounter.join", characters=["ogre", "rat-3"], encounter="Toit")

    assert left.text == "Ogre and Rat 1 leave the encounter."
    assert joined.text.startswith("Ogre and Rat 3 join the encounter “Toit”.")
    assert [one.characters for one in scenario.world.encounters.values()] == [
        ("garance",),
        ("rat-2", "ogre", "rat-3"),
    ]


def test_each_tianmu_encounter_has_its_own_phase_and_tokens():
    game = Game("tianmu")
    game.play_all(create({"name": name, "hp_max": 10}) for name in ("Lan", "Bao"))
    game.play_all([start("Cave", "lan"), start("Toit", "bao", parallel=True)])

    game.play(type="act", character="bao")
    game.play(type="turn.end", encounter="Toit")
    game.play(type="act", character="lan")
    game.play(type="act", character="lan")

    seen = [(one["phase"], one["tokens"]) for one in game.state()["encounters"]]
    assert seen == [("players", 2), ("gm", 1)]


def test_the_log_files_each_entry_under_its_own_encounter(game):
    cellar, roof, turned, hurt = game.play_all(
        [CELLAR, ROOF, next_round("Toit"), {"type": "damage", "target": "rat-1", "amount": 1}]
    )

    assert [one["seq"] for one in game.entries(encounter=roof)] == [roof, turned, hurt]
    assert [one["seq"] for one in game.entries(encounter=cellar)] == [cellar]


class TestChangingThePast:
    @pytest.mark.parametrize("name", ["Cave", None])
    def test_a_command_stays_in_its_encounter_when_another_is_slipped_in(self, game, name):
        _, turned = game.play_all([start(name, "garance", "ogre"), {"type": "round.start"}])

        game.play(ROOF, before=turned)

        assert rounds(game) == {name: 2, "Toit": 1}
        game.check_the_law()

    def test_a_command_is_moot_without_its_encounter_though_another_runs(self, game):
        cellar, turned = game.play_all([CELLAR, {"type": "round.start"}])
        game.play(ROOF, before=turned)

        undo = game.play(type="undo", entries=[cellar], on_conflict="keep")

        assert undo["result"]["moot"] == [turned]
        assert rounds(game) == {"Toit": 1}

    def test_a_command_does_not_follow_the_fighter_that_it_went_by(self, game):
        *_, turned = game.play_all([CELLAR, ROOF, next_round("rat-1")])

        game.play(type="encounter.leave", character="rat-1", before=turned)

        assert rounds(game) == {"Cave": 1, "Toit": 2}
        game.check_the_law()

    def test_renaming_an_encounter_costs_no_entry(self, game):
        _, roof, _ = game.play_all([CELLAR, ROOF, next_round("Toit")])

        game.play(type="amend", entry=roof, changes={"name": "Terrasse"})

        assert rounds(game) == {"Cave": 1, "Terrasse": 2}
        game.check_the_law()

    def test_an_amendment_may_send_it_to_another(self, game):
        *_, turned = game.play_all([CELLAR, ROOF, next_round("Toit")])

        game.play(type="amend", entry=turned, changes={"encounter": "Cave"})

        assert rounds(game) == {"Cave": 2, "Toit": 1}
        game.check_the_law()


class TestWhatTheTableSees:
    def test_a_hidden_encounter_among_npcs_is_nowhere_until_revealed(self, game):
        alone = CELLAR | {"characters": ["garance"]}
        _, roof = game.play_all([alone, ROOF | {"hidden": True}])
        player = game.player("garance")

        assert rounds(player) == {"Cave": 1}
        assert player.refusal(type="turn.end", encounter="Toit").code == "unknown_name"
        assert player.refusal(type="turn.end", encounter="rat-1").code == "unknown_name"
        assert player.play(type="turn.end")["command"] == {
            "type": "turn.end",
            "character": "garance",
        }
        assert "Cave" not in player.entry(game.play(next_round("Cave"))["seq"])["text"]
        game.check_the_law()

        game.play(type="reveal", entry=roof)
        assert rounds(player) == {"Cave": 2, "Toit": 1}
        assert player.refusal(type="turn.end").extra["field"] == "encounter"

    @pytest.mark.parametrize("type_", ["round.start", "turn.end", "encounter.end"])
    @pytest.mark.parametrize("is_revealed", [False, True])
    def test_what_runs_such_an_encounter_is_hidden_with_it(self, game, type_, is_revealed):
        _, roof = game.play_all([CELLAR, ROOF | {"hidden": True}])
        if is_revealed:
            game.play(type="reveal", entry=roof)
        player = game.player("garance")

        seq = game.play(type=type_, encounter="Toit")["seq"]

        assert player.entry(seq)["type"] == (type_ if is_revealed else "hidden")
        game.check_the_law()
        if not is_revealed:
            game.play(type="reveal", entry=seq)
            assert player.entry(seq)["type"] == type_

    def test_totals_rolled_out_of_sight_wait_for_a_reveal(self, game):
        game.play(CELLAR)
        player = game.player("garance")
        assert player.state()["encounter"]["initiative"].keys() == {"garance", "ogre"}

        turned = game.play(type="round.start", hidden=True)["seq"]
        assert player.state()["encounter"]["initiative"] == {}

        game.play(type="reveal", entry=turned)
        assert player.state()["encounter"] == game.state()["encounter"]
