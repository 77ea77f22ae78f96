import gzip
import json
from pathlib import Path

import pytest

from tests.rouleau.cli.shell import MEI

SCRIPT = """\
- {type: damage, label: coup, targets: Mei, amount: 08, note: 12}

- {type: note, text: no, note: Éloïse’s œuvre}
- {type: undo, entries: coup}
"""


def breath(shell, flags=""):
    return shell.json(f"sheet Ford Mei {flags}")["breath"]


@pytest.mark.usefixtures("on_both_databases")
def test_an_old_blow_is_undone_and_put_back(ford):
    for command in ("damage amount=8", "heal amount=10", "damage amount=5"):
        ford(f"do Ford {command} target=mei")

    assert ford.json("undo Ford 3 --preview")["result"]["adjusted"] == [4]
    assert ford.json("sheet Ford")["seq"] == 5
    assert "Adjusted\n  4  Mei recovers no breath." in ford("undo Ford 3")
    assert (breath(ford), breath(ford, "--at 3")) == (16, 13)
    assert "[undone by entry 6] Mei takes 8 damage" in ford("log Ford")
    assert ford.json("redo Ford")["result"]["restored"] == [3]
    assert "Mei  Breath  16 → 21" in ford("undo Ford --since 2")


def test_a_conflict_shows_the_plan_and_waits_for_a_choice(ford):
    ford("do Ford damage target=Mei amount=8")

    assert "Add --on-conflict cascade" in ford("undo Ford 2 --preview")
    stopped = ford.run("undo Ford 2")
    assert (stopped.status, ford.json("sheet Ford")["seq"]) == (1, 3)
    assert "In conflict: entry 3." in stopped.out
    refusal = json.loads(ford.run("undo Ford 2 --json").out)
    assert (refusal["code"], refusal["plan"]["undone"]) == ("conflict", [2, 3])
    assert "Mei  Name  Mei → —" in ford("undo Ford 2 --on-conflict cascade")


def test_a_slipped_command_shows_its_plan(ford):
    ford("do Ford heal target=Mei amount=3")

    told = ford("do Ford damage target=Mei amount=8 before=3")

    assert "[slipped in before entry 3]" in told
    assert "Mei  Breath  21 → 16" in told


def test_a_previewed_command_records_nothing(ford):
    assert "would be accepted" in ford("do Ford damage target=Mei amount=8 --preview")
    assert breath(ford) == 21


@pytest.mark.parametrize(
    ("words", "total"),
    [
        ("2d6+3 dice.roll=4,5", 12),
        ("2d6 + 3 dice.roll=4,5", 12),
        ("-1+2d6kh1 dice.roll=4,5", 4),
        ("d6 - 1 dice.roll=4", 3),
        ("d6=4 dice.roll=4 character=Mei", 4),
        ("7", 7),
    ],
)
def test_a_formula_is_rolled_however_the_shell_cut_it(ford, words, total):
    assert ford.json(f"roll Ford {words}")["result"]["total"] == total


def test_a_character_may_be_called_by_a_number(ford):
    ford(f"do Ford character.create name=007 {MEI}")

    entry = ford.json("do Ford damage targets=007 amount=2 'note=a=b, c'")

    assert (entry["command"]["targets"], entry["command"]["note"]) == (["007"], "a=b, c")


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("a.yaml", SCRIPT.encode()),
        ("A.YML", SCRIPT.replace("\n", "\r\n").encode("utf-8-sig")),
        ("a.txt", SCRIPT.encode("utf-16")),
        ("a", SCRIPT.encode("cp1252")),
        ("a.yaml.gz", gzip.compress(SCRIPT.encode())),
    ],
    ids=["plain", "notepad", "utf-16", "windows-1252", "gzip"],
)
def test_a_script_plays_however_it_was_saved(ford, name, saved):
    Path(name).write_bytes(saved)

    blow, note, undo = ford.json(f"play Ford {name}")["entries"]

    assert (blow["result"]["damage"], blow["command"]["note"]) == (8, "12")
    assert (note["command"]["text"], note["command"]["note"]) == ("no", "Éloïse’s œuvre")
    assert undo["result"]["undone"] == [3]


@pytest.mark.usefixtures("on_both_databases")
@pytest.mark.parametrize(
    ("last", "cause"),
    [
        ("{type: heal, target: Mai, amount: 1}", "Nearest: Mei"),
        ("{type: undo, entries: [cou]}", "nearest: coup"),
        ("{type: redo, entries: [2]}", "Nothing was played"),
    ],
)
def test_a_script_is_all_or_nothing(ford, last, cause):
    Path("a.yaml").write_text(f"{SCRIPT}- {last}\n", "utf-8")
    before = ford("log Ford --json")

    refusal = ford.refusal("play Ford a.yaml")

    assert refusal.startswith("a.yaml, line 5: ")
    assert cause in refusal
    assert ford("log Ford --json") == before


def test_a_fourth_system_needs_nothing_here(shell, knuckles):
    shell("new Bar --system knuckles")
    shell("do Bar character.create name=Jo nerve=2")
    shell("do Bar check character=Jo push=oui dice.d6=3")

    assert "9/10" in shell("sheet Bar Jo").partition("Cran")[2]
    assert "Sang-froid 2" in shell("sheet Bar")
    assert "push=true" in shell("odds Bar check character=Jo difficulty=6")
    assert "0…5" in shell("systems knuckles character.create")
    assert "Jo  Cran  9 → 10" in shell("undo Bar")
