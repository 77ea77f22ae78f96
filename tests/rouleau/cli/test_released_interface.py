"""A shell script written for release 0.1.0 keeps working: later releases only add to it."""

import json
from pathlib import Path

import pytest

from tests.rouleau.cli.interface import interface

RELEASED = json.loads((Path(__file__).parent / "interface-0.1.0.json").read_text("utf-8"))


@pytest.fixture(scope="module")
def current():
    return interface()


def behaviour(parameter):
    return {key: parameter[key] for key in ("default", "takes_value", "repeats")}


def arguments(parameters):
    return [one for one in parameters if not one["names"]]


def flags(parameters):
    return {name: one for one in parameters for name in one["names"]}


@pytest.mark.parametrize("command", RELEASED)
def test_a_released_command_keeps_its_arguments_and_flags(current, command):
    released, now = RELEASED[command], current[command]
    kept_arguments = arguments(now)[: len(arguments(released))]
    kept_flags = [flags(now)[name] for name in flags(released)]

    was = [*arguments(released), *flags(released).values()]
    kept = [*kept_arguments, *kept_flags]

    assert list(map(behaviour, kept)) == list(map(behaviour, was))
    required_before = [new for old, new in zip(was, kept, strict=True) if old["required"]]
    for parameter in now:
        assert not parameter["required"] or any(parameter is one for one in required_before)
