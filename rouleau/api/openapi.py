"""The OpenAPI document: FastAPI's, completed with refusals, bodies and the rule systems' types."""

from __future__ import annotations

from collections.abc import Iterable
from copy import copy
from http import HTTPStatus
from importlib.metadata import version

from fastapi.openapi.constants import REF_TEMPLATE
from fastapi.openapi.utils import get_openapi
from fastapi.routing import APIRoute
from pydantic import TypeAdapter

from domain.errors import Problem
from domain.json import Json
from domain.rules import PACKAGES
from rouleau.api.dependencies import MEMBER_TOKEN
from rouleau.api.responses import server
from rouleau.api.route_docs import text_parameter
from rouleau.api.schemas.commands import command_schemas
from rouleau.api.schemas.common import ref
from rouleau.api.schemas.entries import entry_schemas
from rouleau.api.schemas.events import event_schemas
from rouleau.api.schemas.portability import portable
from rouleau.api.schemas.results import result_schemas
from rouleau.api.schemas.sheets import sheet_schemas
from rouleau.application.commands.admin import AdminChanges
from rouleau.application.commands.archives import Fork
from rouleau.application.commands.batches import Batch
from rouleau.application.commands.campaigns import CampaignChanges, NewCampaign
from rouleau.application.commands.members import MemberChanges, NewMember
from rouleau.application.commands.redactions import NewRedaction
from rouleau.application.json_schemas import descendants, schema_of_model
from rouleau.server.problems import MEDIA_TYPE
from rouleau.statuses import status_of

_BODIES = (
    NewCampaign,
    CampaignChanges,
    NewMember,
    MemberChanges,
    Fork,
    Batch,
    NewRedaction,
    AdminChanges,
)
_ON_BEHALF_OF = "The member that a GM acts as: their id, or `external:` and their external id."
_ABOUT = (
    "Campaign state for tabletop role-playing games. A command becomes one entry in its "
    "campaign's log, and any entry can be undone. Later releases may add fields to any answer."
)


def error_codes() -> dict[int, list[str]]:
    kinds = sorted({(status_of(kind), kind.code) for kind in descendants(Problem)})
    return {status: [code for of, code in kinds if of == status] for status, _ in kinds}


def document(routes: Iterable[APIRoute]) -> Json:
    described = get_openapi(
        title="Rouleau",
        version=version("rouleau"),
        description=_ABOUT,
        routes=[_without_head(route) for route in routes],
    )
    for operation in (one for path in described["paths"].values() for one in path.values()):
        if {MEMBER_TOKEN: []} in operation.get("security", ()):
            operation["parameters"] = [
                text_parameter("campaign", "path", "The campaign's id."),
                *operation.get("parameters", ()),
                text_parameter("On-Behalf-Of", "header", _ON_BEHALF_OF),
            ]
    components, codes = described["components"], error_codes()
    problem = TypeAdapter(server.Problem).json_schema(ref_template=REF_TEMPLATE)
    components["schemas"] = problem.pop("$defs") | components["schemas"]
    problem["properties"]["code"]["enum"] = [code for some in codes.values() for code in some]
    bodies = {model.__name__: schema_of_model(model) for model in _BODIES}
    bodies["NewCampaign"]["properties"]["system"] = {"type": "string", "enum": list(PACKAGES)}
    bodies["Batch"]["properties"]["commands"]["items"] = {
        "type": "object",
        "description": "A `Command`. It may have a `label`, and labels in place of seqs.",
        "properties": {"type": {"type": "string"}, "label": {"type": "string"}},
        "required": ["type"],
        "additionalProperties": True,
    }
    # Commands come first: listing them imports the modules that define events and results.
    schemas = components["schemas"] | {"Problem": problem} | bodies | command_schemas()
    schemas |= event_schemas() | result_schemas()
    schemas |= entry_schemas(schemas) | sheet_schemas(schemas)
    components["schemas"] = {name: portable(schema) for name, schema in schemas.items()}
    components["responses"] = {str(status): _refusal(status, codes[status]) for status in codes}
    return described


def _without_head(route: APIRoute) -> APIRoute:
    """HEAD would be listed as a second operation with the same id."""
    described = copy(route)
    described.methods = set(route.methods or ()) - {"HEAD"}
    return described


def _refusal(status: int, codes: list[str]) -> Json:
    schema = ref("Problem") | {"properties": {"code": {"type": "string", "enum": codes}}}
    refusal: Json = {
        "description": f"{HTTPStatus(status).phrase}: {', '.join(codes)}.",
        "content": {MEDIA_TYPE: {"schema": schema}},
    }
    if status in (429, 503):
        seconds = {"type": "integer", "description": "Seconds."}
        refusal["headers"] = {"Retry-After": {"required": True, "schema": seconds}}
    return refusal
