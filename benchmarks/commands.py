"""Durable commands a second, in process, beside the library and the floor."""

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
        closing(Stock(new_database(), cached=True)) as cached,
        closing(Stock(new_database(), cached=False)) as uncached,
    ):
        workload = Workload(store)
        workload.play()
        with workload.principal.reading() as uow:
            entries = [
                current.entry
                for current in uow.log.span(workload.last - len(EVENING), workload.last)
            ]
        seconds = side_by_side(
            max(3, int(15 * scale)),
            {
                "rouleau": lambda: timed(workload.play),
                "cached": lambda: sum(map(cached.record, entries)),
                "uncached": lambda: sum(map(uncached.record, entries)),
                "floor": lambda: sum(map(floor.record, entries)),
            },
        )
    rate = {name: len(EVENING) / taken for name, taken in seconds.items()}
    targets = {"cached": (1, 1.3), "uncached": (3, 1.5)}
    for name, (on_sqlite, on_postgresql) in targets.items():
        yield at_least(
            f"commands, against eventsourcing, {name}",
            rate["rouleau"] / rate[name],
            on_sqlite if store.database.is_sqlite else on_postgresql,
            of=f"{rate['rouleau']:.0f}/s against {rate[name]:.0f}/s",
        )
    share = f"{rate['rouleau'] / rate['floor']:.0%} (of {rate['floor']:.0f}/s)"
    yield Figure("commands, share of the floor", share)
