"""The law of undo, and all that must hold with it, over every command of every system."""

from random import Random
from unittest.mock import patch

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from domain.dice.fair import FairDice
from domain.errors import Conflicting, Problem
from domain.rules import PACKAGES, rule_system
from rouleau.application.commands import rebuilding
from tests.support.dice import seed_dice
from tests.support.game import Game, without_seqs
from tests.support.moves import PAST_MOVES, SYSTEMS, PastMoves, moves_of, rules_of, with_waivers

LAID_OVER = ("status", "changed_by", "now", "visibility", "upheld_by")
chance = st.integers(0, 2**32).map(Random)


class Campaign(RuleBasedStateMachine):
    def __init__(self, system, accepted):
        super().__init__()
        self.system, self.accepted, self.moves = system, accepted, moves_of(system)
        self.game, self.states, self.answers = None, {}, {}

    @initialize(seed=st.integers(0, 2**32), language=st.sampled_from(["fr", "en"]))
    def gather(self, seed, language):
        seed_dice(seed)
        self.game = Game(self.system, language)
        self.game.play_all(rules_of(self.system).CAST)

    @rule(rng=chance, count=st.integers(5, 25))
    def play(self, rng, count):
        for type_ in rng.sample(sorted(self.moves), count):
            flags = {flag: True for flag in ("hidden", "force") if rng.random() < 0.08}
            command = self.moves[type_](rng, self.game.state()) | flags
            self.send(with_waivers(rng, self.system, command))

    @rule(rng=chance, count=st.integers(5, 15))
    def fight(self, rng, count):
        if not self.game.state()["encounter"]:
            self.send(self.moves["encounter.start"](rng, self.game.state()))
        own = list(rules_of(self.system).MOVES.values())
        for _ in range(count):
            state = self.game.state()
            sensible = state["encounter"] and rules_of(self.system).fight(rng, state)
            self.send(sensible if sensible and rng.random() < 0.7 else rng.choice(own)(rng, state))

    @rule(rng=chance)
    def change_sides(self, rng):
        """Only for a while, since the other moves are made for the cast as it is."""
        sheet = rng.choice(list(self.game.state()["characters"].values()) or [None])
        if sheet is None:
            return
        edit = {"type": "character.update", "character": sheet["id"]}
        notes = {"weapons": {name: {"note": "Ébréchée"} for name in sheet["weapons"]}}
        self.send(edit | notes | {"kind": "pc" if sheet["kind"] == "npc" else "npc"})
        self.send(self.moves["attack"](rng, self.game.state()))
        self.send(edit | {"kind": sheet["kind"]})

    @rule(rng=chance, count=st.integers(1, len(PAST_MOVES)))
    def change_the_past(self, rng, count):
        for name in rng.sample(PAST_MOVES, count):
            if self.send(getattr(PastMoves(rng, self.game, self.moves), name)()):
                self.accepted.add(name)
        self.game.check_the_law()

    @rule(rng=chance, policy=st.sampled_from(["keep", "keep", "cascade"]))
    def undo_and_think_again(self, rng, policy):
        state, log = self.game.state(), self.game.entries()
        undo = PastMoves(rng, self.game, self.moves).undo() | {"on_conflict": policy, "choices": {}}
        if undoer := self.send(undo):
            assert self.send({"type": "redo", "entries": [undoer["seq"]]})
            assert without_seqs(self.game.state()) == without_seqs(state)
            assert as_they_count(self.game.entries()[: len(log)]) == as_they_count(log)

    @rule(rng=chance, name=st.sampled_from(["upheaval", "undo_answered", "undo", "redo", "amend"]))
    def keep_the_story(self, rng, name):
        past = PastMoves(rng, self.game, self.moves)
        change = getattr(past, name)() | {"on_conflict": "keep", "choices": {}}
        if entry := self.send(change):
            told, now = verdicts(past.log), verdicts(self.game.entries())
            flipped = [seq for seq in told if now.get(seq, told[seq]) != told[seq]]
            plan = entry.get("plan", entry["result"])
            assert set(flipped) <= {*plan["flipped"]} <= {change.get("entry")}
            assert {*plan["kept"], *plan["moot"]} <= {one["seq"] for one in plan["conflicts"]}
            self.accepted.update(f"plan.{key}" for key in ("kept", "moot") if plan[key])

    def send(self, command):
        """The entry, or None for a refusal, which a preview foresees and which draws no die."""
        foreseen = answer_to(lambda: self.game.preview(command)["result"])
        with patch.object(FairDice, "draw", autospec=True, side_effect=FairDice.draw) as draw:
            entry = answer_to(lambda: self.game.play(command))
        if isinstance(entry, Problem):
            assert not draw.called
            if isinstance(entry, Conflicting):
                assert entry.extra["plan"] == foreseen
            else:
                assert (type(entry), entry.detail) == (type(foreseen), foreseen.detail)
            return None
        assert not isinstance(foreseen, Problem)
        if foreseen and not draw.called:
            assert entry.get("plan", entry["result"]) == foreseen
        assert entry["text"]
        self.accepted.add(entry["type"])
        self.answers[entry["seq"]], self.states[entry["seq"]] = entry, self.game.state()
        return entry

    def teardown(self):
        if self.game is None:
            return
        self.game.check_the_law()
        assert rebuilding.check(self.game.principal) == []
        for entry in self.game.entries():
            if entry["seq"] in self.answers:
                assert as_recorded(entry) == as_recorded(self.answers[entry["seq"]])
        for seq in list(self.states)[::7]:
            assert self.game.state(seq) == self.states[seq]


def answer_to(request):
    try:
        return request()
    except Problem as refusal:
        return refusal


def as_they_count(log):
    return [(entry["status"], entry.get("now")) for entry in log]


def verdicts(log):
    """By seq. A blow that waits for a defence has hit."""
    results = {
        one["seq"]: one.get("now", one)["result"] for one in log if one["status"] != "undone"
    }
    return {
        seq: [result.get(name) for name in ("outcome", "success", "winner")]
        + ["hit" in result and result["hit"] is not False]
        for seq, result in results.items()
    }


def as_recorded(entry):
    return {name: value for name, value in entry.items() if name not in LAID_OVER}


def test_every_system_is_put_through_the_law():
    assert set(SYSTEMS) == {name for name in PACKAGES if PACKAGES[name].startswith("domain.")}


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_law_holds_over_every_command(system):
    accepted = set()
    # A failure names its seeds, and shrinking those would take minutes for nothing.
    effort = settings(
        phases=[Phase.generate], max_examples=settings().max_examples // 5, stateful_step_count=20
    )

    run_state_machine_as_test(lambda: Campaign(system, accepted), settings=effort)

    wanted = {*rule_system(system).commands, "before", "plan.kept", "plan.moot"}
    # Chance may have missed a command that needs a rare state.
    for seed in range(40):
        if accepted != wanted:
            play_a_campaign(Campaign(system, accepted), seed)
    assert accepted == wanted


def play_a_campaign(campaign, seed):
    rng = Random(seed)
    campaign.gather(seed, "fr")
    for name in ("undo_answered", "upheaval"):
        campaign.play(rng, 25)
        campaign.fight(rng, 15)
        campaign.keep_the_story(rng, name)
    campaign.change_the_past(rng, len(PAST_MOVES))
    campaign.teardown()
