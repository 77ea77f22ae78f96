"""An edited archive whose state names a character that does not exist."""

import json
from contextlib import suppress

import pytest

from domain.engine.events import EVENT_TYPES
from domain.errors import BadArchive
from domain.visibility.redaction import characters_in, marks_of
from tests.infrastructure.archives.kit import Forgery, exported, imported, refusal
from tests.support.game import Game, demo_game, shared_store
from tests.support.moves import SYSTEMS, rules_of


def melee():
    game = Game("indecises")
    game.play_all(rules_of("indecises").CAST)
    *_, attacker, target = game.state()["characters"]
    game.play(type="engage", target=target, attackers=[attacker])
    return game, attacker


def test_a_melee_with_a_stranger_is_refused():
    game, _ = melee()
    forgery, last = Forgery(exported(game)), game.state()["seq"]
    forgery.sealed[last]["events"][0]["data"]["attackers"] = ["nobody"]

    refused = refusal(shared_store(), forgery.rehashed())

    assert (refused.extra["seq"], refused.extra["cause"]) == (last, "senseless")


def test_so_is_one_that_stays_when_its_attacker_is_undone():
    game, attacker = melee()
    [created, engaged] = [entry["seq"] for entry in game.entries(character=attacker)]
    last = game.play(type="undo", entries=[created], on_conflict="cascade")["seq"]
    forgery = Forgery(exported(game))
    undo = forgery.sealed[last]
    undo["revisions"] = [one for one in undo["revisions"] if one["seq"] != engaged]
    undo["events"] = [one for one in undo["events"] if one["stream"].endswith(attacker)]

    refused = refusal(shared_store(), forgery.rehashed())

    assert (refused.extra["seq"], refused.extra["cause"]) == (last, "senseless")


@pytest.mark.parametrize("system", SYSTEMS)
def test_no_event_can_bring_a_stranger_into_the_state(system):
    data, tried = exported(demo_game(system)), set()
    for seq, entry in Forgery(data).sealed.items():
        for index, event in enumerate(entry["events"]):
            for field, marks in marks_of(EVENT_TYPES[event["type"]]).fields.items():
                named = next(characters_in(event["data"].get(field), marks), None)
                if named and (event["type"], field) not in tried:
                    tried.add((event["type"], field))
                    forgery = Forgery(data).cut_after(seq)
                    edited = forgery.sealed[seq]["events"][index]["data"]
                    text = json.dumps(edited[field]).replace(f'"{named}"', '"nobody"')
                    edited[field] = json.loads(text)
                    assert_refused_or_harmless(forgery.rehashed(), (event["type"], field))
    assert len(tried) >= 3


def assert_refused_or_harmless(data, what):
    with suppress(BadArchive), imported(shared_store(), data).principal.reading() as uow:
        assert "'nobody'" not in repr(uow.present.world.aggregates()), what
