"""Bands on a page: NPCs who were made together are shown, and picked, as one."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from domain.json import Json

_NUMBERED = re.compile("(.+) [0-9]+")


class Band(NamedTuple):
    """The sheets of a band, or that of someone who stands alone."""

    members: list[Json]

    @property
    def name(self) -> str:
        first = self.members[0]
        return (band_of(first) if self.is_many else None) or str(first["name"])

    @property
    def is_many(self) -> bool:
        return len(self.members) > 1

    @property
    def ids(self) -> list[str]:
        return [member["id"] for member in self.members]

    def short_name(self, member: Json) -> str:
        """Their number, unless they have since been given a name of their own."""
        return str(member["name"]).removeprefix(f"{self.name} ")


def band_of(sheet: Json) -> str | None:
    """The table is not told an NPC's band, and goes by their numbered name."""
    if sheet["kind"] != "npc":
        return None
    numbered = _NUMBERED.fullmatch(sheet["name"])
    band: str | None = sheet.get("band", numbered and numbered[1])
    return band


def in_bands(sheets: Iterable[Json]) -> list[Band]:
    """Each band takes the place of its first member."""
    bands: dict[tuple[str | None, str | None], Band] = {}
    for sheet in sheets:
        bands.setdefault(_key(sheet), Band([])).members.append(sheet)
    return list(bands.values())


def in_runs(sheets: Iterable[Json]) -> list[Band]:
    """Keeps their order: only members who follow one another are put together."""
    return [Band(list(run)) for _, run in groupby(sheets, _key)]


def _key(sheet: Json) -> tuple[str | None, str | None]:
    band = band_of(sheet)
    return band, None if band else sheet["id"]
