"""The JSON Schema of a command's model, or of an event's or a result's struct."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, TypeVar

import msgspec
from msgspec import inspect
from pydantic import BaseModel

from domain.json import Json

T = TypeVar("T")
_NOT_SCHEMAS = ("default", "const", "enum")


def schema_of_model(model: type[BaseModel]) -> Json:
    return _standing_alone(model.model_json_schema())


def schema_of_struct(struct: type[msgspec.Struct]) -> Json:
    return _standing_alone(msgspec.json.schema(struct))


def schema_as_written(type_: type) -> Json:
    """Of a value that has just been encoded, where a field that has a default is there too."""
    schema = msgspec.json.schema(type_)
    for struct in {one.cls: one for one in _structs_in(inspect.type_info(type_))}.values():
        definition = schema["$defs"][struct.cls.__name__]
        for field in struct.fields:
            omitted = struct.cls.__struct_config__.omit_defaults or _may_be_unset(field)
            if not (field.required or omitted):
                definition["required"].append(field.encode_name)
            definition["properties"][field.encode_name].pop("default", None)
    return _standing_alone(schema)


def descendants(base: type[T]) -> Iterator[type[T]]:
    for child in base.__subclasses__():
        yield child
        yield from descendants(child)


def _may_be_unset(field: inspect.Field) -> bool:
    return field.default is field.default_factory is msgspec.NODEFAULT


def _structs_in(node: object) -> Iterator[inspect.StructType]:
    if isinstance(node, inspect.StructType):
        yield node
    if isinstance(node, inspect.Type | inspect.Field):
        node = msgspec.structs.astuple(node)
    for part in node if isinstance(node, tuple) else ():
        yield from _structs_in(part)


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
