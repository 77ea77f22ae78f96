"""How pages word things: labels for fields, words for values, and refusals fit for people."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from domain.engine.odds import percent
from domain.engine.system import AnySystem
from domain.errors import Problem
from domain.json import Json
from domain.language.labels import LABELS, NO, YES, label_of
from domain.language.text import Language, Text
from domain.mechanics.characters import Kind

_QUOTED = re.compile("(?<=« )[^«»]+(?= »)|(?<=“)[^“”]+(?=”)")
_FRENCH_SPACE = re.compile("(?<=«) | (?=[:;!?»%])")
_OWN_LABELS = {
    "language": Text(fr="Langue", en="Language"),
    "role": Text(fr="Rôle", en="Role"),
    "system": Text(fr="Jeu", en="Game"),
    "confirm": Text(fr="Nom de la campagne", en="Campaign name"),
    "at": LABELS["entry"],
}
_MISSING = Text(fr="À compléter : {field}.", en="Still needed: {field}.")
_PERCENT = Text(fr="{number} %", en="{number}%")
_WORDS = {
    "success": Text(fr="réussite", en="success"),
    "failure": Text(fr="échec", en="failure"),
    **{kind.value: kind.text for kind in Kind},
}


class Speech:
    """`sheets` gives the characters that the reader may see, when one has to be named."""

    def __init__(
        self,
        language: Language,
        system: AnySystem | None = None,
        sheets: Callable[[], Mapping[str, Json]] = dict,
    ) -> None:
        self.language, self.system, self._sheets = language, system, sheets

    def __call__(self, text: Text, /, **values: object) -> str:
        return self.spaced(text.say(self.language, **values))

    def spaced(self, text: str) -> str:
        """French punctuation never starts a line."""
        return _FRENCH_SPACE.sub("\u00a0", text) if self.language == "fr" else text

    def name(self, character: str) -> str:
        sheet = self._sheets().get(character)
        return sheet["name"] if sheet else character

    def label(self, field: str, within: str = "") -> str:
        return self._label(field, within) or field.replace("_", " ").capitalize()

    def _label(self, field: str, within: str = "") -> str | None:
        text = label_of(self.system, field, within) if self.system else LABELS.get(field)
        text = text or _OWN_LABELS.get(field) or self._word(field)
        return capital(self(text)) if text else None

    def _word(self, value: str) -> Text | None:
        words = (word for group in self.system.words for word in group) if self.system else ()
        return next((word.text for word in words if word.value == value), _WORDS.get(value))

    def caption(self, type_: str) -> str:
        command = self.system.commands.get(type_) if self.system else None
        return self(command.caption) if command else ""

    def condition(self, name: str) -> str:
        word = self.system.condition(name) if self.system else None
        return self(word.text) if word else name

    def die(self, name: str) -> str:
        """Dice may bear a character's id, or the seq of the entry that they were drawn for."""
        name = name.rpartition("/")[2]
        owner, _, own = name.rpartition(".")
        if known := self._label(name):
            return known
        whose = self.name(owner) if owner in self._sheets() else self._label(owner) or owner
        return f"{whose} · {self.label(own)}" if owner else self.label(name)

    def value(self, value: Any) -> str:
        if value is None or value in ([], {}, ""):
            return "—"
        if isinstance(value, bool):
            return self(YES if value else NO)
        if isinstance(value, int):
            return str(value).replace("-", "−")
        if isinstance(value, dict):
            return ", ".join(f"{self.path(key)} {self.value(item)}" for key, item in value.items())
        if isinstance(value, list | tuple):
            return ", ".join(map(self.value, value))
        word = self._word(value)
        return self(word) if word else self.name(value)

    def path(self, path: str, within: str = "") -> str:
        """A field at any depth, such as `weapons.spear.damage`."""
        if known := self._label(path, within):
            return known
        head, _, rest = path.partition(".")
        if head == "conditions":
            return f"{self.label('condition')} › {self.condition(rest)}"
        if head in ("changes", "rules"):
            return self.path(rest, within)
        if head == "dice":
            return self.die(re.sub(r"\.[0-9]+$", "", rest))
        middle, _, last = rest.rpartition(".")
        steps = [head, middle, last] if self._label(last) else [head, rest]
        return " › ".join(self._label(step, within) or self.name(step) for step in steps if step)

    def signed(self, number: int | float) -> str:
        return self.decimal(number, "+")

    def decimal(self, number: int | float, sign: str = "") -> str:
        said = format(round(number, 1) + 0, f"{sign}.1f" if isinstance(number, float) else sign)
        return said.replace("-", "−").replace(".", "," if self.language == "fr" else ".")

    def percent(self, chance: str | float) -> str:
        return self(_PERCENT, number=percent(Fraction(chance)))

    def missing(self, field: str, within: str = "") -> str:
        return self(_MISSING, field=self.path(field, within))

    def refusal(self, problem: Problem, within: str = "", words: Mapping[str, str] = {}) -> str:
        """The problem's own sentence, with labels in place of the names of fields and commands.

        `words` gives the labels of other names that it may quote.
        """
        field = problem.extra.get("field")
        if field and problem.phrase.say("en").endswith("” is missing."):
            return self.missing(field, within)
        return self.labelled(problem.detail, field, within, words)

    def conflict(self, detail: str) -> str:
        """One with a character who would not exist can only quote their id."""
        return self.labelled(detail, words={id_: self.name(id_) for id_ in self._sheets()})

    def labelled(
        self,
        sentence: str,
        field: str | None = None,
        within: str = "",
        words: Mapping[str, str] = {},
    ) -> str:
        def label(quoted: re.Match[str]) -> str:
            name = quoted[0]
            if name in words and (name != field or "." in name):
                return words[name]
            if name == field:
                return self.path(name, within)
            known = self._label(name, within) or self.caption(name)
            is_a_die = "." in name and name.partition(".")[0] in self._sheets()
            return known or (self.die(name) if is_a_die else name)

        return self.spaced(_QUOTED.sub(label, sentence))


def capital(text: str) -> str:
    return text if re.fullmatch("d[0-9]+", text) else text[:1].upper() + text[1:]
