"""The story recap keeps what a table would tell again, and nothing that it has not seen."""

import re

import pytest

from domain.errors import UnknownName
from rouleau.application.queries import recaps
from tests.projections.games import HIT, MISS, attack, check, qin, told
from tests.support.game import Game, demo_game
from tests.support.moves import SYSTEMS, rules_of

AMBUSH = {"type": "encounter.start", "name": "Ford", "characters": ["mei", "peng", "bandit"]}
END = {"type": "encounter.end"}


def _story(member, session=None):
    """Each passage, by its seq."""
    found = re.findall(r"^- \**(.*?)\** \(#(\d+)", told(member, "md", session, "story"), re.M)
    return [(int(seq), text) for text, seq in found]


def _seqs(member):
    return [seq for seq, _ in _story(member)]


def _fell(target, **fields):
    return {"type": "damage", "target": target, "amount": 99} | fields


def test_it_keeps_notes_checks_awards_and_deaths_but_no_bookkeeping():
    game, kept = qin(language="en"), []
    for command, belongs in [
        ({"type": "session.start"}, False),
        ({"type": "note", "text": "It rains."}, True),
        (check("mei", HIT), True),
        (check("mei", MISS), True),
        (check("mei", HIT, difficulty=None), False),
        (check("mei", HIT, difficulty=None, note="She listens."), True),
        ({"type": "roll", "formula": "2d6"}, False),
        ({"type": "adjust", "character": "mei", "field": "chi", "to": 3, "note": "Oops"}, False),
        ({"type": "time.pass", "hours": 2}, False),
        ({"type": "award", "targets": ["mei", "peng"], "counters": {"XP": 3}}, True),
        ({"type": "character.retire", "character": "bandit"}, False),
        ({"type": "character.retire", "character": "peng", "dead": True}, True),
    ]:
        seq = game.play(command)["seq"]
        kept += [seq] if belongs else []
    assert _seqs(game) == _seqs(game.player()) == kept

    game.play(type="undo", entries=[kept.pop()])
    assert _seqs(game) == kept


def test_a_fight_is_a_few_lines_and_only_a_pcs_fall_has_its_own():
    game = qin(language="en")
    blows = [attack("mei", "bandit", dice=MISS, force=True)] * 5
    start, *_, fall, end = game.play_all(
        [AMBUSH, *blows, {"type": "round.start"}, _fell("bandit"), _fell("peng"), END]
    )
    assert _story(game.player()) == [
        (start, "Encounter “Ford”: Mei and Peng facing Bandit."),
        (fall, game.player().entry(fall)["text"]),
        (end, "The encounter “Ford” ends in round 2. Bandit falls."),
    ]


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_fall_is_told_in_every_system(system):
    game = Game(system, "en")
    game.play_all(rules_of(system).CAST)
    pc = next(iter(game.state()["characters"]))
    _, fall = game.play_all([_fell(pc, amount=1), _fell(pc)])
    assert _seqs(game) == [fall]


def test_a_fight_that_outlasts_its_session_is_told_in_each():
    game = qin(language="en")
    session = {"type": "session.start"}
    game.play_all(
        [session, AMBUSH, {"type": "session.end"}, session, _fell("bandit"), END, session]
    )

    assert _story(game, 1)[-1][1] == "The encounter “Ford” has reached round 1."
    assert [text for _, text in _story(game, 2)] == [
        "The encounter “Ford” ends in round 1. Bandit falls."
    ]
    assert _story(game) == _story(game, 1) + _story(game, 2)
    assert "## Session 3" in told(game, style="story")


def test_the_table_is_told_of_no_hidden_foe_fall_or_death_until_it_is_revealed():
    game = qin(language="en")
    game.play(rules_of("qin").CAST[-1] | {"name": "Shade", "hidden": True})
    player, hidden = game.player("mei"), {"hidden": True}
    fight = AMBUSH | {"characters": ["mei", "bandit", "shade"]} | hidden
    dies = {"type": "character.retire", "character": "sorcier", "dead": True} | hidden
    *_, death = game.play_all(
        [fight, _fell("shade", **hidden), _fell("bandit", **hidden), END, dies]
    )

    assert "Shade and Bandit fall." in told(game, style="story")
    assert [text for _, text in _story(player)] == ["The encounter ends in round 1."]
    game.play(type="reveal", entry=death)
    assert _story(player)[-1] == (death, "Sorcier dies.")


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_demos_story_is_much_shorter_in_each_format(system):
    game = demo_game(system)
    for format_, line in (("md", "\n- "), ("html", "<li "), ("csv", "\r\n")):
        story, full = (told(game, format_, style=one).count(line) for one in ("story", "full"))
        assert 10 < story < full / 2


def test_each_copy_has_its_own_file_name_and_a_wrong_style_is_refused():
    game = qin(language="en")
    assert recaps.filename(game.principal, "md", None, "story") == "story-test.md"
    assert recaps.filename(game.player().principal, "md") == "recap-test-table.md"
    with pytest.raises(UnknownName, match="Nearest: story"):
        told(game, style="storie")
