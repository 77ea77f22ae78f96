"""The YAML examples of a page play in order, and each `# → path: value` under one is true."""

import re
from pathlib import Path

import pytest
import yaml

from domain.history.entries import HISTORY_TYPES, REDACTION
from domain.rules import rule_system
from rouleau.formats.script import read_script
from tests.support.game import Game
from tests.support.moves import SYSTEMS

DOCS = Path(__file__).parents[2] / "docs"


def play_page(page, system):
    """Gives the types of the commands that it played."""
    script = "".join(
        re.findall(r"^```yaml\n(.*?)^```", (DOCS / page).read_text("utf-8"), re.S | re.M)
    )
    steps = read_script(script.encode(), "page.yaml")
    game, labels, played = Game(system), {}, set()
    for step, source in zip(steps, re.split(r"^- ", script, flags=re.M)[1:], strict=True):
        entry = game.play(step.resolved(labels))
        labels[step.label or ""] = entry["seq"]
        played.add(entry["type"])
        state = game.state()
        roots = state | state["characters"] | {"result": entry["result"], "plan": entry.get("plan")}
        for claims in re.findall("# → (.*)", source):
            for path, value in yaml.safe_load(f"{{{claims}}}").items():
                assert (path, follow(roots, path)) == (path, value), source
    game.check_the_law()
    return played


def follow(value, path):
    for key in path.split("."):
        value = value[int(key)] if isinstance(value, list) else value[key]
    return value


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_systems_page_shows_each_of_its_commands_and_house_rules(system):
    rules, page = rule_system(system), f"systems/{system}.md"
    own = {type_ for type_, command in rules.commands.items() if command in rules.own_commands}

    assert own - play_page(page, system) == set()
    text = (DOCS / page).read_text("utf-8") + (DOCS / "commands.md").read_text("utf-8")
    named = [*rules.house_rules.model_fields, *rules.sheet_fields.model_fields]
    assert [name for name in named if f"`{name}`" not in text] == []


def test_the_shared_commands_are_all_shown():
    qin = rule_system("qin")
    shared = {type_ for type_, command in qin.commands.items() if command not in qin.own_commands}

    shown = play_page("commands.md", "qin") | play_page("encounters.md", "indecises")

    assert shared - HISTORY_TYPES - shown == set()


def test_the_history_commands_are_all_shown():
    assert HISTORY_TYPES - play_page("history.md", "qin") == {REDACTION}
