"""Whether cost follows the size of the cast, when most of it has no part in what is asked."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from sqlalchemy import select

from benchmarks.measuring import Figure, at_most, growth, side_by_side, timed
from benchmarks.workload import SHEET, Workload
from domain.history.snapshot import BLOCK_SIZE
from infrastructure.database.schema import PROJECTIONS, events
from rouleau.application.commands import members
from rouleau.application.principal import Principal, authenticate
from rouleau.application.queries import reading, statistics
from rouleau.application.store import Store

_FEW, _MANY = 10, 1_000
_HIDDEN, _MORE_HIDDEN = 200, 1_980
"""With the heroes and their foes, close to the 2,000 characters that a campaign can hold."""
_LINEAR = 12
"""Ten times the size, with room for noise."""
_HOURS = 96


def measure(new_database: Callable[[], str], scale: float) -> Iterator[Figure]:
    with Store(new_database()) as store:
        yield from _play(store, max(1, int(3 * scale)))
        yield from _player_reads(store, max(3, int(9 * scale)))


def _with_crowd(store: Store, npcs: int, hidden: bool = False) -> Workload:
    workload = Workload(store)
    workload.send(SHEET | {"name": "Garde", "kind": "npc", "count": npcs, "hidden": hidden})
    return workload


def _play(store: Store, rounds: int) -> Iterator[Figure]:
    casts = {"few": _with_crowd(store, _FEW), "many": _with_crowd(store, _MANY)}
    for workload in casts.values():
        # The block that holds the crowd's creation is not the usual one.
        _check_strike_undo(workload)
    before = {name: _stored_bytes(one.principal) for name, one in casts.items()}
    seconds = side_by_side(
        rounds, {name: partial(_check_strike_undo, one) for name, one in casts.items()}
    )
    few, many = (
        (_stored_bytes(one.principal) - before[name]) / (rounds * BLOCK_SIZE)
        for name, one in casts.items()
    )
    measure = f"a check, a blow and its undo, {_MANY:,} NPCs against {_FEW}"
    yield growth(f"{measure}: time", seconds["many"], seconds["few"], 1.5)
    yield at_most(f"{measure}: bytes", many / few, 1.5, of=f"{many:,.0f} against {few:,.0f}")


def _check_strike_undo(workload: Workload) -> float:
    """The mean over three whole blocks, so that snapshots and rollups count for their share."""

    def play() -> None:
        for _ in range(BLOCK_SIZE):
            workload.send({"type": "check", "character": "mei", "aspect": "wood", "difficulty": 7})
            workload.send({"type": "damage", "target": "garde-1", "amount": 1})
            workload.send({"type": "undo", "entries": [workload.last]})

    return timed(play) / BLOCK_SIZE


def _stored_bytes(principal: Principal) -> int:
    """The text of the campaign's rows. The size of a file moves by whole pages."""
    with principal.reading() as uow:
        return sum(
            len(str(value).encode())
            for table in (events, *PROJECTIONS)
            for row in uow.connection.execute(select(table).filter_by(campaign=uow.campaign.id))
            for value in row
            if value is not None
        )


def _player_reads(store: Store, rounds: int) -> Iterator[Figure]:
    casts = {npcs: _with_crowd(store, npcs, hidden=True) for npcs in (_HIDDEN, _MORE_HIDDEN)}
    players = {npcs: _player(workload) for npcs, workload in casts.items()}
    sizes = f"{_MORE_HIDDEN:,} hidden NPCs against {_HIDDEN}"

    def compare(read: Callable[[Principal], object]) -> tuple[float, float]:
        reads = {str(npcs): partial(timed, partial(read, one)) for npcs, one in players.items()}
        seconds = side_by_side(rounds, reads)
        return seconds[str(_MORE_HIDDEN)], seconds[str(_HIDDEN)]

    for workload in casts.values():
        # In one block that is not yet full, which each read sums up.
        while workload.last % BLOCK_SIZE:
            workload.send({"type": "note", "text": "La nuit tombe."})
        for _ in range(_HOURS):
            workload.send({"type": "time.pass", "hours": 1})
    measure = f"a player's statistics after {_HOURS} time.pass, {sizes}"
    yield growth(measure, *compare(statistics.stats), _LINEAR)

    for npcs, workload in casts.items():
        guards = [f"garde-{number + 1}" for number in range(npcs)]
        for start in range(0, npcs, 100):
            workload.send({"type": "heal", "targets": guards[start : start + 100], "amount": 1})
        assert len(reading.state(players[npcs])["characters"]) > npcs
    yield growth(f"a player's state, {sizes}, all met", *compare(reading.state), _LINEAR)


def _player(workload: Workload) -> Principal:
    gm = workload.principal
    invited = members.invite(gm, {"name": "Joueuse", "role": "player", "characters": ["mei"]})
    return authenticate(gm.store, gm.campaign.id, invited["token"])
