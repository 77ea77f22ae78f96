"""SQLite's files: their names, who may read them, and what stays in them."""

import os
import random
import sqlite3
import subprocess
from contextlib import closing, contextmanager

import pytest

from domain.errors import Invalid
from infrastructure.database import engine
from rouleau.application.commands import campaigns
from rouleau.application.store import Store
from tests.support.game import Game
from tests.support.server import wait_for

SECRET = "xyzzyplugh"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "rouleau.db"


@pytest.mark.parametrize(
    "name",
    ["Que faire?/jeu.db", "a?b=c.db", "100%25 #1.db", "mj@table:2.db", "file:jeu.db", "c://jeu.db"],
)
def test_a_path_is_taken_letter_for_letter(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    Store(name).close()

    assert [found for found in tmp_path.rglob("*") if found.is_file()] == [tmp_path / name]


@pytest.mark.parametrize(
    ("written", "name"),
    [("Que faire?/jeu.db", "Que faire?/jeu.db"), ("le%20jeu.db?timeout=5", "le jeu.db")],
)
def test_a_url_names_a_file_too(written, name, tmp_path):
    Store(f"sqlite:///{tmp_path}/{written}").close()

    assert (tmp_path / name).is_file()


@pytest.mark.parametrize("address", [":memory:", "sqlite://", "mysql://me@127.0.0.1/jeu"])
def test_any_other_address_is_refused(address):
    with pytest.raises(Invalid, match="must be a file's path"):
        Store(address)


def test_new_files_are_for_their_owner_alone_and_old_ones_are_left_as_set(path):
    def modes():
        with Store(str(path)) as store:
            Game("qin", store=store)
            return [file.stat().st_mode & 0o777 for file in path.parent.iterdir()]

    mask = os.umask(0)
    try:
        assert modes() == [0o600] * 3
        path.chmod(0o660)
        assert modes() == [0o660] * 3
    finally:
        os.umask(mask)


def test_a_commit_asks_macos_to_flush_the_drive(path):
    with Store(str(path)) as store, store.database.write() as connection:
        assert connection.exec_driver_sql("PRAGMA fullfsync").scalar() == 1


def holds_secret(path):
    # From another process: closing a file here would let go of this one's locks on it.
    search = ["grep", "-rq", SECRET, path.parent]
    return subprocess.run(search, stderr=subprocess.DEVNULL).returncode == 0


@contextmanager
def reader(path):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute("BEGIN")
        connection.execute("SELECT count(*) FROM events").fetchall()
        yield


def with_secret(store):
    game = Game("qin", store=store, name="Adieu")
    game.play(type="note", text=SECRET)
    return game


def test_erased_text_leaves_the_files_at_once(path):
    with Store(str(path)) as store:
        game = with_secret(store)
        assert holds_secret(path)

        campaigns.erase(game.principal, "Adieu")

        assert not holds_secret(path)


def test_so_do_the_copies_that_rows_left_as_they_moved_between_pages(path):
    draw = random.Random(1)
    longer = "UPDATE notes SET text = text || text WHERE rowid = ? AND length(text) < 900"
    with Store(str(path)) as store:
        with store.database.write() as connection:
            run = connection.exec_driver_sql
            run("CREATE TABLE notes (word, id, text, PRIMARY KEY (word, id))")
            for id_ in range(3000):
                word = draw.choice([SECRET, "crépuscule", "petit matin"])
                run("INSERT INTO notes VALUES (?, ?, ?)", (word, id_, word * draw.randint(1, 80)))
                run(longer, (draw.randint(0, id_),))
            run("DELETE FROM notes WHERE word = ?", (SECRET,))
        with store.database.read() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").all()
        assert holds_secret(path)

        assert store.database.purge()

        assert not holds_secret(path)


def test_a_reader_holds_up_nobody_and_the_text_leaves_after_it(path, monkeypatch):
    # Whatever waited for the reader would now never end.
    monkeypatch.setattr(engine, "TIMEOUT", 3600)
    with Store(str(path)) as store:
        game, other = with_secret(store), Game("qin", store=store)
        with reader(path):
            campaigns.erase(game.principal, "Adieu")
            assert other.play(type="note", text="Aube")["seq"] == 2
            assert not store.database.purge()
            assert holds_secret(path)

        wait_for(lambda: not holds_secret(path), "the purge")
    assert list(path.parent.iterdir()) == [path]


def test_a_server_finishes_the_purge_of_a_process_that_has_gone(path):
    with Store(str(path)) as server:
        server.database.keep_purged()
        with Store(str(path)) as program:
            game = with_secret(program)
            with reader(path):
                campaigns.erase(game.principal, "Adieu")
                program.close()
                assert holds_secret(path)

            wait_for(lambda: not holds_secret(path), "the purge")
