"""A schema for each result, and which command gives which."""

from __future__ import annotations

from collections import defaultdict
from typing import get_type_hints

from msgspec import structs

from domain.engine.commands import Command, Request, Result
from domain.history.commands import Amending, Redo, Reveal, Undo
from domain.history.entries import REDACTION
from domain.json import Json
from domain.rules import PACKAGES, rule_system
from domain.visibility.markers import Sensitive
from domain.visibility.redaction import marks_of
from rouleau.api.schemas.common import (
    REDACTED,
    SEQS,
    any_of,
    redactable,
    schema_name,
    strictest_first,
)
from rouleau.application.json_schemas import descendants, schema_of_struct

EMPTY = "EmptyResult"


def result_schemas() -> dict[str, Json]:
    """Of the results defined so far, so load the rule systems first."""
    found = {name: _result(result) for result in descendants(Result) if (name := _name(result))}
    found["RevealResult"] = {
        "type": "object",
        "properties": {"revealed": SEQS},
        "required": ["revealed"],
    }
    found["RedactResult"] = {
        "type": "object",
        "properties": {"entries": SEQS | {"description": "Those that now read otherwise."}},
        "required": ["entries"],
    }
    nothing = {"type": "object", "properties": {}, "description": "There is nothing to add."}
    about = "What an entry did. Its `type` says which of these it is."
    return found | {EMPTY: nothing, "Result": any_of([EMPTY, *sorted(found), "Plan"], about)}


def results_by_type(schemas: dict[str, Json]) -> dict[str, list[str]]:
    """For each type of command, the names of the results that it has in any system."""
    found: dict[str, dict[str, Json]] = defaultdict(dict)
    for system in map(rule_system, PACKAGES):
        for type_, command in system.commands.items():
            found[type_] |= {name: schemas[name] for name in _results_of(command)}
    found[REDACTION] = {"RedactResult": schemas["RedactResult"]}
    return {
        type_: sorted(strictest_first(results), key=lambda name: name == EMPTY)
        for type_, results in found.items()
    }


def _results_of(command: type[Request]) -> list[str]:
    if issubclass(command, Undo | Redo | Amending):
        return ["Plan"]
    if not issubclass(command, Command):
        return ["RevealResult" if issubclass(command, Reveal) else EMPTY]
    result = get_type_hints(command.decide).get("return", Result)
    # Without the field that tells it apart, it is the shared one.
    fades = any(_may_be_withheld(result, name) for name in _telling_fields(result))
    return [_name(one) or EMPTY for one in ((result, _shared_base(result)) if fades else (result,))]


def _name(result: type[Result]) -> str | None:
    """None for the bare `Result`, and for that of a system which is not registered."""
    system = schema_name(_system_of(result))
    if not (system or result.__module__.startswith("domain.mechanics.")):
        return None
    return f"{system}{result.__name__.removeprefix(system).removesuffix('Result')}Result"


def _system_of(result: type) -> str:
    module = f"{result.__module__}."
    return next((name for name, home in PACKAGES.items() if module.startswith(f"{home}.")), "")


def _result(result: type[Result]) -> Json:
    schema = redactable(schema_of_struct(result))
    about = f"{schema.get('description', '')} {REDACTED}".lstrip()
    return schema | {"required": _telling_fields(result), "description": about}


def _telling_fields(result: type[Result]) -> list[str]:
    """Those that tell a system's result from the shared one: never withheld, if it has such."""
    shared = _shared_base(result).__struct_fields__
    own = [one.name for one in structs.fields(result) if one.required and one.name not in shared]
    return [name for name in own if not _may_be_withheld(result, name)] or own


def _may_be_withheld(result: type[Result], field: str) -> bool:
    marks = marks_of(result).fields.get(field)
    return any(isinstance(mark, Sensitive) for mark in marks.own) if marks else False


def _shared_base(result: type[Result]) -> type[Result]:
    return next(one for one in result.__mro__ if issubclass(one, Result) and not _system_of(one))
