import gzip
from pathlib import Path

import pytest

from tests.rouleau.cli.shell import MEI

SCRIPT = """\
- {type: damage, label: coup, targets: Mei, amount: 08, note: 12}

- {type: note, text: no, note: Éloïse’s œuvre}
- {type: undo, entries: coup}
"""


def test_a_previewed_command_records_nothing(ford):
    assert "would be accepted" in ford("do Ford damage target=Mei amount=8 --preview")
    assert ford.json("sheet Ford Mei")["breath"] == 21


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
