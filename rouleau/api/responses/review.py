"""Statistics, charts and game sessions."""

from datetime import datetime
from typing import Annotated, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict


class Flows(TypedDict):
    """What went out of each pool, and what came in."""

    spent: dict[str, int]
    gained: dict[str, int]


class Luck(TypedDict):
    rolls: int
    successes: int
    expected: float
    expected_exact: str
    difference: float
    z: float | None


class Tally(Flows):
    name: NotRequired[str]
    kind: NotRequired[Literal["pc", "npc"]]
    rolls: int
    successes: int
    failures: int
    success_rate: float | None
    outcomes: dict[str, int]
    luck: Luck | None
    damage_dealt: int
    damage_taken: int
    healed: int


class Fairness(TypedDict):
    verdict: Literal["too_few", "fair", "suspect"]
    text: str
    chi_square: float | None
    degrees_of_freedom: int
    p_value: float | None
    rolls_needed: int


class DieStats(TypedDict):
    die: str
    sides: int
    first: int
    source: Literal["server", "entered"]
    rolls: int
    faces: Annotated[list[int], Field(description="How often each face came up, from `first`.")]
    fairness: Fairness


class _Titled(TypedDict):
    session: int | None
    title: str | None


class SessionStats(_Titled):
    characters: dict[str, Tally]
    table: Flows


class Stats(TypedDict):
    seq: int
    session: int | None
    gauges: Annotated[dict[str, str], Field(description="The label of each pool.")]
    characters: dict[str, Tally]
    table: Flows
    sessions: list[SessionStats]
    dice: list[DieStats]


class SessionSpan(_Titled):
    first: int
    last: int


class Session(SessionSpan):
    started_at: datetime
    ended_at: datetime | None
    running: bool
    entries: int


class Sessions(TypedDict):
    sessions: list[Session]


class Point(TypedDict):
    at: Annotated[int, Field(description="The place in the order of play.")]
    seq: int
    value: int


class Curve(TypedDict):
    character: Annotated[str | None, Field(description="Null for a pool of the whole table.")]
    name: str | None
    gauge: str
    label: str
    is_health: bool
    ceiling: int | None
    points: list[Point]


class Series(TypedDict):
    seq: int
    session: int | None
    first: int
    last: int
    sessions: list[SessionSpan]
    series: list[Curve]
