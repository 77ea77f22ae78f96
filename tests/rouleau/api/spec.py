"""Holds real answers to the OpenAPI document, more strictly than it asks of clients."""

import re
from functools import cache

import jsonschema_rs

from rouleau.api.openapi import document
from rouleau.api.routes import ROUTES


@cache
def published():
    return document(ROUTES)


def operations():
    """Each operation's method, path and description."""
    for path, methods in published()["paths"].items():
        for method, operation in methods.items():
            yield method.upper(), path, operation


def _closed(node):
    """A field that the document does not name is a fault here."""
    if isinstance(node, list):
        return [_closed(item) for item in node]
    if not isinstance(node, dict):
        return node
    closed = {key: _closed(value) for key, value in node.items()}
    if node.get("type") == "object" and "properties" in node:
        closed.setdefault("additionalProperties", False)
    return closed


@cache
def _validator(name):
    components = {"schemas": _closed(published()["components"]["schemas"])}
    return jsonschema_rs.Draft202012Validator({"$ref": name, "components": components})


def fits(name, value):
    return _validator(f"#/components/schemas/{name}").is_valid(value)


def check(name, value):
    _validator(f"#/components/schemas/{name}").validate(value)


def check_answer(response):
    """An httpx hook."""
    request = response.request
    described = next(
        (
            methods.get(request.method.lower())
            for path, methods in published()["paths"].items()
            if re.fullmatch(re.sub(r"{\w+}", "[^/]+", path), request.url.path)
        ),
        None,
    )
    if described is None:
        return
    if str(response.status_code) not in described["responses"]:
        raise AssertionError(f"{request} gave {response.status_code}: {response.read()}")
    answer = described["responses"][str(response.status_code)]
    if "$ref" in answer:
        answer = published()["components"]["responses"][str(response.status_code)]
    if "content" in answer:
        media_type = response.headers["content-type"].partition(";")[0]
        if name := answer["content"][media_type].get("schema", {}).get("$ref"):
            response.read()
            _validator(name).validate(response.json())
