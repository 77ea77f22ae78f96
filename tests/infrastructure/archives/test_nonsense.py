"""Archives forged by hand: every hash is right, and no game could have written them."""

from contextlib import suppress
from functools import cache, reduce
from operator import getitem
from random import Random

import pytest

from domain.errors import BadArchive, Problem
from rouleau.application.commands import rebuilding
from rouleau.application.queries import charts, explaining, recaps, statistics
from tests.infrastructure.archives.kit import (
    Forgery,
    exported,
    imported,
    random_game,
    refusal,
    rows_in,
    story_archives,
    verified,
)
from tests.support.game import Game, shared_store
from tests.support.moves import PAST_MOVES, SYSTEMS, PastMoves, moves_of


def nested(depth):
    value = []
    for _ in range(depth):
        value = [value]
    return value


def put(root, path, value):
    for step in path[:-1]:
        root = root[step]
    root[path[-1]] = value


BOTH = "both"
NONSENSE = {
    "an unknown event": (11, "events.0.type", "Teleported", "unknown"),
    "another system's event": (11, "events.0.type", "indecises.DestinySpent", "unknown"),
    "a newer rule": (11, "rules_version", 99, "newer"),
    "a event of the wrong shape": (10, "events.0.data.number", "one", "senseless"),
    "a event on the wrong stream": (10, "events.0.stream", "character/nobody", "senseless"),
    "a stream of no kind": (10, "events.0.stream", "x" * 5000, "senseless"),
    "a gap in versions": (11, "events.0.version", 99, "senseless"),
    "a session past 2^31": (10, "events.0.data.number", 2**31, "senseless"),
    "an encounter past 2^31": (14, "encounter", 2**31, "senseless"),
    "a stranger in an encounter": (
        13,
        "events.0.data.characters",
        ["mei", "zzsecret", "x"],
        "senseless",
    ),
    "a stranger named": (11, "named", ["nobody"], "senseless"),
    "a command on a stranger": (11, "both.command.target", "nobody", "senseless"),
    "a NUL": (11, "text", "a\0b", "senseless"),
    "a lone surrogate": (11, "text", "\ud800", "senseless"),
    "a number for a text": (11, "text", 5, "senseless"),
    "a bottomless result": (11, "result.x", nested(300), "senseless"),
    "an unknown field": (11, "command.x", 1, "senseless"),
    "house rules of the wrong kind": (
        1,
        "events.0.data.house_rules.wound_penalties",
        3,
        "senseless",
    ),
    "no creation": (1, "events", [], "two_faced"),
    "a chance above one": (4, "events.0.data.chance", "3/2", "senseless"),
    "undoing the future": (12, "revisions.0.seq", 13, "senseless"),
    "undoing itself": (12, "revisions.0", {"seq": 12, "anchor": 12}, "senseless"),
    "undoing the creation": (12, "revisions.0", {"seq": 1, "anchor": 1}, "senseless"),
    "undoing a reveal": (12, "revisions.0", {"seq": 8, "anchor": 8}, "senseless"),
    "a wrong anchor": (12, "revisions.0.anchor", 3, "senseless"),
    "revealing the future": (8, "events.0.data.entries", [9], "senseless"),
    "no plan": (12, "result", {}, "senseless"),
    "no date": (11, "both.at", "2026-13-45T00:00:00.000Z", "senseless"),
    "a second creation": (11, "both.type", "campaign.create", "senseless"),
    "slipped into the future": (15, "both.before", 16, "senseless"),
    "slipped before the creation": (15, "both.before", 1, "senseless"),
}


def blind_the_table(forgery, seq):
    """So that the two parts still agree."""
    shown = forgery.table[seq].get("events", [])
    shown[:] = [{"rule_system": "qin", "language": "en", "type": "CampaignCreated"}] * (seq == 1)


def test_nonsense_is_refused_at_its_entry(store):
    found = {}

    for name, (seq, path, value, _) in NONSENSE.items():
        forgery = Forgery(story_archives()[0])
        steps = [int(step) if step.isdigit() else step for step in path.split(".")]
        for part in forgery.both(seq) if steps[0] == BOTH else [forgery.sealed[seq]]:
            put(part, steps[steps[0] == BOTH :], value)
        blind_the_table(forgery, seq)
        refused = refusal(store, forgery.rehashed())
        found[name] = (refused.extra["seq"], refused.extra["cause"])

    assert found == {name: (seq, cause) for name, (seq, _, _, cause) in NONSENSE.items()}


def test_an_unknown_system_is_named_and_can_still_be_verified():
    forgery = Forgery(story_archives()[0])
    forgery.header["system"] = forgery.table[1]["events"][0]["rule_system"] = "mystère"
    forgery.sealed[1]["events"][0]["data"]["rule_system"] = "mystère"

    assert "“mystère”" in refusal(shared_store(), forgery.rehashed()).detail
    assert verified(forgery.rehashed())["sound"]


ODD = [None, True, 0, -1, 1, 2, 2**31, 2**70, 1.5, "", "x", "a\0", "1/0", [], [0], ["x"], {}]
ODD += [{"x": 1}]


def places(value, path=()):
    items = value.items() if isinstance(value, dict) else enumerate(value)
    for key, item in items:
        yield (*path, key)
        if isinstance(item, dict | list):
            yield from places(item, (*path, key))


def forge(rng, data):
    """One value replaced or removed, in both parts where both have it. Gives what was done."""
    forgery = Forgery(data)
    seq = rng.choice(list(forgery.table))
    path = rng.choice(list(places(part := rng.choice(forgery.both(seq)))))
    alike = [odd for odd in ODD if type(odd) is type(reduce(getitem, path, part))]
    value = rng.choice(rng.choice([ODD, alike, alike]))
    removes = rng.random() < 0.15
    for holder in forgery.both(seq):
        with suppress(LookupError, TypeError):
            for step in path[:-1]:
                holder = holder[step]
            if removes:
                del holder[path[-1]]
            elif holder[path[-1]] != value:
                holder[path[-1]] = value
    return forgery.rehashed(), (seq, path, "removed" if removes else value)


def use(gm, system, rng):
    """Reads all there is to read, then plays on. Only a refusal may come of it."""
    for member in (gm, Game.player(gm, role="spectator")):
        for entry in member.entries():
            member.state(entry["seq"])
        statistics.stats(member.principal)
        charts.series(member.principal)
        for format_ in recaps.MEDIA_TYPES:
            list(recaps.recap(member.principal, format_))
        for id_ in member.state()["characters"]:
            with suppress(Problem):
                explaining.explain(member.principal, id_, "conditions")
    rebuilding.check(gm.principal)
    moves = moves_of(system)
    for _ in range(12):
        try:
            past = getattr(PastMoves(rng, gm, moves), rng.choice(PAST_MOVES))()
            commands = [past, rng.choice(list(moves.values()))(rng, gm.state())]
        except (LookupError, TypeError, ValueError):
            # The moves expect their own cast.
            continue
        for command in commands:
            with suppress(Problem):
                gm.play(command)


@cache
def archives_of(system):
    game = random_game(system, seed=3, steps=60)
    return exported(game), exported(game.player())


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_forgery_is_refused_or_gives_a_campaign_that_works(system, store):
    rng, refused, accepted = Random(store.database.is_sqlite), 0, 0

    while refused < 15 or accepted < 2:
        assert refused + accepted < 300
        with suppress(BadArchive):
            verified(forge(rng, archives_of(system)[1])[0])
        data, done = forge(rng, archives_of(system)[0])
        print(done)
        before = rows_in(store)
        try:
            gm = imported(store, data)
        except BadArchive:
            refused += 1
            assert rows_in(store) == before
        else:
            accepted += 1
            use(gm, system, rng)
