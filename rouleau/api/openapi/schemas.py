"""Short ways to write JSON Schema, and to get it from the types of the domain."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import msgspec
from pydantic import BaseModel

from domain.json import Json

TEXT: Json = {"type": "string"}
WHOLE: Json = {"type": "integer"}
NUMBER: Json = {"type": "number"}
FLAG: Json = {"type": "boolean"}
OBJECT: Json = {"type": "object"}
ANYTHING: Json = {}
TIME: Json = TEXT | {"format": "date-time"}
_NULL: Json = {"type": "null"}
_NOT_SCHEMAS = ("default", "const", "enum")


def ref(name: str) -> Json:
    return {"$ref": f"#/components/schemas/{name}"}


def record(required: Json, optional: Json | None = None, about: str | None = None) -> Json:
    """Left open, since a later release may add fields."""
    schema = OBJECT | {"properties": required | (optional or {}), "required": list(required)}
    return told(schema, about) if about else schema


def told(schema: Json, about: str) -> Json:
    return schema | {"description": about}


def maybe(schema: Json) -> Json:
    return schema if _NULL in schema.get("anyOf", ()) else {"anyOf": [schema, _NULL]}


def list_of(schema: Json) -> Json:
    return {"type": "array", "items": schema}


def map_of(schema: Json) -> Json:
    return OBJECT | {"additionalProperties": schema}


def word(*choices: str) -> Json:
    return TEXT | {"enum": list(choices)}


def any_of(names: Iterable[str], about: str) -> Json:
    return told({"anyOf": [ref(name) for name in names]}, about)


def of_model(model: type[BaseModel]) -> Json:
    return _standing_alone(model.model_json_schema())


def of_struct(struct: type[msgspec.Struct]) -> Json:
    return _standing_alone(msgspec.json.schema(struct))


def _standing_alone(schema: Json) -> Json:
    """With what it refers to written in place, and without the names of Python classes."""
    definitions = schema.pop("$defs", {})

    def expand(node: Any, is_schema: bool = True) -> Any:
        if isinstance(node, list):
            return [expand(item) for item in node]
        if not isinstance(node, dict):
            return node
        if not is_schema:
            return {name: expand(value) for name, value in node.items()}
        if "$ref" in node:
            node = definitions[node["$ref"].rpartition("/")[2]] | node
        return {
            key: value if key in _NOT_SCHEMAS else expand(value, key != "properties")
            for key, value in node.items()
            if key not in ("$ref", "title", "discriminator")
        }

    expanded: Json = expand(schema)
    return expanded
