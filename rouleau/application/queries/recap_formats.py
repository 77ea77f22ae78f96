"""A recap as Markdown, as a printable page and as a spreadsheet. What people typed stays text."""

from __future__ import annotations

import base64
import hashlib
import re
from collections.abc import Iterable, Iterator
from datetime import tzinfo
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from domain.engine.system import AnySystem
from domain.json import Json
from domain.language.text import Language, Text
from projections.recaps.story import Passage
from rouleau.formats.formatter import Formatter
from rouleau.formats.time_zones import local_time

if TYPE_CHECKING:
    from jinja2 import Template

_TEMPLATES = Path(__file__).parent / "templates"
_STYLE = (_TEMPLATES / "recap.css").read_text(encoding="utf-8")
_STYLE_HASH = base64.b64encode(hashlib.sha256(_STYLE.encode()).digest()).decode()
_OWN_POLICY = (
    f"default-src 'none'; style-src 'sha256-{_STYLE_HASH}'; base-uri 'none'; form-action 'none'"
)
CONTENT_SECURITY_POLICY = f"{_OWN_POLICY}; frame-ancestors 'none'"
"""The header to serve the page with: its one style, and nothing else."""

_SESSION = Text(fr="Séance {number}", en="Session {number}")
_TITLED = Text(fr="{heading}[ : {title}]", en="{heading}[: {title}]")
_OUTSIDE = Text(fr="Hors séance", en="Between sessions")
_EMPTY = Text(fr="Il n'y a encore rien à raconter.", en="There is nothing to tell yet.")
_FOR_GM = Text(fr="Exemplaire du MJ, secrets compris", en="The GM's copy, secrets included")
_FIGURES = Text(
    fr="Personnage;Jets;Réussites;Chance;Dégâts infligés;Dégâts subis",
    en="Character;Rolls;Successes;Luck;Damage dealt;Damage taken",
)
_LUCK = Text(
    fr="Chance : réussites en plus ou en moins de ce que les probabilités annonçaient.",
    en="Luck: successes above or below what the odds foretold.",
)
_COLUMNS = Text(
    fr="Entrée;Séance;Date ({zone});Auteur;Type;Personnage;Récit;Note;Dés;"
    "Issue;Total;Marge;Dégâts;Remarques;Code du type",
    en="Entry;Session;Date ({zone});Author;Type;Character;Text;Note;Dice;"
    "Outcome;Total;Margin;Damage;Remarks;Type code",
)


class Part(NamedTuple):
    """A game session, or what was played between two. `cast` holds each PC's figures."""

    session: int | None
    title: str
    started_at: str | None
    passages: Iterable[Passage]
    cast: list[Json]


class Story(NamedTuple):
    """All that a recap shows. Its parts and their passages can be read only once, in order."""

    name: str
    system: AnySystem
    language: Language
    zone: tzinfo
    is_for_gm: bool
    parts: Iterable[Part]

    @property
    def formatter(self) -> Formatter:
        return Formatter(self.language, self.system)

    @property
    def subtitle(self) -> str:
        texts = [self.system.title, *([_FOR_GM] if self.is_for_gm else [])]
        return " · ".join(text.say(self.language) for text in texts)

    def heading(self, part: Part) -> str:
        return (_SESSION if part.session else _OUTSIDE).say(self.language, number=part.session)

    def date(self, part: Part) -> str:
        started = part.started_at
        return self.formatter.date(local_time(started, self.zone)) if started else ""

    def figures(self, part: Part) -> list[list[str]]:
        """The headings, then a row for each PC; nothing if no PC took part."""
        rows = [_FIGURES.say(self.language).split(";")] if part.cast else []
        for one in part.cast:
            luck = self.formatter.signed(float(one["luck"]["difference"])) if one["luck"] else "–"
            cells = (one["name"], one["rolls"], one["successes"], luck)
            rows.append([*map(str, (*cells, one["damage_dealt"], one["damage_taken"]))])
        return rows


def html(story: Story) -> Iterator[str]:
    texts = {"empty": _EMPTY.say(story.language), "luck": _LUCK.say(story.language)}
    return _page().generate(story=story, style=_STYLE, policy=_OWN_POLICY, **texts)


@cache
def _page() -> Template:
    # Jinja is slow to import, and the command line seldom needs it.
    from jinja2 import StrictUndefined, Template

    source = (_TEMPLATES / "recap.html").read_text(encoding="utf-8")
    page: Template = Template(
        source, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return page


# Markdown

_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
# What is markup anywhere, what makes a bare address a link, and what opens a block.
_MARKUP = re.compile(r"[\\`*_\[\]#|~$@{}]|:(?=//)|(?<=www)\.|^[-+=:]", re.IGNORECASE)
_NUMBERED = re.compile(r"^(\d+)([.)])")
_STRESS = {"scene": "**", "round": "**", "time": "*", "aside": "*"}


def markdown(story: Story) -> Iterator[str]:
    yield f"# {_inline(story.name)}\n\n*{story.subtitle}*\n"
    part = None
    for part in story.parts:
        title = _TITLED.say(story.language, heading=story.heading(part), title=_inline(part.title))
        yield f"\n## {title}\n\n"
        if date := story.date(part):
            yield f"*{date}*\n\n"
        yield from map(_list_item, part.passages)
        if rows := story.figures(part):
            lines = [f"| {' | '.join([_inline(name), *cells])} |" for name, *cells in rows]
            lines.insert(1, "|---" + "|--:" * (len(rows[0]) - 1) + "|")
            yield "\n" + "\n".join(lines) + f"\n\n*{_LUCK.say(story.language)}*\n"
    if part is None:
        yield f"\n{_EMPTY.say(story.language)}\n"


def _list_item(passage: Passage) -> str:
    stress = _STRESS.get(passage.kind, "")
    lines = [f"{stress}{line}{stress}" for line in _lines(passage.text)] or [""]
    details = [str(passage.seq), _said(passage.telling_dice), *passage.remarks]
    lines[-1] += f" (#{_inline(' · '.join(filter(None, details)))})"
    lines += [f"*{line}*" for line in _lines(passage.note)]
    return "- " + "  \n  ".join(lines).lstrip() + "\n"


def _lines(text: str) -> list[str]:
    return [_inline(line) for line in text.split("\n") if line.strip()]


def _inline(text: str) -> str:
    escaped = _MARKUP.sub(r"\\\g<0>", " ".join(text.replace("\t", " ").split("\n")).strip())
    return _NUMBERED.sub(r"\1\\\2", escaped).translate(_ENTITIES)


def _said(dice: list[tuple[str, list[int]]]) -> str:
    return ", ".join(" ".join([name, *map(str, faces)]) for name, faces in dice)


# CSV

_SIGNS = "[-=+@－＝＋＠]"
_FORMULA = re.compile(rf"\s*{_SIGNS}|\t")
# A spreadsheet that expects the other separator cuts cells at these, whatever the quotes.
_INNER_FORMULA = re.compile(rf'(?<=[,;\t\n])(?="*{_SIGNS})')


def csv(story: Story) -> Iterator[str]:
    """A row for each entry, after a byte order mark. French spreadsheets expect semicolons."""
    separator = ";" if story.language == "fr" else ","
    formatter = story.formatter
    yield (
        "\ufeff"
        + _COLUMNS.say(story.language, zone=str(story.zone)).replace(";", separator)
        + "\r\n"
    )
    for part in story.parts:
        for passage in part.passages:
            outcome = passage.result.get("outcome")
            cells = (
                passage.seq,
                passage.session,
                f"{local_time(passage.at, story.zone):%Y-%m-%d %H:%M:%S}",
                passage.author,
                formatter.caption(passage.type),
                passage.character,
                passage.text,
                passage.note,
                _said(passage.dice),
                outcome and formatter.word(outcome),
                *(passage.result.get(name) for name in ("total", "margin", "damage")),
                ", ".join(passage.remarks),
                passage.type,
            )
            yield separator.join(map(_cell, cells)) + "\r\n"


def _cell(value: str | int | None) -> str:
    if not isinstance(value, str) or not value:
        return "" if value is None else str(value)
    text = ("'" if _FORMULA.match(value) else "") + _INNER_FORMULA.sub(" ", value)
    return '"' + text.replace('"', '""') + '"'
