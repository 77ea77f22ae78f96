"""What only a real process shows: locales, pipes, signals, terminals and imports."""

import json
import os
import pty
import re
import signal
from contextlib import suppress
from pathlib import Path

import pytest

from tests.rouleau.cli.shell import finish, for_real, spawn

ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
HEAVY = {"alembic", "fastapi", "jinja2", "psycopg", "starlette", "uvicorn", "yaml"}
HEAVY |= {"rouleau.application.commands.handler", "domain.rules.indecises", "babel"}
HEAVY |= {
    "charset_normalizer",
    "pydantic_settings",
    "sqlalchemy.orm",
    "sqlalchemy.dialects.postgresql",
}


def notes(count):
    return (json.dumps({"type": "note", "text": "Dawn. " * 50}) + "\n").encode() * count


def test_with_no_setting_the_database_is_in_the_users_data_folder(shell, tmp_path):
    home = {"ROULEAU_DATABASE_URL": "", "HOME": str(tmp_path / "me"), "XDG_DATA_HOME": ""}

    assert for_real("new Ford --system qin", home).status == 0

    (file,) = (tmp_path / "me").rglob("rouleau.db")
    assert shell.json(f"campaigns --db {file}")[0]["name"] == "Ford"


def test_an_ascii_locale_loses_no_accent(ford):
    Path("été.yaml").write_text("- {type: note, text: 梅}", "utf-8")
    ford("fork Ford --name Gué --at 2")

    played = for_real("play Gué été.yaml", ASCII_LOCALE)
    refused = for_real("sheet Gué Éloïse", ASCII_LOCALE)

    assert (played.status, played.out.splitlines()[0]) == (0, "4  梅")
    assert (refused.status, refused.err) == (1, "Character “Éloïse” not found. Nearest: Mei.\n")


def test_a_narrow_encoding_gets_lookalikes_and_exact_json(ford):
    ford("do Ford character.update character=Mei name=梅")
    narrow = {"PYTHONIOENCODING": "cp1251"}

    with spawn("sheet Ford mei", narrow) as process:
        assert b"#### 21/21" in process.stdout.read()
    assert json.loads(for_real("sheet Ford mei --json", narrow).out)["name"] == "梅"


@pytest.mark.parametrize("line", ["log Ford", "export Ford -", "sheet Ford --json"])
def test_a_closed_pipe_ends_it_quietly(ford, line):
    reader, writer = os.pipe()
    os.close(reader)

    ran = for_real(line, {"PYTHONUNBUFFERED": ""}, stdout=writer)

    os.close(writer)
    assert (ran.status, ran.err) == (1, "")


def test_a_script_comes_through_a_pipe(ford):
    ran = for_real("play Ford -", given=notes(60))

    assert ran == (0, "Played 60 commands, up to entry 62.\n", "")


def test_a_terminal_gets_a_progress_bar_and_ctrl_c_plays_nothing(ford):
    Path("long.jsonl").write_bytes(notes(50_000))
    screen, terminal = pty.openpty()
    with spawn("play Ford long.jsonl", {"TERM": "xterm"}, stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        while b"%" not in shown:
            shown += os.read(screen, 4096)
        process.send_signal(signal.SIGINT)
        with suppress(OSError):
            while more := os.read(screen, 4096):
                shown += more
        assert finish(process).status == 130
    os.close(screen)

    assert shown.rstrip().endswith(b"Interrupted.")
    assert b"Traceback" not in shown
    assert ford.json("sheet Ford")["seq"] == 2


def test_a_sheet_imports_nothing_heavy(ford):
    ran = for_real("sheet Ford", python=("-v", "-m", "rouleau"))
    imported = set(re.findall(r"^import '(\S+)'", ran.err, re.M))

    assert "21/21" in ran.out
    assert "rouleau.cli.sheets" in imported
    assert HEAVY & imported == set()
