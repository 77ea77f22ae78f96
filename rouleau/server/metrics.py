"""Prometheus metrics, summed over every worker, whichever one answers."""

from __future__ import annotations

from pathlib import Path

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

MEDIA_TYPE = "text/plain; version=0.0.4; charset=utf-8"
_SECONDS = (0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 30)


class Metrics:
    """With several workers, PROMETHEUS_MULTIPROC_DIR must name `counters` from their start."""

    def __init__(self, counters: Path | None = None) -> None:
        self._registry = own = CollectorRegistry()
        if counters:
            self._registry = CollectorRegistry()
            MultiProcessCollector(self._registry, str(counters))  # type: ignore[no-untyped-call]
        self._requests = Counter(
            "rouleau_requests", "Requests answered.", ("method", "route", "status"), registry=own
        )
        self._seconds = Histogram(
            "rouleau_request_seconds",
            "Time from a request to the start of its answer.",
            ("method", "route"),
            buckets=_SECONDS,
            registry=own,
        )
        self.streams = Gauge(
            "rouleau_open_streams", "Live streams open.", multiprocess_mode="livesum", registry=own
        )
        self._series: dict[tuple[str, str, int], tuple[Counter, Histogram]] = {}

    def count(self, method: str, route: str, status: int, seconds: float) -> None:
        key = (method, route, status)
        if key not in self._series:
            self._series[key] = (self._requests.labels(*key), self._seconds.labels(method, route))
        requests, durations = self._series[key]
        requests.inc()
        durations.observe(seconds)

    def render(self) -> bytes:
        return generate_latest(self._registry)
