"""Checks a history command against the log, and works out the change that it asks for."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple, Protocol

from domain.engine.commands import TRANSIENT, Request, either
from domain.engine.parsing import Parsed
from domain.engine.validation import require_fields
from domain.errors import BadDice, Invalid, Refused, TooFarBack, UnknownName
from domain.history import wording
from domain.history.commands import FURTHEST_REACH, Amending, Decision, Redo, Ruling, Undo
from domain.history.entries import CurrentEntry, Entry
from domain.history.plan import HistoryChange
from domain.history.replay import ReplayInput
from domain.json import Json
from domain.language.text import Text

_NOT_PLAY = Text(
    fr="L'entrée {seq} ({type}) ne s'annule pas et ne se corrige pas.[ {hint}]",
    en="Entry {seq} ({type}) can be neither undone nor amended.[ {hint}]",
)
_USE_REDO = Text(fr="Pour revenir dessus, envoyez « redo ».", en="To take it back, send “redo”.")
_ALREADY_UNDONE = Text(fr="L'entrée {seq} est déjà annulée.", en="Entry {seq} is already undone.")
_NOT_UNDONE = Text(
    fr="L'entrée {seq} n'est pas annulée, et rien de ce qu'elle a annulé ne l'est encore.",
    en="Entry {seq} is not undone, nor is anything that it undid.",
)
_NOTHING_TO_UNDO = Text(fr="Il n'y a rien à annuler.", en="There is nothing to undo.")
_NOTHING_TO_REDO = Text(fr="Il n'y a rien à rétablir.", en="There is nothing to restore.")
_NOTHING_TO_AMEND = Text(
    fr="Indiquez quoi corriger : « changes », « dice » ou « reroll ».",
    en="Say what to amend: “changes”, “dice” or “reroll”.",
)
_NOTHING_TO_REROLL = Text(
    fr="L'entrée {seq} n'a lancé aucun dé : il n'y a rien à relancer.",
    en="Entry {seq} rolled no dice, so there is nothing to roll again.",
)
_FIXED = Text(
    fr="Le champ « {field} » d'une entrée ne se corrige pas avec « changes ».",
    en="An entry's “{field}” cannot be amended through “changes”.",
)
_ALREADY_READ = Text(
    fr="Toute la table a lu l'entrée {seq} : aucune correction ne peut la cacher.",
    en="The whole table has read entry {seq}, so no amendment can hide it.",
)
_UNUSED = Text(
    fr="La décision « {decision} » ne prend pas « {field} ».",
    en="The decision “{decision}” takes no “{field}”.",
)
_NO_DICE = Text(fr="La commande « {type} » ne lance aucun dé.", en="“{type}” rolls no dice.")
_NOT_SLIPPED = Text(
    fr="La commande « {type} » ne se glisse pas dans le passé avec « before ».",
    en="“{type}” cannot be slipped into the past with “before”.",
)
_BAD_PLACE = Text(
    fr="Rien ne se glisse avant l'entrée {seq}[ : visez plutôt la {anchor}].",
    en="Nothing can be slipped in before entry {seq}[: aim at {anchor} instead].",
)
_TOO_FAR = Text(
    fr="Un changement remonte de {most} entrées au plus. Au-delà, créez une branche (fork).",
    en="A change reaches back {most} entries at most. To go further, fork the campaign.",
)
_FIXED_FIELDS = TRANSIENT | {"type", "id", "hidden", "secret", "blind"}

Parser = Callable[[Json, tuple[str, ...]], Parsed]
"""Parses a command, taking the given ids as they are and anything else as a name."""


class Log(Protocol):
    @property
    def last(self) -> int: ...

    def get(self, seqs: list[int]) -> list[CurrentEntry]: ...

    def effective_after(self, seq: int, limit: int) -> list[CurrentEntry]:
        """By seq, the latest first."""

    def in_order_of_play(self, after: int = 0) -> Iterator[CurrentEntry]: ...

    def last_undoer(self) -> int | None:
        """The latest entry that undid some which are still undone."""


class Intent(NamedTuple):
    """`targets` are the entries that it is about, and `sentence` tells of them."""

    change: HistoryChange
    targets: list[CurrentEntry]
    sentence: Text = wording.AMENDS
    named: tuple[str, ...] = ()
    rerolls: bool = False


def existing(log: Log, seqs: list[int]) -> list[CurrentEntry]:
    _require_seqs(log, seqs)
    return log.get(sorted(set(seqs)))


def require_plain(request: Request) -> None:
    """Refuses the shared fields that a history command has no use for."""
    if request.before:
        raise Invalid(_NOT_SLIPPED(type=request.type), field="before")
    if request.dice and not isinstance(request, Amending):
        raise BadDice(_NO_DICE(type=request.type), field="dice")


def require_reach(log: Log, anchor: int) -> None:
    if log.last - anchor >= FURTHEST_REACH:
        raise TooFarBack(_TOO_FAR(most=FURTHEST_REACH))


def to_undo(log: Log, undo: Undo) -> Intent:
    given = [field for field in ("entries", "since", "following") if getattr(undo, field)]
    if len(given) > 1:
        raise either(*given[:2])
    if undo.entries:
        targets = existing(log, undo.entries)
    elif undo.since:
        _require_seqs(log, [undo.since])
        targets = log.effective_after(undo.since, FURTHEST_REACH + 1)
    elif undo.following:
        position = existing(log, [undo.following])[0].entry.position
        require_reach(log, position.anchor + 1)
        later = log.in_order_of_play(position.anchor - 1)
        targets = [one for one in later if one.is_effective and one.entry.position > position]
    else:
        targets = log.effective_after(1, 1)
    if not targets:
        raise Refused(_NOTHING_TO_UNDO())
    return _undoing(targets)


def to_redo(log: Log, redo: Redo) -> Intent:
    if redo.entries:
        asked = existing(log, redo.entries)
    elif undoer := log.last_undoer():
        # Through what it undid, even if it was slipped in and has been undone itself.
        asked = _still_undone(log, log.get([undoer])[0])
    else:
        raise Refused(_NOTHING_TO_REDO())
    targets: dict[int, CurrentEntry] = {}
    for current in asked:
        meant = [current] if current.status == "undone" else _still_undone(log, current)
        if not meant:
            raise Refused(_NOT_UNDONE(seq=current.seq))
        targets |= {one.seq: one for one in meant}
    undoers = log.get(sorted({one.standing.undone_by or 0 for one in targets.values()}))
    # Where several had dropped an entry's waivers, the earliest knows what there was at first.
    revisions = (one for undoer in reversed(undoers) for one in undoer.entry.revisions)
    former = {one.seq: one.dropped_waivers for one in revisions if one.dropped_waivers}
    change = HistoryChange(redo=frozenset(targets), former_waivers=former)
    if redo.dependents:
        change = _with_dependents(log, change, targets.values())
    return Intent(change, list(targets.values()), wording.REDOES)


def _with_dependents(
    log: Log, change: HistoryChange, targets: Collection[CurrentEntry]
) -> HistoryChange:
    """Adds what is still undone of all that went with the targets, whenever they were undone."""
    first = min(one.entry.position for one in targets)
    dependents, with_other_causes = set[int](), set[int]()
    for undoer in log.get(sorted({seq for one in targets for seq in one.standing.changed_by})):
        if change.redo.isdisjoint(undoer.entry.undid):
            continue
        undone = [one for one in _still_undone(log, undoer) if one.standing.undone_by == undoer.seq]
        asked = _asked_to_undo(undoer.entry) - change.redo
        found = {
            one.seq
            for one in undone
            if one.entry.position > first
            if one.seq not in asked or one.latest.answers in change.redo
        }
        dependents |= found - change.redo
        if not (asked - found).isdisjoint(one.seq for one in undone):
            with_other_causes |= found
    return change._replace(
        dependents=frozenset(dependents), with_other_causes=frozenset(with_other_causes)
    )


def _asked_to_undo(undoer: Entry) -> set[int]:
    """The entries that it was about, as opposed to those that it undid in consequence."""
    command = undoer.command
    if command.get("since") or command.get("following"):
        return {seq for seq in undoer.undid if seq > (command.get("since") or 0)}
    if undoer.type == "undo" or command.get("decision") == Decision.UNDO:
        return set(command.get("entries") or undoer.undid[:1])
    return set()


def to_amend(log: Log, amend: Amending, parse: Parser) -> Intent:
    [target] = existing(log, [amend.entry])
    _require_effective(target)
    reroll = amend.reroll or (isinstance(amend, Ruling) and amend.decision is Decision.REROLL)
    if not (amend.changes or amend.dice or reroll):
        raise Invalid(_NOTHING_TO_AMEND())
    if reroll and not target.dice:
        if not (amend.changes or amend.dice):
            raise Refused(_NOTHING_TO_REROLL(seq=target.seq))
        reroll = False
    for field in amend.changes.keys() & _FIXED_FIELDS:
        raise Invalid(_FIXED(field=field), field=f"changes.{field}")

    untouched = {name: value for name, value in target.asked.items() if name not in amend.changes}
    changes = {name: value for name, value in amend.changes.items() if value is not None}
    # The decision may have filled in `character`, which then names nobody in the open.
    ids = (*target.latest.named, *filter(None, [untouched.get("character")]))
    parsed = parse(untouched | changes, ids)
    require_fields(type(parsed.request), amend.changes)
    if parsed.request.is_hidden and target.entry.audience == "table":
        raise Refused(_ALREADY_READ(seq=target.seq))
    named = tuple(id_ for id_ in parsed.named if id_ not in ids)
    # A verdict that was only kept would make a reroll pointless.
    removed = {*amend.changes, *(["verdict"] if reroll else [])}
    may_grow = "count" in changes or any(isinstance(one, dict) for one in changes.values())
    replay_input = ReplayInput.of(target)._replace(
        asked=parsed.request.recorded(),
        dice={} if reroll else target.dice,
        entered=amend.entered,
        is_stored=not may_grow,
        encounter=None if "encounter" in amend.changes else target.latest.encounter,
        waivers={name: value for name, value in target.waivers.items() if name not in removed},
    )
    sentence = wording.REROLLS if reroll else wording.AMENDS
    return Intent(HistoryChange(amend=replay_input), [target], sentence, named, reroll)


def to_rule(log: Log, ruling: Ruling, parse: Parser) -> Intent:
    if ruling.decision in (Decision.AMEND, Decision.REROLL):
        return to_amend(log, ruling, parse)
    for field in ("changes", "dice", "reroll"):
        if getattr(ruling, field):
            raise Invalid(_UNUSED(decision=ruling.decision.value, field=field), field=field)
    targets = existing(log, [ruling.entry])
    if ruling.decision is Decision.UNDO:
        return _undoing(targets)
    return Intent(HistoryChange(), targets, wording.STANDS)


def to_slip_in(log: Log, parsed: Parsed) -> Intent:
    request = parsed.request
    before = request.before or 1
    [place] = existing(log, [before])
    if before == 1 or place.entry.before:
        raise Invalid(_BAD_PLACE(seq=before, anchor=place.entry.before), field="before")
    replay_input = ReplayInput(
        log.last + 1, request.recorded(), {}, may_wait=False, entered=request.entered
    )
    return Intent(HistoryChange(slip=replay_input, slip_before=before), [], named=parsed.named)


def _require_seqs(log: Log, seqs: list[int]) -> None:
    if max(seqs) > log.last:
        raise UnknownName(wording.no_entry(max(seqs), log.last))


def _undoing(targets: list[CurrentEntry]) -> Intent:
    for target in targets:
        _require_effective(target)
    return Intent(
        HistoryChange(undo=frozenset(one.seq for one in targets)), targets, wording.UNDOES
    )


def _require_effective(current: CurrentEntry) -> None:
    if not current.entry.is_play:
        hint = _USE_REDO if current.entry.undid else None
        raise Refused(_NOT_PLAY(seq=current.seq, type=current.entry.type, hint=hint))
    if not current.is_effective:
        raise Refused(_ALREADY_UNDONE(seq=current.seq))


def _still_undone(log: Log, undoer: CurrentEntry) -> list[CurrentEntry]:
    return [current for current in log.get(undoer.entry.undid) if current.status == "undone"]
