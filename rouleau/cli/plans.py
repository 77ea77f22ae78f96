"""The plan of a change to the past, laid out for a terminal."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Final

from domain.json import Json
from domain.language.text import Text
from rouleau.application.principal import Principal
from rouleau.application.queries import reading
from rouleau.application.queries.reading import as_it_counts
from rouleau.cli.terminal import Block, Cell, grid, joined, styled
from rouleau.formats.formatter import Formatter

_TITLES: Final = {
    "undone": Text(fr="Entrées annulées", en="Undone"),
    "moot": Text(
        fr="Entrées annulées, car devenues sans objet", en="Undone, as what they acted on is gone"
    ),
    "restored": Text(fr="Entrées rétablies", en="Restored"),
    "flipped": Text(fr="Entrées dont le verdict change", en="With another verdict"),
    "kept": Text(fr="Entrées gardées telles que racontées", en="Kept as told"),
    "adjusted": Text(fr="Entrées ajustées", en="Adjusted"),
    "revised": Text(fr="Entrées retouchées, au même résultat", en="Revised, with the same result"),
}
_COUNTS: Final = {
    "undone": Text(
        fr="{count} {count|entrée annulée|entrées annulées}",
        en="{count} {count|entry|entries} undone",
    ),
    "restored": Text(
        fr="{count} {count|entrée rétablie|entrées rétablies}",
        en="{count} {count|entry|entries} restored",
    ),
    "flipped": Text(
        fr="{count} {count|verdict changé|verdicts changés}",
        en="{count} {count|verdict|verdicts} changed",
    ),
    "kept": Text(
        fr="{count} {count|entrée gardée|entrées gardées}",
        en="{count} {count|entry|entries} kept as told",
    ),
}
_BEFORE = Text(fr="Avant : {text}", en="Before: {text}")
_OTHERWISE = Text(fr="Sinon : {text}", en="Otherwise: {text}")
_CHANGES = Text(fr="Ce qui change", en="What changes")
_NO_CHANGE = Text(fr="Les fiches restent les mêmes.", en="The sheets stay the same.")
_MORE = Text(fr="et {count} {count|autre|autres}", en="and {count} more")
_PARTIAL = Text(
    fr="La suite dépend de dés qui restent à lancer.",
    en="The rest depends on dice that are yet to be rolled.",
)
_DICE_TO_ROLL = Text(fr="des dés à lancer", en="dice to roll")
_LISTED: Final = 12


def plan_of(entry: Json) -> Json | None:
    """An entry's plan, if any: the result of a history command, or a slipped command's `plan`."""
    plan: Json = entry.get("plan") or entry["result"]
    return plan if "conflicts" in plan else None


def plan_summary(say: Formatter, plan: Json) -> str:
    """Such as "2 entries undone, 1 entry kept as told"."""
    counts = [say(text, count=len(plan[key])) for key, text in _COUNTS.items() if plan[key]]
    return ", ".join(counts + ([say(_DICE_TO_ROLL)] if plan.get("partial") else []))


def plan_blocks(
    principal: Principal, say: Formatter, plan: Json, retold: Mapping[int, str]
) -> Iterator[Block]:
    """The entries and values that a plan changes.

    `retold` has the sentences that a preview would give, which the log does not hold yet.
    """
    why = {conflict["seq"]: conflict["detail"] for conflict in plan["conflicts"]}

    def row(section: str, seq: int) -> list[Cell]:
        logged = as_it_counts(reading.entry(principal, seq))["text"]
        lines: list[Cell] = [retold.get(seq, logged)]
        if not retold.get(seq, logged).startswith(logged):
            lines.append(styled(say(_BEFORE, text=logged), "dim"))
        if section == "kept":
            lines.append(styled(say(_OTHERWISE, text=why.get(seq)), "dim"))
        elif section in ("undone", "moot"):
            lines.append(styled(why.get(seq, ""), "red"))
        return [styled(str(seq), "cyan"), joined(lines, "\n")]

    for section, seqs in _sections(plan).items():
        rows = [row(section, seq) for seq in seqs[:_LISTED]]
        if more := len(seqs) - len(rows):
            rows.append(["", styled(say(_MORE, count=more), "dim")])
        if rows:
            yield from ("", styled(say(_TITLES[section]), "bold"), grid(rows, (), [0], indent=2))

    yield ""
    if plan["changes"]:
        yield styled(say(_CHANGES), "bold")
        yield grid((_change(say, change) for change in plan["changes"]), indent=2)
    if plan.get("partial"):
        yield say(_PARTIAL)
    elif not plan["changes"]:
        yield say(_NO_CHANGE)


def _sections(plan: Json) -> dict[str, list[int]]:
    """A plan's lists overlap. Here an entry is left out of those that say less about it."""
    said = {*plan["moot"], *plan["restored"], *plan["flipped"], *plan["kept"]}
    vaguer = {"undone": said, "adjusted": said, "revised": said | {*plan["adjusted"]}}
    return {key: [seq for seq in plan[key] if seq not in vaguer.get(key, ())] for key in _TITLES}


def _change(say: Formatter, change: Json) -> list[Cell]:
    field = change["field"].rpartition(".")[2]
    before, after = (say.value(change[side], field, "\n") for side in ("before", "after"))
    who = say.name(change["character"] or "")
    return [who, say.path(change["field"]), joined([before, styled(after, "bold")], " → ")]
