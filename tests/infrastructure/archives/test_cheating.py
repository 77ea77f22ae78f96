"""A host rewrites the log, and makes every hash again."""

import json

import pytest
from sqlalchemy import update

from domain.dice.fair import fair_face
from domain.dice.rolls import Die
from infrastructure.database.schema import campaigns
from rouleau.application.queries import verifying
from tests.infrastructure.archives.kit import (
    Forgery,
    exported,
    random_game,
    refusal,
    sha,
    story,
    story_archives,
    verified,
)
from tests.support.game import shared_store
from tests.support.moves import SYSTEMS

GM, PLAYER = 0, 1


def turn(die):
    die["face"] = die["first"] + (die["face"] - die["first"] + 1) % die["sides"]


def redraw(part, **proof):
    """Faces that are right for another secret or nonce."""
    part["proof"] |= proof
    secret, nonce = bytes.fromhex(part["proof"]["secret"]), part["proof"]["nonce"]
    for name, dice in part["dice"].items():
        for position, die in enumerate(dice):
            die["face"] = fair_face(secret, nonce, name, position, Die(die["sides"], die["first"]))


def on_both(seq, change):
    return lambda forgery: [change(part) for part in forgery.both(seq)]


def on_uncovered(change):
    def cheat(forgery):
        change(uncovered := json.loads(forgery.table[8]["uncovers"][0]))
        forgery.table[8]["uncovers"] = [json.dumps(uncovered)]

    return cheat


def on_version(seq, change):
    return lambda forgery: change(forgery.sealed[seq]["revisions"][0]["version"])


def turn_everywhere(version, position):
    turn(version["kept"][f"roll/{position}/20"])
    for holder in (version["form"], version["sights"]["shown"]):
        for die in holder["dice"]["roll"][position : position + 1]:
            turn(die)


def swap_new_dice(version):
    kept = version["kept"]
    kept["roll/3/20"], kept["roll/4/20"] = kept["roll/4/20"], kept["roll/3/20"]
    for holder in (version["form"], version["sights"]["shown"]):
        holder["dice"]["roll"][3:] = holder["dice"]["roll"][:2:-1]


def shift(part):
    die = part["dice"]["roll"][0]
    die |= {"first": die["first"] + 5, "face": die["face"] + 5}


def relabel(part):
    turn(part["dice"]["roll"][0])
    part["dice"]["roll"][0]["source"] = "entered"


def pledge_a_changed_die(forgery):
    on_uncovered(lambda shown: turn(shown["dice"]["roll"][0]))(forgery)
    forgery.table[5]["pledge"] = sha(forgery.table[8]["uncovers"][0])


SEEN_BY_ALL = {
    "a die": (on_both(3, lambda part: turn(part["dice"]["roll"][2])), 3, "die"),
    "a die beside an entered one": (
        on_both(4, lambda part: turn(part["dice"]["yang"][0])),
        4,
        "die",
    ),
    "a die for an earlier entry": (
        on_both(6, lambda part: turn(part["dice"]["3/roll"][1])),
        6,
        "die",
    ),
    "a die's lowest face": (on_both(3, shift), 3, "die"),
    "a die passed off as entered": (on_both(3, relabel), 3, "die"),
    "a die with no sides": (
        on_both(3, lambda part: part["dice"]["roll"][0].update(sides=0)),
        3,
        "die",
    ),
    "another secret": (on_both(3, lambda part: redraw(part, secret="ab" * 32)), 3, "commitment"),
    "no secret": (on_both(3, lambda part: part["proof"].update(secret="é")), 3, "commitment"),
    "no proof": (on_both(3, lambda part: part.pop("proof")), 3, "proof"),
    "dice dropped": (on_both(3, lambda part: part["dice"].clear()), 3, "proof"),
    "a revealed die": (on_uncovered(lambda shown: turn(shown["dice"]["roll"][0])), 8, "reveal"),
    "a revealed nonce": (on_uncovered(lambda shown: redraw(shown, nonce="x")), 8, "reveal"),
    "a revealed command": (on_uncovered(lambda shown: shown["command"].clear()), 8, "reveal"),
    "a newer entry": (on_both(3, lambda part: part.update(format=3)), 3, "newer"),
}
SEEN_BY_THE_GM = {
    "a hidden die": (lambda forgery: turn(forgery.sealed[5]["dice"]["roll"][0]), 5, "die"),
    "a kept die": (on_version(6, lambda version: turn_everywhere(version, 0)), 6, "die"),
    "a new die in a revision": (
        on_version(6, lambda version: turn_everywhere(version, 4)),
        6,
        "die",
    ),
    "new dice swapped": (on_version(6, swap_new_dice), 6, "die"),
    "a die kept for later": (on_version(7, lambda version: turn_everywhere(version, 4)), 7, "die"),
    "a kept die dropped": (
        on_version(7, lambda version: version["kept"].pop("roll/4/20")),
        7,
        "die",
    ),
    "a die shown in `now`": (
        on_version(7, lambda version: turn(version["sights"]["shown"]["dice"]["roll"][0])),
        7,
        "two_faced",
    ),
    "the table's die": (lambda forgery: turn(forgery.table[4]["dice"]["yin"][0]), 4, "two_faced"),
    "the table's total": (
        lambda forgery: forgery.table[3]["result"].update(total=0),
        3,
        "two_faced",
    ),
    "the table's event": (
        lambda forgery: forgery.table[3]["events"][0].update(total=0),
        3,
        "two_faced",
    ),
    "the table's author": (lambda forgery: forgery.table[3]["by"].update(name="x"), 3, "two_faced"),
    "the table's promise": (
        lambda forgery: forgery.table[2].update(next_commitment=sha("")),
        2,
        "two_faced",
    ),
    "a pledge": (pledge_a_changed_die, 5, "two_faced"),
    "a proof kept from the table": (lambda forgery: forgery.table[6].pop("proof"), 6, "proof"),
}
CHEATS = SEEN_BY_ALL | SEEN_BY_THE_GM


def fault_after(cheat, view):
    cheat(forgery := Forgery(story_archives()[view]))
    fault = verified(forgery.rehashed())["fault"]
    if view == GM:
        assert refusal(shared_store(), forgery.rehashed()).detail == fault["detail"]
    return fault["seq"], fault["cause"]


@pytest.mark.parametrize("view", [GM, PLAYER])
def test_the_forger_alone_changes_nothing(view):
    data = story_archives()[view]

    assert verified(Forgery(data).rehashed()) == verified(data)


@pytest.mark.parametrize(
    ("name", "view"), [*((name, GM) for name in CHEATS), *((name, PLAYER) for name in SEEN_BY_ALL)]
)
def test_a_cheat_is_caught_at_its_entry(name, view):
    cheat, seq, cause = CHEATS[name]

    assert fault_after(cheat, view) == (seq, cause)


def test_a_player_checks_a_hidden_die_once_it_is_revealed():
    assert fault_after(pledge_a_changed_die, PLAYER) == (8, "die")


def test_the_report_counts_what_it_could_not_check(store):
    game = story(store)
    player = game.player("mei")

    def counts(member):
        report = verifying.verify_campaign(member.principal)
        assert report == verified(exported(member))
        assert (report["sound"], report["hash"]) == (True, game.entries()[-1]["hash"])
        return report["dice"], report["hidden"]

    assert counts(game) == ({"checked": 16, "unchecked": 0, "entered": 1}, 0)
    assert counts(player) == ({"checked": 8, "unchecked": 2, "entered": 1}, 2)
    assert "2 server dice could not be checked" in verified(exported(player))["text"]

    game.play(type="reveal", entry=13)
    assert counts(player) == ({"checked": 12, "unchecked": 2, "entered": 1}, 1)


def test_a_waiting_secret_replaced_in_the_database_shows_at_the_next_roll(store):
    game = story(store)
    with store.database.write() as connection:
        connection.execute(update(campaigns).values(dice_secret="ab" * 32))
    game.play(type="roll", formula="d6")

    fault = verifying.verify_campaign(game.principal)["fault"]

    assert (fault["seq"], fault["line"], fault["cause"]) == (16, None, "commitment")


def server_dice(value):
    if isinstance(value, dict) and value.get("source") == "server" and value["sides"] > 1:
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from server_dice(item)


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_copy_of_every_server_die_is_checked(system):
    game = random_game(system, seed=2, steps=120)
    data = exported(game)
    assert verified(data)["sound"]
    assert verified(exported(game.player()))["sound"]
    tried = 0

    for seq in range(2, game.state()["seq"] + 1):
        forgery = Forgery(data).cut_after(seq)
        for die in list(server_dice(forgery.both(seq)))[::3]:
            honest = dict(die)
            turn(die)
            assert verified(forgery.rehashed())["fault"]["seq"] == seq
            die |= honest
            tried += 1

    assert tried > 10
