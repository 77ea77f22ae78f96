"""The `Idempotency-Key` header."""

from typing import Annotated

from fastapi import Depends, Request
from pydantic import Field

from domain.engine.fields import Model
from domain.engine.validation import validate
from domain.json import Json
from rouleau.api.parameters import require_single
from rouleau.api.route_docs import text_parameter

_HEADER = "Idempotency-Key"
_LONGEST = 255


class _Key(Model):
    key: str = Field(alias="Idempotency-Key", min_length=1, max_length=_LONGEST)


async def idempotency_key(request: Request) -> str | None:
    key = request.headers.get(_HEADER)
    if key is not None:
        require_single(request, _HEADER)
        validate(_Key, {_HEADER: key})
    return key


def key_parameter(description: str) -> Json:
    return text_parameter(_HEADER, "header", description, minLength=1, maxLength=_LONGEST)


IdempotencyKey = Annotated[str | None, Depends(idempotency_key)]
TOKEN_KEY = {
    "parameters": [
        key_parameter(
            "The same key makes nothing twice. It gives the token again within 10 minutes, if it "
            "has 22 characters or more and the token was never used or revoked. Otherwise the "
            "answer is a 409 with the `id`."
        )
    ]
}
"""For the `openapi_extra` of a route that gives a token."""
