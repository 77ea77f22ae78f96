"""Two games that look the same from the table give it the same reviews."""

import json
import re

import pytest

from domain.errors import NotFound, UnknownName
from rouleau.application.commands import rebuilding
from rouleau.application.queries.charts import series
from rouleau.application.queries.explaining import explain
from rouleau.application.queries.recaps import sessions
from rouleau.application.queries.statistics import stats
from tests.projections.games import HIT, MISS, NOTE, attack, check, qin, told
from tests.support.game import Game
from tests.support.moves import rules_of

BANDIT = rules_of("qin").CAST[2]
FIELDS = {"name", "kind", "conditions", "counters", "breath", "chi", "armour", "defence"}


def hidden(command):
    return command | {"hidden": True}


def spend(amount):
    return {"type": "chi.spend", "character": "mei", "amount": amount}


def called(difficulty):
    call = {"type": "check.call", "character": "mei", "aspect": "wood", "secret": True}
    answer = {"type": "check", "character": "mei", "answer": True, "dice": HIT}
    return [call | {"difficulty": difficulty}, answer]


def condition(name, target="mei"):
    return {"type": "condition.apply", "target": target, "condition": name}


def met_as(name):
    created = BANDIT | {"id": "ombre", "name": name}
    renamed = {"type": "character.update", "character": "ombre", "name": "Marchand"}
    return [hidden(created), hidden(renamed), condition("pressé", "ombre")]


def update_bandit(**fields):
    return hidden({"type": "character.update", "character": "bandit"} | fields)


JOINS_THE_PARTY = {"type": "character.update", "character": "bandit", "kind": "pc"}
ALIKE = {
    "a hidden roll": ([hidden(check("mei", HIT))], [hidden(NOTE)]),
    "a secret difficulty": (called(5), called(9)),
    "what a hidden entry spent and gave back": (
        [hidden(check("mei", {"yin": 1, "yang": 1}, inner_force=2))],
        [hidden(spend(3))],
    ),
    "who dealt a hidden blow": (
        [hidden(attack("peng", "bandit"))],
        [hidden({"type": "damage", "target": "bandit", "amount": 1})],
    ),
    "whose hidden blow was taken in the open": tuple(
        [hidden(blow), {"type": "defend", "character": "mei", "decline": True}]
        for blow in (attack("peng", "mei"), attack("bandit", "mei", damage_bonus=2))
    ),
    "an NPC's defence": tuple(
        [update_bandit(defence=defence), attack("mei", "bandit", dice=MISS)] for defence in (9, 11)
    ),
    "an NPC's pools": ([hidden(spend(2) | {"character": "sorcier"})], [hidden(NOTE)]),
    "a hidden NPC": (
        [hidden(BANDIT | {"name": "Ombre"}), hidden(check("ombre", HIT))],
        [hidden(NOTE), hidden(NOTE)],
    ),
    "what an NPC was before the table met them": (met_as("Assassin"), met_as("Espion")),
    "what a PC was called as a hidden NPC": tuple(
        [*met_as(name), {"type": "character.update", "character": "ombre", "kind": "pc"}]
        for name in ("Assassin", "Espion")
    ),
    "an NPC's past once they are a PC": tuple(
        [update_bandit(armour=armour), update_bandit(armour=1), JOINS_THE_PARTY]
        for armour in (3, 4)
    ),
    "a hidden condition": ([hidden(condition("maudite"))], [hidden(NOTE)]),
    "a hidden title": tuple([hidden({"type": "session.start", "title": title})] for title in "AB"),
    "whether a hidden entry still counts": (
        [hidden(NOTE), {"type": "undo"}],
        [hidden(NOTE), hidden(NOTE)],
    ),
}


def reviews(member):
    sheets = member.state()["characters"]
    found = [
        *(
            explain(member.principal, id_, field)
            for id_ in sheets
            for field in sheets[id_]
            if field in FIELDS
        ),
        *(series(member.principal, who) for who in (None, *sheets)),
        stats(member.principal),
        sessions(member.principal),
        *(told(member, format) for format in ("md", "html", "csv")),
    ]
    return json.dumps(found, indent=1, ensure_ascii=False)


@pytest.mark.usefixtures("short_blocks")
@pytest.mark.parametrize("later", [0, 10], ids=["open block", "full block"])
@pytest.mark.parametrize("secret", ALIKE)
def test_the_table_cannot_tell(secret, later, monkeypatch):
    monkeypatch.setattr(
        "rouleau.application.commands.handler.now", lambda: "2026-12-01T20:00:00.000Z"
    )
    games = qin(), qin()
    for game, commands in zip(games, ALIKE[secret], strict=True):
        game.play_all([{"type": "session.start"}, *commands, *[NOTE] * later])

    one, other = (reviews(game.player("mei")) for game in games)

    assert one == other
    assert ("zzsecret" in one) == any(command.get("kind") == "pc" for command in ALIKE[secret][0])
    assert reviews(games[0]) != reviews(games[1])


def test_what_a_hidden_entry_did_to_a_pool_shows_without_its_text():
    game = qin()
    game.play(type="damage", target="mei", amount=3, hidden=True, note="zzsecret poison")
    player = game.player("mei")

    step = explain(player.principal, "mei", "breath")["steps"][-1]

    assert (step["seq"], step["change"], step["hidden"]) == (6, -3, True)
    assert step["text"] == "Quelque chose se passe hors de vue."
    assert stats(player.principal)["characters"]["mei"]["damage_taken"] == 3
    assert series(player.principal)["series"][0]["points"][-1]["seq"] == 6


def test_a_player_reads_their_own_hidden_entries():
    game = qin()
    mei, peng = game.player("mei"), game.player("peng")
    text = mei.play(hidden(spend(2)))["text"]

    assert explain(mei.principal, "mei", "chi")["steps"][-1]["text"] == text
    assert explain(peng.principal, "mei", "chi")["steps"][-1]["hidden"]
    assert text in told(mei)
    assert text not in told(peng)


def test_a_hidden_npc_is_not_named_on_a_pcs_sheet():
    game = Game("indecises")
    game.play_all(rules_of("indecises").CAST)
    game.play(type="character.create", name="Ombre", kind="npc", hidden=True)
    melee = game.play(type="engage", target="Garance", attackers=["Saunier"])["seq"]
    game.play(type="amend", entry=melee, changes={"attackers": ["Saunier", "Ombre"]}, hidden=True)

    def attackers(member):
        return explain(member.principal, "Garance", "engaged_by")["steps"][-1]["value"]

    assert (attackers(game), attackers(game.player())) == (["saunier", "ombre"], ["saunier"])


def test_refusals_give_nothing_away():
    game = qin()
    game.play_all([hidden(BANDIT | {"name": "Ombre"}), hidden(condition("maudite"))])
    principal = game.player("mei").principal

    for review in (lambda: explain(principal, "ombre", "name"), lambda: series(principal, "ombre")):
        with pytest.raises(NotFound) as refused:
            review()
        assert "Ombre" not in refused.value.detail
    for who, field in (("bandit", "breath"), ("bandit", "counters.zz"), ("mei", "états.maudite")):
        with pytest.raises(UnknownName) as refused:
            explain(principal, who, field)
        assert not re.search("zzsecret|maudite", refused.value.detail.partition("»")[2])
    assert series(principal, "bandit")["series"] == []
    assert list(stats(principal)["characters"]) == ["mei", "peng"]


def test_a_reveal_reaches_every_block_that_kept_the_secret(store):
    game = qin(store)
    player = game.player("mei")
    curse, call, _ = game.play_all([hidden(condition("maudite")), *called(9)])
    *_, wet = game.play_all([*[NOTE] * 200, condition("trempée")])
    game.play_all([NOTE] * 100)

    def last_step():
        step = explain(player.principal, "mei", "conditions")["steps"][-1]
        return step["seq"], step["value"]

    assert last_step() == (wet, {"trempée": 1})
    assert stats(player.principal)["characters"]["mei"]["luck"] is None

    game.play_all([{"type": "reveal", "entry": seq} for seq in (curse, call)])

    assert last_step() == (wet, {"maudite": 1, "trempée": 1})
    assert (
        stats(player.principal)["characters"]["mei"] == stats(game.principal)["characters"]["mei"]
    )
    assert rebuilding.check(game.principal) == []
