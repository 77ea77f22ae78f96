"""What the rule systems bring: commands, events and results. A new system needs nothing here."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TypeVar

from domain.engine.commands import Command, Request, Result
from domain.engine.events import EVENT_TYPES, DomainEvent
from domain.engine.system import AnySystem
from domain.history.entries import Revised
from domain.json import Json
from domain.language.text import Text
from domain.rules import PACKAGES, rule_system
from rouleau.api.openapi import schemas
from rouleau.api.openapi.schemas import TEXT, WHOLE, any_of, list_of, maybe, of_model, of_struct

T = TypeVar("T")
_VEILED = "The table view may leave out any field, or make it null."


def describe_systems() -> Json:
    return {"systems": [_describe(rule_system(name)) for name in PACKAGES]}


def _describe(system: AnySystem) -> Json:
    return {
        "name": system.name,
        "title": _both(system.title),
        "rules_version": system.rules_version,
        "commands": {type_: _command(command) for type_, command in system.commands.items()},
        "sheet_fields": of_model(system.sheet_fields),
        "house_rules": of_model(system.house_rules),
        "conditions": [condition.value for condition in system.conditions or ()],
    }


def _command(command: type[Request]) -> Json:
    return {
        "caption": _both(command.caption),
        "for_players": command.for_players,
        "undoable": issubclass(command, Command),
        "schema": of_model(command),
    }


def _both(text: Text) -> Json:
    return {"fr": text.say("fr"), "en": text.say("en")}


def command_schemas() -> dict[str, Json]:
    """Named after the system and the type, which never change: `QinCharacterCreateCommand`."""
    found: dict[str, Json] = {}
    for system in map(rule_system, PACKAGES):
        names = {type_: _camel(system.name, type_, "command") for type_ in system.commands}
        found |= {name: of_model(system.commands[type_]) for type_, name in names.items()}
        mapping = {type_: schemas.ref(name)["$ref"] for type_, name in names.items()}
        found[_camel(system.name, "command")] = {
            "oneOf": [schemas.ref(name) for name in names.values()],
            "discriminator": {"propertyName": "type", "mapping": mapping},
        }
    unions = (_camel(name, "command") for name in PACKAGES)
    return found | {"Command": any_of(unions, "A command of the campaign's rule system.")}


def event_schemas() -> dict[str, Json]:
    for name in PACKAGES:
        # Facts are known once the modules that hold them are loaded.
        rule_system(name).commands  # noqa: B018
    found = {
        _camel(stored_as, "event"): _event(fact)
        for stored_as, fact in sorted(EVENT_TYPES.items())
        if stored_as.rpartition(".")[0] in ("", *PACKAGES)
    }
    return found | {"Event": any_of(found, f"A fact. {_VEILED}")}


def _event(fact: type[DomainEvent]) -> Json:
    schema = _veiled(of_struct(fact))
    own = {"entries": list_of(WHOLE)} if fact is Revised else schema["properties"]
    type_ = {"type": TEXT | {"const": fact.topic.rpartition(".")[2]}}
    return schemas.record(type_, {"character": maybe(TEXT)} | own, schema.get("description"))


def result_schemas() -> dict[str, Json]:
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
            found[f"{system}{name}Result"] = _veiled(of_struct(result))
    found["RevealResult"] = schemas.record({"revealed": list_of(WHOLE)})
    about = f"What an entry did: a plan for a change to the past, and often nothing. {_VEILED}"
    return found | {"Result": any_of([*sorted(found), "Plan"], about)}


def descendants(base: type[T]) -> Iterator[type[T]]:
    for child in base.__subclasses__():
        yield child
        yield from descendants(child)


def _veiled(schema: Json) -> Json:
    """Fields are withheld, and hidden characters blanked, at any depth."""
    schema = {key: value for key, value in schema.items() if key != "required"}
    if "properties" in schema:
        fields = schema["properties"].items()
        schema["properties"] = {name: _blankable(_veiled(field)) for name, field in fields}
    if "anyOf" in schema:
        schema["anyOf"] = [_veiled(choice) for choice in schema["anyOf"]]
    for key in ("items", "additionalProperties"):
        if isinstance(schema.get(key), dict):
            schema[key] = _veiled(schema[key])
    return schema


def _blankable(schema: Json) -> Json:
    return maybe(schema) if schema.get("type") == "string" else schema


def _camel(*names: str) -> str:
    words = re.findall(r"[^\W_]+", " ".join(names))
    return "".join(word[0].upper() + word[1:] for word in words)
