import socket
from pathlib import Path

import pytest

HUGE = "9" * 30


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("sheet Fort", "Nearest: Ford"),
        ("sheet Ford Mai", "Nearest: Mei"),
        ("sheet Ford --at 0", "0"),
        (f"sheet Ford --at {HUGE}", HUGE),
        ("do Ford dammage", "Nearest: damage"),
        ("do Ford damage target=Mei amount=1,5", "whole number"),
        ("do Ford damage target=Mei amout=1", "Nearest: amount"),
        ("do Ford note text=two words", "in quotes"),
        ("do Ford note type=roll", "given twice"),
        ("do Ford note text=\udce9", "encoded"),
        ("roll Ford 2d", "position"),
        ("roll Ford note=a", "formula"),
        ("undo Ford 9", "9"),
        ("undo Ford --on-conflict maybe", "cascade"),
        ("odds Ford note text=a", "note"),
        ("log Ford --type dammage", "Nearest: damage"),
        ("log Ford --status lost", "undone"),
        ("log Ford -n 0", "at least 1"),
        (f"log Ford --after {HUGE}", "at most"),
        ("log Ford -q \udce9", "encoded"),
        ("explain Ford Mei chii", "chi"),
        (f"explain Ford Mei chi --before {HUGE}", "before"),
        (f"stats Ford --session {HUGE}", "ession"),
        ("recap Ford --format pdf", "md"),
        ("new X --system dnd", "qin"),
        ("new X --system qin --language de", "fr"),
        ("new X --system qin --language en --rule players_enter_die=no", "players_enter_dice"),
        ("new ' ' --system qin --language en", "blank"),
        ("invite Ford X --role king", "spectator"),
        ("revoke Ford nobody", "GM"),
        ("fork Ford --at 9", "9"),
        ("systems qin chek", "check"),
        ("play Ford none.yaml", "no such file"),
        ("play Ford folder", "it is a folder"),
        ("play Ford ''", "Cannot read"),
        ("play Ford prose.txt", "line 1"),
        ("import none.jsonl", "no such file"),
        ("import folder", "it is a folder"),
        ("import prose.txt", "archive"),
        ("verify none.jsonl", "no such file"),
        ("verify none", "There is no file “none”. Campaign “none” not found"),
        ("verify folder", "it is a folder"),
        ("export Ford folder", "it is a folder"),
        ("export Ford new/", "it is a folder"),
        ("export Ford none/a.jsonl", "its folder does not exist"),
        (f"export Ford {'a' * 300}", "too long"),
        ("campaigns --db mysql://localhost/x", "postgresql://"),
        ("campaigns --db postgresql://localhost:port/x", "postgresql://"),
        ("campaigns --db folder", "folder"),
        ("campaigns --db prose.txt", "prose.txt: file is not a database"),
        ("serve --port 0 --db prose.txt", "prose.txt: file is not a database"),
    ],
    ids=lambda value: ascii(value[:40]),
)
def test_a_refusal_is_one_line_that_names_the_cause(ford, line, cause):
    Path("folder").mkdir()
    Path("prose.txt").write_text("Once upon a time. " * 20)

    assert cause in ford.refusal(line)
    assert [one["seq"] for one in ford.json("campaigns")] == [2]


def test_a_refusal_is_in_the_campaigns_language(shell):
    shell("new Gué --system qin")

    assert "Impossible de lire" in shell.refusal("play gue none.yaml")
    assert "il faut champ=valeur" in shell.refusal("do gue note a")


def test_a_database_that_is_down_is_named_without_its_password(shell):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        port = deaf.getsockname()[1]
        refusal = shell.refusal(f"campaigns --db postgres://gm:hush@127.0.0.1:{port}/x")

    assert "refused" in refusal
    assert "hush" not in refusal


def test_a_misspelt_command_gets_a_suggestion(shell):
    ran = shell.run("sheat")

    assert ran.status == 2
    assert "'sheet'" in ran.err
