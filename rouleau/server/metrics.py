"""Prometheus metrics, summed over every worker, whichever one answers."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate

from prometheus_client import Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.utils import floatToGoString

from rouleau.server.counters import BUCKETS, Counters, Series, WorkerCounters

MEDIA_TYPE = "text/plain; version=0.0.4; charset=utf-8"


class _OpenStreams:
    def __init__(self, own: WorkerCounters) -> None:
        self._own = own

    def inc(self) -> None:
        self._own.streams += 1

    def dec(self) -> None:
        self._own.streams -= 1

    @contextmanager
    def track_inprogress(self) -> Iterator[None]:
        self.inc()
        try:
            yield
        finally:
            self.dec()


class Metrics:
    """Only the worker's event loop counts, so no two threads write at once."""

    def __init__(self, counters: Counters | None = None) -> None:
        counters = counters or Counters()
        self._workers, self._own = counters.workers, counters.own()
        self._series = {series.labels.decode(): series for series in _used(self._own)}
        self.streams = _OpenStreams(self._own)

    def count(self, method: str, route: str, status: int, seconds: float) -> None:
        labels, own = f"{method} {route} {status}", self._own
        if (series := self._series.get(labels)) is None:
            if own.used == len(own.series):
                return
            series = self._series[labels] = own.series[own.used]
            series.labels = labels.encode()
            own.used += 1
        series.requests[bisect_left(BUCKETS, seconds)] += 1
        series.seconds += seconds

    def render(self) -> bytes:
        return generate_latest(self)

    def collect(self) -> Iterator[Metric]:
        alike: defaultdict[tuple[str, str], list[Series]] = defaultdict(list)
        answered: Counter[tuple[str, str, str]] = Counter()
        for worker in self._workers:
            for series in _used(worker):
                method, route, status = series.labels.decode().split(" ")
                alike[method, route].append(series)
                answered[method, route, status] += sum(series.requests)

        requests = CounterMetricFamily(
            "rouleau_requests", "Requests answered.", labels=("method", "route", "status")
        )
        for labels, count in answered.items():
            requests.add_metric(labels, count)
        yield requests

        about = "Time from a request to the start of its answer."
        times = HistogramMetricFamily("rouleau_request_seconds", about, labels=("method", "route"))
        bounds = list(map(floatToGoString, BUCKETS))
        for key, found in alike.items():
            counts = accumulate(map(sum, zip(*(one.requests for one in found), strict=True)))
            buckets = list(zip(bounds, counts, strict=True))
            times.add_metric(key, buckets, sum(one.seconds for one in found))
        yield times

        streams = sum(worker.streams for worker in self._workers)
        yield GaugeMetricFamily("rouleau_open_streams", "Live streams open.", streams)


def _used(counters: WorkerCounters) -> list[Series]:
    return list(counters.series[: counters.used])
