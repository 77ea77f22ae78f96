"""Templates, and what each rule system's own says of how to show it."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode

from jinja2 import Environment, FileSystemLoader, TemplateNotFound, Undefined

from domain.language.text import Text
from rouleau.web.speech import Speech, capital

STATIC = Path(__file__).with_name("static")
_GENERIC = "sheets/generic.html"
_HALVES = ("dark", "pale", "tens")
"""The styles of dice that are read as a pair."""


class Look(NamedTuple):
    """A system's sheet template, and the hints that it sets. A field may be `type.field`."""

    template: str
    seldom: frozenset[str] = frozenset()
    """Fields kept under “more options”."""
    usual: frozenset[str] = frozenset()
    """Exceptions to `seldom`."""
    new_names: frozenset[str] = frozenset()
    """Fields that name something which is not yet on a sheet."""
    on_target: frozenset[str] = frozenset()
    """Fields that name something on the target's sheet."""
    peers: frozenset[str] = frozenset()
    """Fields that name another character of the same kind as the one who acts."""
    hostile: frozenset[str] = frozenset()
    """Commands that, like an attack, are aimed at the other side."""
    captions: Mapping[str, Sequence[str]] = {}
    """What each number of a list stands for, or those of a map, as the name of a label."""
    offers: Mapping[str, Mapping[str, Sequence[str]]] = {}
    """Words to suggest for a field, in each language."""
    dice: Mapping[str, str] = {}
    """How some dice are drawn: `bright`, or one of `_HALVES`."""

    @property
    def is_generic(self) -> bool:
        return self.template == _GENERIC

    def style_of(self, die: str) -> str:
        return self.dice.get(die.rpartition("/")[2].rpartition(".")[2], "")

    def throws(self, dice: Iterable[str]) -> list[list[str]]:
        """Names of dice, each on its own but for the halves of one character's pair."""
        throws: list[list[str]] = []
        last_owner = None
        for name in dice:
            owner = name.rpartition(".")[0]
            if owner == last_owner and self.style_of(name) in _HALVES:
                throws[-1].append(name)
            else:
                throws.append([name])
            last_owner = owner
        return throws


@cache
def look_of(system: str) -> Look:
    try:
        template = _templates.get_template(f"sheets/{system}.html")
    except TemplateNotFound:
        return Look(_GENERIC)
    hints: dict[str, Any] = {
        name: frozenset(value.split()) if isinstance(value, str) else value
        for name, value in getattr(template.module, "hints", {}).items()
    }
    return Look(f"sheets/{system}.html", **hints)


def render(template: str, say: Speech, /, **values: object) -> str:
    def worded(fr: str, en: str, /, **slots: object) -> str:
        given = {name: None if isinstance(one, Undefined) else one for name, one in slots.items()}
        return say(Text(fr=fr, en=en), **given)

    return _templates.get_template(template).render(say=say, t=worded, **values)


@cache
def _asset(name: str) -> str:
    """Its address changes with its content, so browsers may keep it for good."""
    return f"/static/{name}?v={hashlib.sha256((STATIC / name).read_bytes()).hexdigest()[:10]}"


def _query(values: Mapping[str, object]) -> str:
    given = {name: value for name, value in values.items() if value not in (None, "")}
    return f"?{urlencode(given, doseq=True)}" if given else ""


def _ident(*parts: object) -> str:
    """An element's id, from text that users may have typed."""
    return "i" + hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


_templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals |= {"asset": _asset, "query": _query, "ident": _ident}
_templates.filters |= {"capital": capital, "chance": lambda ratio: float(Fraction(ratio))}
