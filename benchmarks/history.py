"""Changes to the past: an undo from far back, and one entry amended over and over."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count

from benchmarks.measuring import Figure, at_most, growth, ms, paired, side_by_side, timed
from benchmarks.workload import EVENING, Workload
from rouleau.application.store import Store

_DEPTH, _AMENDMENTS, _TURNS = 1_000, 400, 21


def measure(new_database: Callable[[], str], scale: float) -> Iterator[Figure]:
    with Store(new_database()) as store:
        yield from _deep_undo(Workload(store), max(1, int(3 * scale)))
        yield _amendments(store)


def _deep_undo(workload: Workload, rounds: int) -> Iterator[Figure]:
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
        seq = workload.send(command)["seq"]
        workload.age(seq + _DEPTH)
        change = {"type": "undo", "entries": [seq], "on_conflict": "recompute"}
        return timed(lambda: workload.send(change))

    contenders = {name: partial(undo, command) for name, command in changes.items()}
    seconds = side_by_side(rounds, contenders | {"evening": lambda: timed(workload.play)})
    for name in changes:
        cost = seconds[name] / seconds["evening"] * len(EVENING)
        yield at_most(f"an undo {_DEPTH:,} back: {name}", cost, 150, " commands", ms(seconds[name]))


def _amendments(store: Store) -> Figure:
    def amender() -> Callable[[], float]:
        workload, amounts = Workload(store), count()
        blow = workload.send({"type": "damage", "target": "mei", "amount": 1})["seq"]
        amend = {"type": "amend", "entry": blow}
        return lambda: timed(
            lambda: workload.send(amend | {"changes": {"amount": 2 + next(amounts) % 2}})
        )

    worn = amender()
    for _ in range(_AMENDMENTS - 1):
        worn()
    last, first = paired(_TURNS, worn, lambda: amender()())
    measure = f"the {_AMENDMENTS}th amendment of one entry, against the first"
    return growth(measure, last, first, 1.5)
