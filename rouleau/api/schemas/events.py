"""A schema for each domain event."""

from __future__ import annotations

from domain.engine.events import EVENT_TYPES, DomainEvent
from domain.history.entries import Revised
from domain.json import Json
from domain.rules import PACKAGES
from rouleau.api.schemas.common import (
    REDACTED,
    SEQS,
    TEXT,
    any_of,
    nullable_if_text,
    redactable,
    schema_name,
)
from rouleau.application.json_schemas import schema_of_struct


def event_schemas() -> dict[str, Json]:
    """Of the events defined so far, so load the rule systems first."""
    topics = [topic for topic in sorted(EVENT_TYPES) if topic.rpartition(".")[0] in ("", *PACKAGES)]
    last_of_type = {_type(topic): topic for topic in topics}
    found = {
        schema_name(topic, "event"): _event(EVENT_TYPES[topic], topic != last_of_type[_type(topic)])
        for topic in topics
    }
    return found | {"Event": any_of(found, f"A domain event. {REDACTED}")}


def _type(topic: str) -> str:
    return topic.rpartition(".")[2]


def _event(event: type[DomainEvent], another_follows: bool) -> Json:
    schema = redactable(schema_of_struct(event))
    if another_follows:
        schema = _requiring_first_field(schema)
    own = {"entries": SEQS} if event is Revised else schema["properties"]
    fields = {
        "type": TEXT | {"const": _type(event.topic)},
        "character": nullable_if_text(TEXT),
    } | own
    return schema | {"properties": fields, "required": ["type", *schema.get("required", ())]}


def _requiring_first_field(schema: Json) -> Json:
    """Tells it from another system's event of that type. Old entries may lack the later fields."""
    if not (fields := schema.get("properties")):
        return schema
    first = next(iter(fields))
    inner = {first: _requiring_first_field(fields[first])}
    return schema | {"properties": fields | inner, "required": [first]}
