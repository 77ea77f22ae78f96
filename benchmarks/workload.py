"""A realistic mix: one evening of Qin, played over and over with the server's dice."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import cycle, islice

from domain.json import Json
from rouleau.application.commands import campaigns, playing
from rouleau.application.commands.handler import command_handler
from rouleau.application.principal import Principal, authenticate
from rouleau.application.store import Store

HEROES = ["mei", "peng", "lu", "tian"]
FOES = ["bandit-1", "bandit-2", "bandit-3"]

# Sturdy enough that no run of dice gets a command of the evening refused.
SHEET: Json = {
    "type": "character.create",
    "aspects": {"metal": 2, "water": 3, "fire": 2, "wood": 3, "earth": 3},
    "talents": {"Médecine": 2, "Jianshu": 2, "Étiquette": 1, "Perception": 2},
    "weapons": {"jian": {"damage": 3, "talent": "Jianshu"}},
    "counters": {"sapèques": 30},
    "boxes": [30, 25, 20, 15, 10],
    "chi_max": 80,
}
CAST: list[Json] = [
    *(SHEET | {"name": hero.title()} for hero in HEROES),
    SHEET | {"name": "Bandit", "kind": "npc", "count": len(FOES)},
]


def _evening() -> Iterator[Json]:
    yield {"type": "session.start"}
    for hero in HEROES:
        check = {"type": "check", "character": hero, "aspect": "wood", "talent": "Perception"}
        yield {"type": "note", "text": "La caravane s'arrête au gué, et la brume se lève."}
        yield check | {"difficulty": 7}
        yield check | {"difficulty": 9, "inner_force": 2}
        yield {"type": "roll", "character": hero, "formula": "2d6+1"}
    yield {"type": "encounter.start", "name": "Le gué", "characters": HEROES + FOES}
    for round_ in range(3):
        for hero, foe in zip(HEROES, cycle(FOES), strict=False):
            yield {"type": "attack", "character": hero, "target": foe}
        for foe, hero in zip(FOES, HEROES[round_ % 2 :], strict=False):
            yield {"type": "attack", "character": foe, "target": hero, "defence": "active"}
        yield {"type": "round.start" if round_ < 2 else "encounter.end"}
    yield {"type": "condition.apply", "target": "lu", "condition": "Épuisé"}
    yield {"type": "chi.spend", "character": "mei", "amount": 3}
    yield {"type": "damage", "target": "peng", "amount": 2}
    yield {"type": "heal", "targets": HEROES + FOES, "amount": 100}
    yield {"type": "time.pass", "days": 10, "rest": "full"}
    yield {"type": "session.end"}


EVENING = list(_evening())
_UNDO_AFTER = len(HEROES) * 4 + 4
"""In the first round of the fight, where the last three entries are attacks."""


def evening_with_undo(last: int) -> list[Json]:
    """The 49 commands that follow entry `last`."""
    undo = {"type": "undo", "entries": [last + _UNDO_AFTER - 1], "on_conflict": "recompute"}
    return [*EVENING[: _UNDO_AFTER + 1], undo, *EVENING[_UNDO_AFTER + 1 :]]


class Workload:
    """A campaign that plays the mix."""

    def __init__(self, store: Store, name: str = "Banc d'essai") -> None:
        created = campaigns.create(store, {"name": name, "system": "qin"})
        self.token: str = created["gm_token"]
        self.principal: Principal = authenticate(store, created["id"], self.token)
        self.commands = cycle(EVENING)
        with command_handler(self.principal) as handler:
            self.last = [handler.play(command).seq for command in CAST][-1]

    def play(self, count: int = len(EVENING)) -> None:
        """Each in a durable transaction of its own."""
        for command in islice(self.commands, count):
            self.send(command)

    def send(self, command: Json) -> Json:
        entry = playing.play(self.principal, command)
        self.last = entry["seq"]
        return entry

    def age(self, entries: int) -> None:
        """Plays whole evenings, each with one undo, until the log is that long."""
        while self.last < entries:
            with command_handler(self.principal) as handler:
                for command in evening_with_undo(self.last):
                    self.last = handler.play(command).seq
