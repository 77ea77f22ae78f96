"""Time zones, by the names that people give them."""

from __future__ import annotations

from datetime import UTC, datetime, tzinfo
from functools import cache
from typing import Annotated
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator, Field

from domain.engine.fields import Label, Malformed
from domain.language.names import name_key, unknown
from domain.language.text import Text

_A_ZONE = Text(fr="Fuseau horaire", en="Time zone")


@cache
def zone_names() -> list[str]:
    """Those of the IANA database, without the name that some systems give their own."""
    return sorted(available_timezones() - {"localtime", "Factory"})


def zone_named(name: str | None) -> tzinfo:
    return ZoneInfo(name) if name else UTC


def local_time(at: str, zone: tzinfo) -> datetime:
    """A stored time, as the clocks of that zone showed it."""
    return datetime.fromisoformat(at).astimezone(zone)


def _known_zone(typed: str) -> str:
    """A city alone will do: `Nouméa` is `Pacific/Noumea`."""
    key = name_key(typed).replace(" ", "_")
    whole = (name for name in zone_names() if name.lower() == key)
    cities = (name for name in zone_names() if name.lower().endswith(f"/{key}"))
    if found := next(whole, None) or next(cities, None):
        return found
    raise Malformed(unknown(_A_ZONE, typed, zone_names()))


ZoneName = Annotated[
    Label,
    AfterValidator(_known_zone),
    Field(
        description="An IANA time zone, such as `Pacific/Noumea`, for the dates that people read."
    ),
]
