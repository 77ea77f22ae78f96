"""An event's name and fields are stored for ever, so stored_events.txt only grows."""

from pathlib import Path

from msgspec.structs import fields

from domain.engine.events import EVENT_TYPES
from domain.rules import rule_system
from tests.support.moves import SYSTEMS


def pinned():
    lines = Path(__file__).with_name("stored_events.txt").read_text("utf-8").splitlines()
    return {name: set(names) for name, *names in map(str.split, lines)}


def shipped():
    for system in SYSTEMS:
        assert rule_system(system).commands
    return {
        name: event
        for name, event in EVENT_TYPES.items()
        if not event.__module__.startswith("tests.")
    }


def test_every_event_is_pinned_and_none_has_gone():
    assert shipped().keys() == pinned().keys()


def test_an_event_keeps_its_fields_and_a_new_one_has_a_default():
    for name, stored in pinned().items():
        now = fields(shipped()[name])
        assert {one.name for one in now if one.required} <= stored <= {one.name for one in now}
