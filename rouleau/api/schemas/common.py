"""How schemas are named, joined, and loosened for the table view."""

from __future__ import annotations

import re
from collections.abc import Iterable

from domain.json import Json

REDACTED = "The table view may leave out a field that is not required, or make a text null."
TEXT: Json = {"type": "string"}
SEQS: Json = {"type": "array", "items": {"type": "integer"}}


def ref(name: str) -> Json:
    return {"$ref": f"#/components/schemas/{name}"}


def schema_name(*parts: str) -> str:
    words = re.findall(r"[^\W_]+", " ".join(parts))
    return "".join(word[0].upper() + word[1:] for word in words)


def any_of(names: Iterable[str], description: str) -> Json:
    return {"anyOf": [ref(name) for name in names], "description": description}


def one_of_by_type(names: dict[str, str]) -> Json:
    """The union of those schemas, each given under the `type` that selects it."""
    mapping = {type_: ref(name)["$ref"] for type_, name in names.items()}
    return {
        "oneOf": [ref(name) for name in dict.fromkeys(names.values())],
        "discriminator": {"propertyName": "type", "mapping": mapping},
    }


def strictest_first(schemas: dict[str, Json]) -> list[str]:
    """Their names, ordered for a client that takes the first member of a union that fits."""
    return sorted(schemas, key=lambda name: -len(schemas[name].get("required", ())))


def redactable(schema: Json) -> Json:
    """The schema with every field optional, and every name nullable, as the table view needs."""
    schema = {key: value for key, value in schema.items() if key != "required"}
    if "properties" in schema:
        fields = schema["properties"].items()
        schema["properties"] = {name: nullable_if_text(redactable(field)) for name, field in fields}
    if "anyOf" in schema:
        schema["anyOf"] = [redactable(choice) for choice in schema["anyOf"]]
    for key in ("items", "additionalProperties"):
        if isinstance(schema.get(key), dict):
            schema[key] = redactable(schema[key])
    return schema


def nullable_if_text(schema: Json) -> Json:
    return {"anyOf": [schema, {"type": "null"}]} if schema.get("type") == "string" else schema
