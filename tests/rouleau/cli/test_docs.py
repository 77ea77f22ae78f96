"""Each `$` line of a page is run, and prints what the page says, `…` standing for anything."""

import re
from pathlib import Path

import pytest

from rouleau.cli.app import program
from tests.rouleau.cli.shell import ROOT

REFERENCE = (ROOT / "docs" / "command-line.md").read_text("utf-8")
COMMANDS = program().list_commands(None)


@pytest.mark.parametrize("page", ["tutorial.md", "scripts.md", "command-line.md"])
def test_the_examples_run_as_shown(shell, page):
    text = (ROOT / "docs" / page).read_text("utf-8")
    for content, name in re.findall(r"^```(?:yaml|csv)\n(# (\S+)\n.*?)^```", text, re.S | re.M):
        Path(name).write_text(content, "utf-8")
    sessions = "".join(re.findall(r"^```console\n(.*?)^```", text, re.S | re.M))
    examples = sessions.split("$ rouleau ")[1:]

    assert examples
    for example in examples:
        line, *shown = example.splitlines()
        ran = shell.run(line)
        assert ran.status == int(line.endswith("# exits 1")), (line, ran)
        printed = iter((ran.out + ran.err).splitlines())
        for expected in shown:
            pattern = ".*".join(map(re.escape, expected.split("…")))
            assert any(re.fullmatch(pattern, one) for one in printed), (line, expected, ran)


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_is_documented_with_exactly_its_flags(shell, name):
    command = program().get_command(None, name)
    flags = {flag for one in command.params for flag in one.opts if flag.startswith("-")}

    row = re.search(rf"^\| `{name}\b.*?` \|(.*?)\|", REFERENCE, re.M)

    assert row, f"docs/command-line.md has no row for {name}"
    assert {"--db", *re.findall(r"`(-[-a-z]+)", row[1])} == flags
    assert all(one.help or one.hidden for one in command.params)
    assert command.help.split()[0] in shell(f"{name} --help")


def test_so_are_the_flags_of_the_program_itself():
    flags = [flag for one in program().params for flag in one.opts]

    assert [flag for flag in flags if not re.search(f"{flag}[ `]", REFERENCE)] == []
