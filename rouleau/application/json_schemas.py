"""The JSON Schema of a command's model, or of an event's or a result's struct."""

from __future__ import annotations

from typing import Any

import msgspec
from pydantic import BaseModel

from domain.json import Json

_NOT_SCHEMAS = ("default", "const", "enum")


def schema_of_model(model: type[BaseModel]) -> Json:
    return _standing_alone(model.model_json_schema())


def schema_of_struct(struct: type[msgspec.Struct]) -> Json:
    return _standing_alone(msgspec.json.schema(struct))


def _standing_alone(schema: Json) -> Json:
    """The schema with its references written in place, and without Python classes' names."""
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
