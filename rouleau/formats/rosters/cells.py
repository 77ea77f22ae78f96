"""Lists and maps in one cell: `Forge 3, Jianshu 2`, or `Jian (2, Jianshu), corde ×2`."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, Final

from domain.engine.fields import LONGEST_NAME, Malformed
from domain.json import Json
from domain.language.names import name_key, plain, printable
from domain.language.text import Text
from rouleau.formats.rosters.cell_splitting import (
    AMOUNT,
    DICE,
    NUMBER,
    entries_of,
    first_colon,
    split,
    split_amount,
    split_brackets,
    split_run_on,
    without_quotes,
)
from rouleau.formats.rosters.scalars import (
    flag,
    read_number,
    read_scalar,
    read_text,
    unquoted,
    whole_number,
)
from rouleau.formats.rosters.shapes import Shape

Reference = Callable[[str], str | None]
"""For a name on the same sheet, the field of an object that refers to it, such as `skill`."""

NOTE, QUANTITY = "note", "quantity"
_LONGEST_CELL: Final = 2**19

_NO_NUMBER = Text(
    fr="il manque un nombre après « {text} ».[ {hint}]",
    en="a number is missing after “{text}”.[ {hint}]",
)
_QUOTE_A_COMMA = Text(
    fr="Un nom qui contient une virgule se met entre guillemets.",
    en="A name that holds a comma goes between quotation marks.",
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


def read_cell(text: str, shape: Shape, reference: Reference = lambda _: None) -> Any:
    """The value of a field, or of one key of a map. Raises `Malformed`."""
    if len(text) > _LONGEST_CELL:
        raise Malformed(_TOO_LONG(most=_LONGEST_CELL))
    if shape.values:
        return _read_map(text, shape, shape.values, reference)
    if shape.fields:
        return _read_details(split_brackets(text, whole=True)[1] or text, shape, reference, {})
    if shape.item and shape.item.takes_number:
        return [read_number(one) for one in re.split(r"[\s,;/|–-]+", text.strip("[]() "))]
    if shape.item:
        return [without_quotes(one) for one in entries_of(text)]
    return read_text(text) if shape.is_text else read_scalar(text, shape)


def _read_map(text: str, shape: Shape, values: Shape, reference: Reference) -> Json:
    pairs: list[tuple[str, Any]]
    if values.fields:
        objects = (one for entry in entries_of(text) for one in split_run_on(entry))
        pairs = [_read_object(one, values, reference) for one in objects]
    elif values.is_text:
        pairs = [_read_labelled_text(one) for one in split(text, "\n")]
    else:
        pairs = [pair for one in split(text, ";\n") for pair in _read_numbers(one, one != text)]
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
    entries = [one for entry in split(text, ",") for one in split_run_on(entry, at_spaces=True)]
    found = [_name_and_number(one) for one in entries]
    if is_set_apart and not any(found[:-1]):
        entries, found = [text], [_name_and_number(text)]
    for entry, pair in zip(entries, found, strict=True):
        if pair is None and whole_number(entry) is not None:
            raise Malformed(_NO_NAME(text=printable(entry)))
        if pair is None:
            hint = _QUOTE_A_COMMA() if any(found) else None
            raise Malformed(_NO_NUMBER(text=printable(entry), hint=hint))
    return [(name, read_number(number)) for name, number in filter(None, found)]


def _name_and_number(entry: str) -> tuple[str, str] | None:
    name, details = split_brackets(entry)
    if name and details and whole_number(details) is not None:
        return without_quotes(name), details
    name, amount = split_amount(entry, may_lead=False)
    return (name, amount) if amount else None


def _read_labelled_text(entry: str) -> tuple[str, str]:
    colon = first_colon(entry, strict=False)
    if not colon:
        raise Malformed(_NO_TEXT(text=printable(entry)))
    return without_quotes(entry[:colon].strip()), without_quotes(entry[colon + 1 :].strip())


def _read_object(entry: str, shape: Shape, reference: Reference) -> tuple[str, Json]:
    """`name`, `name 2`, `2 name`, `name: details` or `name 2 (details)`."""
    head, details = split_brackets(entry)
    colon = first_colon(entry)
    if colon and not details:
        head, details = entry[:colon].strip(), entry[colon + 1 :].strip()
    name, amount = split_amount(head, is_quantity=QUANTITY in shape.fields)
    if amount and not details and head.rstrip("0123456789x× ").endswith(")"):
        # The number may also follow the brackets.
        name, details = split_brackets(name)
        name = without_quotes(name)
    if not name or whole_number(head) is not None:
        raise Malformed(_NO_NAME(text=printable(entry)))
    read = _read_details(details, shape, reference, _read_details(amount, shape, reference, {}))
    # A thing that is named with no quantity is one thing, whatever the sheet held before.
    return name, ({QUANTITY: 1} if QUANTITY in shape.fields else {}) | read


def _read_details(text: str, shape: Shape, reference: Reference, read: Json) -> Json:
    remarks: list[str] = []
    for detail in split(text, ",;\n"):
        found = _labelled(detail, shape) or _unlabelled(detail, shape, reference, read)
        if found and found[0] in read:
            raise Malformed(_TWICE(text=shape.fields[found[0]].label))
        if found and found[0] != NOTE:
            read[found[0]] = found[1]
        elif NOTE in shape.fields:
            remarks.append(found[1] if found else without_quotes(detail))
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
        if field and field.takes_number and re.fullmatch(AMOUNT, before):
            return field.name, read_scalar(before, field)
    return None


def _unlabelled(
    detail: str, shape: Shape, reference: Reference, read: Json
) -> tuple[str, Any] | None:
    """The field that a bare value can only be, if any."""
    free = [one for one in shape.fields.values() if one.name not in read and one.name != NOTE]
    amount = detail.lstrip("x× ")
    if re.fullmatch(NUMBER, amount):
        field = shape.main_number
        return (field.name, read_number(amount)) if field else None
    if re.fullmatch(DICE, detail):
        field = next((one for one in free if one.takes_number and one.takes_text), None)
        return (field.name, detail) if field else None
    if field := next((one for one in free if one.words and one.words.named(detail)), None):
        return field.name, read_scalar(detail, field)
    name = without_quotes(detail)
    if (referring := reference(name)) and referring not in read:
        return referring, name
    # A word or two is a name that the sheet lacks. More is a remark.
    field = next((one for one in shape.fields.values() if one.is_text), None)
    return (field.name, name) if field and field in free and len(name.split()) < 3 else None
