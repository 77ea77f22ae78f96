"""Whether cost follows history: young and old campaigns side by side, and whole-log work."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from random import Random

from benchmarks.measuring import Figure, at_most, ms, python, side_by_side, timed
from benchmarks.workload import EVENING, Table
from domain.history.filters import EntryFilter
from rouleau.application.queries import reading
from rouleau.application.store import Store

_YOUNG, _OLD = 1_000, 100_000
_DEPTH = 1_000


def measure(new_database: Callable[[], str], scale: float) -> Iterator[Figure]:
    old_size = max(20 * _YOUNG, int(_OLD * scale))
    with ExitStack() as stack:
        # A database each, or the young campaign would pay for the old one's indexes.
        urls = [new_database() for _ in range(3)]
        young, middle, old = (Table(stack.enter_context(Store(url))) for url in urls)
        for table, size in ((young, _YOUNG), (middle, old_size // 10), (old, old_size)):
            table.age(size)
        yield from _whole_log(urls[1:], old_size, new_database)
        yield from _everyday(young, old, old_size)
        yield from _deep_undo(old)


def _everyday(young: Table, old: Table, size: int) -> Iterator[Figure]:
    tasks = {
        "the state, not cached": (_state, 200),
        "a page of the log": (_page, 200),
        "a past state": (_past_state, 200),
        "a command": (lambda table, _: timed(table.play) / len(EVENING), 9),
        "a recent undo": (_recent_undo, 25),
    }
    for name, (task, rounds) in tasks.items():
        contenders = {
            "young": partial(task, young, Random(1)),
            "old": partial(task, old, Random(1)),
        }
        seconds = side_by_side(rounds, contenders)
        both = f"{ms(seconds['old'])} against {ms(seconds['young'])}"
        measure = f"{name}, at {size:,} entries against {_YOUNG:,}"
        yield at_most(measure, seconds["old"] / seconds["young"], 1.5, of=both)


def _state(table: Table, _: Random) -> float:
    table.principal.store.cache.forget(table.principal.campaign.id)
    return timed(lambda: reading.state(table.principal))


def _page(table: Table, rng: Random) -> float:
    wanted = EntryFilter(after=int(rng.random() * (table.last - 100)))
    return timed(lambda: reading.entries(table.principal, wanted))


def _past_state(table: Table, rng: Random) -> float:
    at = 1 + int(rng.random() * (table.last - 1))
    return timed(lambda: reading.state(table.principal, at))


def _recent_undo(table: Table, _: Random) -> float:
    blow = table.send({"type": "damage", "target": "mei", "amount": 1})["seq"]
    for command in EVENING[1:6]:
        table.send(command)
    taken = timed(lambda: table.send({"type": "undo", "entries": [blow]}))
    table.send({"type": "time.pass", "days": 10})
    return taken


def _deep_undo(table: Table) -> Iterator[Figure]:
    changes = {
        "a blow since healed": {"type": "damage", "target": "mei", "amount": 9},
        "a change that lasts": {
            "type": "adjust",
            "character": "mei",
            "field": "counters.sapèques",
            "by": 1,
        },
    }

    def undo(command: dict[str, object]) -> float:
        seq = table.send(command)["seq"]
        table.age(seq + _DEPTH)
        change = {"type": "undo", "entries": [seq], "on_conflict": "recompute"}
        return timed(lambda: table.send(change))

    contenders = {name: partial(undo, command) for name, command in changes.items()}
    seconds = side_by_side(5, contenders | {"evening": lambda: timed(table.play)})
    for name in changes:
        cost = seconds[name] / seconds["evening"] * len(EVENING)
        yield at_most(f"an undo {_DEPTH:,} back: {name}", cost, 200, " commands", ms(seconds[name]))


def _whole_log(urls: list[str], size: int, new_database: Callable[[], str]) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        for task in ("export", "verify", "import", "rebuild"):
            short, long = (
                json.loads(
                    python(
                        *("-m", "benchmarks.whole_log", task),
                        new_database() if task == "import" else url,
                        Path(folder) / f"{index}.jsonl",
                    )
                )
                for index, url in enumerate(urls)
            )
            if task != "export":
                both = f"{long['seconds']:.1f} s against {short['seconds']:.1f} s"
                measure = f"{task}, {size:,} entries against {size // 10:,}"
                yield at_most(measure, long["seconds"] / short["seconds"], 12, of=both)
            yield at_most(f"memory: {task}, {size:,} entries", long["megabytes"], 250, " MB")
