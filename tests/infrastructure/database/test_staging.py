"""However long one campaign's work is, another plays meanwhile."""

import pytest
from sqlalchemy import select

from domain.errors import Problem, Unavailable
from infrastructure.database import engine, staging
from infrastructure.database.schema import campaigns, members
from infrastructure.database.staging import driver_of
from projections.runner import ProjectionRunner
from rouleau.application import principal as principal_module
from rouleau.application.commands import admin, batches, rebuilding, rosters
from rouleau.application.commands.handler import handle
from rouleau.application.store import Store
from tests.projections.games import HIT, NOTE, check, qin
from tests.support.game import Participant

DAMAGE = {"type": "damage", "target": "mei", "amount": 1}
ROSTER = "Nom,Métal,Eau,Feu,Bois,Terre\nLi,2,2,2,2,2\nWu,3,3,3,3,3\n".encode()


@pytest.fixture
def sqlite(tmp_path):
    with Store(str(tmp_path / "rouleau.db")) as store:
        yield store


def bring_roster(game):
    rosters.import_roster(game.principal, rosters.read_file(game.principal, ROSTER))


def catch_up(game):
    with game.store.database.write() as connection:
        connection.execute(campaigns.update().filter_by(id=game.id).values(positions="{}"))
    game.state()


LONG_WORK = {
    "a command": lambda game: game.play(NOTE),
    "a deep undo": lambda game: game.play(type="undo", entries=[6]),
    "a batch": lambda game: batches.play_batch(game.principal, {"commands": [NOTE] * 3}),
    "a roster": bring_roster,
    "catching up": catch_up,
}


@pytest.mark.parametrize("work", LONG_WORK)
def test_another_campaign_plays_in_the_middle_of(store, monkeypatch, work):
    game, other, played = qin(store), qin(store), []
    game.play_all([DAMAGE, *[check("mei", HIT)] * 110])
    process = ProjectionRunner.process

    def process_then_play(self, *arguments):
        process(self, *arguments)
        if self.campaign == game.id and len(played) < 3:
            played.append(other.play(NOTE)["seq"])

    with monkeypatch.context() as patched:
        patched.setattr(engine, "TIMEOUT", 0)
        patched.setattr(ProjectionRunner, "process", process_then_play)
        LONG_WORK[work](game)

    assert played[0] == 6
    assert rebuilding.check(game.principal) == rebuilding.check(other.principal) == []


def test_nothing_shows_before_the_commit_nor_stays_after_a_refusal(sqlite):
    game = qin(sqlite)
    before = game.entries()

    def work(handler):
        for command in [*[DAMAGE] * 3, {"type": "undo"}]:
            handler.play(command)
        assert game.entries() == before
        handler.play(check("nobody", HIT))

    with pytest.raises(Problem, match="nobody"):
        handle(game.principal, work)

    assert game.play(type="undo")["seq"] == 6
    assert rebuilding.check(game.principal) == []


@pytest.mark.parametrize("last", [DAMAGE, {"type": "undo", "entries": [5]}])
@pytest.mark.parametrize("patience", [600, 0])
def test_work_that_is_overtaken_is_done_again(sqlite, monkeypatch, last, patience):
    game, seen = qin(sqlite), []
    monkeypatch.setattr(principal_module, "_STAGING_PATIENCE", patience)

    def work(handler):
        seen.append(handler.uow.present.seq)
        if len(seen) == 1:
            with Store(sqlite.database.url.database) as elsewhere:
                Participant(elsewhere, game.id, game.token).play(DAMAGE)
        return handler.play(last).seq

    assert handle(game.principal, work) == 7
    assert seen == [5, 6]
    assert rebuilding.check(game.principal) == []
    game.check_the_law()


def test_a_large_stage_is_committed_whole_and_its_file_let_go(sqlite, monkeypatch):
    game, used = qin(sqlite), []
    monkeypatch.setattr(staging, "_LARGE", 0)

    def undo(handler):
        used.append(driver_of(handler.uow.connection))
        return handler.play({"type": "undo"}).seq

    assert [handle(game.principal, undo) for _ in range(2)] == [6, 7]
    assert used[0] is not used[1]
    assert rebuilding.check(game.principal) == []


def test_a_campaign_frozen_meanwhile_takes_no_entry(sqlite):
    game = qin(sqlite)

    def work(handler):
        admin.change(game.principal, {"frozen": True})
        handler.play(NOTE)

    with pytest.raises(Problem) as refused:
        handle(game.principal, work)

    assert (refused.value.code, game.state()["seq"]) == ("frozen", 5)


def test_a_table_that_is_not_staged_can_be_read_but_not_written(sqlite):
    game = qin(sqlite)

    assert game.principal.update(lambda uow: uow.connection.scalar(select(members.c.role))) == "gm"
    with pytest.raises(Unavailable, match="members because it is a view"):
        game.principal.update(lambda uow: uow.connection.execute(members.delete()))


def test_no_query_through_the_views_grows_with_the_log(sqlite):
    def steps_of_sqlite(blocks):
        game, steps = qin(sqlite), []
        game.play_all([DAMAGE, {"type": "heal", "target": "mei", "amount": 1}] * 50 * blocks)
        hidden, _, amended, _ = game.play_all([NOTE | {"hidden": True}, NOTE, DAMAGE, NOTE])
        commands = [
            {"type": "undo"},
            {"type": "redo"},
            {"type": "undo", "entries": [hidden + 1, hidden + 3]},
            {"type": "amend", "entry": amended, "changes": {"amount": 2}},
            {"type": "reveal", "entry": hidden},
            DAMAGE | {"before": amended},
            {"type": "encounter.start", "characters": ["mei", "bandit"]},
            *[NOTE] * 100,
        ]

        def work(handler):
            driver_of(handler.uow.connection).set_progress_handler(lambda: steps.append(1), 100)
            for command in commands:
                handler.play(command)

        handle(game.principal, work)
        return len(steps)

    short, long = steps_of_sqlite(1), steps_of_sqlite(12)

    assert long < 1.05 * short
