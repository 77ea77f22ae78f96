"""Given, when, then: tests of the rules on the pure domain, with no database.

    scenario.given(damage("mei", 12))
    scenario.when(type="heal", target="mei", amount=20).then(mei(Healed(12)))
    scenario.when(type="session.end").then_refused("refused", "Aucune séance")

The GM sends every command. Dice that a command does not enter are the same on every run.
"""

import json
from difflib import ndiff
from functools import partial
from itertools import chain
from random import Random

import msgspec
import pytest

from domain.campaign import CAMPAIGN, CampaignCreated
from domain.character import CHARACTER, CheckRolled
from domain.dice.source import DiceSource
from domain.encounter import ENCOUNTER
from domain.engine.decide import decide, new_context
from domain.engine.parsing import CharacterIndex, parse
from domain.errors import Problem
from domain.rules import rule_system
from domain.visibility.decisions import redacted_view
from domain.visibility.disclosures import Disclosures
from domain.world import World
from projections.sheets.views import WorldView


def _on_stream(stream, *events):
    return [(stream, event) for event in events]


def character(id_):
    """With `mei = character("mei")`, `mei(ChiSpent(2))` is that event on her stream."""
    return partial(_on_stream, CHARACTER + id_)


campaign = partial(_on_stream, CAMPAIGN)
encounter = partial(_on_stream, ENCOUNTER)
"""The encounter that is running, or that the command starts or ends."""


def passed(total, margin, chance):
    return CheckRolled(total, "success", True, margin, chance)


def failed(total, margin, chance):
    return CheckRolled(total, "failure", False, margin, chance)


class Scenario:
    """A campaign in memory. Each accepted command moves it on, and `copy.copy` branches it."""

    def __init__(self, system, language="fr", house_rules=None):
        self.system, self.seq = rule_system(system), 1
        self.rules_version = self.system.rules_version
        """Set it lower to decide the next commands as old entries are decided again."""
        rules = self.system.house_rules.model_validate(house_rules or {}).model_dump(mode="json")
        self.world = World.empty(self.system.initial_state)
        self._apply(campaign(CampaignCreated("Test", system, language, rules)))

    def given(self, *steps, **fields):
        """What happened before: events, or commands that must be accepted, each with `fields`."""
        for step in steps or [{}]:
            if isinstance(step, dict):
                self.when(step, **fields).accepted()
            else:
                self._apply(step)
        return self

    def when(self, command=None, /, **fields):
        seq, chance = self.seq + 1, Random(self.seq)
        dice = DiceSource(draw=lambda _, die: chance.choice(die.faces))
        try:
            parsed = parse(self.system, (command or {}) | fields, lambda name: self._find(name).id)
            dice.entered = parsed.request.entered
            context = new_context(self.system, self.world, seq, parsed.request, dice)
            context.rules_version = self.rules_version
            decided = decide(context, parsed.request)
        except Problem as refusal:
            assert not dice.used, "A refusal came after a die was rolled."
            refusal.address(self.world.campaign.language)
            return Decision(refusal=refusal)
        # From their stored form, so that the state owes nothing to what storage would lose.
        events = [(stored.stream, stored.decode()) for stored in decided.outcome.events]
        self._apply(events)
        self.seq = seq
        return Decision(parsed, decided, events)

    def sheet(self, name):
        """As the GM reads it."""
        return _as_json(WorldView(self.system, self.world).sheet(self._find(name)))

    @property
    def order(self):
        return list(self.world.encounter.order)

    @property
    def turn(self):
        return self.world.encounter and self.system.turn(self.world, self.world.encounter)

    @property
    def calls(self):
        return [one.call for one in self.world.characters.values() if one.call]

    @property
    def waiting_blows(self):
        return [one.blow for one in self.world.characters.values() if one.blow]

    def _find(self, name):
        return CharacterIndex(self.world.characters.values()).identify(name)

    def _apply(self, events):
        self.world = self.world.copy()
        for stream, event in events:
            opened = self.world.encounter.opened if stream == ENCOUNTER else ""
            self.world.apply(f"{stream}{opened}", event)


class Decision:
    """What came of a command. If it was refused, all but `then_refused` raise the refusal."""

    def __init__(self, parsed=None, decided=None, events=(), refusal=None):
        self._parsed, self._decided, self._refusal = parsed, decided, refusal
        self._events = [
            (ENCOUNTER if stream.startswith(ENCOUNTER) else stream, event)
            for stream, event in events
        ]

    def then(self, *expected):
        """Exactly these events were emitted, in this order."""
        __tracebackhide__ = True
        self.accepted()
        expected = list(chain(*expected))
        if self._events != expected:
            diff = ndiff(_lines(expected), _lines(self._events))
            pytest.fail("Other events were emitted (- expected, + emitted):\n" + "".join(diff))
        return self

    def then_refused(self, code, *reasons):
        """It was refused with this code, in a sentence that holds each of `reasons`."""
        __tracebackhide__ = True
        refusal = self._refusal
        if refusal is None:
            pytest.fail(f"Expected {code}, but it emitted:\n" + "".join(_lines(self._events)))
        if refusal.code != code or not all(reason in refusal.detail for reason in reasons):
            pytest.fail(f"Expected {code} {list(reasons)}, not {refusal.code}: {refusal.detail}")
        return refusal

    def accepted(self):
        if self._refusal:
            raise self._refusal
        return self._decided.outcome

    result = property(lambda self: self.accepted().result)
    text = property(lambda self: self.accepted().text)
    dice = property(lambda self: self.accepted().dice)
    session = property(lambda self: self.accepted().session)
    command = property(lambda self: self.accepted().command, doc="As it is recorded.")

    @property
    def redacted(self):
        """The table's view, while the GM has revealed nothing."""
        self.accepted()
        return _as_json(redacted_view(self._parsed, self._decided, Disclosures()))


def _lines(events):
    return [
        f"{stream.removeprefix(CHARACTER).rstrip('/')}({event!r})\n" for stream, event in events
    ]


def _as_json(value):
    return json.loads(msgspec.json.encode(value))
