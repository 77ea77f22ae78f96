"""The aggregates are the only state, and a snapshot stores only those that changed."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from msgspec.structs import replace
from sqlalchemy import func, select

from domain import world
from infrastructure.database.schema import aggregate_states, corrected_snapshots, snapshots
from infrastructure.eventstore.repository import WorldRepository
from rouleau.application.commands import rebuilding
from tests.support.game import Game
from tests.support.moves import rules_of
from tests.support.server import PATIENCE

MEI, PENG, BANDIT, *_ = rules_of("qin").CAST
BLOW = {"type": "damage", "target": "mei", "amount": 3}


def fight(store=None):
    game = Game("qin", store=store)
    start = {"type": "encounter.start", "characters": ["mei", "peng"]}
    game.play_all([MEI, PENG, {"type": "session.start"}, start, BLOW])
    return game


def loaded_afresh(game, at=None):
    game.store.cache.forget(game.id)
    return game.state(at)


@pytest.mark.parametrize(
    ("projector", "garbage", "read"),
    [
        ("project_campaign", {"sessions": 77}, lambda state: state["session"]),
        (
            "project_character",
            {"counters": {"x": 77}},
            lambda s: s["characters"]["mei"]["counters"].get("x"),
        ),
        ("project_encounter", {"round": 77}, lambda state: state["encounter"]["round"]),
    ],
)
def test_a_broken_projector_function_shows_on_the_sheets(projector, garbage, read, monkeypatch):
    stored, sound = fight(), getattr(world, projector)
    assert read(stored.state()) != 77

    monkeypatch.setattr(world, projector, lambda *given: replace(sound(*given), **garbage))

    assert read(loaded_afresh(stored)) == 77
    assert read(fight().state()) == 77


def test_a_command_folds_each_of_its_events_once(monkeypatch):
    game, folded, sound = fight(), [], world.project_character

    def noting(character, events, initial):
        folded.extend(event.payload.topic for event in events)
        return sound(character, events, initial)

    monkeypatch.setattr(world, "project_character", noting)
    game.play(BLOW)

    assert folded == ["qin.DamageTaken"]


def snapshot_bytes(store):
    with store.database.read() as connection:
        columns = (aggregate_states.c.state, snapshots.c.manifest, corrected_snapshots.c.manifest)
        return sum(connection.scalar(select(func.sum(func.length(one)))) for one in columns)


def test_an_undo_stores_only_the_aggregates_that_it_changed(store):
    game = fight(store)
    game.play(BANDIT | {"count": 300})
    game.play_all([{"type": "note", "text": "…"}] * 100)
    game.play_all([BLOW, BLOW])

    before = snapshot_bytes(store)
    game.play(type="undo")

    assert 0 < snapshot_bytes(store) - before < 2_000 < before // 20
    assert loaded_afresh(game)["characters"]["mei"]["breath"] == 21 - 6


def test_a_restored_character_is_loaded_in_their_first_place(store):
    game = Game("qin", store=store)
    first, _ = game.play_all([MEI, PENG])
    undone = game.play(type="undo", entries=[first])["seq"]
    game.play(type="redo")

    assert list(loaded_afresh(game)["characters"]) == ["mei", "peng"]
    assert list(loaded_afresh(game, undone)["characters"]) == ["peng"]
    assert rebuilding.check(game.principal) == []


def test_the_notification_log_gives_each_entry_in_order(store):
    game = fight(store)

    with game.principal.reading() as uow:
        log = uow.application.notification_log
        assert [one.id for one in log.select(2, 3)] == [2, 3, 4]
        assert [one.id for one in log.select(4, 10, inclusive_of_start=False)] == [5, 6]
        assert [record.hash for record in log.records()] == [e["hash"] for e in game.entries()]


def test_loading_one_campaign_does_not_hold_up_another(store, monkeypatch):
    slow, other, get_all = fight(store), fight(store), WorldRepository.get_all
    store.cache.forget(slow.id)

    def read_the_other_meanwhile(*arguments):
        assert threads.submit(other.state).result(PATIENCE)["characters"]
        return get_all(*arguments)

    monkeypatch.setattr(WorldRepository, "get_all", read_the_other_meanwhile)
    with ThreadPoolExecutor(1) as threads:
        assert slow.state()["characters"]


def test_a_snapshot_of_a_large_cast_stores_only_the_pages_that_changed(store):
    game, note = fight(store), {"type": "note", "text": "…"}
    game.play(BANDIT | {"count": 500})
    game.play_all([note] * 100)
    before = snapshot_bytes(store)

    blow, *_ = game.play_all([BLOW, *[note] * 99])

    assert 0 < snapshot_bytes(store) - before < 8_000
    assert loaded_afresh(game) == game.state()
    game.play(type="undo", entries=[blow])
    assert loaded_afresh(game) == game.state()
    assert rebuilding.check(game.principal) == []
