"""The plan that a form shows before a change to the past is confirmed."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from typing import NamedTuple

from domain.engine.commands import Choice
from domain.history import wording
from domain.json import Json
from domain.language.text import Text
from rouleau.application.queries import planning, reading
from rouleau.application.queries.reading import as_it_counts
from rouleau.web.forms.controls import filled
from rouleau.web.forms.form import CommandForm
from rouleau.web.refusals import conflict_text

_FEW, _MANY = 12, 100
"""How many items of each list are shown: at first, and when the GM asks for more."""


class PolicyOption(NamedTuple):
    """One way to settle a conflict: a value of `on_conflict` or `choices`, and its wording."""

    value: Choice
    title: Text
    description: Text
    for_one_entry: Text


POLICY_OPTIONS = (
    PolicyOption(
        "keep",
        Text(fr="Garder le récit", en="Keep the story"),
        Text(
            fr="Ce qui a été raconté reste vrai, et les chiffres suivent. "
            "Seul ce qui ne peut plus avoir lieu est annulé.",
            en="What was told stays true, and the numbers follow. "
            "Only what can no longer happen is undone.",
        ),
        Text(fr="Garder", en="Keep"),
    ),
    PolicyOption(
        "recompute",
        Text(fr="Les recalculer", en="Work them out again"),
        Text(
            fr="Une réussite peut devenir un échec, ou l'inverse. Les dés manquants sont lancés.",
            en="A success may become a failure, or the reverse. Missing dice are rolled.",
        ),
        Text(fr="Recalculer", en="Work out again"),
    ),
    PolicyOption(
        "cascade",
        Text(fr="Les annuler aussi", en="Undo them too"),
        Text(
            fr="Toute entrée en conflit sort de l'histoire.",
            en="Every entry in conflict leaves the story.",
        ),
        Text(fr="Annuler", en="Undo"),
    ),
)


class Fate(NamedTuple):
    """What becomes of an entry: its badge, the badge's class, and how the footer counts it."""

    badge: Text
    tone: str
    counted: Text | None = None

    @property
    def is_undone(self) -> bool:
        return self.counted is _N_UNDONE


_N_UNDONE = Text(fr="{n} {n|entrée annulée|entrées annulées}", en="{n} {n|entry|entries} undone")
UNDONE = Fate(Text(fr="sera annulée", en="will be undone"), "bad", _N_UNDONE)
MOOT = Fate(Text(fr="sans objet : sera annulée", en="moot: will be undone"), "bad", _N_UNDONE)
RESTORED = Fate(
    Text(fr="sera rétablie", en="will be restored"),
    "",
    Text(fr="{n} {n|entrée rétablie|entrées rétablies}", en="{n} {n|entry|entries} restored"),
)
FLIPPED = Fate(
    Text(fr="changera de verdict", en="its verdict will change"),
    "warn",
    Text(fr="{n} {n|verdict changé|verdicts changés}", en="{n} {n|verdict|verdicts} changed"),
)
VERDICT_KEPT = Fate(
    Text(fr="gardera son verdict", en="will keep its verdict"),
    "accent",
    Text(fr="{n} {n|verdict gardé|verdicts gardés}", en="{n} {n|verdict|verdicts} kept"),
)
KEPT = Fate(
    Text(fr="sera gardée", en="will be kept"),
    "accent",
    Text(fr="{n} {n|entrée gardée|entrées gardées}", en="{n} {n|entry|entries} kept"),
)
ADJUSTED = Fate(
    Text(fr="sera ajustée", en="will be adjusted"),
    "",
    Text(fr="{n} {n|entrée ajustée|entrées ajustées}", en="{n} {n|entry|entries} adjusted"),
)
AMENDED = Fate(
    Text(fr="sera corrigée", en="will be amended"),
    "",
    Text(fr="{n} entrée corrigée", en="{n} entry amended"),
)
UNKNOWN = Fate(Text(fr="dépend des dés", en="depends on the dice"), "warn")
UNCHANGED = Fate(Text(fr="ne changera pas", en="will not change"), "")

_SLIPPED_IN = Text(fr="1 entrée glissée", en="1 entry slipped in")
_UP_TO_THE_DICE = Text(fr="le reste selon les dés", en="the rest up to the dice")
_NO_CHANGE = Text(fr="aucune entrée ne change", en="no entry changes")
_WOULD_FLIP = Text(
    fr="Avec les nouveaux chiffres, le verdict changerait.",
    en="The verdict would change with the new numbers.",
)

Words = list[tuple[str, bool]]
"""A sentence in pieces, each with whether the other version lacks it."""


class AffectedEntry(NamedTuple):
    """`after` is None where the sentence goes or stays the same. `flips` are by verdict."""

    seq: int
    fate: Fate
    before: Words
    after: Words | None
    flips: dict[str, tuple[object, object]]
    reason: str | None


class Excerpt(NamedTuple):
    """The first entries of a list, and how many more it has."""

    entries: list[AffectedEntry]
    more: int


class PlanPreview:
    """What a form's change to the past would do, with the choices that are ticked."""

    def __init__(self, form: CommandForm) -> None:
        self._form, command = form, form.command()
        self.planned = planned = planning.plan_change(form.visitor.principal, command)
        self.fingerprint = fingerprint(command)
        self.shows_more = bool(filled(form.data, "_more"))
        self.limit = _MANY if self.shows_more else _FEW
        plan = planned.plan
        self.is_partial = bool(plan.get("partial"))

        self._amended = (
            {form.entry["seq"]} if form.entry and (form.amended or form.rerolls) else set()
        )
        kept = {*plan["kept"]}
        judged = {seq for seq in kept if planning.verdict(form.system, planned.retold[seq])}
        # An entry may have several fates. The first is the one on its badge.
        self._fates: dict[Fate, set[int]] = {
            AMENDED: self._amended,
            MOOT: {*plan["moot"]},
            UNDONE: {*plan["undone"]} - {*plan["moot"]},
            RESTORED: {*plan["restored"]},
            FLIPPED: {*plan["flipped"]},
            VERDICT_KEPT: judged,
            KEPT: kept - judged,
        }
        self._fates[ADJUSTED] = {*plan["revised"]}.difference(*self._fates.values())
        # The amended entry has a place of its own, where its verdict can be kept.
        met = {**planned.conflicts, **form.choices}
        self._in_conflict = [seq for seq in met if seq not in self._amended]

    @property
    def amended(self) -> AffectedEntry | None:
        """None too where its new result waits for a die."""
        return next(iter(self._describe(self._amended & self.planned.retold.keys())), None)

    @property
    def may_flip(self) -> bool:
        """Whether the amended entry has a verdict that a die still to be rolled may change."""
        form = self._form
        is_unknown = not self._amended & self.planned.retold.keys()
        return bool(is_unknown and form.amended and planning.verdict(form.system, form.amended))

    def has_a_choice(self, seq: int) -> bool:
        """No choice saves a moot entry, but for a check, which may stand without its call."""
        why = self.planned.conflicts.get(seq)
        is_lost = seq in self._fates[MOOT] and why != wording.OTHER_CALL()
        return seq in self._form.choices or not is_lost

    @property
    def in_conflict(self) -> Excerpt:
        """An entry that has a choice of its own is always shown, so that it can be taken back."""
        first = {*self._in_conflict[: self.limit], *self._form.choices}
        return Excerpt(self._describe(first), len(self._in_conflict) - len(first))

    @property
    def undone(self) -> Excerpt:
        return self._without_conflict(self._fates[UNDONE])

    @property
    def restored(self) -> Excerpt:
        return self._without_conflict(self._fates[RESTORED])

    @property
    def revised(self) -> Excerpt:
        revised = {*self.planned.plan["revised"]}
        return self._without_conflict(revised - self._fates[RESTORED] - self._amended)

    @property
    def policy_options(self) -> tuple[PolicyOption, ...]:
        """Offered wherever the choice may count, or was made."""
        is_chosen = self._form.policy != POLICY_OPTIONS[0].value
        return POLICY_OPTIONS if self._in_conflict or self.is_partial or is_chosen else ()

    @property
    def summary(self) -> str:
        """What confirming will do: “2 entries undone, 1 verdict kept”."""
        say, counts = self._form.visitor.formatter, dict[Text, int]()
        for fate, seqs in self._fates.items():
            if fate.counted and seqs:
                counts[fate.counted] = counts.get(fate.counted, 0) + len(seqs)
        parts = [say(_SLIPPED_IN)] if self._form.before else []
        parts += [say(text, n=count) for text, count in counts.items()]
        if self.is_partial:
            parts.append(say(_UP_TO_THE_DICE if parts else UNKNOWN.badge))
        return ", ".join(parts) or say(_NO_CHANGE)

    def _without_conflict(self, seqs: set[int]) -> Excerpt:
        rest = sorted(seqs.difference(self._in_conflict))
        return Excerpt(self._describe(rest[: self.limit]), len(rest[self.limit :]))

    def _describe(self, seqs: Iterable[int]) -> list[AffectedEntry]:
        principal = self._form.visitor.principal
        entries = [as_it_counts(reading.entry(principal, seq)) for seq in seqs]
        entries.sort(key=lambda entry: (entry.get("before") or entry["seq"], entry["seq"]))
        return list(map(self._affected, entries))

    def _affected(self, entry: Json) -> AffectedEntry:
        seq, say, system = entry["seq"], self._form.visitor.formatter, self._form.system
        fates = (fate for fate, seqs in self._fates.items() if seq in seqs)
        fate = next(fates, UNKNOWN if self.is_partial else UNCHANGED)
        retold = self.planned.retold.get(seq, entry)
        before, after = _compare(say.spaced(entry["text"]), say.spaced(retold["text"]))
        flips = {}
        if seq in self._fates[FLIPPED]:
            was, now = planning.verdict(system, entry), planning.verdict(system, retold)
            flips = {name: (was.get(name), now.get(name)) for name in was | now}
            flips = {name: pair for name, pair in flips.items() if pair[0] != pair[1]}
            if "outcome" in flips:
                flips.pop("success", None)
        reason = None if flips else self._reason(seq)
        return AffectedEntry(seq, fate, before, None if after == before else after, flips, reason)

    def _reason(self, seq: int) -> str | None:
        say, why = self._form.visitor.formatter, self.planned.conflicts.get(seq)
        if why and why.text is wording.FLIPS:
            return say(_WOULD_FLIP)
        return conflict_text(say, why) if why else None


def _compare(before: str, after: str) -> tuple[Words, Words]:
    """Two versions of a sentence, with the words that differ marked."""
    old, new = (re.findall(r"\w+|\W", sentence) for sentence in (before, after))
    runs = SequenceMatcher(str.isspace, old, new).get_opcodes()
    return (
        [("".join(old[i:j]), tag != "equal") for tag, i, j, _, _ in runs if j > i],
        [("".join(new[i:j]), tag != "equal") for tag, _, _, i, j in runs if j > i],
    )


def fingerprint(command: Json) -> str:
    """Identifies the command whose plan was shown, so that no other can be confirmed."""
    # Its reason changes nothing in a plan, and may be typed up to the last moment.
    planned = {name: value for name, value in command.items() if name not in ("note", "reason")}
    return hashlib.sha256(json.dumps(planned, sort_keys=True).encode()).hexdigest()[:20]
