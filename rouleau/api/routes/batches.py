"""Sending many commands as one."""

from fastapi import Response

from rouleau.api.dependencies import LimitedGm, RawBody
from rouleau.api.idempotency import IdempotencyKey, key_parameter
from rouleau.api.responses.entries import PlayedBatch
from rouleau.api.route_docs import json_body, member_refusals
from rouleau.api.routing import CAMPAIGN, api_router, json_response
from rouleau.application.commands import batches
from rouleau.formats.json_reader import parse_json

router = api_router("Play")
_KEY = key_parameter("The same key from the same token gives the entries again, and records none.")


@router.post(
    f"{CAMPAIGN}/batches",
    status_code=201,
    response_model=PlayedBatch,
    responses=member_refusals(409, 413, 429),
    openapi_extra=json_body("Batch") | {"parameters": [_KEY]},
)
async def send_batch(caller: LimitedGm, body: RawBody, key: IdempotencyKey) -> Response:
    """Send commands that are all recorded, or none. A refusal gives its `index`. For a GM only."""

    def record() -> Response:
        entries = batches.play_batch(caller.authenticate(), parse_json(body), key)
        return json_response({"entries": entries}, 201)

    return await caller.context.write_queue.run(caller.campaign, record)
