"""Schemas of rule systems' commands, events and results. A new system adds nothing here."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import TypeVar

from domain.engine.commands import Result
from domain.engine.events import EVENT_TYPES, DomainEvent
from domain.history.entries import Revised
from domain.json import Json
from domain.rules import PACKAGES, rule_system
from rouleau.application.json_schemas import schema_of_model, schema_of_struct

T = TypeVar("T")
_REDACTED = "The table view may leave out any field, or make it null."
_TEXT, _NULL = {"type": "string"}, {"type": "null"}
_SEQS = {"type": "array", "items": {"type": "integer"}}


def system_schemas() -> dict[str, Json]:
    # Commands come first: listing them imports the modules that define events and results.
    return _command_schemas() | _event_schemas() | _result_schemas()


def ref(name: str) -> Json:
    return {"$ref": f"#/components/schemas/{name}"}


def _command_schemas() -> dict[str, Json]:
    """Named after the system and the type, which never change: `QinCharacterCreateCommand`."""
    found: dict[str, Json] = {}
    for system in map(rule_system, PACKAGES):
        names = {type_: _camel(system.name, type_, "command") for type_ in system.commands}
        found |= {name: schema_of_model(system.commands[type_]) for type_, name in names.items()}
        mapping = {type_: ref(name)["$ref"] for type_, name in names.items()}
        found[_camel(system.name, "command")] = {
            "oneOf": [ref(name) for name in names.values()],
            "discriminator": {"propertyName": "type", "mapping": mapping},
        }
    unions = (_camel(name, "command") for name in PACKAGES)
    return found | {"Command": _any_of(unions, "A command of the campaign's rule system.")}


def _event_schemas() -> dict[str, Json]:
    found = {
        _camel(topic, "event"): _event(event)
        for topic, event in sorted(EVENT_TYPES.items())
        if topic.rpartition(".")[0] in ("", *PACKAGES)
    }
    return found | {"Event": _any_of(found, f"A domain event. {_REDACTED}")}


def _event(event: type[DomainEvent]) -> Json:
    schema = _redactable(schema_of_struct(event))
    own = {"entries": _SEQS} if event is Revised else schema["properties"]
    type_ = _TEXT | {"const": event.topic.rpartition(".")[2]}
    fields = {"type": type_, "character": _blankable(_TEXT)} | own
    return schema | {"properties": fields, "required": ["type"]}


def _result_schemas() -> dict[str, Json]:
    found = {}
    for result in descendants(Result):
        homes = (
            name
            for name, package in PACKAGES.items()
            if f"{result.__module__}.".startswith(f"{package}.")
        )
        system = _camel(next(homes, ""))
        if system or result.__module__.startswith("domain.mechanics."):
            name = result.__name__.removeprefix(system).removesuffix("Result")
            found[f"{system}{name}Result"] = _redactable(schema_of_struct(result))
    found["RevealResult"] = {
        "type": "object",
        "properties": {"revealed": _SEQS},
        "required": ["revealed"],
    }
    about = f"What an entry did: a plan for a change to the past, and often nothing. {_REDACTED}"
    return found | {"Result": _any_of([*sorted(found), "Plan"], about)}


def descendants(base: type[T]) -> Iterator[type[T]]:
    for child in base.__subclasses__():
        yield child
        yield from descendants(child)


def _redactable(schema: Json) -> Json:
    """The schema with every field optional, and every name nullable, as the table view needs."""
    schema = {key: value for key, value in schema.items() if key != "required"}
    if "properties" in schema:
        fields = schema["properties"].items()
        schema["properties"] = {name: _blankable(_redactable(field)) for name, field in fields}
    if "anyOf" in schema:
        schema["anyOf"] = [_redactable(choice) for choice in schema["anyOf"]]
    for key in ("items", "additionalProperties"):
        if isinstance(schema.get(key), dict):
            schema[key] = _redactable(schema[key])
    return schema


def _blankable(schema: Json) -> Json:
    return {"anyOf": [schema, _NULL]} if schema.get("type") == "string" else schema


def _any_of(names: Iterable[str], description: str) -> Json:
    return {"anyOf": [ref(name) for name in names], "description": description}


def _camel(*names: str) -> str:
    words = re.findall(r"[^\W_]+", " ".join(names))
    return "".join(word[0].upper() + word[1:] for word in words)
