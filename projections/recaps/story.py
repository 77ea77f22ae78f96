"""The effective history as passages of a story, from what each entry shows its reader."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from domain.dice.source import own_dice
from domain.engine.system import AnySystem
from domain.history.entries import CurrentEntry
from domain.json import Json
from domain.language.labels import label_of
from domain.language.text import Language, Text
from domain.preparation import PREPARATION_TYPES
from domain.visibility.viewer import Reader
from projections.audit_log.views import as_it_counts, can_see, entry_view
from projections.sheets.views import WorldView

_AMENDED = Text(fr="modifiée", en="amended")
_SLIPPED = Text(fr="ajoutée après coup", en="added afterwards")
_VISIBILITY = {
    "hidden": Text(fr="cachée", en="hidden"),
    "secret": Text(fr="en partie secrète", en="partly secret"),
}
_KINDS = {
    "note": "story",
    "encounter.start": "scene",
    "round.start": "round",
    "encounter.end": "round",
    "time.pass": "time",
    **dict.fromkeys(PREPARATION_TYPES, "aside"),
    **dict.fromkeys(("session.start", "session.end", "turn.end", "initiative.set"), "aside"),
}
_LINE_BREAK = re.compile("\r\n|[\r\v\f\x85\u2028\u2029]")
# Controls would drive a terminal, and direction overrides would turn round what follows them.
_UNPRINTABLE = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class Passage(NamedTuple):
    """`kind` is the part that it plays in the story: a scene, a round, a deed…"""

    seq: int
    at: str
    session: int | None
    author: str
    type: str
    kind: str
    character: str
    text: str
    note: str
    dice: list[tuple[str, list[int]]]
    result: Json
    remarks: list[str]

    @property
    def telling_dice(self) -> list[tuple[str, list[int]]]:
        """Everyone's initiative would drown the story."""
        return self.dice if self.kind == "deed" else []


def passages(view: WorldView, entries: Iterable[CurrentEntry], reader: Reader) -> Iterator[Passage]:
    """`entries` come in the order of play. What is hidden from the reader leaves no trace."""
    names = names_in(view)
    for current in entries:
        if current.is_effective and can_see(current, reader):
            yield passage_of(view, names, current, reader)


def names_in(view: WorldView) -> dict[str, str]:
    return {one.id: one.name for one in view.characters}


def passage_of(
    view: WorldView, names: dict[str, str], current: CurrentEntry, reader: Reader
) -> Passage:
    language = view.world.campaign.language
    entry = as_it_counts(entry_view(current, reader))
    remarks = [
        _AMENDED if entry["status"] == "amended" else None,
        _SLIPPED if entry.get("before") else None,
        _VISIBILITY.get(entry["visibility"]),
    ]
    return Passage(
        seq=entry["seq"],
        at=entry["at"],
        session=entry["session"],
        author=tidy(entry["by"]["name"]),
        type=entry["type"],
        kind=_KINDS.get(entry["type"], "deed"),
        character=tidy(names.get(entry["command"].get("character"), "")),
        text=tidy(entry["text"]),
        note=tidy(entry["command"].get("note") or ""),
        dice=[
            (_die_name(view.system, name, language), [die["face"] for die in rolled])
            for name, rolled in own_dice(entry["dice"]).items()
        ],
        result=entry["result"],
        remarks=[remark.say(language) for remark in remarks if remark],
    )


def tidy(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", _LINE_BREAK.sub("\n", text))


def _die_name(system: AnySystem, name: str, language: Language) -> str:
    label = label_of(system, name)
    return label.say(language).partition(" (")[0] if label else tidy(name)
