"""Lists and maps in one cell: `Forge 3, Jianshu 2`, or `Jian (2, Jianshu), corde ×2`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any, Final

from domain.engine.fields import LONGEST_NAME, Malformed
from domain.json import Json
from domain.language.names import name_key, plain, printable
from domain.language.text import Language, Text
from rouleau.formats.rosters.scalars import (
    NOTHING,
    flag,
    quoted,
    read_number,
    read_scalar,
    read_text,
    unquoted,
    whole_number,
    write_scalar,
    write_text,
)
from rouleau.formats.rosters.shapes import Shape

Reference = Callable[[str], str | None]
"""For a name on the same sheet, the field of an object that refers to it, such as `skill`."""

NOTE, QUANTITY = "note", "quantity"
_MOST_ENTRIES: Final = 1_000
_LONGEST_CELL: Final = 2**19
_QUOTATION: Final = r'(?<![^\s(,;:=])(?:"(?:[^"\\]|\\.)*+(?:"|\\?\Z)|«[^»]*+»?|“[^”]*+”?)'
# A comma between digits is part of a number: 1,200 is refused, and never read as 1.
_TOKEN = re.compile(rf"{_QUOTATION}|[();:\n]|(?<![0-9]),|,(?![0-9]+(?:\s*[,;)\n]|\s*\Z))", re.S)
_NUMBER: Final = r"[-+−]?[0-9]+(?:[ \u00a0\u202f][0-9]{3})*(?:[.,][0-9]+)*"
_DICE: Final = r"[0-9]*[dD][0-9]+(?:\s?[-+]\s?[0-9]*[dD]?[0-9]+)*"
_AMOUNT: Final = rf"(?P<amount>{_DICE}|{_NUMBER})"
_NAME_THEN_AMOUNT = re.compile(
    rf"(?P<name>.+?)(?:\s?[:=×]\s?|\s[-–—x*]\s|\s[x*]?){_AMOUNT}", re.S | re.I
)
_AMOUNT_THEN_NAME = re.compile(rf"(?P<amount>{_NUMBER})(?:\s?×\s?|\s?x\s|\s)(?P<name>.+)", re.S)
_BULLET = re.compile(r"\A[-•*·]\s+")
_NEEDS_QUOTES = re.compile(
    r"""[(),;:="«»“”×\\\x00-\x1f]|\A[\W0-9]|(\A|\s)\S*[0-9]\S*\Z|\s\Z|\s\s|[^\S ]"""
)

_BRACKETS = Text(
    fr="il manque une parenthèse dans « {text} ».", en="a bracket is missing in “{text}”."
)
_NO_NUMBER = Text(
    fr="il manque un nombre après « {text} ». Un nom qui contient une virgule se met entre "
    "guillemets.",
    en="a number is missing after “{text}”. A name that holds a comma goes between quotation "
    "marks.",
)
_NO_NAME = Text(fr="il manque un nom avant « {text} ».", en="a name is missing before “{text}”.")
_NO_TEXT = Text(
    fr="« {text} » doit s'écrire « nom : texte ».", en="“{text}” must be written “name: text”."
)
_TWICE = Text(fr="« {text} » y figure deux fois.", en="“{text}” is there twice.")
_NO_SUCH_DETAIL = Text(
    fr="« {text} » n'est pas compris : faites-le précéder de son nom, parmi {known}.",
    en="“{text}” is not understood: put its name before it, one of {known}.",
)
_TOO_LONG = Text(
    fr="il y a plus de {most} caractères.", en="there are more than {most} characters."
)
_TOO_MANY = Text(fr="il y a plus de {most} éléments.", en="there are more than {most} entries.")


def read_cell(text: str, shape: Shape, reference: Reference = lambda _: None) -> Any:
    """The value of a field, or of one key of a map. Raises `Malformed`."""
    if len(text) > _LONGEST_CELL:
        raise Malformed(_TOO_LONG(most=_LONGEST_CELL))
    if shape.values:
        return _read_map(text, shape, shape.values, reference)
    if shape.fields:
        return _read_details(_split_brackets(text, whole=True)[1] or text, shape, reference, {})
    if shape.item and shape.item.takes_number:
        return [read_number(one) for one in re.split(r"[\s,;/|–-]+", text.strip("[]() "))]
    if shape.item:
        return [_name(one) for one in _entries(text)]
    return read_text(text) if shape.is_text else read_scalar(text, shape)


def _read_map(text: str, shape: Shape, values: Shape, reference: Reference) -> Json:
    pairs: list[tuple[str, Any]]
    if values.fields:
        pairs = [_read_object(one, values, reference) for one in _entries(text)]
    elif values.is_text:
        pairs = [_read_labelled_text(one) for one in _split(text, "\n")]
    else:
        pairs = [pair for one in _split(text, ";\n") for pair in _read_numbers(one, one != text)]
    read: Json = {}
    seen = set()
    for name, value in pairs:
        key = read_scalar(name, Shape(name, shape.label, words=shape.keys))
        if name_key(key) in seen:
            raise Malformed(_TWICE(text=printable(name)))
        seen.add(name_key(key))
        read[key] = value
    return read


def _read_numbers(text: str, is_set_apart: bool) -> list[tuple[str, int]]:
    """Where semicolons or lines set entries apart, a comma may be part of a name."""
    entries = _split(text, ",")
    found = [_name_and_number(one) for one in entries]
    if is_set_apart and not any(found[:-1]):
        entries, found = [text], [_name_and_number(text)]
    for entry, pair in zip(entries, found, strict=True):
        if pair is None:
            why = _NO_NUMBER if whole_number(entry) is None else _NO_NAME
            raise Malformed(why(text=printable(entry)))
    return [(name, read_number(number)) for name, number in filter(None, found)]


def _name_and_number(entry: str) -> tuple[str, str] | None:
    name, details = _split_brackets(entry)
    if name and details and whole_number(details) is not None:
        return _name(name), details
    name, amount = _split_amount(entry, may_lead=False)
    return (name, amount) if amount else None


def _read_labelled_text(entry: str) -> tuple[str, str]:
    colon = next((at for at, token in _outer_tokens(entry, strict=False) if token == ":"), 0)
    if not colon:
        raise Malformed(_NO_TEXT(text=printable(entry)))
    return _name(entry[:colon].strip()), _name(entry[colon + 1 :].strip())


def _read_object(entry: str, shape: Shape, reference: Reference) -> tuple[str, Json]:
    """`name`, `name 2`, `2 name`, `name: details` or `name 2 (details)`."""
    head, details = _split_brackets(entry)
    colon = next((at for at, token in _outer_tokens(entry) if token == ":"), 0)
    if colon and not details:
        head, details = entry[:colon].strip(), entry[colon + 1 :].strip()
    name, amount = _split_amount(head)
    if amount and not details and head.rstrip("0123456789x× ").endswith(")"):
        # The number may also follow the brackets.
        name, details = _split_brackets(name)
        name = _name(name)
    if not name or whole_number(head) is not None:
        raise Malformed(_NO_NAME(text=printable(entry)))
    read = _read_details(details, shape, reference, _read_details(amount, shape, reference, {}))
    # A thing that is named with no quantity is one thing, whatever the sheet held before.
    return name, ({QUANTITY: 1} if QUANTITY in shape.fields else {}) | read


def _read_details(text: str, shape: Shape, reference: Reference, read: Json) -> Json:
    remarks: list[str] = []
    for detail in _split(text, ",;\n"):
        found = _labelled(detail, shape) or _unlabelled(detail, shape, reference, read)
        if found and found[0] in read:
            raise Malformed(_TWICE(text=shape.fields[found[0]].label))
        if found and found[0] != NOTE:
            read[found[0]] = found[1]
        elif NOTE in shape.fields:
            remarks.append(found[1] if found else _name(detail))
        else:
            known = [one.label for one in shape.fields.values()]
            raise Malformed(_NO_SUCH_DETAIL(text=printable(detail), known=known))
    return read | ({NOTE: ", ".join(remarks)} if remarks else {})


def _labelled(detail: str, shape: Shape) -> tuple[str, Any] | None:
    """`damage 2`, `damage: 2`, `2 hands`, or the label of a flag by itself."""
    labels = {plain(label): one for one in shape.fields.values() for label in one.spellings}
    if (whole := labels.get(plain(detail[:LONGEST_NAME]))) and whole.is_flag:
        return whole.name, True
    for gap in re.finditer(r"\s*[:=]\s*|\s+", detail[:LONGEST_NAME]):
        before, after = detail[: gap.start()], detail[gap.end() :]
        if (field := labels.get(plain(before))) and after:
            # With no colon, `note de frais` is a remark and `rang supérieur` no number.
            is_meant = gap[0].strip() or not (field.name == NOTE or field.is_flag)
            if is_meant or (field.is_flag and flag(after) is not None):
                inside = unquoted(after)
                return field.name, read_scalar(after, field) if inside is None else inside
        field = labels.get(plain(after[:LONGEST_NAME])) or labels.get(plain(after[:20]) + "s")
        if field and field.takes_number and re.fullmatch(_AMOUNT, before):
            return field.name, read_scalar(before, field)
    return None


def _unlabelled(
    detail: str, shape: Shape, reference: Reference, read: Json
) -> tuple[str, Any] | None:
    """The field that a bare value can only be, if any."""
    free = [one for one in shape.fields.values() if one.name not in read and one.name != NOTE]
    amount = detail.lstrip("x× ")
    if re.fullmatch(_NUMBER, amount):
        field = shape.main_number
        return (field.name, read_number(amount)) if field else None
    if re.fullmatch(_DICE, detail):
        field = next((one for one in free if one.takes_number and one.takes_text), None)
        return (field.name, detail) if field else None
    if field := next((one for one in free if one.words and one.words.named(detail)), None):
        return field.name, read_scalar(detail, field)
    name = _name(detail)
    if (referring := reference(name)) and referring not in read:
        return referring, name
    # A word or two is a name that the sheet lacks. More is a remark.
    field = next((one for one in shape.fields.values() if one.is_text), None)
    return (field.name, name) if field and field in free and len(name.split()) < 3 else None


def _split_amount(text: str, may_lead: bool = True) -> tuple[str, str]:
    """A name, and the number or the dice beside it, if any."""
    if len(text) < 8 * LONGEST_NAME and unquoted(text) is None:
        text = re.sub(r"\s\s+", " ", text) if text[:1] != '"' else text
        leading = _AMOUNT_THEN_NAME.fullmatch(text) if may_lead else None
        if found := _NAME_THEN_AMOUNT.fullmatch(text) or leading:
            return _name(found["name"].strip()), found["amount"]
    return _name(text), ""


def _name(text: str) -> str:
    inside = unquoted(text)
    if inside is not None:
        return inside
    return text[1:-1].strip() if text[:1] + text[-1:] in ("«»", "“”") else text


def _split_brackets(entry: str, whole: bool = False) -> tuple[str, str]:
    """What comes before the brackets that end an entry, and what they hold."""
    marks = [at for at, token in _outer_tokens(entry) if token in "()"]
    if not marks or marks[-1] != len(entry) - 1 or (whole and marks[-2]):
        return entry, ""
    return entry[: marks[-2]].strip(), entry[marks[-2] + 1 : -1].strip()


def _entries(text: str) -> list[str]:
    """Where semicolons set entries apart, a comma is part of a name."""
    has_semicolon = any(token == ";" for _, token in _outer_tokens(text))
    return _split(text, ";\n" if has_semicolon else ",\n")


def _split(text: str, separators: str) -> list[str]:
    tokens = _outer_tokens(text, strict=separators != "\n")
    cuts = [-1, *(at for at, token in tokens if token in separators), len(text)]
    if len(cuts) > _MOST_ENTRIES:
        raise Malformed(_TOO_MANY(most=_MOST_ENTRIES))
    pieces = (text[cut + 1 : end].strip() for cut, end in pairwise(cuts))
    return [_BULLET.sub("", piece) for piece in pieces if piece]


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


def write_cell(value: Any, shape: Shape, language: Language) -> str | int:
    """What `read_cell` reads back as the same value."""
    if value is None or value in ([], {}):
        return ""
    if shape.values and shape.values.is_text:
        colon = " : " if language == "fr" else ": "
        return "\n".join(_safe(key) + colon + _safe_prose(text) for key, text in value.items())
    if shape.values:
        return ", ".join(_entry(key, one, shape.values, language) for key, one in value.items())
    if shape.item:
        return ", ".join(_safe(one) if isinstance(one, str) else str(one) for one in value)
    written = write_scalar(value, shape, language)
    return write_text(written) if shape.is_text and isinstance(written, str) else written


def _entry(name: str, value: Any, shape: Shape, language: Language) -> str:
    if not shape.fields:
        return f"{_safe(name)} {value}"
    given = {
        key: value[key]
        for key, field in shape.fields.items()
        if value.get(key) is not None and (field.required or value[key] != field.default)
    }
    times = f" ×{given.pop(QUANTITY)}" if QUANTITY in given else ""
    details = ", ".join(_detail(one, shape.fields[key], language) for key, one in given.items())
    return _safe(name) + times + (f" ({details})" if details else "")


def _detail(value: Any, field: Shape, language: Language) -> str:
    label, written = field.label.say(language).lower(), write_scalar(value, field, language)
    if value is True:
        return label
    if isinstance(written, str) and not (field.takes_number and re.fullmatch(_DICE, written)):
        written = _safe(written)
    colon = "" if field.name != NOTE else " :" if language == "fr" else ":"
    return f"{label}{colon} {written}"


def _safe(text: str) -> str:
    is_plain = text and not _NEEDS_QUOTES.search(text) and plain(text) not in NOTHING
    return text if is_plain else quoted(text)


def _safe_prose(text: str) -> str:
    is_plain = text == write_text(text) and not re.search('["«“\n]', text)
    return text if is_plain else quoted(text)
