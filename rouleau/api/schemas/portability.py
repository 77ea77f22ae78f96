"""Rewrites a schema in the forms that client generators read well."""

from __future__ import annotations

import json
from typing import Any

from domain.json import Json

_ONE_SCHEMA = ("items", "additionalProperties")
_LISTS_OF_SCHEMAS = ("anyOf", "oneOf", "allOf")


def portable(schema: Json) -> Json:
    schema = _with_plain_list(_with_plain_map(_with_default_in_words(schema)))
    for key, inner in schema.items():
        if key in _ONE_SCHEMA and isinstance(inner, dict):
            schema[key] = portable(inner)
        elif key in _LISTS_OF_SCHEMAS:
            schema[key] = [portable(one) for one in inner]
        elif key == "properties":
            schema[key] = {name: portable(one) for name, one in inner.items()}
    return schema


def _with_default_in_words(schema: Json) -> Json:
    """Given a `default`, one generator makes the field required, and another always sends it."""
    rest = {key: value for key, value in schema.items() if key != "default"}
    if _goes_without_saying(default := schema.get("default")):
        return rest
    said = f"By default, `{json.dumps(default, ensure_ascii=False)}`."
    return rest | {"description": f"{rest.get('description', '')} {said}".lstrip()}


def _goes_without_saying(default: Any) -> bool:
    return default in (None, False, "", [], {})


def _with_plain_list(schema: Json) -> Json:
    """A tuple keeps its length and its types, and loses which type stands where."""
    if "prefixItems" not in schema:
        return schema
    rest = {key: value for key, value in schema.items() if key != "prefixItems"}
    types = list({json.dumps(one): one for one in schema["prefixItems"]}.values())
    return rest | {"items": {"anyOf": types} if types[1:] else types[0]}


def _with_plain_map(schema: Json) -> Json:
    if "patternProperties" not in schema:
        return schema
    [(pattern, values)] = schema["patternProperties"].items()
    rest = {key: value for key, value in schema.items() if key != "patternProperties"}
    keys = schema.get("propertyNames", {}) | {"pattern": pattern}
    return rest | {"additionalProperties": values, "propertyNames": keys}
