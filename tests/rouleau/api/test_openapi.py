"""The document says what the server does."""

import json
from contextlib import suppress
from random import Random

import jsonschema_rs
import pytest

from domain.engine.events import EVENT_TYPES
from domain.errors import Problem
from domain.rules import rule_system
from rouleau.api.schemas.common import schema_name
from rouleau.api.schemas.portability import portable
from rouleau.application.queries import charts, statistics
from rouleau.application.store import Store
from tests.fixtures.freeze import DATABASE
from tests.fixtures.test_damaged import CAMPAIGNS, FOLDER
from tests.fixtures.test_frozen import thawed
from tests.rouleau.api.client import MemberClient, expect
from tests.rouleau.api.spec import check, fits, published
from tests.support.game import Participant, as_sent, demo_game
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
        assert schema == portable(system["commands"][type_]["schema"])
        assert len(schema["properties"]) == len(command.model_fields)
    for topic in EVENT_TYPES:
        owner, _, type_ = topic.rpartition(".")
        if owner in ("", name):
            assert schemas[schema_name(topic, "event")]["properties"]["type"]["const"] == type_


def test_the_schemas_can_say_no():
    assert fits("Command", {"type": "damage", "target": "Mei", "amount": 1})
    assert not fits("Command", {"type": "damage", "target": "Mei", "amount": "1"})
    assert not fits("Event", {"type": "ChiSpent", "amount": "1"})
    assert not fits("Event", {"type": "Unheard"})
    assert not fits("Result", {"unheard": 1})


def _untyped_keys(name, values):
    """Those that a system's `view_types` leave out."""
    typed = published()["components"]["schemas"][name]["properties"]
    return {key for value in values for key in value} - typed.keys()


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
        assert [one for one in entries if fits("OtherEntry", one) and one["result"]] == []
        for seq in range(1, len(entries), 15):
            check("State", state := reader.state(seq))
            assert _untyped_keys("State", [state]) == set()
            assert _untyped_keys("Encounter", state["encounters"]) == set()
            assert _untyped_keys("Sheet", state["characters"].values()) == set()
        check("Stats", as_sent(statistics.stats(reader.principal)))
        check("Series", as_sent(charts.series(reader.principal)))
    for entry in game.entries()[1:]:
        check(f"{system.title()}Command", entry["command"])


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("folder", ["format-1", FOLDER])
def test_what_the_first_release_stored_fits_it(folder, system, tmp_path):
    (tmp_path / "old.db").write_bytes(thawed(folder, DATABASE))
    if folder == FOLDER:
        campaign, *tokens = (CAMPAIGNS[system][key] for key in ("id", "gm", "player"))
    else:
        about = json.loads(thawed(folder, f"{system}.expected.json.gz"))
        campaign, tokens = about["id"], [about[view]["token"] for view in ("gm", "table")]
    with Store(str(tmp_path / "old.db")) as store:
        for token in tokens:
            for entry in Participant(store, campaign, token).entries():
                check("Entry", entry)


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
