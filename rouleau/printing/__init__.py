"""A character's sheet as one page to print, which needs no other file.

A game's `sheet.html` is drawn as in the web app, but from the paper parts in `templates/`.
"""

from __future__ import annotations

import base64
import hashlib
from functools import cache
from pathlib import Path
from typing import Final, NamedTuple

from jinja2 import Environment, FileSystemLoader

from domain.json import Json
from rouleau.application.principal import Principal
from rouleau.application.queries.handouts import handout
from rouleau.formats.formatter import Formatter
from rouleau.formats.sheet_texts import descriptions_of
from rouleau.systems import SYSTEMS_FOLDER

_FOLDER: Final = Path(__file__).with_name("templates")
_SIZES: Final = {"roomy": 2_200, "snug": 3_500, "dense": 5_300}
"""The classes of type size, each with the most characters that it fits on a page."""
_A_LINE: Final = 40

_templates = Environment(
    loader=FileSystemLoader([_FOLDER, SYSTEMS_FOLDER]),
    autoescape=True,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
)


class PrintedSheet(NamedTuple):
    html: str
    headers: dict[str, str]
    """To serve it with: they allow its one style, and nothing else."""


def printed_sheet(
    principal: Principal, character: str, at: int | None = None, corrected: bool = False
) -> PrintedSheet:
    sheet, pools, names = handout(principal, character, at, corrected)
    system = principal.system
    say = Formatter(principal.language, system, names.get, no_break_spaces=True)
    style, policy = _style(system.name)
    html = _templates.get_template("page.html").render(
        c=sheet,
        pools=pools,
        descriptions=descriptions_of(sheet) if pools is not None else [],
        size=next((name for name, most in _SIZES.items() if _length(sheet) <= most), "tiny"),
        system=system,
        game_template=_templates.select_template([f"{system.name}/sheet.html", "generic.html"]),
        campaign=principal.campaign.name,
        board={"fighters": {}},
        style=style,
        policy=policy,
        say=say,
        t=say.inline,
    )
    return PrintedSheet(html, {"Content-Security-Policy": f"{policy}; frame-ancestors 'none'"})


@cache
def _style(system: str) -> tuple[str, str]:
    """The page's stylesheet, and the content security policy that lets it apply."""
    files = (SYSTEMS_FOLDER / system / "style.css", _FOLDER / "page.css")
    style = "".join(file.read_text(encoding="utf-8") for file in files if file.exists())
    digest = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'sha256-{digest}'; base-uri 'none'; form-action 'none'"
    return style, policy


def _length(value: Json | str | None) -> int:
    """Roughly the room that a sheet takes, in characters. Each entry wastes part of a line."""
    if isinstance(value, dict):
        return sum(_A_LINE // 4 + _length(one) for one in value.values())
    return len(value) + _A_LINE * (value.count("\n") + 1) if isinstance(value, str) else 0
