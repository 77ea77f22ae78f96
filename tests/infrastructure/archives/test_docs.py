import gzip
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from domain.history.faults import Cause
from rouleau.application.commands import campaigns
from rouleau.application.store import Store
from tests.infrastructure.archives.kit import Forgery, story_archives, verified

ROOT = Path(__file__).parents[3]


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def example(name, language):
    [code] = re.findall(f"^```{language}\n(.*?)^```", page(name), re.S | re.M)
    return code


def own_verifier(path, data):
    path.write_bytes(data)
    command = [sys.executable, "-I", "-S", "-c", example("verifying.md", "python"), str(path)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("view", [0, 1])
def test_the_pages_verifier_agrees_with_ours(view, tmp_path):
    data = story_archives()[view]
    forgery = Forgery(data)
    for part in forgery.both(6):
        die = part["dice"]["3/roll"][0]
        die["face"] = die["face"] % 20 + 1

    honest = own_verifier(tmp_path / "a.jsonl.gz", gzip.compress(data))
    forged = own_verifier(tmp_path / "b.jsonl", forgery.rehashed())
    changed = own_verifier(tmp_path / "c.jsonl", data.replace(b" 3d20 ", b" 4d20 "))

    assert honest.stdout == f"15 entries, {verified(data)['dice']['checked']} server dice\n"
    assert (forged.returncode, forged.stderr) == (1, "entry 6: wrong die\n")
    assert (changed.returncode, changed.stderr) == (1, "entry 3: broken chain\n")


def test_the_pages_commands_run(tmp_path):
    database = str(tmp_path / "rouleau.db")
    environment = os.environ | {"ROULEAU_DATABASE_URL": database, "PYTHONPATH": str(ROOT)}

    for line in example("archives.md", "sh").splitlines():
        command = [sys.executable, "-m", *shlex.split(line)]
        subprocess.run(command, cwd=tmp_path, env=environment, check=True)

    with Store(database) as store:
        made = {row.name: row.last_seq for row in campaigns.listing(store)}
    assert made == {"Le Gué": 2, "Le Gué, copie": 3, "Et si": 2}


def test_every_field_and_cause_is_documented():
    names = {cause.name.lower() for cause in Cause}
    for data in story_archives():
        forgery = Forgery(data)
        names.update(forgery.header, *forgery.lines, *forgery.table.values())
        names.update(*forgery.sealed.values())
    report = verified(story_archives()[0])

    assert {name for name in names if f"`{name}`" not in page("archives.md")} == set()
    fields = [*report, *report["dice"]]
    assert [name for name in fields if f"`{name}`" not in page("verifying.md")] == []
