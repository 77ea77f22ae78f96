"""A schema for each type of entry that has a result, so that its `type` gives that result's."""

from __future__ import annotations

from domain.history.entries import CREATION
from domain.json import Json
from rouleau.api.schemas.common import TEXT, one_of_by_type, ref, schema_name
from rouleau.api.schemas.results import EMPTY, results_by_type

_OTHER = "OtherEntry"


def entry_schemas(schemas: dict[str, Json]) -> dict[str, Json]:
    """Makes a union of `OpenEntry`, from those that say nothing yet of an entry's type."""
    entry, outcome = schemas["OpenEntry"], schemas["Outcome"]
    found: dict[str, Json] = {}
    names: dict[str, str] = {}
    results = results_by_type(schemas)
    for type_, some in results.items():
        if some != [EMPTY]:
            result = {"anyOf": [ref(name) for name in some]} if some[1:] else ref(some[0])
            about = {"description": entry["properties"]["now"]["description"]}
            now = _with(outcome, result=result) | about
            names[type_] = schema_name(type_, "entry")
            typed = _with(entry, type=TEXT | {"const": type_}, result=result, now=now)
            found[names[type_]] = typed | {"description": f"An entry of type `{type_}`."}
    # Its type is left open, for the commands of a later release.
    other = _with(entry, type=TEXT | {"not": {"enum": list(names)}})
    found[_OTHER] = other | {"description": "An entry of any other type. Its result is empty."}
    names |= {type_: _OTHER for type_ in (CREATION, *results) if type_ not in names}
    return found | {"OpenEntry": one_of_by_type(names)}


def _with(schema: Json, **fields: Json) -> Json:
    """Those fields come first, so that a client which tries each schema fails early."""
    others = {name: field for name, field in schema["properties"].items() if name not in fields}
    untitled = {key: value for key, value in schema.items() if key != "title"}
    return untitled | {"properties": fields | others}
