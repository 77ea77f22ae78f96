"""What is done to or by something hidden is sent hidden, and a form says who will see what."""

from contextlib import suppress
from random import Random

import pytest

from domain.engine.parsing import parse
from domain.errors import Problem
from domain.rules import rule_system
from rouleau.web.forms.builder import controls_of
from tests.rouleau.web.pages import Html
from tests.rouleau.web.scenes import CASTS, CHECKS
from tests.support.game import Game
from tests.support.moves import SYSTEMS, moves_of, rules_of


@pytest.fixture
def lair(new_game):
    """Entry 4 makes the hidden NPC Zheng."""

    def make(system="qin"):
        game = new_game(system)
        villain = {"name": "Zheng", "kind": "npc", "hidden": True}
        game.play({"type": "character.create"} | CASTS[system] | villain)
        return game

    return make


def last_seen(game):
    """The latest entry, as the table reads it."""
    return game.player(role="spectator").entry(game.state()["seq"])


def knows(game, character):
    return character in game.player(role="spectator").state()["characters"]


def click(member, *parts):
    """Presses the button of the Table page that sends a command at once."""
    [address] = (
        found["hx-post"]
        for _, found in member.page().tags
        if all(part in found.get("hx-post", "") for part in parts)
    )
    assert member.post(address.removeprefix(member.base)).status_code == 204


def consent(form):
    return next(found["value"] for _, found in form.tags if found.get("name") == "_reveal")


@pytest.mark.parametrize(
    ("address", "typed"),
    [
        ("character.update?character=zheng", {"changes.armour": 2}),
        ("character.update?character=zheng", {"changes.talents.0.key": "Dao"}),
        ("damage?targets=zheng", {"amount": 3}),
        ("damage?targets=zheng&targets=mei", {"amount": 3}),
        ("attack?character=zheng&target=bandit", {}),
        ("attack?character=mei&target=zheng", {}),
        (
            "check.opposed?character=mei&aspect=wood&opponent.character=zheng",
            {"opponent.aspect": "wood"},
        ),
        ("character.create?like=zheng", {"count": 2}),
        ("character.retire?characters=zheng", {}),
        ("encounter.start?characters=zheng&characters=mei", {}),
    ],
)
def test_a_form_about_a_hidden_npc_is_sent_hidden(address, typed, lair, reader):
    game = lair()
    gm, type_ = reader(game), address.partition("?")[0]
    form = gm.page(f"/form/{address}")

    answer = gm.post(f"/do/{type_}", form, **typed)

    assert "Sent hidden, since the table does not know of Zheng." in form.words
    assert answer.status_code == 204, Html(answer.text).words
    assert (last_seen(game)["type"], knows(game, "zheng")) == ("hidden", False)


def test_the_gm_may_choose_to_show_them(lair, reader):
    game = lair()
    gm = reader(game)
    form = gm.page("/form/damage?targets=zheng")

    ticked = Html(gm.post("/form/damage", form, amount=3, _reveal=consent(form)).text)
    gm.post("/do/damage", ticked)

    assert "The table will learn of Zheng." in ticked.words
    assert (last_seen(game)["type"], knows(game, "zheng")) == ("damage", True)


def test_choosing_to_show_one_does_not_show_another_picked_later(lair, reader):
    game = lair()
    game.play({"type": "character.create", "like": "zheng", "name": "Xu", "hidden": True})
    gm = reader(game)
    form = gm.page("/form/damage?targets=zheng")

    gm.post("/do/damage", form, amount=3, _reveal=consent(form), targets=["zheng", "xu"])

    assert (game.entry(6)["visibility"], knows(game, "xu")) == ("hidden", False)


def test_forcing_a_refused_command_keeps_it_hidden(lair, reader):
    game = lair("indecises")
    dice = {"mei.initiative": 9, "zheng.initiative": 1}
    game.play(type="encounter.start", characters=["mei", "zheng"], hidden=True, dice=dice)
    gm = reader(game)
    form = gm.page("/form/attack?character=zheng&target=mei")

    gm.post("/do/attack", form, _force="on")

    assert "Force and roll" in form.words
    assert (game.entry(6)["command"]["force"], knows(game, "zheng")) == (True, False)


@pytest.mark.parametrize("button", ["character=zheng&_key", "keep=on"])
def test_ending_a_hidden_npcs_turn_takes_one_click_and_shows_nothing(button, lair, reader):
    game = lair("indecises")
    dice = {"mei.initiative": 1, "zheng.initiative": 9}
    game.play(type="encounter.start", characters=["mei", "zheng"], hidden=True, dice=dice)

    click(reader(game), "turn.end", button)

    assert game.state()["encounter"]["turn"] == "mei"
    assert (last_seen(game)["type"], knows(game, "zheng")) == ("hidden", False)


@pytest.mark.parametrize(("hidden", "seen"), [(True, "hidden"), (False, "check.cancel")])
def test_a_call_is_withdrawn_as_it_was_made(hidden, seen, new_game, reader):
    game = new_game()
    game.play(type="check.call", character="mei", hidden=hidden, **CHECKS["qin"])

    click(reader(game), "check.cancel")

    assert (game.state()["calls"], last_seen(game)["type"]) == ([], seen)


def test_a_hidden_npc_takes_a_blow_out_of_sight(lair, reader):
    game = lair()
    game.play(type="character.update", character="zheng", asks_defence=True, hidden=True)
    hit = {"character": "bandit", "target": "zheng", "dice": {"yin": 1, "yang": 8}}
    game.play(type="attack", hidden=True, **hit)

    click(reader(game), "defend", "decline")

    assert (game.state()["pending"], knows(game, "zheng")) == ([], False)


@pytest.mark.parametrize(
    ("secret", "address", "said"),
    [
        (
            {"type": "condition.apply", "target": "mei", "condition": "Cursed"},
            "condition.remove?targets=mei&condition=Cursed",
            "“Cursed” on Mei",
        ),
        (
            {"type": "afflict", "target": "mei", "affliction": "No. 5", "virulence": 9},
            "resist?character=mei&affliction=No. 5",
            "“No. 5” on Mei",
        ),
        (
            {"type": "character.update", "character": "bandit", "name": "Prince"},
            "character.update?character=bandit&changes.name=King",
            "Prince's new identity",
        ),
        (
            {"type": "encounter.start", "name": "Roof", "characters": ["bandit"]},
            "round.start",
            "the encounter “Roof”",
        ),
    ],
)
def test_other_secrets_are_kept_too(secret, address, said, new_game, reader):
    game = new_game()
    game.play(secret, hidden=True)
    gm = reader(game)
    form = gm.page(f"/form/{address}")

    gm.post(f"/do/{address.partition('?')[0]}", form)

    assert f"does not know of {said}." in form.words
    assert (game.state()["seq"], last_seen(game)["type"]) == (5, "hidden")


@pytest.mark.parametrize(
    ("address", "typed"),
    [
        ("amend?entry=5", {"changes.targets": "zheng"}),
        ("damage?before=5&targets=zheng", {"amount": 1}),
    ],
)
def test_a_change_to_the_past_shows_no_hidden_npc(address, typed, lair, reader):
    game = lair()
    game.play(type="damage", target="bandit", amount=2)
    gm, type_ = reader(game), address.partition("?")[0]
    planned = Html(gm.post(f"/form/{type_}", gm.page(f"/form/{address}"), **typed).text)

    assert gm.post(f"/do/{type_}", planned).status_code == 204

    assert game.sheet("zheng")["breath"] < game.sheet("zheng")["breath_max"]
    assert "heng" not in str(game.player("mei").entries())


@pytest.mark.parametrize(
    ("address", "said"),
    [
        ("damage?targets=mei", "The whole table will see it."),
        ("damage?targets=bandit", "The table will see it, but no NPC's sheet."),
        ("damage?targets=mei&hidden=on", "It will see a PC's pools change."),
        ("damage?targets=beggar", "It knows Xu as “Beggar”."),
        ("note?to=mei", "Only GMs and whoever plays Mei will read it."),
        ("reveal?entry=4", "The table will learn of Zheng."),
        ("template.save", "Only GMs see what is prepared."),
        ("check.call?characters=mei&secret=on", "will see the call, but not its difficulty."),
        ("check.call?characters=mei&hidden=on", "No player is prompted"),
        ("character.update?character=beggar&changes.known_as=+", "that “Beggar” is Xu."),
    ],
)
def test_a_form_says_who_will_see_what(address, said, lair, reader):
    game = lair()
    game.play(type="character.create", like="bandit", name="Xu", known_as="Beggar")
    assert said in reader(game).page(f"/form/{address}").words


@pytest.mark.parametrize("flag", ["secret", "blind"])
def test_a_note_on_a_secret_or_blind_call_is_warned_of(flag, new_game, reader):
    gm, warning = reader(new_game()), "It will also read your note"

    def words(**typed):
        return gm.page("/form/check.call", characters="mei", **typed).words

    assert warning in words(note="It lies", **{flag: "on"})
    assert warning not in words(**{flag: "on"})
    assert warning not in words(note="It lies", hidden="on", **{flag: "on"})


def test_clearing_away_shows_the_known_foes_go_and_no_other(lair, reader):
    game = lair()
    game.play(type="encounter.start", characters=["mei", "bandit"])
    game.play(type="encounter.join", character="zheng", hidden=True)
    gm = reader(game)

    gm.post("/do/encounter.end", gm.page("/form/encounter.end"), _retire=["bandit", "zheng"])

    seen = [one["type"] for one in game.player("mei").entries()[6:]]
    assert seen == ["encounter.end", "character.retire", "hidden"]
    assert (game.sheet("zheng")["retired"], knows(game, "zheng")) == (True, False)


def test_what_is_hidden_bears_a_mark_for_the_gm_alone(lair, reader):
    game = lair()
    for secret in (
        {"type": "character.update", "character": "bandit", "name": "Prince"},
        {"type": "afflict", "target": "mei", "affliction": "Gall", "virulence": 9},
        {"type": "attack", "character": "zheng", "target": "mei", "dice": {"yin": 1, "yang": 8}},
        {"type": "check.call", "character": "mei"} | CHECKS["qin"],
        {"type": "encounter.start", "name": "Roof", "characters": ["bandit"]},
    ):
        game.play(secret, hidden=True)

    gm, player = (reader(one).page() for one in (game, game.player("mei")))

    offered = {int(one.rpartition("=")[2]) for one in gm.buttons() if "/form/reveal" in one}
    assert offered == {4, 5, 7, 8, 9}
    assert "to the table: Bandit" in gm.words
    assert "› Gall" in gm.words
    assert [found for _, found in player.tags if "secret" in found.get("class", "")] == []


@pytest.mark.parametrize("system", SYSTEMS)
def test_no_form_shows_a_hidden_npc_unasked(system, site, reader):
    """Random commands go through their forms, in a campaign whose NPCs are all hidden."""
    rng, moves = Random(system), moves_of(system)
    game = Game(system, store=site.store)
    game.play_all(one | {"hidden": one.get("kind") == "npc"} for one in rules_of(system).CAST)
    gm, table, rules = reader(game), game.player(role="spectator"), rule_system(system)
    unmet = game.state()["characters"].keys() - table.state()["characters"].keys()
    at_stake = set()

    for _ in range(200):
        with suppress(Problem):
            move = rng.choice(list(moves.values()))(rng, game.state()) | {"hidden": False}
            would_show = game.preview(move)["reveals"]
            command, fields = parse(rules, move).request, {}
            for name, value in controls_of(type(command)).write(command.recorded(), ""):
                fields.setdefault(name, []).append(value)
            if gm.post(f"/do/{move['type']}", **fields).status_code == 204 and would_show:
                at_stake.add(move["type"])

    assert len(at_stake) >= 5
    assert unmet.isdisjoint(table.state()["characters"])
