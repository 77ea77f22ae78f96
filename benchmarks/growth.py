"""Whether cost follows history: young and old campaigns side by side, and whole-log work."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from random import Random

from benchmarks.measuring import Figure, at_most, growth, python, side_by_side, timed
from benchmarks.workload import EVENING, Workload
from domain.history.filters import EntryFilter
from rouleau.application.queries import reading
from rouleau.application.store import Store

_YOUNG, _OLD = 1_000, 10_000


def measure(new_database: Callable[[], str], scale: float) -> Iterator[Figure]:
    old_size = max(3 * _YOUNG, int(_OLD * scale))
    with ExitStack() as stack:
        # A database each, or the young campaign would pay for the old one's indexes.
        urls = [new_database() for _ in range(3)]
        young, middle, old = (Workload(stack.enter_context(Store(url))) for url in urls)
        for workload, size in ((young, _YOUNG), (middle, old_size // 10), (old, old_size)):
            workload.age(size)
        yield from _whole_log(urls[1:], old_size, new_database)
        yield from _everyday(young, old, old_size)


def _everyday(young: Workload, old: Workload, size: int) -> Iterator[Figure]:
    tasks = {
        "the state, not cached": (_state, 100),
        "a page of the log": (_page, 100),
        "a past state": (_past_state, 100),
        "a command": (lambda workload, _: timed(workload.play) / len(EVENING), 9),
        "a recent undo": (_recent_undo, 25),
    }
    for name, (task, rounds) in tasks.items():
        contenders = {
            "young": partial(task, young, Random(1)),
            "old": partial(task, old, Random(1)),
        }
        seconds = side_by_side(rounds, contenders)
        measure = f"{name}, at {size:,} entries against {_YOUNG:,}"
        yield growth(measure, seconds["old"], seconds["young"], 1.5)


def _state(workload: Workload, _: Random) -> float:
    workload.principal.store.cache.forget(workload.principal.campaign.id)
    return timed(lambda: reading.state(workload.principal))


def _page(workload: Workload, rng: Random) -> float:
    wanted = EntryFilter(after=int(rng.random() * (workload.last - 100)))
    return timed(lambda: reading.entries(workload.principal, wanted))


def _past_state(workload: Workload, rng: Random) -> float:
    at = 1 + int(rng.random() * (workload.last - 1))
    return timed(lambda: reading.state(workload.principal, at))


def _recent_undo(workload: Workload, _: Random) -> float:
    blow = workload.send({"type": "damage", "target": "mei", "amount": 1})["seq"]
    for command in EVENING[1:6]:
        workload.send(command)
    taken = timed(lambda: workload.send({"type": "undo", "entries": [blow]}))
    workload.send({"type": "time.pass", "days": 10})
    return taken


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
