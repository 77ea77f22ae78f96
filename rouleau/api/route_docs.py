"""What a route says of itself in OpenAPI, where FastAPI cannot tell from its signature."""

from __future__ import annotations

from typing import Any

from domain.json import Json
from rouleau.api.schemas.common import TEXT, ref

ANY_FILE = "application/octet-stream"
BYTES = TEXT | {"format": "binary"}
Responses = dict[int | str, dict[str, Any]]


def refusals(*statuses: int) -> Responses:
    """For a route's `responses`. Any request may also be malformed."""
    return {status: {"$ref": f"#/components/responses/{status}"} for status in (400, *statuses)}


def host_refusals(*others: int) -> Responses:
    return refusals(401, 403, 422, 503, *others)


def member_refusals(*others: int) -> Responses:
    return host_refusals(404, *others)


def media_types(*names: str) -> Responses:
    """For a route's `responses`, when its answer is not JSON."""
    content = {name: {"schema": TEXT if name.startswith("text/") else BYTES} for name in names}
    return {200: {"content": content}}


def json_body(schema: str) -> Json:
    """For the `openapi_extra` of a route that reads its JSON body itself."""
    return _request_body("application/json", ref(schema))


def file_body() -> Json:
    return _request_body(ANY_FILE, BYTES)


def _request_body(media_type: str, schema: Json) -> Json:
    return {"requestBody": {"required": True, "content": {media_type: {"schema": schema}}}}


def text_parameter(name: str, place: str, description: str, **limits: int) -> Json:
    """Describes a parameter that is read from the request, and not resolved by FastAPI."""
    where = {"name": name, "in": place, "required": place == "path"}
    return where | {"schema": {"type": "string"} | limits, "description": description}
