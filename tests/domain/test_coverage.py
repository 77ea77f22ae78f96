"""Every command and every event of the rules has a `when(…).then(…)` test.

It reads the tests' source, so it gives the same answer whichever of them run.
"""

import ast
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import get_type_hints

import pytest

from domain.campaign import CampaignCreated
from domain.engine.commands import Command
from domain.engine.events import EVENT_TYPES
from domain.engine.verdicts import JudgedCommand
from domain.rules import PACKAGES, rule_system

SYSTEMS = list(PACKAGES)
SHARED_AGGREGATES = (
    "domain.campaign",
    "domain.character",
    "domain.encounter",
    "domain.preparation",
)


def is_call_of(node, method):
    return isinstance(node, ast.Call) and getattr(node.func, "attr", None) == method


@cache
def covered_in(folder):
    """The command types, and the topics of the events, in that folder's `when(…).then(…)`."""
    commands, topics = set(), set()
    for path in (Path(__file__).parent / folder).glob("test_*.py"):
        names = vars(import_module(f"tests.domain.{folder}.{path.stem}".replace("/", ".")))
        for then in ast.walk(ast.parse(path.read_bytes())):
            if is_call_of(then, "then") and is_call_of(then.func.value, "when"):
                commands.add(command_type(then.func.value, names))
                used = (node.id for node in ast.walk(then) if isinstance(node, ast.Name))
                topics.update(getattr(names.get(name), "topic", None) for name in used)
    return commands, topics


def command_type(when, names):
    """None if it takes a test's local variable to tell."""
    fields = {keyword.arg: keyword.value for keyword in when.keywords}
    with suppress(NameError):
        value = eval(ast.unparse(fields.get("type") or when.args[0]), dict(names))
        return value if isinstance(value, str) else value["type"]
    return None


@pytest.mark.parametrize("name", SYSTEMS)
def test_each_command_has_a_test_of_its_events(name):
    system = rule_system(name)
    own, _ = covered_in(f"rules/{name}")
    shared, _ = covered_in("mechanics")

    untested = [
        type_
        for type_, command in system.commands.items()
        if issubclass(command, Command)
        and type_ not in (own if command in system.own_commands else own | shared)
    ]

    assert untested == []


@pytest.mark.parametrize("name", SYSTEMS)
def test_each_command_with_an_outcome_takes_a_verdict(name):
    """Or else `keep` could only undo it, once a change to the past flips it."""
    with_outcome = [
        command
        for command in rule_system(name).commands.values()
        if issubclass(command, Command)
        and "outcome" in get_type_hints(command.decide)["return"].__struct_fields__
    ]

    assert len(with_outcome) >= 4
    assert [command for command in with_outcome if not issubclass(command, JudgedCommand)] == []


def test_each_event_is_expected_by_a_test():
    folders = ["mechanics", *(f"rules/{rule_system(name).name}" for name in SYSTEMS)]
    # No command of the game creates the campaign.
    expected = {CampaignCreated.topic}.union(*(covered_in(folder)[1] for folder in folders))

    untested = [
        topic
        for topic, event in EVENT_TYPES.items()
        if event.__module__.startswith(("domain.rules", "domain.mechanics", *SHARED_AGGREGATES))
        and topic not in expected
    ]

    assert untested == []


def test_no_decision_goes_unread():
    """A `when` on its own would let a refusal pass unnoticed."""
    unread = [
        f"{path.name}:{node.lineno}"
        for path in Path(__file__).parent.rglob("test_*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Expr) and is_call_of(node.value, "when")
    ]

    assert unread == []
