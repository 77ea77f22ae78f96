"""Says what a column was read as."""

from __future__ import annotations

from domain.engine.system import AnySystem
from domain.language.text import Phrase, Text
from rouleau.formats.rosters.headers import CURRENT, Path
from rouleau.formats.rosters.shapes import roster_fields, roster_pools

_POOL = Text(fr="{pool}, valeur actuelle", en="{pool}, current value")
_FIELD = Text(fr="{field}[ › {key}]", en="{field}[ › {key}]")


def read_as(system: AnySystem, path: Path) -> Phrase:
    field, key = path[0], "".join(path[1:])
    if field == CURRENT:
        return _POOL(pool=roster_pools(system)[key].label)
    shape = roster_fields(system)[field]
    return _FIELD(field=shape.label, key=shape.keys(key) if key and shape.keys else key)
