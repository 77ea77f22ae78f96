"""The types that commands are made of, with the limits that hold everywhere."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from enum import StrEnum
from functools import cache, reduce
from operator import or_
from types import GenericAlias, UnionType
from typing import Annotated, Any, Self, TypeVar, Union, get_args, get_origin

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    GetCoreSchemaHandler,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    create_model,
)
from pydantic_core import PydanticKnownError, core_schema

from domain.language.names import name_key, printable, unknown
from domain.language.text import Phrase, Text
from domain.visibility.markers import Mark

LARGEST = 1_000_000
LONGEST_NAME = 100
LONGEST_TEXT = 10_000
MOST_CHARACTERS = 2_000
MOST_IN_ENCOUNTER = 200

_BAD_CHARACTER = Text(
    fr="ce texte contient un caractère nul ou mal codé",
    en="this text holds a NUL or a badly encoded character",
)
_BLANK = Text(fr="ce nom est vide", en="this name is blank")
_TWICE = Text(fr="« {name} » y figure deux fois", en="“{name}” is there twice")
_WORD = Text(fr="mot", en="word")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class Malformed(ValueError):
    """Raised by a validator, so that the refusal can name the field."""

    def __init__(self, phrase: Phrase) -> None:
        super().__init__(phrase.say("en"))
        self.phrase = phrase


class NotAWord(Malformed):
    """Raised for a value that is none of the fixed words. Another union member may accept it."""


class Model(BaseModel):
    """The base of all input: frozen, and refusing unknown fields."""

    # The last two keep the command line quick to start.
    model_config = ConfigDict(
        frozen=True, extra="forbid", defer_build=True, protected_namespaces=()
    )


def _storable(text: str) -> str:
    if _UNSTORABLE.search(text):
        raise Malformed(_BAD_CHARACTER())
    return text


def _tidy(name: str) -> str:
    name = unicodedata.normalize("NFC", _storable(name)).strip()
    if not name:
        raise Malformed(_BLANK())
    if len(name) > LONGEST_NAME:
        # Normalising can lengthen it, and what is recorded must parse again.
        raise PydanticKnownError("string_too_long", {"max_length": LONGEST_NAME})
    return name


def _resolved(name: str, info: ValidationInfo) -> str:
    resolve: Callable[[str], str] | None = info.context
    return resolve(name) if resolve else name


V = TypeVar("V")


def distinct(names: V) -> V:
    """Refuses a list or a map that holds one name twice."""
    seen = set()
    for name in names:  # type: ignore[attr-defined]
        if name_key(name) in seen:
            raise Malformed(_TWICE(name=name))
        seen.add(name_key(name))
    return names


def _losing_no_key(given: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    read = validate(given)
    if len(read) < len(given):
        distinct([key for name, value in given.items() for key in validate({name: value})])
    return read


EachKeyOnce = WrapValidator(_losing_no_key)
"""For a map whose keys are tidied or resolved: two spellings of one key must not become one."""


def whole(least: int = -LARGEST, most: int = LARGEST) -> Any:
    """For `Annotated[int, whole(1, 6)]`: a whole number within bounds, which `true` is not."""
    return Field(strict=True, ge=least, le=most)


Flag = Annotated[bool, Field(strict=True)]
Number = Annotated[int, whole()]
Natural = Annotated[int, whole(0)]
Positive = Annotated[int, whole(1)]
Seq = Annotated[int, whole(1, 2**31 - 1)]
Prose = Annotated[str, Field(strict=True, max_length=LONGEST_TEXT), AfterValidator(_storable)]
Label = Annotated[
    str, Field(strict=True, min_length=1, max_length=LONGEST_NAME), AfterValidator(_tidy)
]
FreeText = Annotated[Prose, Mark.FREE_TEXT]
"""A person's own words, such as a note or a reason."""
Title = Annotated[Label, Mark.FREE_TEXT, Mark.TITLE]
"""A name that a person makes up, where a `Label` may also be one to look up."""
KeyTitle = Annotated[Title, Mark.NAME]
"""A title that later commands find its bearer by, such as a character's name."""
FormulaText = Annotated[Prose, Mark.FORMULA]
Remark = Annotated[FreeText | None, Field(exclude_if=lambda text: text is None)]
"""Optional free text that a dump leaves out while there is none, as stored sheets do."""
Named = Annotated[dict[Label, V], EachKeyOnce, AfterValidator(distinct)]
"""A map by name: `Named[Natural]`."""
Ref = Annotated[
    Label,
    Mark.CHARACTER,
    AfterValidator(_resolved),
    Field(json_schema_extra={"x-refers-to": "character"}),
]
"""A character, by name or id. It is the id once parsed."""
Refs = Annotated[
    list[Ref], Field(min_length=1, max_length=MOST_CHARACTERS), AfterValidator(distinct)
]


class Word(StrEnum):
    """An enum of fixed words, stored in English and accepted in either language.

    A member is `WORD = "stored", "French", "English", *other_spellings`.
    """

    text: Text
    spellings: tuple[str, ...]

    def __new__(cls, value: str, fr: str = "", en: str = "", *others: str) -> Self:
        word = str.__new__(cls, value)
        word._value_ = value
        word.text = Text(fr=fr or value, en=en or value.replace("_", " "))
        word.spellings = (value, word.text.fr, word.text.en, *others)
        return word

    @property
    def phrase(self) -> Phrase:
        return self.text()

    @classmethod
    def named(cls, name: str) -> Self | None:
        word: Self | None = _spellings(cls).get(name_key(name))
        return word

    @classmethod
    def _read(cls, name: object) -> Self:
        word = cls.named(name) if isinstance(name, str) and len(name) <= LONGEST_NAME else None
        if word is None:
            raise NotAWord(unknown(_WORD, printable(name), [word.value for word in cls]))
        return word

    @classmethod
    def __get_pydantic_core_schema__(
        cls, source: Any, handler: GetCoreSchemaHandler
    ) -> core_schema.CoreSchema:
        values = core_schema.literal_schema([word.value for word in cls])
        return core_schema.no_info_plain_validator_function(
            cls._read,
            json_schema_input_schema=values,
            serialization=core_schema.plain_serializer_function_ser_schema(
                _value_of, return_schema=values
            ),
        )


def _value_of(word: object) -> object:
    if not isinstance(word, Word):
        # Tells a union to try its other members.
        raise TypeError(word)
    return word.value


@cache
def _spellings(words: type[Word]) -> dict[str, Any]:
    return {name_key(spelling): word for word in words for spelling in word.spellings}


def optional_fields(model: type[BaseModel]) -> dict[str, Any]:
    """A model's fields as changes to merge: all optional, and null removes, at any depth."""
    return {
        name: (
            _loosened(field.rebuild_annotation()) | None,
            Field(None, alias=field.alias, description=field.description),
        )
        for name, field in model.model_fields.items()
    }


def unrequired_fields(model: type[BaseModel]) -> dict[str, Any]:
    """A model's fields, to merge into a copy: none required, and null removes a key of a map."""
    fields: dict[str, Any] = {}
    for name, field in model.model_fields.items():
        annotation: Any = field.annotation
        if get_origin(annotation) is dict:
            key, value = get_args(annotation)
            annotation = GenericAlias(dict, (key, value | None))
        if field.is_required():
            checked = Annotated[(annotation, *field.metadata)] if field.metadata else annotation
            fields[name] = (checked | None, Field(None, description=field.description))
        else:
            fields[name] = (annotation, field)
    return fields


@cache
def changes_to(model: type[BaseModel]) -> type[Model]:
    """The model of a partial update to that model."""
    return create_model(f"{model.__name__}Changes", __base__=Model, **optional_fields(model))


def _loosened(annotation: Any) -> Any:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return Annotated[(_loosened(arguments[0]), *arguments[1:])]
    if origin in (Union, UnionType):
        return reduce(or_, map(_loosened, arguments))
    if origin is dict:
        return dict[arguments[0], _loosened(arguments[1]) | None]  # type: ignore[misc, valid-type]
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return changes_to(annotation)
    return annotation
