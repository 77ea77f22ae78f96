"""A campaign to play in tests, through the real service."""

import atexit
import json
import tempfile
from functools import cache
from importlib.resources import files

import msgspec
import pytest

from domain.errors import Problem
from domain.history.entries import HISTORY_TYPES
from domain.history.filters import EntryFilter
from rouleau.application.commands import campaigns, members, playing
from rouleau.application.commands.handler import command_handler
from rouleau.application.principal import authenticate
from rouleau.application.queries import previews, reading
from rouleau.application.store import Store
from rouleau.formats.script import read_script


@cache
def shared_store():
    """One SQLite file for the whole run: each game is a campaign of its own."""
    folder = tempfile.TemporaryDirectory()
    store = Store(f"{folder.name}/rouleau.db")
    atexit.register(folder.cleanup)
    atexit.register(store.close)
    return store


def as_sent(value):
    """What is left of a value after a trip over HTTP."""
    return msgspec.json.decode(msgspec.json.encode(value))


class Participant:
    """One member of a campaign, playing through the application layer."""

    def __init__(self, store, campaign, token):
        self.store, self.id, self.token = store, campaign, token
        self.principal = authenticate(store, campaign, token)

    def play(self, command=None, /, **fields):
        return as_sent(playing.play(self.principal, (command or {}) | fields))

    def play_all(self, commands):
        with command_handler(self.principal) as handler:
            return [handler.play(command).seq for command in commands]

    def play_script(self, steps):
        labels = {}
        with command_handler(self.principal) as handler:
            for step in steps:
                labels[step.label] = handler.play(step.resolved(labels)).seq
                labels.pop(None, None)
        return labels

    def refusal(self, command=None, /, **fields):
        before = self.state()
        with pytest.raises(Problem) as refused:
            self.play(command, **fields)
        assert self.state() == before
        return refused.value

    def preview(self, command=None, /, **fields):
        return as_sent(previews.preview(self.principal, (command or {}) | fields))

    def odds(self, command=None, /, **fields):
        return as_sent(previews.odds(self.principal, (command or {}) | fields))

    def state(self, at=None):
        return as_sent(reading.state(self.principal, at))

    def sheet(self, character, at=None):
        return as_sent(reading.sheet(self.principal, character, at))

    def entry(self, seq):
        return as_sent(reading.entry(self.principal, seq))

    def entries(self, **wanted):
        found, page = [], EntryFilter(**{"limit": 1000} | wanted)
        while page:
            entries, page = reading.entries(self.principal, page)
            found += entries
        return as_sent(found)


class Game(Participant):
    """A new campaign, from its GM's side."""

    def __init__(self, system, language="fr", house_rules=None, store=None, name="Test"):
        store = store or shared_store()
        self.settings = {"system": system, "language": language, "house_rules": house_rules or {}}
        created = campaigns.create(store, {"name": name} | self.settings)
        super().__init__(store, created["id"], created["gm_token"])

    def player(self, *characters, role="player"):
        member = {"name": "Joueur", "role": role, "characters": list(characters)}
        return Participant(self.store, self.id, members.invite(self.principal, member)["token"])

    def check_the_law(self, *, sentences=True):
        """The state is that of a fresh campaign that plays only the effective history."""
        with self.principal.reading() as uow:
            # What a command left in the cache must be what a new process would load.
            assert repr(uow.present.world) == repr(
                uow.application.repository.get_all(uow.log.last).world
            )
        fresh = Game(**self.settings, store=self.store)
        effective = [
            entry | entry.get("now", {})
            for entry in sorted(self.entries()[1:], key=order_of_play)
            if entry["status"] != "undone" and entry["type"] not in HISTORY_TYPES
        ]
        with command_handler(fresh.principal) as handler:
            for entry in effective:
                dice = {
                    name: [die["face"] for die in dice]
                    for name, dice in entry["dice"].items()
                    if "/" not in name
                }
                again = handler.play(entry["command"] | {"dice": dice}).entry
                assert again.result == entry["result"], entry
                assert again.text == entry["text"] or not sentences, entry
        # As text, so that the order of maps counts too.
        assert json.dumps(without_seqs(self.state()), indent=1) == json.dumps(
            without_seqs(fresh.state()), indent=1
        )


def demo_game(system, **settings):
    game, script = Game(system, **settings), files("rouleau") / f"systems/{system}/demo.yaml"
    game.play_script(read_script(script.read_bytes(), script.name))
    return game


def order_of_play(entry):
    return entry.get("before") or entry["seq"], "before" not in entry, entry["seq"]


def without_seqs(state):
    waiting = {key: [item | {"entry": 0} for item in state[key]] for key in ("calls", "pending")}
    return state | waiting | {"seq": 0, "contests": []}
