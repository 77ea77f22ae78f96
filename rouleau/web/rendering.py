"""The Jinja environment: shared templates, each game's own, and the helpers that they call."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from pathlib import Path
from urllib.parse import urlencode

from jinja2 import Environment, FileSystemLoader, TemplateNotFound

from rouleau.formats.formatter import Formatter, capital
from rouleau.formats.sheet_texts import descriptions_of
from rouleau.formats.time_zones import local_time, zone_names
from rouleau.systems import SYSTEMS_FOLDER
from rouleau.web import assets
from rouleau.web.forms.session_award import pcs_present
from rouleau.web.themes import Theme

_templates = Environment(
    loader=FileSystemLoader([Path(__file__).with_name("templates"), SYSTEMS_FOLDER]),
    autoescape=True,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
)


@cache
def theme_of(system: str) -> Theme:
    name = f"{system}/sheet.html"
    try:
        template = _templates.get_template(name)
    except TemplateNotFound:
        return Theme()
    return Theme.of(name, template.module)


def render(template: str, formatter: Formatter, /, **values: object) -> str:
    """A template gets the formatter as `say`, and `t(fr, en, **slots)` for its own sentences."""
    return _templates.get_template(template).render(say=formatter, t=formatter.inline, **values)


def _query(values: Mapping[str, object]) -> str:
    given = {name: value for name, value in values.items() if value not in (None, "")}
    return f"?{urlencode(given, doseq=True)}" if given else ""


def _ident(*parts: object) -> str:
    """An element's id, from text that users may have typed."""
    return "i" + hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


_templates.globals |= {
    "asset": assets.url_of,
    "game_styles": assets.game_styles,
    "query": _query,
    "ident": _ident,
    "descriptions_of": descriptions_of,
    "pcs_present": pcs_present,
    "local_time": local_time,
    "zone_names": zone_names,
}
_templates.filters |= {"capital": capital, "chance": lambda ratio: float(Fraction(ratio))}
_templates.filters["item_of"] = lambda key, items: items[key]
_templates.filters["die_owner"] = lambda name: name.rpartition("/")[2].rpartition(".")[0]
