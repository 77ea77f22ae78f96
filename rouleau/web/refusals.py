"""Refusals worded for a page, which shows labels where the API has the names of fields."""

from __future__ import annotations

from collections.abc import Mapping

from domain.errors import MissingField, Problem
from domain.language.quotes import say_with_labels
from domain.language.text import Phrase, Text
from rouleau.formats.formatter import Formatter

_MISSING = Text(fr="À compléter : {field}.", en="Still needed: {field}.")


def missing_text(formatter: Formatter, field: str, command_type: str = "") -> str:
    return formatter(_MISSING, field=formatter.path(field, command_type))


def refusal_text(
    formatter: Formatter, problem: Problem, command_type: str = "", labels: Mapping[str, str] = {}
) -> str:
    """Why a request was refused. `labels` are for names that only its form knows."""
    field = problem.extra.get("field")
    if field and isinstance(problem, MissingField):
        return missing_text(formatter, field, command_type)

    def label(name: str) -> str:
        if name in labels and (name != field or "." in name):
            return labels[name]
        if name == field:
            return formatter.path(name, command_type)
        return _label(formatter, name, command_type)

    said = say_with_labels(problem.phrase, label, formatter.language, problem.conceals)
    return formatter.spaced(said or problem.detail)


def conflict_text(formatter: Formatter, reason: Phrase) -> str:
    """Why an entry is in conflict. A character who would not exist is quoted by their id."""

    def label(name: str) -> str:
        return formatter.name_of(name) or _label(formatter, name)

    return formatter.spaced(say_with_labels(reason, label, formatter.language))


def _label(formatter: Formatter, name: str, command_type: str = "") -> str:
    """The label of a field, of a command or of a character's die; any other name as it is."""
    owner, dot, _ = name.partition(".")
    known = formatter.known_label(name, command_type) or formatter.caption(name)
    return known or (formatter.die(name) if dot and formatter.name_of(owner) else name)
