"""Names as people type them: matched whatever their case, accents and outer spaces."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from functools import lru_cache

from domain.errors import UnknownName
from domain.language.text import Phrase, Secret, Text
from domain.visibility.markers import Visibility

_UNKNOWN = Text(
    fr="{what} « {name} » introuvable[ pour {owner}].[ Au plus proche : {nearest}.]",
    en="{what} “{name}” not found[ for {owner}].[ Nearest: {nearest}.]",
)
# Latin accents only: the marks of other scripts tell words apart.
_ACCENTS = re.compile("[\u0300-\u036f]+")
_LONGEST_ID = 80
_FEW = 8


def plain(text: str) -> str:
    """The text without case, accents or runs of spaces."""
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    # Several times quicker than `translate`, and every entry's text comes through here.
    bare = bare.replace("œ", "oe").replace("æ", "ae").replace("’", "'")
    return " ".join(unicodedata.normalize("NFC", bare).split())


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """What two spellings of one name have in common."""
    return plain(name) or name


def slug(name: str) -> str:
    kept = "".join(c if unicodedata.category(c)[0] in "LMN" else "-" for c in name_key(name))
    return re.sub("-+", "-", kept)[:_LONGEST_ID].strip("-") or "character"


def match(name: str, known: Iterable[str]) -> str | None:
    """The known spelling of a name."""
    key = name_key(name)
    return next((candidate for candidate in known if name_key(candidate) == key), None)


def nearest(name: str, known: Iterable[str]) -> list[str]:
    """The closest names, or all of them when they are few and none is close."""
    spellings = {name_key(candidate): candidate for candidate in known}
    key = name_key(name[:100])
    close = get_close_matches(key, spellings, n=3, cutoff=0.6)
    close += [other for other in spellings if key in other and other not in close][: 3 - len(close)]
    if close:
        return [spellings[other] for other in close]
    return list(spellings.values()) if len(spellings) <= _FEW else []


def find(
    what: Text, name: str, known: Iterable[str], owner: object = None, visibility: Visibility = None
) -> str:
    """The known spelling of a name, or a refusal that suggests the nearest ones.

    `visibility` is that of the suggestions, which may come from an NPC's sheet.
    """
    known = list(known)
    found = match(name, known)
    if found is None:
        raise UnknownName(unknown(what, name, known, owner, visibility))
    return found


def unknown(
    what: Text, name: str, known: Iterable[str], owner: object = None, visibility: Visibility = None
) -> Phrase:
    suggestions = Secret(nearest(name, known), visibility)
    return _UNKNOWN(what=what, name=printable(name), owner=owner, nearest=suggestions)


def printable(value: object) -> str:
    """Any input, made short and safe to quote in a message."""
    text = str(value).encode("utf-8", "backslashreplace").decode().replace("\0", "\\0")
    return (text if len(text) <= 100 else text[:100] + "…") or " "
