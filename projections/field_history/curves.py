"""A gauge's history, thinned to what a chart can show."""

from __future__ import annotations

from collections.abc import Iterable
from operator import attrgetter

from domain.json import Json
from projections.field_history.projection import FieldValue

_A_BUCKET = 3
"""Its lowest, its highest and its last."""
_value = attrgetter("value")


def thinned(steps: Iterable[FieldValue], first: int, last: int, most: int) -> list[Json]:
    """Every step if there are few enough; else the first, and three for each slice of time."""
    slices = (most - 1) // _A_BUCKET
    every: list[FieldValue] = []
    buckets: dict[int, tuple[FieldValue, FieldValue, FieldValue]] = {}
    for step in steps:
        if len(every) <= most:
            every.append(step)
        index = (step.anchor - first) * slices // (last - first + 1)
        low, high, _ = buckets.get(index, (step, step, step))
        buckets[index] = (min(low, step, key=_value), max(high, step, key=_value), step)
    if len(every) > most:
        kept = {step for bucket in buckets.values() for step in bucket}
        every = [every[0], *sorted(kept - {every[0]}, key=lambda step: step.position)]
    return [{"at": step.anchor, "seq": step.seq, "value": step.value} for step in every]
