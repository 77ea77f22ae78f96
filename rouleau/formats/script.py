"""Scripts: a YAML or JSON list of commands, or JSON Lines, with labels that stand for seqs."""

from __future__ import annotations

import io
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any, Final

from domain.engine.system import AnySystem
from domain.errors import BadScript, Invalid, Problem
from domain.language.names import printable
from domain.language.text import Phrase, Text
from rouleau.formats.coercion import ANYTHING, coerce, command_type, expected_by
from rouleau.formats.encoding import read_lines
from rouleau.formats.json_reader import first_character, read_json_items
from rouleau.formats.parsing import ParseError, Unquoted
from rouleau.formats.yaml_reader import read_yaml_items

_SAMPLE_SIZE: Final = 2**26
_SEQ_FIELDS: Final = ("entry", "entries", "since", "following", "before", "if_seq")
_SEQ = re.compile("[0-9]{1,100}")
# A script pasted from a chat or a page often comes with its Markdown fence.
_FENCED = re.compile(r"(\s*)```\w*(\n.*\n)```\s*", re.DOTALL)

_AT_LINE = Text(fr="[{name}, ]ligne {line} : {cause}.", en="[{name}, ]line {line}: {cause}.")
_REFUSED_AT = Text(
    fr="[{name}, ]ligne {line} : {sentence} Rien n'a été joué.",
    en="[{name}, ]line {line}: {sentence} Nothing was played.",
)
_AT_INDEX = Text(fr="Commande d'indice {index} : {cause}.", en="Command at index {index}: {cause}.")
_REFUSED_AT_INDEX = Text(
    fr="Commande d'indice {index} : {sentence} Rien n'a été joué.",
    en="Command at index {index}: {sentence} Nothing was played.",
)
_IN_FILE = Text(fr="[{name} : ]{sentence}", en="[{name}: ]{sentence}")
_EMPTY = Text(fr="le script ne contient aucune commande", en="the script holds no command")
_NOT_A_COMMAND = Text(
    fr="un script est une liste de commandes, chacune avec son champ « type »",
    en='a script is a list of commands, each with its "type" field',
)
_BAD_LABEL = Text(fr="une étiquette doit être un texte", en="a label must be text")
_REPEATED_LABEL = Text(
    fr="l'étiquette « {label} » sert déjà[ à la ligne {line}]",
    en='the label "{label}" is already used[ on line {line}]',
)
_UNKNOWN_LABEL = Text(
    fr="aucune commande précédente n'a l'étiquette « [{label}] »[ (au plus proche : {nearest})]",
    en='no earlier command has the label "[{label}]"[ (nearest: {nearest})]',
)
_SEQ_OR_LABEL = Text(
    fr="{seq} est à la fois un numéro d'entrée et une étiquette : écrivez ${seq} pour l'étiquette",
    en="{seq} is both an entry's number and a label: write ${seq} for the label",
)


@dataclass(frozen=True)
class ScriptStep:
    """One command of a script, as it was written, with the line where it starts."""

    line: int
    command: dict[str, Any]
    label: str | None = None
    file: str = field(default="", compare=False)

    def resolved(
        self, labels: Mapping[str, int], system: AnySystem | None = None
    ) -> dict[str, Any]:
        """The command ready to send: values typed as `system` expects, and seqs for labels."""
        type_, expected = coerce(self.command.get("type")), ANYTHING
        if system:
            type_ = command_type(system, type_)
            expected = expected_by(system, type_)
        command: dict[str, Any] = coerce(self.command, expected) | {"type": type_}
        for name in _SEQ_FIELDS:
            value = command.get(name)
            if isinstance(value, list):
                command[name] = [self._seq(item, labels) for item in value]
            elif value is not None:
                command[name] = self._seq(value, labels)
        if isinstance(choices := command.get("choices"), dict):
            command["choices"] = {
                str(self._seq(int(key) if _SEQ.fullmatch(key) else key, labels)): choice
                for key, choice in choices.items()
            }
        return command

    def add_place_to(self, problem: Problem) -> None:
        """Makes the refusal of this step name its line."""
        problem.phrase = _REFUSED_AT(name=self.file, line=self.line, sentence=problem.phrase)
        problem.extra["line"] = self.line

    def refusal(self, cause: Phrase | Text) -> Problem:
        return _refusal(self.line, cause, self.file)

    def _seq(self, value: Any, labels: Mapping[str, int]) -> Any:
        if type(value) is int and labels.get(str(value), value) != value:
            raise self.refusal(_SEQ_OR_LABEL(seq=value))
        if not isinstance(value, str):
            return value
        label = _label(value)
        if label not in labels:
            nearest = get_close_matches(label, labels, cutoff=0.3)
            raise self.refusal(_UNKNOWN_LABEL(label=printable(value), nearest=nearest))
        return labels[label]


class BatchStep(ScriptStep):
    """One command of a batch. It has no file, so its `line` is its index in the list."""

    def add_place_to(self, problem: Problem) -> None:
        problem.phrase = _REFUSED_AT_INDEX(index=self.line, sentence=problem.phrase)
        problem.extra["index"] = self.line

    def refusal(self, cause: Phrase | Text) -> Problem:
        return Invalid(_AT_INDEX(index=self.line, cause=cause), index=self.line)


def batch_steps(commands: Iterable[Any]) -> list[ScriptStep]:
    try:
        return _steps(list(enumerate(commands)), "", BatchStep)
    except ParseError as fault:
        raise BatchStep(fault.line, {}).refusal(fault.cause) from None


def read_script(data: bytes, name: str) -> list[ScriptStep]:
    """The steps of the file of that name. Raises `BadScript`, with the `line` at fault."""
    try:
        text = "\n".join(read_lines(io.BytesIO(data), sample_size=_SAMPLE_SIZE)) + "\n"
    except Problem as problem:
        raise BadScript(_IN_FILE(name=name, sentence=problem.phrase), **problem.extra) from None
    if fenced := _FENCED.fullmatch(text):
        text = fenced[1] + fenced[2]
    try:
        return _steps(_items(text, name.lower()), name)
    except ParseError as fault:
        raise _refusal(fault.line, fault.cause, name) from None


def _items(text: str, name: str) -> list[tuple[int, Any]]:
    """Each item with its line. A text that is not quite JSON may still be YAML's flow style."""
    first = first_character(text)
    if first in ("[", "{"):
        try:
            return list(read_json_items(text))
        except ParseError:
            named_json = name.endswith((".json", ".jsonl", ".ndjson"))
            if named_json or (first == "{" and not name.endswith((".yaml", ".yml"))):
                raise
    return list(read_yaml_items(text))


def _steps(
    items: list[tuple[int, Any]], name: str, kind: type[ScriptStep] = ScriptStep
) -> list[ScriptStep]:
    if not items:
        raise ParseError(1, _EMPTY)
    steps = []
    lines: dict[str, int] = {}
    for line, written in items:
        if not isinstance(written, dict) or "type" not in written:
            raise ParseError(line, _NOT_A_COMMAND)
        command = dict(written)
        label = command.pop("label", None)
        if isinstance(label, Unquoted) and not label:
            label = None
        if label is not None:
            if not isinstance(label, str) or not (label := _label(label)):
                raise ParseError(line, _BAD_LABEL)
            if label in lines:
                first = None if kind is BatchStep else lines[label]
                raise ParseError(line, _REPEATED_LABEL(label=printable(label), line=first))
            lines[label] = line
        steps.append(kind(line, command, label, name))
    return steps


def _label(written: str) -> str:
    return unicodedata.normalize("NFC", written.strip().removeprefix("$"))


def _refusal(line: int, cause: Phrase | Text, name: str = "") -> BadScript:
    return BadScript(_AT_LINE(name=name, line=line, cause=cause), line=line)
