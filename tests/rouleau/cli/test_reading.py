import gzip
import json
import re
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from domain.rules import rule_system
from rouleau import settings
from rouleau.application.store import Store
from rouleau.server.app import create_app
from rouleau.systems import demos
from tests.rouleau.cli.shell import MEI

AWKWARD = "[red]Li[/b] :smile: \x1b]0;title\x07\x9b2J\u202e\rend"
SPELT_OUT = r"[red]Li[/b] :smile: \x1b]0;title\x07\x9b2J\u202e"


def seqs(shell, flags):
    return [entry["seq"] for entry in shell.json(f"log Ford {flags}")["entries"]]


def test_the_log_is_filtered_and_paged(ford):
    for command in ("session.start", "damage target=Mei amount=1", "note text=Été", "undo"):
        ford(f"do Ford {command}")

    assert seqs(ford, "") == seqs(ford, "--all -n 1") == [1, 2, 3, 4, 5, 6]
    assert seqs(ford, "-n 2") == [5, 6]
    assert seqs(ford, "-n 2 --order desc") == [6, 5]
    assert seqs(ford, "-n 2 --after 1") == [2, 3]
    assert seqs(ford, "-n 2 --before 5") == [3, 4]
    assert seqs(ford, "--character MEI") == [2, 4]
    assert seqs(ford, "--type damage --session 1") == [4]
    assert seqs(ford, "--status undone") == seqs(ford, "-q ete") == [5]
    assert "--before 5" in ford("log Ford -n 2")
    assert ford("log Ford --encounter 3") == "No entry matches.\n"


def test_json_is_what_the_api_answers(ford):
    gm = ford.json("invite Ford Bot --role gm")["token"]
    root = f"/v1/campaigns/{ford.json('campaigns')[0]['id']}"
    for _ in range(3):
        played = ford.json("do Ford damage target=Mei amount=1")
    check = {"type": "check", "character": "Mei", "aspect": "wood", "difficulty": 9}

    with Store(settings.database_url()) as store, TestClient(create_app(store)) as api:
        api.headers["Authorization"] = f"Bearer {gm}"
        for line, path in {
            "sheet Ford": "state",
            "sheet Ford Mei --at 3": "characters/mei?at=3",
            "log Ford": "entries",
            "explain Ford Mei breath": "characters/mei/explain?field=breath",
            "stats Ford": "stats",
            "members Ford": "members",
        }.items():
            assert ford.json(line) == api.get(f"{root}/{path}").json(), line
        assert played == api.get(f"{root}/entries/5").json()
        assert ford.json("systems") == api.get("/v1/systems").json()
        odds = ford.json("odds Ford check character=Mei aspect=wood difficulty=9")
        assert odds == api.post(f"{root}/odds", json=check).json()
        earlier = api.get(ford.json("log Ford -n 2")["next"]).json()["entries"]
        assert [entry["seq"] for entry in earlier] == [3, 2]
        later = api.get(ford.json("explain Ford Mei breath --after 2 -n 1")["next"]).json()
        assert [step["seq"] for step in later["steps"]] == [4]


def test_users_text_stays_text(shell):
    name = AWKWARD
    printed = [shell("new --system qin", name)]
    campaign = shell.json("campaigns")[0]["id"]
    for line, *words in [
        (f"do {campaign} character.create id=li {MEI}", f"name={name}", f"counters.{name}=1"),
        (f"do {campaign} session.start", f"title={name}"),
        (f"do {campaign} condition.apply target=li", f"condition={name}"),
        (f"do {campaign} encounter.start characters=li", f"name={name}"),
        (f"do {campaign} check character=li aspect=wood", f"note={name}"),
        (f"do {campaign} contest entry=4", f"reason={name}"),
        (f"odds {campaign} check character=li aspect=wood force=yes",),
        (f"sheet {campaign}",),
        (f"undo {campaign} 4",),
        (f"explain {campaign} li chi",),
        (f"invite {campaign}", name),
        (f"members {campaign}",),
        (f"revoke {campaign}", name),
        (f"log {campaign}",),
        (f"stats {campaign}",),
        (f"fork {campaign}",),
        ("campaigns",),
        ("rebuild",),
    ]:
        printed.append(shell(line, *words))
    printed.append(shell.refusal(f"sheet {campaign}", name + "?"))
    as_json = shell(f"sheet {campaign} li --json")

    for text in printed:
        assert SPELT_OUT in text
    for text in (*printed, as_json, shell(f"recap {campaign}")):
        assert not re.search("[\x1b\x07\x9b\u202e\r]", text), text
    assert json.loads(as_json)["name"] == name


@pytest.mark.parametrize("system", demos.systems())
def test_every_system_is_laid_out_in_its_own_words(shell, system):
    with Store(settings.database_url()) as store:
        demos.install(store, system)
    campaign, rules = demos.id_of(system), rule_system(system)
    last = shell.json(f"sheet {campaign}")["seq"]

    sheets = "".join(shell(f"sheet {campaign} --at {at}") for at in range(last, 1, -20))

    for gauge in (*rules.gauges, *rules.campaign_gauges):
        assert gauge.label.fr in sheets
    assert re.findall(r"\w+_\w+|[{}]|\b(?:None|True|False)\b", sheets) == []
    assert "Toute la campagne" in shell(f"stats {campaign}")
    assert f"\n{last}  " in shell(f"log {campaign}")
    for type_ in rules.commands:
        assert shell(f"systems {system} {type_}").startswith(type_)


def test_house_defaults_are_labelled_so(shell):
    created = shell("new Marée --system indecises --rule points_per_skill=6")
    shell("do maree character.create name=G characteristics={mind:\\ 1}")

    assert re.search(r"compétence \(valeur maison\) +6", created)
    assert "(valeurs maison)" in shell("sheet maree")
    assert "(house defaults)" in shell("systems indecises")
    odds = shell("odds maree check character=G characteristic=mind difficulty=hard")
    assert "(seuils maison)" in odds


def test_a_recap_for_the_table_keeps_the_secrets(ford):
    ford("do Ford note text=Treachery hidden=yes")

    ford("recap Ford --table -o Story.HTML")

    assert "Treachery" in ford("recap Ford")
    page = Path("Story.HTML").read_text("utf-8")
    assert ("<html" in page, "Mei" in page, "Treachery" in page) == (True, True, False)


def test_a_compressed_file_has_the_format_of_its_inner_ending(ford):
    ford("recap Ford -o story.html.gz")
    ford("roster Ford cast.xlsx.gz --export")

    assert b"<html" in gzip.decompress(Path("story.html.gz").read_bytes())
    assert gzip.decompress(Path("cast.xlsx.gz").read_bytes()).startswith(b"PK")


@pytest.mark.parametrize("line", ["recap Ford -o", "export Ford", "roster Ford --export"])
def test_no_message_follows_what_is_written_to_standard_output(ford, line):
    assert ford(line, "/dev/stdout") == ford(line, "-")


def test_the_state_shows_each_encounter_and_what_is_prepared(ford):
    for command in (
        "template.save name=Garde like=Mei",
        """encounter.prepare name=Relève 'foes=[{"template": "Garde", "count": 3}]'""",
        "encounter.start name=Cave characters=Mei dice.mei.yin=1 dice.mei.yang=4",
        """encounter.start name=Toit parallel=yes 'foes=[{"template": "Garde"}]'""",
    ):
        ford(f"do Ford {command}")

    shown = " ".join(ford("sheet Ford").split())

    assert re.search(r"Encounter Cave Round 1 Order Mei \(\d+\).* Encounter Toit Round 1", shown)
    assert "Templates Garde Aspects" in shown
    assert "Prepared encounters Relève Foes Garde ×3" in shown
