"""One suite for both databases."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import delete, exc, func, select

from domain.character import Character
from domain.errors import Problem, Unauthorized, Unavailable
from infrastructure.database import migrate as schema
from infrastructure.database.schema import PROJECTIONS, erasures, events, metadata, snapshots
from rouleau.application.commands import campaigns, playing, rebuilding
from rouleau.application.store import Store
from tests.domain.rules.qin.cast import hurt, new_game
from tests.support.game import Participant, demo_game
from tests.support.moves import SYSTEMS


def run(store, statement):
    with store.database.write() as connection:
        if isinstance(statement, str):
            connection.exec_driver_sql(statement)
        else:
            connection.execute(statement)


def count(store, table):
    with store.database.read() as connection:
        return connection.execute(select(func.count()).select_from(table)).scalar()


def test_the_migrations_make_the_tables_that_the_code_expects(store):
    with store.database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
    assert ScriptDirectory(str(schema.MIGRATIONS)).get_current_head() == schema.LATEST


def test_processes_that_start_together_migrate_once(database_url):
    with ThreadPoolExecutor(4) as threads:
        stores = list(threads.map(Store, [database_url] * 4))

    assert [campaigns.listing(store) for store in stores] == [[]] * 4
    for store in stores:
        store.close()


def test_a_database_from_a_newer_release_is_left_alone(store, database_url):
    run(store, "UPDATE alembic_version SET version_num = '9999'")

    with pytest.raises(Unavailable, match="newer release"):
        Store(database_url)


@pytest.mark.parametrize("system", SYSTEMS)
def test_empty_projections_are_made_again_from_events_alone(store, system):
    game = demo_game(system, store=store)
    player = game.player()

    def everything():
        middle = game.state()["seq"] // 2
        return [(one.state(), one.state(middle), one.entries()) for one in (game, player)]

    before = everything()
    for table in PROJECTIONS:
        run(store, delete(table))
    store.cache.forget(game.id)
    with pytest.raises(Unavailable, match="rouleau rebuild"):
        game.state()

    rebuilding.rebuild(game.principal)

    assert everything() == before
    assert rebuilding.check(game.principal) == []


def test_a_check_names_the_projection_that_is_wrong_and_mends_nothing(store):
    game = new_game(store=store)
    run(store, snapshots.update().values(disclosures='{"revealed":[9]}'))

    assert rebuilding.check(game.principal) == rebuilding.check(game.principal) == ["snapshots"]


def test_an_aggregate_loads_from_its_own_events(store):
    game = new_game(store=store)
    hurt(game, "mei", 3)
    hurt(game, "mei", 4)
    game.play(type="undo")

    with game.principal.reading() as uow:
        mei = uow.application.repository.replay("character/mei")
        assert mei == uow.present.world.characters["mei"]

    assert isinstance(mei, Character)
    assert mei.version == sum(
        event.get("character") == "mei" for entry in game.entries() for event in entry["events"]
    )


def test_sql_cannot_change_an_event(store):
    game = new_game(store=store)
    log = game.entries()
    columns = f"'{game.id}', 2, '', '', ''"
    statements = [
        "UPDATE events SET hash = 'x' WHERE seq = 2",
        "DELETE FROM events WHERE seq = 4",
        "DELETE FROM events",
        f"INSERT INTO events VALUES ({columns})"
        " ON CONFLICT (campaign, seq) DO UPDATE SET hash = 'x'",
    ]
    if store.database.is_sqlite:
        statements += [
            f"INSERT OR REPLACE INTO events VALUES ({columns})",
            "INSERT OR REPLACE INTO events (rowid, campaign, seq, table_part, sealed_part, hash)"
            " VALUES (2, 'other', 1, '', '', '')",
        ]
    else:
        statements += ["TRUNCATE events"]

    for statement in statements:
        with pytest.raises(exc.IntegrityError, match="events are immutable"):
            run(store, statement)

    assert game.entries() == log


def test_erasing_a_campaign_leaves_only_its_id_and_spares_the_others(store):
    kept = new_game(store=store)
    rows = {table: count(store, table) for table in metadata.tables.values()}
    erased = new_game(store=store, name="Adieu")
    playing.play(erased.principal, {"type": "note", "text": "Fin"}, key="once")

    campaigns.erase(erased.principal, "adieu")

    assert {table: count(store, table) for table in rows} == rows | {erasures: 1}
    assert kept.sheet("mei")["chi"] == 24
    with pytest.raises(Unauthorized):
        Participant(store, erased.id, erased.token)


def test_a_unit_of_work_that_fails_leaves_nothing_even_in_the_cache(store):
    game = new_game(store=store)
    before, rows = game.state(), count(store, events)
    blow = {"type": "damage", "target": "mei", "amount": 2}

    with pytest.raises(Problem):
        game.play_all([blow, {"type": "undo"}, blow, blow | {"target": "nobody"}])

    assert (game.state(), count(store, events)) == (before, rows)
    assert game.play(blow)["seq"] == before["seq"] + 1
    assert rebuilding.check(game.principal) == []


def test_two_processes_see_each_others_entries(store, database_url):
    game = new_game(store=store)
    with Store(database_url) as other_store:
        other = Participant(other_store, game.id, game.token)

        first = hurt(game, "mei", 1)
        hurt(other, "mei", 2)
        hurt(game, "mei", 4)
        other.play(type="undo", entries=[first["seq"]])
        hurt(game, "mei", 8)

        assert other.sheet("mei")["breath"] == game.sheet("mei")["breath"] == 7
    assert rebuilding.check(game.principal) == []


def test_awkward_text_is_stored_and_found_as_it_is(store):
    game = new_game(store=store)
    text = '100% \\ _ \'; DROP TABLE events; -- {"_type_": "x"} 梅 🎲 \u2028'
    game.play(type="character.update", character="mei", counters={"_type_": 1, "b": 2, "a": 3})
    note = game.play(type="note", text=text)
    store.cache.forget(game.id)

    assert game.entry(note["seq"])["text"] == text
    assert list(game.sheet("mei")["counters"]) == ["_type_", "b", "a"]
    for word in ("%", "\\", "梅", "drop"):
        assert [entry["seq"] for entry in game.entries(q=word)] == [note["seq"]]
    assert rebuilding.check(game.principal) == []


@pytest.mark.parametrize("text", ["a\0b", "\ud800"])
def test_text_that_one_database_cannot_hold_is_refused_by_both(store, text):
    game = new_game(store=store)

    for command in (
        {"type": "note", "text": text},
        {"type": "note", "text": "x", "note": text},
        {"type": "roll", "formula": "d6", "nonce": text},
        {"type": "roll", "formula": "d6", "dice": {text: 1}},
        {"type": "character.update", "character": "mei", "counters": {text: 1}},
        {"type": "amend", "entry": 2, "changes": {"name": text}},
        {"type": text},
        {"type": "note", "text": "x", text: 1},
    ):
        refusal = game.refusal(command)
        assert refusal.code in ("invalid", "unknown_name")
        assert refusal.detail.encode()
