"""The OpenAPI document."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from http import HTTPStatus
from importlib.metadata import version

from domain.errors import Problem
from domain.json import Json
from domain.rules import PACKAGES
from rouleau.api.openapi import systems
from rouleau.api.openapi.answers import ANSWERS
from rouleau.api.openapi.reviews import REVIEWS
from rouleau.api.openapi.schemas import TEXT, WHOLE, list_of, of_model, record, ref, told, word
from rouleau.api.operations import ARCHIVE, JSON, Operation, Operations
from rouleau.application.commands.archives import Fork
from rouleau.application.commands.campaigns import NewCampaign
from rouleau.application.commands.members import MemberChanges, NewMember
from rouleau.server import problems
from rouleau.statuses import status_of

_ABOUT = (
    "Campaign state for tabletop role-playing games. A command becomes one entry in its "
    "campaign's log, and any entry can be undone. Later releases may add fields to any answer."
)
_IN_PATH = {
    "campaign": told(TEXT, "The campaign's id."),
    "character": told(TEXT, "A character's id or name."),
    "member": told(TEXT, "A member's id."),
    "seq": told(WHOLE | {"minimum": 1}, "An entry's number."),
}
_HEADERS = {
    "On-Behalf-Of": told(TEXT, "With a GM's token, the id of the member to act as."),
    "Idempotency-Key": told(
        TEXT | {"minLength": 1, "maxLength": 255},
        "The same key from the same token gives the first answer again, and records nothing.",
    ),
    "Last-Event-ID": told(WHOLE | {"minimum": 0}, "The last seq received."),
}
_FILE = told(TEXT | {"format": "binary"}, "JSON Lines, or gzip of it, under any Content-Type.")
_UPLOAD = {"application/octet-stream": {"schema": _FILE}}
_SECURITY = {
    "memberToken": "A member's token, for one campaign.",
    "hostToken": "ROULEAU_HOST_TOKEN. Where none is set, the request must come from the machine.",
}


def document(groups: Iterable[Operations]) -> Json:
    paths: dict[str, Json] = {}
    for group in groups:
        for operation in group.declared:
            methods = paths.setdefault(operation.path.replace(":path", ""), {})
            methods[operation.method.lower()] = {"tags": [group.tag]} | _described(operation)
    bearer = {"type": "http", "scheme": "bearer"}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Rouleau", "version": version("rouleau"), "description": _ABOUT},
        "paths": paths,
        "components": {
            "schemas": _schemas(),
            "responses": {str(status): _refusal(status) for status in error_codes()},
            "securitySchemes": {name: told(bearer, about) for name, about in _SECURITY.items()},
        },
    }


def error_codes() -> dict[int, list[str]]:
    kinds = sorted({(status_of(kind), kind.code) for kind in systems.descendants(Problem)})
    return {status: [code for of, code in kinds if of == status] for status, _ in kinds}


def _described(operation: Operation) -> Json:
    answers = {str(status): _answer(status, what) for status, what in operation.answers.items()}
    refusals = {str(one): {"$ref": f"#/components/responses/{one}"} for one in _refusals(operation)}
    needs = "memberToken" if operation.is_seated else "hostToken"
    described: Json = {
        "operationId": operation.handler.__name__,
        "summary": operation.handler.__doc__,
        "security": [] if operation.access == "anyone" else [{needs: []}],
        "parameters": list(_parameters(operation)),
        "responses": answers | refusals,
    }
    if operation.access == "gm":
        described["description"] = "For a GM only."
    if operation.body:
        content = _UPLOAD if operation.body == ARCHIVE else _content(operation.body)
        described["requestBody"] = {"required": True, "content": content}
    return described


def _refusals(operation: Operation) -> list[int]:
    statuses = {400, *operation.refusals}
    if operation.access != "anyone":
        statuses |= {401, 403, 422, 503}
    when = {404: operation.is_seated, 413: operation.body, 429: operation.metered}
    return sorted(statuses | {status for status, applies in when.items() if applies})


def _parameters(operation: Operation) -> Iterator[Json]:
    for name in re.findall(r"{(\w+)", operation.path):
        yield _parameter(name, "path", _IN_PATH[name], required=True)
    query = of_model(operation.query)
    for name, schema in query["properties"].items():
        # A query says null by leaving the name out.
        schema |= schema.pop("anyOf", [{}])[0]
        yield _parameter(name, "query", schema, name in query.get("required", ()))
    for name in (*operation.headers, *(["On-Behalf-Of"] if operation.is_seated else [])):
        yield _parameter(name, "header", _HEADERS[name])


def _parameter(name: str, place: str, schema: Json, required: bool = False) -> Json:
    bare = {k: v for k, v in schema.items() if k != "description" and v is not None}
    about = {"description": schema["description"]} if "description" in schema else {}
    return {"name": name, "in": place, "required": required, "schema": bare} | about


def _answer(status: int, what: str | tuple[str, ...] | None) -> Json:
    return {"description": HTTPStatus(status).phrase} | (
        {"content": _content(what)} if what else {}
    )


def _content(what: str | tuple[str, ...]) -> Json:
    if isinstance(what, str):
        return {JSON: {"schema": ref(what)}}
    return {media_type: {} for media_type in what}


def _refusal(status: int) -> Json:
    codes = error_codes()[status]
    schema = ref("Problem") | {"properties": {"code": word(*codes)}}
    refusal: Json = {
        "description": f"{HTTPStatus(status).phrase}: {', '.join(codes)}.",
        "content": {problems.MEDIA_TYPE: {"schema": schema}},
    }
    if status in (429, 503):
        refusal["headers"] = {"Retry-After": {"required": True, "schema": told(WHOLE, "Seconds.")}}
    return refusal


def _schemas() -> dict[str, Json]:
    models = (NewCampaign, NewMember, MemberChanges, Fork)
    bodies = {model.__name__: of_model(model) for model in models}
    bodies["NewCampaign"]["properties"]["system"] = word(*PACKAGES)
    # Events come first: they load every system, and so every result.
    of_systems = systems.event_schemas() | systems.result_schemas() | systems.command_schemas()
    return bodies | {"Problem": _problem()} | ANSWERS | REVIEWS | of_systems


def _problem() -> Json:
    codes = [code for codes in error_codes().values() for code in codes]
    detail = told(TEXT, "The cause, for a person, in the campaign's language.")
    return record(
        {"type": TEXT, "title": TEXT, "status": WHOLE, "code": word(*codes), "detail": detail},
        {
            "field": told(TEXT, "The field, parameter or header at fault."),
            "position": told(WHOLE, "Where in the formula."),
            "plan": told(ref("Plan"), "With `conflict`: what `cascade` would carry out."),
            "seq": told(WHOLE, "With `stale`, the last entry. With `bad_archive`, the bad one."),
            "line": told(WHOLE, "Where in the archive."),
            "cause": told(TEXT, "What is wrong with the archive."),
            "retry_after": told(WHOLE, "Seconds."),
            "allowed": told(list_of(TEXT), "The methods that this address takes."),
        },
        "RFC 9457.",
    )
