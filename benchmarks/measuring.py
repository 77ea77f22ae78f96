"""Timing, and figures beside their targets."""

from __future__ import annotations

import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from statistics import median
from typing import NamedTuple

ROOT = Path(__file__).parents[1]


class Figure(NamedTuple):
    """`met` is None for a figure that has no target."""

    measure: str
    value: str
    target: str = ""
    met: bool | None = None


def at_least(measure: str, value: float, target: float, unit: str = "×", of: str = "") -> Figure:
    return Figure(measure, _said(value, unit, of), f"≥ {target:g}{unit}", value >= target)


def at_most(measure: str, value: float, target: float, unit: str = "×", of: str = "") -> Figure:
    return Figure(measure, _said(value, unit, of), f"≤ {target:g}{unit}", value <= target)


def growth(measure: str, large: float, small: float, target: float) -> Figure:
    """Two times, in seconds, whose ratio should stay under the target."""
    return at_most(measure, large / small, target, of=f"{ms(large)} against {ms(small)}")


def _said(value: float, unit: str, of: str) -> str:
    return f"{value:.{2 if value < 10 else 1 if value < 100 else 0}f}{unit}" + (of and f" ({of})")


def ms(seconds: float) -> str:
    return f"{seconds * 1000:.{2 if seconds < 0.01 else 0}f} ms"


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def side_by_side(rounds: int, contenders: Mapping[str, Callable[[], float]]) -> dict[str, float]:
    """Each one's median. They take turns, so that a slow moment of the machine hits them all."""
    turns = [{name: run() for name, run in contenders.items()} for _ in range(rounds)]
    return {name: median(turn[name] for turn in turns) for name in contenders}


def paired(
    rounds: int, first: Callable[[], float], second: Callable[[], float]
) -> tuple[float, float]:
    """The turn whose ratio is the median: for two rivals, on a machine whose speed drifts."""
    turns = sorted(((first(), second()) for _ in range(rounds)), key=lambda one: one[0] / one[1])
    return turns[len(turns) // 2]


def peak_megabytes(pid: int | str = "self") -> float:
    with open(f"/proc/{pid}/status") as status:
        return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) / 1024


def python(*arguments: object, tree: Path = ROOT) -> str:
    """What it prints. A module named with `-m` is that of the source `tree`."""
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=tree, check=True, stdout=subprocess.PIPE, text=True).stdout
