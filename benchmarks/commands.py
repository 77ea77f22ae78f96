"""Durable commands a second, in process, beside the two baselines."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import closing

from benchmarks.baselines import Floor, Stock
from benchmarks.measuring import Figure, at_least, side_by_side, timed
from benchmarks.workload import EVENING, Workload
from rouleau.application.store import Store


def measure(new_database: Callable[[], str], scale: float) -> Iterator[Figure]:
    with (
        Store(new_database()) as store,
        closing(Floor(new_database())) as floor,
        closing(Stock(new_database())) as stock,
    ):
        workload = Workload(store)
        workload.play()
        with workload.principal.reading() as uow:
            entries = [
                current.entry
                for current in uow.log.span(workload.last - len(EVENING), workload.last)
            ]
        seconds = side_by_side(
            max(3, int(40 * scale)),
            {
                "rouleau": lambda: timed(workload.play),
                "stock": lambda: sum(map(stock.record, entries)),
                "floor": lambda: sum(map(floor.record, entries)),
            },
        )
    rate = {name: len(EVENING) / taken for name, taken in seconds.items()}
    target = 3 if store.database.is_sqlite else 1.5
    rates = f"{rate['rouleau']:.0f}/s against {rate['stock']:.0f}/s"
    yield at_least("commands, against stock", rate["rouleau"] / rate["stock"], target, of=rates)
    share = f"{rate['rouleau'] / rate['floor']:.0%} (of {rate['floor']:.0f}/s)"
    yield Figure("commands, share of the floor", share)
