import shlex
import sqlite3
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import make_url

from rouleau.application.store import Store
from tests.support.game import Game
from tests.support.programs import installed


def sql(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def test_a_copy_made_under_steady_writes_opens_whole(shell, tmp_path):
    over = threading.Event()

    def play():
        while not over.is_set():
            game.play(type="roll", formula="3d6")

    with Store(str(tmp_path / "rouleau.db")) as store, ThreadPoolExecutor(1) as thread:
        game = Game("qin", store=store)
        known = game.play(type="note", text="Aube")["seq"]
        player = thread.submit(play)
        try:
            printed = shell("backup 'Où? été.db'")
        finally:
            over.set()
        player.result()

    copy = Path("Où? été.db")
    assert list(Path().iterdir()) == [copy]
    assert copy.stat().st_mode & 0o777 == 0o600
    [campaign] = shell.json("campaigns --db", str(copy))
    assert campaign["seq"] >= known
    assert f"Copied {tmp_path / 'rouleau.db'} to" in printed
    assert f"Campaigns: 1. Entries: {campaign['seq']}." in printed
    assert shell.json(f"verify {game.id} --db", str(copy))["sound"]


def test_a_database_that_is_not_there_is_not_made_and_copied(shell, tmp_path):
    assert str(tmp_path / "home" / "typo.db") in shell.refusal("backup copy.db --db typo.db")
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize(
    ("target", "reason"),
    [
        ("old.db", "--force"),
        ("../rouleau.db --force", "database's own files"),
        ("../rouleau.db-wal --force", "database's own files"),
        (".", "a folder"),
        ("-", "ordinary file"),
        ("nowhere/copy.db", "folder does not exist"),
    ],
)
def test_nothing_is_overwritten_unasked(ford, target, reason):
    Path("old.db").write_text("precious")

    assert reason in ford.refusal(f"backup {target}")

    assert [file.read_text() for file in Path().iterdir()] == ["precious"]
    assert ford.json("sheet Ford")["seq"] == 2


def test_a_damaged_database_replaces_no_good_backup(ford):
    ford("backup copy.db")
    good = Path("copy.db").read_bytes()
    sql("../rouleau.db", "DROP TRIGGER events_no_delete; DELETE FROM events WHERE seq = 1")
    assert "missing some entries" in ford.refusal("backup copy.db --force")
    Path("../rouleau.db").write_text("Not a database. " * 100)
    assert "not a database" in ford.refusal("backup copy.db --force")

    assert [file.read_bytes() for file in Path().iterdir()] == [good]


def test_a_backup_migrates_nothing(ford):
    sql("../rouleau.db", "UPDATE alembic_version SET version_num = '0001'")

    ford("backup copy.db")

    for file in ("copy.db", "../rouleau.db"):
        with closing(sqlite3.connect(file)) as connection:
            assert connection.execute("SELECT * FROM alembic_version").fetchall() == [("0001",)]


def test_on_postgresql_the_printed_command_makes_a_dump_that_restores(shell, postgres, monkeypatch):
    url, other = postgres.new_database(), postgres.new_database()
    password = make_url(url).password or ""
    shell(f"new Ford --system qin --db {url}")

    printed = shell(f"backup 'le jeu.dump' --db {url}")

    assert not password or password not in printed + shell(f"campaigns --db {url}")
    monkeypatch.setenv("PGPASSWORD", password)
    program, *flags = shlex.split(printed, comments=True)
    subprocess.run([installed(program), *flags], check=True)
    into = f"--dbname={other.replace('+psycopg', '')}"
    subprocess.run([installed("pg_restore"), into, "le jeu.dump"], check=True)
    assert shell.json(f"verify Ford --db {other}")["sound"]


def test_the_list_of_campaigns_says_where_they_are(shell, tmp_path):
    printed = shell("campaigns --db jeu.db")

    assert printed.endswith(f"Campaigns are kept in {tmp_path / 'home' / 'jeu.db'}\n")
