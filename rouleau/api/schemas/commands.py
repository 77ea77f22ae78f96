"""A schema for each command of each system."""

from __future__ import annotations

from domain.json import Json
from domain.rules import PACKAGES, rule_system
from rouleau.api.schemas.common import any_of, one_of_by_type, schema_name
from rouleau.application.json_schemas import schema_of_model


def command_schemas() -> dict[str, Json]:
    """Named after the system and the type, which never change: `QinCharacterCreateCommand`."""
    found: dict[str, Json] = {}
    for system in map(rule_system, PACKAGES):
        names = {type_: schema_name(system.name, type_, "command") for type_ in system.commands}
        found |= {name: schema_of_model(system.commands[type_]) for type_, name in names.items()}
        found[schema_name(system.name, "command")] = one_of_by_type(names)
    unions = (schema_name(name, "command") for name in PACKAGES)
    return found | {"Command": any_of(unions, "A command of the campaign's rule system.")}
