"""Blanking a person's name and words for good."""

from typing import Annotated

from fastapi import Query, Response
from pydantic import Field

from rouleau.api.dependencies import LimitedGm, RawBody
from rouleau.api.idempotency import IdempotencyKey, key_parameter
from rouleau.api.parameters import QueryModel, Switch
from rouleau.api.responses.entries import Entry
from rouleau.api.responses.redactions import RedactionPreview
from rouleau.api.route_docs import json_body, member_refusals
from rouleau.api.routing import CAMPAIGN, api_router, json_response
from rouleau.application.commands import redactions
from rouleau.formats.json_reader import parse_json

router = api_router("Members")
_KEY = key_parameter("The same key from the same token gives the entry again, and records none.")


class RedactQuery(QueryModel):
    preview: Switch = Field(False, description="Record nothing, and say what would go.")


@router.post(
    f"{CAMPAIGN}/redactions",
    status_code=201,
    response_model=Entry,
    responses={200: {"model": RedactionPreview, "description": "With `preview`."}}
    | member_refusals(409, 413, 429),
    openapi_extra=json_body("NewRedaction") | {"parameters": [_KEY]},
)
async def redact(
    caller: LimitedGm, body: RawBody, key: IdempotencyKey, query: Annotated[RedactQuery, Query()]
) -> Response:
    """Blank a member's name and words, or the words of some entries, for good. For a GM only."""

    def preview() -> Response:
        return json_response(redactions.preview(caller.authenticate(), parse_json(body)))

    def record() -> Response:
        return json_response(redactions.redact(caller.authenticate(), parse_json(body), key), 201)

    if query.preview:
        return await caller.in_turn(preview)
    return await caller.context.write_queue.run(caller.campaign, record)
