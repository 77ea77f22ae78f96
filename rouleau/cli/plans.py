"""The plan of a change to the past, laid out for a terminal."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from domain.history import wording as history
from domain.json import Json
from domain.language.text import Text
from rouleau.application.principal import Principal
from rouleau.application.queries import reading
from rouleau.application.queries.reading import as_it_counts
from rouleau.cli.terminal import Block, Cell, grid, joined, styled
from rouleau.formats.formatter import Formatter

_SECTIONS: Final = {
    "undone": Text(fr="Entrées annulées", en="Undone"),
    "restored": Text(fr="Entrées rétablies", en="Restored"),
    "adjusted": Text(fr="Entrées ajustées", en="Adjusted"),
}
_CONFLICTS = Text(fr="En conflit : {entries}.", en="In conflict: {entries}.")
_CHANGES = Text(fr="Ce qui change", en="What changes")
_NO_CHANGE = Text(fr="Les fiches restent les mêmes.", en="The sheets stay the same.")
_MORE = Text(fr="et {count} {count|autre|autres}", en="and {count} more")
_PARTIAL = Text(
    fr="La suite dépend de dés qui restent à lancer.",
    en="The rest depends on dice that are yet to be rolled.",
)
_LISTED: Final = 12


def plan_of(entry: Json) -> Json | None:
    """An entry's plan, if any: the result of a history command, or a slipped command's `plan`."""
    plan: Json = entry.get("plan") or entry["result"]
    return plan if "conflicts" in plan else None


def plan_blocks(principal: Principal, say: Formatter, plan: Json) -> Iterator[Block]:
    """The entries and values that a plan changes, each entry with its current sentence."""
    why = {conflict["seq"]: conflict["detail"] for conflict in plan["conflicts"]}

    def row(seq: int) -> list[Cell]:
        text = as_it_counts(reading.entry(principal, seq))["text"]
        return [styled(str(seq), "cyan"), joined([text, styled(why.get(seq, ""), "red")], "\n")]

    for key, title in _SECTIONS.items():
        rows = [row(seq) for seq in plan[key][:_LISTED]]
        if more := len(plan[key]) - len(rows):
            rows.append(["", styled(say(_MORE, count=more), "dim")])
        if rows:
            yield from ("", styled(say(title), "bold"), grid(rows, numbers=[0], indent=2))
    if why:
        yield from ("", styled(say(_CONFLICTS, entries=history.entries([*why])), "red"))

    yield ""
    if plan["changes"]:
        yield styled(say(_CHANGES), "bold")
        yield grid((_change(say, change) for change in plan["changes"]), indent=2)
    if plan.get("partial"):
        yield say(_PARTIAL)
    elif not plan["changes"]:
        yield say(_NO_CHANGE)


def _change(say: Formatter, change: Json) -> list[Cell]:
    field = change["field"].rpartition(".")[2]
    before, after = (say.value(change[side], field, "\n") for side in ("before", "after"))
    who = say.name(change["character"] or "")
    return [who, say.path(change["field"]), joined([before, styled(after, "bold")], " → ")]
