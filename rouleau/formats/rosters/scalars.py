"""Single values as people write them in a cell: numbers, yes and no, fixed words and text."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from decimal import Decimal
from typing import Any, Final

from domain.engine.fields import LARGEST, Malformed
from domain.language.labels import NO, YES
from domain.language.names import plain, printable
from domain.language.text import Language, Text
from rouleau.formats.rosters.shapes import Shape

_DASHES: Final = frozenset({"", "-", "–", "—"})
NOTHING: Final = frozenset({"n/a", "aucun", "aucune", "neant", "rien", "none"})
_FLAGS: Final = {
    **dict.fromkeys(("oui", "o", "vrai", "yes", "y", "true", "1", "x", "✓", "✔", "☑"), True),
    **dict.fromkeys(("non", "n", "faux", "no", "false", "0", "☐"), False),
}
_SIGN: Final = "(?P<sign>[-+−–]?)"
_WHOLE: Final = [
    re.compile(f"'?{_SIGN}{pattern}")
    for pattern in (
        r"(?P<digits>[0-9]{1,15})([.,]0*)?",
        r"(?P<digits>[0-9]{1,3}([\s'’][0-9]{3}){1,4})([.,]0*)?",
        r"(?P<digits>[0-9]{1,3}(,[0-9]{3}){1,4})\.0+",
        r"(?P<digits>[0-9]{1,3}(\.[0-9]{3}){1,4}),0+",
        r"(?P<digits>[0-9]{1,3}([.,][0-9]{3}){2,4})",
    )
]
_FULL_WIDTH: Final = str.maketrans("０１２３４５６７８９＋－", "0123456789+-")
_SCIENTIFIC = re.compile(r"[-+]?[0-9]([.,][0-9]+)?[eE]\+[0-9]{1,2}")
_THOUSANDS_OR_DECIMALS = re.compile(_SIGN + r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}|[0-9]{1,2}-[^\W\d]{3,5}\.?|([0-9]+/){2}[0-9]+")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f]")

_NOT_WHOLE = Text(fr="« {text} » n'est pas un nombre entier.", en="“{text}” is not a whole number.")
_AMBIGUOUS = Text(
    fr="« {text} » peut avoir des milliers ou des décimales : écrivez-le sans point ni virgule.",
    en="“{text}” may have thousands or decimals: write it with no point or comma.",
)
_MADE_A_DATE = Text(
    fr="le tableur en a fait une date, « {text} » : mettez la colonne au format Texte, "
    "puis retapez la valeur.",
    en="the spreadsheet has made a date of it, “{text}”: format the column as Text, "
    "then type the value again.",
)
_NOT_A_FLAG = Text(fr="« {text} » n'est ni oui ni non.", en="“{text}” is neither yes nor no.")
_NOT_A_WORD = Text(
    fr="« {text} » ne convient pas : il faut choisir parmi {words}.",
    en="“{text}” will not do: it must be one of {words}.",
)


def is_blank(text: str, shape: Shape | None = None) -> bool:
    """A dash stands for nothing anywhere, and so does `none` where no text is expected."""
    if text in _DASHES:
        return True
    return shape is not None and not shape.is_text and len(text) < 9 and plain(text) in NOTHING


def whole_number(text: str) -> int | None:
    """`3`, `+3`, `3.0`, `3,00` or `1 200`. `1,200` is none, since it may be two things."""
    if len(text) > 40 or is_ambiguous(text):
        return None
    # Full-width digits, which a Chinese or Japanese keyboard types, become plain ones.
    text = text.translate(_FULL_WIDTH)
    if _SCIENTIFIC.fullmatch(text):
        value = Decimal(text.replace(",", "."))
        return int(value) if value == int(value) else None
    for pattern in _WHOLE:
        if found := pattern.fullmatch(text):
            number = int(re.sub("[^0-9]", "", found["digits"]))
            return number if found["sign"] in ("", "+") else -number
    return None


def is_ambiguous(text: str) -> bool:
    return _THOUSANDS_OR_DECIMALS.fullmatch(text) is not None


def is_count(text: str) -> bool:
    """Whether a cell could be a counter. One that is ambiguous is then refused."""
    number = whole_number(text)
    return is_ambiguous(text) if number is None else abs(number) <= LARGEST


def read_number(text: str) -> int:
    number = whole_number(text)
    if number is None:
        why = _MADE_A_DATE if _DATE.fullmatch(text) else _NOT_WHOLE
        raise Malformed((_AMBIGUOUS if is_ambiguous(text) else why)(text=printable(text)))
    return number


def flag(text: str) -> bool | None:
    number = whole_number(text)
    return _FLAGS.get(plain(text).removesuffix(".") if number is None else str(number))


def read_scalar(text: str, shape: Shape) -> Any:
    if shape.is_flag:
        if (value := flag(text)) is None:
            raise Malformed(_NOT_A_FLAG(text=printable(text)))
        return value
    if shape.words:
        if (word := shape.words.named(text.removesuffix("."))) is None:
            raise Malformed(_NOT_A_WORD(text=printable(text), words=list(shape.words)))
        return word.value
    if shape.takes_number and (not shape.takes_text or whole_number(text) is not None):
        return read_number(text)
    return text


def write_scalar(value: Any, shape: Shape, language: Language) -> str | int:
    if isinstance(value, bool):
        return (YES if value else NO).say(language)
    if shape.words:
        return shape.words(value).text.say(language)
    assert isinstance(value, str | int)
    return value


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def unquoted(text: str) -> str | None:
    """What stands between quotation marks, if the whole text does."""
    if len(text) > 1 and text[0] == text[-1] == '"':
        with suppress(ValueError):
            inside: str = json.loads(text, strict=False)
            return inside
    return None


def read_text(cell: str) -> str:
    """A cell's quotation marks are part of its text, unless `write_text` would have added them."""
    inside = unquoted(cell)
    return inside if inside is not None and _would_be_altered(inside) else cell


def write_text(text: str) -> str:
    return quoted(text) if _would_be_altered(text) else text


def _would_be_altered(text: str) -> bool:
    if text != text.strip() or is_blank(text) or _CONTROL.search(text):
        return True
    return read_text(text) != text
