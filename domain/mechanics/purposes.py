"""Checks on the fields of a command with several purposes, each of which takes its own."""

from __future__ import annotations

from typing import TypeVar

from domain.engine.commands import Command
from domain.errors import Invalid
from domain.language.text import Text

T = TypeVar("T")

_MISSING = Text(
    fr="Avec « {purpose} », il faut aussi le champ « {field} ».",
    en="With “{purpose}”, the field “{field}” is needed too.",
)
_NOT_WITH = Text(
    fr="Le champ « {field} » ne sert pas avec « {purpose} » : retirez-le.",
    en="The field “{field}” has no use with “{purpose}”: leave it out.",
)
_ONLY_WITH = Text(
    fr="Le champ « {field} » ne sert qu'avec « {purpose} ».",
    en="The field “{field}” is of use only with “{purpose}”.",
)


def needed(value: T | None, field: str, purpose: str) -> T:
    """The value of a field that this purpose requires."""
    if value is None:
        raise Invalid(_MISSING(field=field, purpose=purpose), field=field)
    return value


def not_with(purpose: str, command: Command, *fields: str) -> None:
    """Refuses these fields, which do not go with the command's purpose."""
    _refuse_any(_NOT_WITH, purpose, command, fields)


def only_with(purpose: str, command: Command, *fields: str) -> None:
    """Refuses these fields, which go only with a purpose that the command lacks."""
    _refuse_any(_ONLY_WITH, purpose, command, fields)


def _refuse_any(text: Text, purpose: str, command: Command, fields: tuple[str, ...]) -> None:
    declared = type(command).model_fields
    for field in fields:
        if getattr(command, field) != declared[field].get_default(call_default_factory=True):
            raise Invalid(text(field=field, purpose=purpose), field=field)
