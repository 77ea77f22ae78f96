"""The document says what the server does."""

from contextlib import suppress
from random import Random

import jsonschema_rs
import pytest

from domain.engine.events import EVENT_TYPES
from domain.errors import Problem
from domain.rules import rule_system
from rouleau.application.queries import charts, statistics
from tests.rouleau.api.client import MemberClient, expect
from tests.rouleau.api.spec import check, fits, published
from tests.support.game import as_sent, demo_game
from tests.support.moves import PAST_MOVES, SYSTEMS, PastMoves, moves_of
from tests.support.server import FOURTH_SYSTEM, Server


def test_it_is_served_and_every_schema_is_one(server):
    document = expect(200, server.http.get("/openapi.json"))
    assert document["paths"] == published()["paths"]
    for schema in document["components"]["schemas"].values():
        jsonschema_rs.meta.validate(schema)


@pytest.mark.parametrize("name", SYSTEMS)
def test_every_command_and_event_has_its_schema(server, name):
    schemas, commands = published()["components"]["schemas"], rule_system(name).commands
    mapping = schemas[f"{name.title()}Command"]["discriminator"]["mapping"]
    listed = expect(200, server.http.get("/v1/systems"))
    check("Systems", listed)
    [system] = [one for one in listed["systems"] if one["name"] == name]
    assert mapping.keys() == system["commands"].keys() == commands.keys()
    for type_, command in commands.items():
        schema = schemas[mapping[type_].rpartition("/")[2]]
        assert schema == system["commands"][type_]["schema"]
        assert len(schema["properties"]) == len(command.model_fields)
    for topic in EVENT_TYPES:
        owner, _, type_ = topic.rpartition(".")
        if owner in ("", name):
            assert fits("Event", {"type": type_})


def test_the_schemas_can_say_no():
    assert fits("Command", {"type": "damage", "target": "Mei", "amount": 1})
    assert not fits("Command", {"type": "damage", "target": "Mei", "amount": "1"})
    assert not fits("Event", {"type": "ChiSpent", "amount": "1"})
    assert not fits("Event", {"type": "Unheard"})
    assert not fits("Result", {"unheard": 1})


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_whole_campaign_fits_it_in_both_views(system):
    rng, game, moves = Random(system), demo_game(system), moves_of(system)
    for _ in range(250):
        with suppress(Problem):
            game.play(
                rng.choice(list(moves.values()))(rng, game.state()), hidden=rng.random() < 0.1
            )
    for name in PAST_MOVES * 2:
        with suppress(Problem):
            game.play(getattr(PastMoves(rng, game, moves), name)())
    for reader in (game, game.player(role="spectator")):
        entries = reader.entries()
        check("Entries", {"entries": entries, "next": None})
        for seq in range(1, len(entries), 15):
            check("State", reader.state(seq))
        check("Stats", as_sent(statistics.stats(reader.principal)))
        check("Series", as_sent(charts.series(reader.principal)))
    for entry in game.entries()[1:]:
        check(f"{system.title()}Command", entry["command"])


def test_a_fourth_system_is_served_and_described(tmp_path):
    with Server(str(tmp_path / "rouleau.db"), prelude=FOURTH_SYSTEM) as server:
        gm = MemberClient.new(server, "knuckles")
        with server.client(gm.token, gm.path) as http:
            jo = {"type": "character.create", "name": "Jo", "nerve": 1}
            expect(201, http.post("/entries", json=jo))
            expect(201, http.post("/entries", json={"type": "check", "character": "Jo"}))
        assert server.http.get("/v1/systems").json()["systems"][-1]["name"] == "knuckles"
        schemas = server.http.get("/openapi.json").json()["components"]["schemas"]
        assert {"KnucklesAttackCommand", "KnucklesGritChangedEvent"} <= schemas.keys()
