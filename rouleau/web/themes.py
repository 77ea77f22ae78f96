"""How a game wants its sheets, forms and dice shown, as its `sheet.html` declares in `hints`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from domain.json import Json

_GENERIC = "sheets/generic.html"


class Theme(NamedTuple):
    """A game's sheet template and its hints. The defaults suit a game that has no folder."""

    template: str = _GENERIC
    seldom: frozenset[str] = frozenset()
    """Fields kept under “More options”, each as `field`, `type.field` or a nested path."""
    usual: frozenset[str] = frozenset()
    """Exceptions to `seldom`, as `type.field`."""
    new_names: frozenset[str] = frozenset()
    """Fields that name something which is not yet on a sheet, as `type.field`."""
    in_hand: frozenset[str] = frozenset()
    """Fields that mean “what the character holds” when left blank, as `type.field`."""
    one_line: frozenset[str] = frozenset()
    """Fields of free text that take only a few words."""
    on_target: frozenset[str] = frozenset()
    """Fields that name something on the target's sheet."""
    peers: frozenset[str] = frozenset()
    """Fields that name another character of the same kind as the one who acts."""
    hostile: frozenset[str] = frozenset()
    """Commands that, like an attack, are aimed at the other side."""
    captions: Mapping[str, Sequence[str]] = {}
    """By field, the label of each number in a list, or the one label of the numbers in a map."""
    offers: Mapping[str, Mapping[str, Sequence[str]]] = {}
    """By `type.field` and language, words to suggest."""
    styled_dice: frozenset[str] = frozenset()
    """Dice that carry their name as a CSS class, for the game's stylesheet."""
    paired_dice: frozenset[str] = frozenset()
    """Dice that are read together, and so are drawn side by side."""
    refused_fields: Callable[[str, Json, Json], str] | None = None
    """The template's macro of that name."""

    @classmethod
    def of(cls, template: str, module: object) -> Theme:
        """`module` is the imported template. It writes a set as one string, with spaces."""
        values: dict[str, Any] = {
            name: frozenset(value.split()) if isinstance(value, str) else value
            for name, value in getattr(module, "hints", {}).items()
        }
        return cls(template, **values, refused_fields=getattr(module, "refused_fields", None))

    @property
    def is_generic(self) -> bool:
        return self.template == _GENERIC

    def ruled_out(self, type_: str, sent: Json, sheet: Json) -> set[str]:
        """The fields that do not go with those already `sent`, for the character of that sheet."""
        return set(self.refused_fields(type_, sent, sheet).split() if self.refused_fields else ())

    def die_class(self, die: str) -> str:
        return _bare(die) if _bare(die) in self.styled_dice else ""

    def group_dice(self, dice: Iterable[str]) -> list[list[str]]:
        """Names of dice, each in a group of its own unless it is paired with the one before."""
        groups: list[list[str]] = []
        last_owner = None
        for name in dice:
            owner = name.rpartition(".")[0]
            if owner == last_owner and _bare(name) in self.paired_dice:
                groups[-1].append(name)
            else:
                groups.append([name])
            last_owner = owner
        return groups


def _bare(die: str) -> str:
    """A die's name without the entry or the character that it was rolled for."""
    return die.rpartition("/")[2].rpartition(".")[2]
