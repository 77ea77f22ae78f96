"""Reads YAML as plain data, with the line of each item.

PyYAML parses, but guesses no types: a value without quotes stays `Unquoted` for its field to type.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Final

import yaml

from domain.language.text import Text
from rouleau.formats.parsing import MAX_DEPTH, REPEATED_KEY, TOO_DEEP, ParseError, Unquoted

if TYPE_CHECKING or not yaml.__with_libyaml__:
    from yaml import BaseLoader
else:
    from yaml import CBaseLoader as BaseLoader

_UNTAGGED: Final = "untagged"
_STANDARD_TAG: Final = "tag:yaml.org,2002:"
_KNOWN_TAGS: Final = {_UNTAGGED, *(_STANDARD_TAG + tag for tag in ("str", "int", "seq", "map"))}
_ALIASED_VALUES: Final = 100_000
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")
# PyYAML ends lines on these, as YAML 1.1 did. Noncharacters stand in for them while it reads.
_MASK = str.maketrans("\x85\u2028\u2029", "\ufdd0\ufdd1\ufdd2")
_UNMASK = {mask: character for character, mask in _MASK.items()}

_SYNTAX = Text(
    fr="YAML invalide ({problem}[, dans ce qui commence ligne {start}])[ ; {advice}]",
    en="invalid YAML ({problem}[, in what starts on line {start}])[; {advice}]",
)
_QUOTE_IT = Text(
    fr="vérifiez l'indentation, et mettez entre guillemets un texte qui contient « : »",
    en='check the indentation, and put quotes around a text that holds ": "',
)
_TAB = Text(
    fr="YAML s'indente avec des espaces, pas avec une tabulation",
    en="YAML is indented with spaces, not with a tab",
)
_NO_BREAK_SPACE = Text(
    fr="une espace insécable tient la place d'une espace ordinaire",
    en="a no-break space stands where YAML needs a plain one",
)
_CONTROL = Text(
    fr="le caractère U+{code} n'a pas sa place dans un texte",
    en="the character U+{code} does not belong in a text",
)
_TAG = Text(
    fr="YAML prend « {tag} » pour une balise : mettez la valeur entre guillemets",
    en='YAML takes "{tag}" for a tag: put quotes around the value',
)
_ALIASES = Text(fr="les alias répètent trop de valeurs", en="aliases repeat too many values")
_KEY_NOT_TEXT = Text(fr="le nom d'un champ doit être un texte", en="a field's name must be text")
_BAD_MERGE = Text(fr="« << » ne reprend que des champs", en='"<<" only takes in maps of fields')


class _Loader(BaseLoader):
    DEFAULT_SCALAR_TAG = _UNTAGGED  # type: ignore[misc]


def read_yaml_items(text: str) -> Iterator[tuple[int, Any]]:
    """The items of each document with their lines; a document that is no list is one item."""
    builder = _Builder(text)
    for document in _compose(text):
        if isinstance(document, yaml.SequenceNode):
            yield from ((_line(node), builder.value(node)) for node in document.value)
        elif document.value:
            yield _line(document), builder.value(document)


def read_yaml_value(text: str) -> Any:
    """The one value that starts the text."""
    document, *others = _compose(text)
    if others:
        raise ParseError(_line(others[0]), _SYNTAX(problem="---", start=None, advice=None))
    return _Builder(text).value(document)


def _compose(text: str) -> list[yaml.Node]:
    if found := _UNPRINTABLE.search(text):
        raise ParseError(
            text.count("\n", 0, found.start()) + 1, _CONTROL(code=f"{ord(found[0]):04X}")
        )
    text = text.translate(_MASK)
    try:
        _check_depth(text)
        return list(yaml.compose_all(text, _Loader))
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, text.rstrip("\n").split("\n")) from None
    except UnicodeDecodeError:
        # LibYAML lets bad %-escapes through in a tag, and PyYAML trips on them without a mark.
        tag = re.search(r"!\S{0,100}%\S*", text)
        line = text.count("\n", 0, tag.start() if tag else 0) + 1
        raise ParseError(line, _TAG(tag=tag[0] if tag else "%")) from None


def _check_depth(text: str) -> None:
    """Refuses deep nesting first: LibYAML recurses in C, and would crash the process."""
    depth = 0
    for event in yaml.parse(text, _Loader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH:
            raise ParseError(_line(event), TOO_DEEP)


def _syntax_error(error: yaml.MarkedYAMLError, lines: list[str]) -> ParseError:
    line = min(error.problem_mark.line + 1 if error.problem_mark else 1, len(lines))
    if re.match(r"[ -]*\t", lines[line - 1]):
        return ParseError(line, _TAB)
    # PyYAML may only stumble on the line after.
    for suspect in range(max(line - 1, 1), line + 1):
        if re.match(r"[ -]*(\w+:)?[\xa0\u202f]", lines[suspect - 1]):
            return ParseError(suspect, _NO_BREAK_SPACE)
    start = error.context_mark.line + 1 if error.context_mark else line
    problem = error.problem or ""
    cause = _SYNTAX(
        problem=problem,
        start=start if start < line else None,
        advice=_QUOTE_IT if "mapping values" in problem else None,
    )
    return ParseError(line, cause)


def _line(item: Any) -> int:
    return int(item.start_mark.line) + 1


class _Builder:
    """Turns PyYAML's nodes into plain data. Aliases are copied, so a budget bounds their size."""

    def __init__(self, text: str) -> None:
        self._budget = 2 * len(text) + _ALIASED_VALUES

    def value(self, node: yaml.Node, depth: int = 0) -> Any:
        self._budget -= 1 + len(node.value) // 100
        if self._budget < 0:
            raise ParseError(_line(node), _ALIASES)
        if depth > MAX_DEPTH:
            raise ParseError(_line(node), TOO_DEEP)
        if node.tag not in _KNOWN_TAGS:
            raise ParseError(_line(node), _TAG(tag=node.tag.replace(_STANDARD_TAG, "!!")))
        if isinstance(node, yaml.ScalarNode):
            written = node.value.translate(_UNMASK)
            is_text = node.style or node.tag == _STANDARD_TAG + "str"
            return written if is_text else Unquoted(written)
        if isinstance(node, yaml.SequenceNode):
            return [self.value(item, depth + 1) for item in node.value]
        return self._fields(node, depth + 1)

    def _fields(self, node: yaml.Node, depth: int) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        fields: dict[str, Any] = {}
        for key_node, value_node in node.value:
            if not isinstance(key_node, yaml.ScalarNode):
                raise ParseError(_line(key_node), _KEY_NOT_TEXT)
            # French typing puts a no-break space before a colon.
            key = key_node.value.translate(_UNMASK).rstrip("" if key_node.style else "\xa0\u202f")
            if key in fields:
                raise ParseError(_line(key_node), REPEATED_KEY(key=key))
            if key == "<<" and not key_node.style:
                sources = self.value(value_node, depth)
                for source in sources if isinstance(sources, list) else [sources]:
                    if not isinstance(source, dict):
                        raise ParseError(_line(key_node), _BAD_MERGE)
                    merged = source | merged
            else:
                fields[key] = self.value(value_node, depth)
        return merged | fields
