"""Cuts a cell into its entries, and an entry into its name, its amount and its details."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Final

from domain.engine.fields import LONGEST_NAME, Malformed
from domain.language.names import printable
from domain.language.text import Text
from rouleau.formats.rosters.scalars import unquoted

_MOST_ENTRIES: Final = 1_000
_QUOTATION: Final = r'(?<![^\s(,;:=])(?:"(?:[^"\\]|\\.)*+(?:"|\\?\Z)|«[^»]*+»?|“[^”]*+”?)'
# A comma between digits is part of a number: 1,200 is refused, and never read as 1.
_TOKEN = re.compile(rf"{_QUOTATION}|[();:\n]|(?<![0-9]),|,(?![0-9]+(?:\s*[,;)\n]|\s*\Z))", re.S)
NUMBER: Final = r"[-+−]?[0-9]+(?:[ \u00a0\u202f][0-9]{3})*(?:[.,][0-9]+)*"
DICE: Final = r"[0-9]*[dD][0-9]+(?:\s?[-+]\s?[0-9]*[dD]?[0-9]+)*"
AMOUNT: Final = rf"(?P<amount>{DICE}|{NUMBER})"
_NAME_THEN_AMOUNT = re.compile(
    rf"(?P<name>.+?)(?:\s?[:=×]\s?|\s[-–—x*]\s|\s[x*]?){AMOUNT}", re.S | re.I
)
_AMOUNT_THEN_NAME = re.compile(rf"(?P<amount>{NUMBER})(?:\s?×\s?|\s?x\s|\s)(?P<name>.+)", re.S)
_BULLET = re.compile(r"\A[-•*·]\s+")
# In `sword +2` and `potion level 2`, the number is no quantity.
_GRADED = re.compile(
    r"(?:\s[+−-]|\b(?:niveau|niv|level|lvl|rang|rank|tome|n°)\.?\s?)[0-9]+\Z", re.I
)

_QUOTED = re.compile(_QUOTATION, re.S)
_A_NAME: Final = r"(?=[^\W\d_]|\")(?![dD][0-9])"
_AFTER_AN_AMOUNT = re.compile(
    rf"(?<=[0-9)])(?:\s*[/|•·]\s*|\s*(?:\.|\s[-–—+&]|\set|\sand)\s+){_A_NAME}"
)
_BEFORE_A_QUANTITY = re.compile(r"\s(?:et|and|&)\s+(?=[0-9]+\s?[x×]?\s[^\W\d])")
_SLASH = re.compile(r"\s[/|•]\s")
_ARTICLES: Final = ("à", "aux", "de", "des", "les", "of", "the")
_NUMBER_AND_SPACE = re.compile(
    "".join(rf"(?<!\b{word})" for word in _ARTICLES) + rf"\s[-+−]?[0-9]+(?P<gap>\s+){_A_NAME}",
    re.I,
)

_BRACKETS = Text(
    fr="il manque une parenthèse dans « {text} ».", en="a bracket is missing in “{text}”."
)
_TOO_MANY = Text(fr="il y a plus de {most} éléments.", en="there are more than {most} entries.")


def split_amount(text: str, may_lead: bool = True, is_quantity: bool = False) -> tuple[str, str]:
    """A name, and the number or the dice beside it, if any."""
    if len(text) < 8 * LONGEST_NAME and unquoted(text) is None:
        text = re.sub(r"\s\s+", " ", text) if text[:1] != '"' else text
        leading = _AMOUNT_THEN_NAME.fullmatch(text) if may_lead else None
        is_graded = is_quantity and _GRADED.search(text)
        if found := (None if is_graded else _NAME_THEN_AMOUNT.fullmatch(text)) or leading:
            return without_quotes(found["name"].strip()), found["amount"]
    return without_quotes(text), ""


def without_quotes(text: str) -> str:
    inside = unquoted(text)
    if inside is not None:
        return inside
    return text[1:-1].strip() if text[:1] + text[-1:] in ("«»", "“”") else text


def split_brackets(entry: str, whole: bool = False) -> tuple[str, str]:
    """What comes before the brackets that end an entry, and what they hold."""
    marks = [at for at, token in _outer_tokens(entry) if token in "()"]
    if not marks or marks[-1] != len(entry) - 1 or (whole and marks[-2]):
        return entry, ""
    return entry[: marks[-2]].strip(), entry[marks[-2] + 1 : -1].strip()


def entries_of(text: str) -> list[str]:
    """Where semicolons set entries apart, a comma is part of a name. Where commas do, a slash."""
    has_semicolon = any(token == ";" for _, token in _outer_tokens(text))
    entries = split(text, ";\n" if has_semicolon else ",\n")
    if len(entries) != 1:
        return entries
    return _cut(entries[0], (one.span() for one in _SLASH.finditer(_masked(entries[0]))))


def split_run_on(entry: str, at_spaces: bool = False) -> list[str]:
    """`Bow 3 / Axe 2`, `Bow 3 and Axe 2` or, `at_spaces`, `Bow 3 Axe 2` is two entries."""
    masked = _masked(entry)
    gaps = [] if at_spaces else [one.span() for one in _BEFORE_A_QUANTITY.finditer(masked)]
    # With no amount at the end, what follows the first one may be a remark on it.
    if masked[-1].isdigit() or masked[-1] == ")":
        gaps += [one.span() for one in _AFTER_AN_AMOUNT.finditer(masked)]
        # A name starts in the same case as the first, unlike the last word of `Axe 2 hands`.
        gaps += [
            one.span("gap")
            for one in (_NUMBER_AND_SPACE.finditer(masked) if at_spaces else ())
            if masked[one.end()].islower() == masked[0].islower()
        ]
    return _cut(entry, gaps)


def would_be_cut(name: str) -> bool:
    """Whether a name needs quotation marks to be read as one."""
    entry = f"{name} 1"
    return max(len(entries_of(entry)), len(split_run_on(entry)), len(split_run_on(entry, True))) > 1


def first_colon(entry: str, strict: bool = True) -> int:
    """Its position outside any quotation or brackets, or 0."""
    return next((at for at, token in _outer_tokens(entry, strict) if token == ":"), 0)


def split(text: str, separators: str) -> list[str]:
    tokens = _outer_tokens(text, strict=separators != "\n")
    return _cut(text, ((at, at + 1) for at, token in tokens if token in separators))


def _cut(text: str, gaps: Iterable[tuple[int, int]]) -> list[str]:
    """What lies between the gaps, each given by its start and its end."""
    bounds = [(0, 0), *sorted(gaps), (len(text), len(text))]
    if len(bounds) > _MOST_ENTRIES:
        raise Malformed(_TOO_MANY(most=_MOST_ENTRIES))
    pieces = (text[start:end].strip() for (_, start), (end, _) in pairwise(bounds))
    return [_BULLET.sub("", piece) for piece in pieces if piece]


def _masked(entry: str) -> str:
    """The same length, with nothing to match inside its quotations and its brackets."""
    masked = list(_QUOTED.sub(lambda found: '"' * len(found[0]), entry))
    brackets = [at for at, token in _outer_tokens(entry) if token in "()"]
    for start, end in zip(brackets[::2], brackets[1::2], strict=True):
        masked[start + 1 : end] = "0" * (end - start - 1)
    return "".join(masked)


def _outer_tokens(text: str, strict: bool = True) -> Iterator[tuple[int, str]]:
    """Each separator and bracket outside any quotation or brackets. Prose is not `strict`."""
    depth = 0
    for found in _TOKEN.finditer(text):
        token = found[0]
        depth -= strict and token == ")"
        if depth < 0:
            break
        if not depth and token in "();:,\n":
            yield found.start(), token
        depth += strict and token == "("
    if depth:
        raise Malformed(_BRACKETS(text=printable(text)))
