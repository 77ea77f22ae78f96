"""The tables that every rollup projection shares, so that a new one needs no migration."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

import msgspec
from sqlalchemy import bindparam, delete, func, select

from domain.json import Json
from infrastructure.database.connection import PAGE, CampaignConnection
from infrastructure.database.schema import rollup_secrets, rollups
from infrastructure.eventstore.tracking import TrackedView
from projections.rollups import Block, Rollup, RollupView

_FAILED = "/failed"
"""The key of the row that stands for a block's missing rollups. No id has a slash."""
_DELETES = [
    delete(table).where(
        *(table.c[name] == bindparam(name) for name in ("campaign", "projection", "block"))
    )
    for table in (rollups, rollup_secrets)
]
_SELECT = {
    for_gm: select(rollups.c.block, side)
    .where(*(rollups.c[name] == bindparam(name) for name in ("campaign", "projection", "key")))
    .where(rollups.c.block > bindparam("after"))
    .order_by(rollups.c.block)
    .limit(PAGE)
    for for_gm, side in {
        True: rollups.c.for_gm,
        False: func.coalesce(rollups.c.for_table, rollups.c.for_gm),
    }.items()
}
_WITHHOLDING = select(rollup_secrets.c.block).where(
    rollup_secrets.c.campaign == bindparam("campaign"), rollup_secrets.c.seq == bindparam("seq")
)


class RollupStore(TrackedView, RollupView):
    _last_written = 0
    """The latest block written here, which the tracking position may not cover yet."""

    def replace(self, block: Block, by_key: Mapping[str, Rollup]) -> None:
        row = {"projection": self.name, "block": block.last}
        if block.last <= self._last_written or self.has_tracking_id(self.db.campaign, block.last):
            self._delete(row)
        self._last_written = max(self._last_written, block.last)
        for key, rollup in by_key.items():
            for_gm, for_table = (msgspec.json.encode(side).decode() for side in rollup)
            sides = {"for_gm": for_gm, "for_table": None if for_table == for_gm else for_table}
            self.db.add(rollups, row | {"key": key} | sides)
        for seq in filter(None, block.withheld):
            self.db.add(rollup_secrets, row | {"seq": seq})

    def mark_failed(self, block: int) -> None:
        row = {"projection": self.name, "block": block}
        self._delete(row)
        self._last_written = max(self._last_written, block)
        self.db.add(rollups, row | {"key": _FAILED, "for_gm": "null", "for_table": None})

    def failed(self) -> list[int]:
        return [block for block, _ in self.select(_FAILED, for_gm=True)]

    def select(self, key: str, for_gm: bool) -> Iterator[tuple[int, str]]:
        after = 0
        while True:
            rows = self.db.rows(_SELECT[for_gm], projection=self.name, key=key, after=after)
            yield from ((block, text) for block, text in rows)
            if len(rows) < PAGE:
                return
            after = rows[-1].block

    def clear(self) -> None:
        super().clear()
        for table in (rollups, rollup_secrets):
            self.db.delete(table, projection=self.name)

    def _delete(self, block: Json) -> None:
        for statement in _DELETES:
            self.db.on_driver(statement, block)


def blocks_withholding(db: CampaignConnection, seq: int) -> list[int]:
    """The blocks whose rollups keep from the table something that this entry hid."""
    return [block for (block,) in db.rows(_WITHHOLDING, seq=seq)]
