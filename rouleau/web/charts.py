"""A gauge over time, as the geometry of a small drawing."""

from __future__ import annotations

from typing import NamedTuple

from domain.json import Json

WIDTH, HEIGHT = 300, 80


class Chart(NamedTuple):
    """`line` and `area` are SVG paths, and `breaks` where game sessions start."""

    series: Json
    top: int
    lowest: int
    highest: int
    last: int
    line: str
    area: str
    breaks: list[float]


def charts_of(answer: Json) -> dict[str, list[Chart]]:
    """The charts of each gauge, by its label. They share a scale, so that they can be compared."""
    by_gauge: dict[str, list[Json]] = {}
    for series in answer["series"]:
        if series["points"]:
            by_gauge.setdefault(series["label"], []).append(series)
    charts = {}
    for label, alike in by_gauge.items():
        top = max(1, *(max(series["ceiling"] or 0, *_values(series)) for series in alike))
        charts[label] = [_chart(answer, series, top) for series in alike]
    return charts


def _values(series: Json) -> list[int]:
    return [point["value"] for point in series["points"]]


def _chart(answer: Json, series: Json, top: int) -> Chart:
    # Each position has a slice of the width, the last one too, so that it can be clicked.
    first, span = answer["first"], answer["last"] - answer["first"] + 1

    def x(at: int) -> float:
        return float(round(max(0, at - first) * WIDTH / span, 1))

    def y(value: int) -> float:
        return round(HEIGHT - value * HEIGHT / top, 1)

    start, *rest = series["points"]
    steps = "".join(f"H{x(point['at'])}V{y(point['value'])}" for point in rest)
    line = f"M{x(start['at'])} {y(start['value'])}{steps}H{WIDTH}"
    area = f"{line}V{HEIGHT}H{x(start['at'])}Z"
    breaks = [x(session["first"]) for session in answer["sessions"] if session["first"] > first]
    values = _values(series)
    # More breaks than this would only shade the drawing.
    shown = breaks if len(breaks) <= 30 else []
    return Chart(series, top, min(values), max(values), values[-1], line, area, shown)
