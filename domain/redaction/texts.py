"""Finds and replaces free text in commands, events and sentences, by the marks on their types."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import reduce
from typing import Any

from domain.caching import cached_property
from domain.dice.formula_parser import blank_words
from domain.engine.events import EVENT_TYPES
from domain.engine.system import AnySystem
from domain.language.text import BLANK
from domain.visibility.markers import Mark
from domain.visibility.redaction import Marks, marks_of

Replacements = Mapping[str, str]
"""Each text that goes, with what takes its place."""
Rewrite = Callable[[str, Marks], str]

_UNMARKED = Marks()
_SHORT = 3
"""A text of up to this many characters is often a number or a word of the sentence too."""


class TextFinder:
    """Knows where one rule system's commands and events hold free text."""

    def __init__(self, system: AnySystem) -> None:
        self._system = system
        self.sheet = marks_of(system.commands["character.update"])

    def of_command(self, type_: str) -> Marks:
        command = self._system.commands.get(type_)
        return marks_of(command) if command else _UNMARKED

    def of_event(self, type_: str | None) -> Marks:
        """By its topic, or by its name in a view."""
        event = EVENT_TYPES.get(f"{self._system.name}.{type_}") or EVENT_TYPES.get(type_ or "")
        return marks_of(event) if event else self._of_any_event

    @cached_property
    def _of_any_event(self) -> Marks:
        # An event in a format-1 view can lack its type: see `table_view`.
        return reduce(Marks.merged, map(marks_of, EVENT_TYPES.values()))

    def is_on_sheets(self, field: str) -> bool:
        """Whether what a command holds in that field stays on a sheet."""
        return field != "note" and field in self.sheet.fields

    def rewrite(self, value: Any, marks: Marks | None, change: Rewrite) -> Any:
        """The value with each free text passed through `change`. Keys and names stay."""
        if marks is None or Mark.NAME in marks.own:
            return value
        if Mark.SHEET in marks.own:
            marks = self.sheet
        if isinstance(value, list):
            return [self.rewrite(item, marks.items, change) for item in value]
        if isinstance(value, dict):
            return {
                key: self.rewrite(item, marks.fields.get(key, marks.items), change)
                for key, item in value.items()
            }
        is_typed = Mark.FREE_TEXT in marks.own or Mark.FORMULA in marks.own
        return change(value, marks) if is_typed and isinstance(value, str) else value

    def replace(self, value: Any, marks: Marks | None, texts: Replacements) -> Any:
        def change(text: str, own: Marks) -> str:
            # By its field, since the same words may be a formula here and prose there.
            return blank(text, own) if text in texts else text

        return self.rewrite(value, marks, change) if texts else value

    def find(self, value: Any, marks: Marks | None) -> dict[str, Marks]:
        """Each free text in the value, with the marks of its field."""
        found: dict[str, Marks] = {}

        def note(text: str, own: Marks) -> str:
            found[text] = found.get(text, _UNMARKED).merged(own)
            return text

        self.rewrite(value, marks, note)
        return found


def blank(text: str, marks: Marks) -> str:
    """What is left of a text. An empty one means that there is none, and stays so."""
    if Mark.FREE_TEXT not in marks.own:
        return blank_words(text)
    return BLANK if text.strip() else text


def strings_in(value: Any) -> Iterable[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings_in(item)
    elif isinstance(value, str):
        yield value


def replace_strings(value: Any, texts: Replacements) -> Any:
    """For a value of no declared type, such as one side of a change."""
    if isinstance(value, dict):
        return {key: replace_strings(item, texts) for key, item in value.items()}
    if isinstance(value, list):
        return [replace_strings(item, texts) for item in value]
    return texts.get(value, value) if isinstance(value, str) else value


def replace_quotations(sentence: str, texts: Replacements) -> str:
    for text, blanked in texts.items():
        sentence = sentence.replace(f"“{text}”", f"“{blanked}”")
        sentence = sentence.replace(f"« {text} »", f"« {blanked} »")
    return sentence


def replace_words(sentence: str, texts: Replacements) -> str:
    """Replaces each text where it stands as whole words. A short one goes from one place only."""
    for text in sorted(texts, key=len, reverse=True):
        found = text if text in sentence else text.strip()
        starts = list(_places_from_the_end(sentence, found))
        if len(text.strip()) <= _SHORT:
            # A sentence gives a reason or a line of story after a colon.
            starts = ([at for at in starts if sentence.endswith(": ", 0, at)] or starts)[:1]
        for start in starts:
            sentence = sentence[:start] + texts[text] + sentence[start + len(found) :]
    return sentence


def _places_from_the_end(sentence: str, words: str) -> Iterator[int]:
    end = len(sentence)
    while (start := sentence.rfind(words, 0, end)) >= 0:
        end = start + len(words)
        if _splits_word(sentence, start) or _splits_word(sentence, end):
            end -= 1
        else:
            yield start
            end = start


def _splits_word(sentence: str, at: int) -> bool:
    return 0 < at < len(sentence) and sentence[at - 1 : at + 1].isalnum()
