"""Checks input against a model, and words what is wrong with it for a person."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from domain.engine.fields import Malformed, NotAWord
from domain.errors import Invalid, MissingField
from domain.language.names import nearest, printable
from domain.language.text import Phrase, Text

M = TypeVar("M", bound=BaseModel)

_MISSING = Text(fr="Il manque le champ « {field} ».", en="The field “{field}” is missing.")
_UNKNOWN = Text(
    fr="Le champ « {field} » n'existe pas.[ Au plus proche : {nearest}.]",
    en="There is no field “{field}”.[ Nearest: {nearest}.]",
)
_WRONG = Text(fr="Champ « {field} » : {why}", en="Field “{field}”: {why}")
_WRONG_AS_A_WHOLE = Text(fr="Demande incorrecte : {why}", en="Bad request: {why}")
_SENTENCE = Text(fr="{phrase}.", en="{phrase}.")
_OBJECT = Text(fr="il faut un objet, avec des champs nommés", en="it must be an object of fields")
_NOT_UNDERSTOOD = Text(fr="cette valeur ne convient pas", en="this value will not do")
_WHY = {
    "int_type": Text(fr="il faut un nombre entier", en="it must be a whole number"),
    "float_type": Text(fr="il faut un nombre", en="it must be a number"),
    "bool_type": Text(fr="il faut true ou false", en="it must be true or false"),
    "string_type": Text(fr="il faut du texte", en="it must be text"),
    "string_unicode": Text(fr="ce texte est mal codé", en="this text is badly encoded"),
    "list_type": Text(fr="il faut une liste", en="it must be a list"),
    "tuple_type": Text(fr="il faut une liste", en="it must be a list"),
    "dict_type": _OBJECT,
    "model_type": _OBJECT,
    "greater_than_equal": Text(fr="il faut au moins {ge}", en="it must be at least {ge}"),
    "less_than_equal": Text(fr="il faut au plus {le}", en="it must be at most {le}"),
    "string_too_short": Text(fr="ce texte est vide", en="this text is empty"),
    "string_too_long": Text(
        fr="il faut au plus {max_length} caractères", en="it takes {max_length} characters at most"
    ),
    "too_short": Text(
        fr="il faut au moins {min_length} {min_length|valeur|valeurs}",
        en="it needs at least {min_length} {min_length|value|values}",
    ),
    "too_long": Text(
        fr="il faut au plus {max_length} {max_length|valeur|valeurs}",
        en="it takes at most {max_length} {max_length|value|values}",
    ),
    "literal_error": Text(fr="il faut choisir parmi {choices}", en="it must be one of {choices}"),
}


def validate(model: type[M], values: object, resolve: Callable[[str], str] | None = None) -> M:
    """Builds the model, or raises `Invalid`. `resolve` turns a character's name into an id."""
    try:
        return model.model_validate(values, context=resolve)
    except ValidationError as failure:
        raise refusal_of(model, failure.errors(include_url=False), values) from None


def refusal_of(model: type[BaseModel], errors: Iterable[ErrorDetails], values: object) -> Invalid:
    """The refusal that names the most telling of Pydantic's errors."""
    error = min(errors, key=_vagueness)
    field = _field_of(error, values)
    kind = MissingField if error["type"] == "missing" else Invalid
    return kind(_explain(model, error, field), field=field)


def require_fields(model: type[BaseModel], names: Iterable[str]) -> None:
    """Refuses a name that is no field of the model, such as that of a field to remove."""
    known = list(_fields_in(model))
    for name in names:
        if name not in known:
            raise Invalid(_UNKNOWN(field=name, nearest=nearest(name, known)), field=name)


def _vagueness(error: ErrorDetails) -> tuple[bool, bool]:
    """Ranks errors, so that the most telling one is reported.

    An unknown field comes first, since a misspelt field also counts as a missing one. In a union, a
    member of the right shape comes before the others.
    """
    cause = error.get("ctx", {}).get("error")
    wrong_shape = error["type"].endswith("_type") or (
        isinstance(cause, NotAWord) and isinstance(error["input"], dict | list | int)
    )
    return error["type"] != "extra_forbidden", wrong_shape


def _field_of(error: ErrorDetails, values: Any) -> str:
    """The path to the fault, without the names that Pydantic gives to a union's members."""
    path = []
    for step in error["loc"]:
        if (isinstance(values, dict) and step in values) or (
            isinstance(values, list) and isinstance(step, int) and step < len(values)
        ):
            values = values[step]  # type: ignore[index]
            path.append(step)
    if error["type"] == "missing":
        path.append(error["loc"][-1])
    return ".".join(printable(step) for step in path)


def _explain(model: type[BaseModel], error: ErrorDetails, field: str) -> Phrase:
    if error["type"] == "missing":
        return _MISSING(field=field)
    if error["type"] == "extra_forbidden":
        inner = model.model_fields.get(str(error["loc"][0]))
        known = _fields_in(inner.annotation if inner else model)
        return _UNKNOWN(field=field, nearest=nearest(printable(error["loc"][-1]), known))
    context = error.get("ctx", {})
    if isinstance(cause := context.get("error"), Malformed):
        why = cause.phrase
    else:
        choices = str(context.get("expected", "")).replace(" or ", ", ").replace("'", "")
        why = _WHY.get(error["type"], _NOT_UNDERSTOOD)(**context, choices=choices)
    if not why.say("en").endswith("."):
        why = _SENTENCE(phrase=why)
    return (_WRONG if field else _WRONG_AS_A_WHOLE)(field=field, why=why)


def _fields_in(annotation: Any) -> Iterator[str]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield from (field.alias or name for name, field in annotation.model_fields.items())
    for argument in get_args(annotation):
        yield from _fields_in(argument)
