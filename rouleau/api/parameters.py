"""Parameters of the URL and the headers, read as strictly as commands are."""

from __future__ import annotations

import re
from collections import Counter
from typing import Annotated, Any
from urllib.parse import parse_qsl, quote, urlencode

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from pydantic import BeforeValidator, ConfigDict, Field

from domain.engine.fields import Flag, Model, whole
from domain.engine.validation import refusal_of, require_fields
from domain.errors import Invalid
from domain.language.names import printable
from domain.language.text import Text

_TWICE = Text(fr="« {name} » est donné deux fois.", en="“{name}” is given twice.")
_NOT_UTF8 = Text(
    fr="Les paramètres de l'adresse ne sont pas en UTF-8.", en="The query string is not UTF-8."
)
_DIGITS = re.compile("-?[0-9]{1,100}")
_SWITCHES = {"true": True, "1": True, "false": False, "0": False}


def _number(written: Any) -> Any:
    return int(written) if isinstance(written, str) and _DIGITS.fullmatch(written) else written


IN_DIGITS = BeforeValidator(_number)
Count = Annotated[int, whole(0, 2**31 - 1), IN_DIGITS]
Ordinal = Annotated[int, whole(1, 2**31 - 1), IN_DIGITS]
AnyNumber = Annotated[int, Field(strict=True), IN_DIGITS]
PageSize = Annotated[int, whole(1, 1000), IN_DIGITS]
Switch = Annotated[Flag, BeforeValidator(lambda given: _SWITCHES.get(str(given).lower(), given))]


class QueryModel(Model):
    """A route's whole query string. With no field, that of a route that takes none."""

    # FastAPI makes Pydantic warn about a model that is only built on the first request.
    model_config = ConfigDict(defer_build=False)


def require_single(request: Request, *headers: str) -> None:
    for name in headers:
        if len(request.headers.getlist(name)) > 1:
            raise _given_twice(name)


def check_query(request: Request) -> None:
    """Refuses what FastAPI would let through: bad UTF-8, and repeated or undeclared names."""
    if not (query := request.scope["query_string"]):
        return
    try:
        pairs = parse_qsl(query.decode(), keep_blank_values=True, errors="strict")
    except UnicodeDecodeError:
        raise Invalid(_NOT_UTF8()) from None
    counts = Counter(name for name, _ in pairs)
    if repeated := [name for name, count in counts.items() if count > 1]:
        raise _given_twice(repeated[0])
    require_fields(_query_model(request), map(printable, counts))


def invalid_parameter(request: Request, failure: RequestValidationError) -> Invalid:
    """FastAPI's complaint about a parameter, worded as one about a command's field would be."""
    # Each location starts with "query", "path" or "header".
    errors = [error | {"loc": error["loc"][1:]} for error in failure.errors()]
    given = {error["loc"][0]: error["input"] for error in errors if error["type"] != "missing"}
    return refusal_of(_query_model(request), errors, given)


def page_link(request: Request, query: QueryModel, **changes: object) -> str:
    """The path of this request, with those changes to its query. None takes a parameter out."""
    values = query.model_dump(exclude_unset=True) | changes
    kept = {name: value for name, value in values.items() if value is not None}
    return f"{quote(request.scope['path'])}?{urlencode(kept)}"


def _query_model(request: Request) -> type[QueryModel]:
    declared = request.scope["route"].dependant.query_params
    return declared[0].field_info.annotation if declared else QueryModel


def _given_twice(name: str) -> Invalid:
    return Invalid(_TWICE(name=printable(name)), field=printable(name))
