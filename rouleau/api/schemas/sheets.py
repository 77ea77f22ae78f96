"""Adds each system's own keys to the schemas of a sheet, an encounter and the state."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from domain.engine.system import AnySystem
from domain.json import Json
from domain.rules import PACKAGES, rule_system
from rouleau.api.schemas.common import schema_name, strictest_first
from rouleau.application.json_schemas import schema_as_written


def sheet_schemas(schemas: dict[str, Json]) -> dict[str, Json]:
    """One schema serves all systems, so that a client reads `sheet.chi` without a cast."""
    systems = [rule_system(name) for name in PACKAGES]
    parts = {
        "Sheet": {system: system.view_types.sheet for system in systems},
        "Encounter": {system: system.view_types.encounter for system in systems},
        "State": {system: system.view_types.campaign for system in systems},
    }
    return {name: _extended(schemas[name], types) for name, types in parts.items()}


def _extended(shared: Json, types: dict[AnySystem, Sequence[type]]) -> Json:
    by_key: dict[str, dict[str, Json]] = defaultdict(dict)
    for system, parts in types.items():
        for part in parts:
            for key, schema in schema_as_written(part)["properties"].items():
                by_key[key][system.name] = schema
    added = {
        key: _merged(by_system) | {"description": f"In {', '.join(by_system)}."}
        for key, by_system in by_key.items()
        if key not in shared["properties"]
    }
    return shared | {"properties": shared["properties"] | added}


def _merged(by_system: dict[str, Json]) -> Json:
    """What a key may hold, where systems use it for different things."""
    first, *others = schemas = list(by_system.values())
    if all(other == first for other in others):
        return first
    if all("additionalProperties" in schema for schema in schemas):
        values = {name: schema["additionalProperties"] for name, schema in by_system.items()}
        return {"type": "object", "additionalProperties": _merged(values)}
    order = strictest_first(by_system)
    return {"anyOf": [by_system[name] | {"title": schema_name(name)} for name in order]}
