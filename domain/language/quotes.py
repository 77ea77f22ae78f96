"""Puts labels in place of the names that a phrase quotes, for readers who never see those names.

A template quotes a field, a command, an option or a die as the API spells it: “{field}”, “dice”.
The quotes are found in the template, so nothing that a person typed is searched or changed.
"""

from __future__ import annotations

import re
from collections.abc import Callable

from domain.language.text import Conceals, Language, Phrase, Text

_QUOTED = re.compile("(?<=« )[^«»]+(?= »)|(?<=“)[^“”]+(?=”)")


def say_with_labels(
    phrase: Phrase,
    label: Callable[[str], str],
    language: Language,
    conceals: Conceals | None = None,
) -> str:
    """As `Phrase.say`, with each quoted name passed through `label`."""
    values = {
        slot: say_with_labels(value, label, language, conceals)
        if isinstance(value, Phrase)
        else value
        for slot, value in phrase.values.items()
    }

    def say(template: str) -> str:
        return Phrase(Text(fr=template, en=template), values).say(language, conceals)

    def as_slot(quoted: re.Match[str]) -> str:
        slot, name = f"quoted_{len(values)}", say(quoted[0])
        values[slot] = name and label(name)
        return f"{{{slot}}}"

    return say(_QUOTED.sub(as_slot, phrase.text.fr if language == "fr" else phrase.text.en))
