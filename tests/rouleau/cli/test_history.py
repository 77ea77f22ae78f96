import json
from pathlib import Path

import pytest

from rouleau.cli.retyping import command_line
from tests.rouleau.cli.shell import MEI
from tests.support.moves import rules_of

LEAP = "check character=Mei aspect=water difficulty=7 dice.yin=1 dice.yang=5"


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

    assert "rouleau undo Ford 2 --on-conflict cascade\n" in ford("undo Ford 2 --preview")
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


def offered(printed):
    """The command lines that the output gives to copy."""
    lines = (line.strip() for line in printed.splitlines())
    return [line.removeprefix("rouleau ") for line in lines if line.startswith("rouleau ")]


def now(shell, seq):
    entry = shell.json("log Ford")["entries"][seq - 1]
    return entry | entry.get("now", {})


def tell_a_story(shell):
    """Entry 3 gives Mei the Water with which she passes 4 and 5, and the talent that 6 renames."""
    shell("do Ford character.update character=Mei aspects.water=4 talents.Nage=1")
    for _ in range(2):
        shell("do Ford check character=Mei aspect=water difficulty=8 dice.yin=1 dice.yang=5")
    shell("do Ford sheet.rename character=Mei field=talents old=Nage new=Natation")


@pytest.mark.parametrize(
    ("offer", "lists"),
    [
        (0, {"undone": [3, 6], "kept": [4, 5], "moot": [6], "flipped": []}),
        (1, {"undone": [3, 4, 5, 6], "kept": [], "moot": [], "flipped": []}),
        (2, {"undone": [3, 6], "kept": [], "moot": [], "flipped": [4, 5]}),
    ],
    ids=["keep", "cascade", "recompute"],
)
def test_each_command_offered_on_a_conflict_goes_on(ford, offer, lists):
    tell_a_story(ford)
    stopped = ford.run("undo Ford 3 --note", 'It\'s "wrong" $HOME --preview')

    entry = ford.json(offered(stopped.out)[offer])

    assert "Keep the story · 2 entries undone, 2 entries kept as told" in stopped.out
    assert {key: entry["result"][key] for key in lists} == lists
    assert entry["command"]["note"] == 'It\'s "wrong" $HOME --preview'


@pytest.mark.parametrize(
    ("language", "moot", "flipped", "kept"),
    [
        ("en", "as what they acted on is gone", "With another verdict", "Kept as told"),
        ("fr", "devenues sans objet", "dont le verdict change", "telles que racontées"),
    ],
)
def test_the_plan_says_what_becomes_of_each_entry(shell, language, moot, flipped, kept):
    shell(f"new Ford --system qin --language {language}")
    shell(f"do Ford character.create name=Mei {MEI}")
    tell_a_story(shell)

    for flag in ("--preview", ""):
        told = shell(f"undo Ford 3 --on-conflict keep --choice 5=recompute {flag}")
        for title, seq in ((moot, 6), (flipped, 5), (kept, 4)):
            assert f"{title}\n  {seq}  " in told
            assert told.count(f"\n  {seq}  ") == 1


def test_a_preview_shows_each_sentence_before_and_after(ford):
    ford("do Ford damage target=Mei amount=8")
    ford("do Ford heal target=Mei amount=10")

    assert "4  Mei recovers no breath.\n     Before: Mei recovers 8" in ford(
        "undo Ford 3 --preview"
    )


def test_choices_for_some_entries_leave_the_others_in_conflict(ford):
    tell_a_story(ford)

    stopped = ford.run("undo Ford 3 --choice 4,6=cascade")

    assert "In conflict: entry 5." in stopped.out
    assert ford.json(offered(stopped.out)[0])["result"]["undone"] == [3, 4, 6]


def test_a_slipped_command_can_keep_the_story(ford):
    for _ in range(2):
        ford(f"do Ford {LEAP}")

    stopped = ford.run("do Ford character.update character=Mei aspects.water=2 before=3")
    plan = ford.json(offered(stopped.out)[0], "--choice", "4=cascade")["plan"]

    assert (plan["kept"], plan["undone"]) == ([3], [4])


def test_what_follows_goes_by_the_order_of_play(ford):
    for fields in ("amount=1", "amount=2", "amount=4 before=3"):
        ford(f"do Ford damage target=Mei {fields}")

    assert ford.json("undo Ford --since 3 --preview")["result"]["undone"] == [4, 5]
    assert ford.json("undo Ford --following 3")["result"]["undone"] == [4]


def test_a_redo_can_bring_back_what_was_undone_with_it(ford):
    tell_a_story(ford)
    ford("undo Ford 3 --on-conflict cascade")

    assert ford.json("redo Ford 3 --preview")["result"]["restored"] == [3]
    assert ford.json("redo Ford 3 --dependents")["result"]["restored"] == [3, 4, 5, 6]


def test_a_redo_that_the_rules_refuse_offers_to_keep_it(ford):
    ford("do Ford chi.spend character=Mei amount=6")
    ford("undo Ford")
    ford("do Ford adjust character=Mei field=chi to=2 before=3")

    refused = ford.run("redo Ford 3")

    assert (refused.status, "cannot be restored" in refused.err) == (1, True)
    assert ford.json(*offered(refused.out))["result"]["kept"] == [3]


def test_a_past_sheet_is_as_the_table_saw_it_or_as_corrected(ford):
    ford("do Ford damage target=Mei amount=8")
    ford("do Ford damage target=Mei amount=1")
    ford("amend Ford 3 amount=2")
    ford("do Ford damage target=Mei amount=4 before=4")

    assert [breath(ford, flags) for flags in ("--at 3", "--at 3 --corrected")] == [13, 19]
    assert breath(ford, "--corrected") == breath(ford) == 14
    shown = ford("sheet Ford --at 3 --corrected")
    assert "at entry 3, as corrected since" in shown
    assert "19/21" in shown


def test_an_amendment_changes_only_what_it_names(ford):
    ford("amend Ford aspects.eau=4 talents.medecine=3 talents.Nage=1 name=007")
    ford("amend Ford 2 talents.nage=null")

    sheet = ford.json("sheet Ford 007")
    assert sheet["aspects"] == {"metal": 2, "water": 4, "fire": 2, "wood": 3, "earth": 3}
    assert sheet["talents"] == {"Médecine": 3}
    ford("amend Ford 2 'talents={Forge: 1}'")
    assert ford.json("sheet Ford 007")["talents"] == {"Forge": 1}


def test_an_amendment_takes_real_dice_or_rolls_again(ford):
    ford(f"do Ford {LEAP} note=Jump")

    ford("amend Ford dice.yang=9 note=null --note Cocked")
    assert (now(ford, 3)["result"]["total"], "note" in now(ford, 3)["command"]) == (11, False)
    assert "yet to be rolled" in ford("amend Ford 3 --reroll --preview")
    assert {*ford.json("amend Ford 3 --reroll")["dice"]} == {"3/yin", "3/yang"}


@pytest.mark.parametrize("flag", ["--preview", ""])
@pytest.mark.parametrize(
    ("command", "change"),
    [
        (LEAP, "difficulty=9"),
        ("attack character=Mei target=Wu dice.yin=1 dice.yang=9", "dice.yang=2"),
    ],
)
def test_an_amendment_says_how_to_keep_its_own_verdict(ford, command, change, flag):
    ford(f"do Ford character.create name=Wu kind=npc {MEI}")
    ford(f"do Ford {command}")

    told = ford(f"amend Ford 4 {change} {flag}")
    ford(*offered(told))

    assert "Entry 4's own verdict" in told
    result = now(ford, 4)["result"]
    assert (result["success"], result["margin"]) == (True, 0)


@pytest.mark.parametrize(
    ("words", "status", "success"),
    [
        ("stands", "active", True),
        ("3 annuler", "undone", True),
        ("amend dice.yang=2", "amended", False),
        ("3 amend dice.yang=2 --choice 3=keep", "amended", True),
        ("amend verdict=échec", "amended", False),
    ],
)
def test_a_ruling_settles_the_contest(ford, words, status, success):
    ford(f"do Ford {LEAP}")
    ford("do Ford contest entry=3")

    assert "The contest is settled: Fair." in ford(f"rule Ford {words} --reason Fair")

    assert (now(ford, 3)["status"], now(ford, 3)["result"]["success"]) == (status, success)
    assert ford.json("sheet Ford")["contests"] == []
    assert ("ruled to stand" in ford("log Ford")) == (words == "stands")


def test_a_ruling_needs_to_know_which_contest(ford):
    assert "No entry is contested" in ford.refusal("rule Ford stands")
    ford(f"do Ford {LEAP}")
    for seq in (2, 3):
        ford(f"do Ford contest entry={seq}")

    assert "contests of entries 2 and 3" in ford.refusal("rule Ford stands")
    assert {*ford.json("rule Ford 3 reroll")["dice"]} == {"3/yin", "3/yang"}


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("amend Ford 2", 2, "Say what to amend"),
        ("amend Ford 9 name=Wu", 1, "There is no entry 9"),
        ("amend Ford 1 name=Wu", 1, "neither undone nor amended"),
        ("amend Ford 2 name", 1, "it needs field=value"),
        ("amend Ford 2 nom=Wu", 1, "no field “nom”"),
        ("rule Ford 2", 2, "Missing DECISION"),
        ("rule Ford 2 maybe", 1, "“maybe”"),
        ("undo Ford --choice keep", 2, "SEQ=POLICY"),
        ("undo Ford --choice 2=stop", 1, "keep"),
        ("undo Ford --choice two=keep", 1, "choices"),
        ("undo Ford --since 1 --following 1", 1, "only one of them"),
        ("explain Ford Mei", 2, "Missing argument 'FIELD'"),
    ],
)
def test_a_mistake_is_named(ford, line, status, cause):
    ran = ford.run(line)

    assert (ran.status, cause in ran.err) == (status, True), ran


def test_an_offered_command_shows_no_password_and_takes_no_name_for_a_flag():
    line = command_line("undo", ["-Ford"], ["--db", "postgresql://gm:s3cret@db/rouleau"])

    assert line == "rouleau undo --db URL -- -Ford"


def test_a_script_takes_labels_for_choices_and_for_what_follows(ford):
    Path("a.yaml").write_text("""
- {type: character.update, label: gift, character: Mei, aspects: {water: 4}}
- &leap {type: check, label: leap, character: Mei, aspect: water, difficulty: 8,
         dice: {yin: 1, yang: 5}}
- {<<: *leap, label: again}
- {type: undo, entries: gift, choices: {leap: keep, 5: recompute}}
- {type: undo, following: leap}
""")

    *_, first, second = (entry["result"] for entry in ford.json("play Ford a.yaml")["entries"])

    assert (first["kept"], first["flipped"], second["undone"]) == ([4], [5], [5])


@pytest.mark.parametrize(
    ("words", "fields"),
    [
        ("verdict=Échec waive=oui", {"verdict": "failure", "waive": True}),
        ("verdict.hit=no", {"verdict": {"hit": False}}),
    ],
)
def test_waivers_read_as_fields(ford, words, fields):
    ford(f"do Ford character.create name=Wu kind=npc {MEI}")

    command = ford.json(f"do Ford attack character=Mei target=Wu {words}")["command"]

    assert {name: command[name] for name in fields} == fields


def test_the_tables_own_pools_are_explained(shell):
    shell("new Mont --system tianmu")
    Path("cast.json").write_text(json.dumps(rules_of("tianmu").CAST[0]))
    shell("play Mont cast.json")
    for by in (2, -1):
        shell(f"do Mont adjust field=fear by={by}")

    assert shell("explain Mont peur").startswith("Peur : 1\n")
    why = shell.json("explain Mont fear -n 1")
    assert why["character"] is None
    assert why["previous"].split("/", 4)[4] == "explain?field=fear&before=4&limit=1"
