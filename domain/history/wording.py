"""The sentences that tell of changes to the past."""

from __future__ import annotations

from domain.json import Json
from domain.language.text import Phrase, Text

CREATED = Text(
    fr="La campagne « {name} » commence ({system}).",
    en="The campaign “{name}” begins ({system}).",
)
UNDOES = Text(fr="Le MJ annule {entries}.", en="The GM undoes {entries}.")
REDOES = Text(fr="Le MJ rétablit {entries}.", en="The GM restores {entries}.")
AMENDS = Text(fr="Le MJ corrige {entries}.", en="The GM amends {entries}.")
REROLLS = Text(fr="Le MJ fait relancer {entries}.", en="The GM has {entries} rolled again.")
STANDS = Text(fr="Le MJ maintient {entries}.", en="The GM rules that {entries} stands.")
RULES = Text(
    fr="La contestation est tranchée[ : {reason}].", en="The contest is settled[: {reason}]."
)
CONTESTS = Text(
    fr="{who} conteste {entries}[ : {reason}].", en="{who} contests {entries}[: {reason}]."
)
THE_GM = Text(fr="Le MJ", en="The GM")
REVEALS = Text(fr="Le MJ révèle {entries}.", en="The GM reveals {entries}.")
REKEYS = Text(fr="Le secret des dés est renouvelé.", en="The dice secret is replaced.")
REDACTS_MEMBER = Text(
    fr="Le MJ caviarde le nom et les textes d'un membre[, dans {entries}].",
    en="The GM redacts a member's name and words[, in {entries}].",
)
REDACTS = Text(
    fr="Le MJ caviarde des textes[, dans {entries}].", en="The GM redacts text[ in {entries}]."
)

NEEDS_DIE = Text(
    fr="Il faudrait un dé « {name} » qui n'a jamais été lancé.",
    en="It would need a “{name}” die that was never rolled.",
)
FLIPS = Text(fr="Le verdict changerait : {text}", en="The verdict would change: {text}")
NOT_RESTORED = Text(
    fr="L'entrée {seq} ne peut pas être rétablie. {why}", en="Entry {seq} cannot be restored. {why}"
)
OTHER_BLOW = Text(
    fr="Le coup auquel répondait cette défense n'attend plus.",
    en="The blow that this defence answered no longer waits.",
)
OTHER_CALL = Text(
    fr="Le test demandé auquel répondait ce jet n'attend plus.",
    en="The call that this check answered no longer waits.",
)
LANDS_SOONER = Text(
    fr="Le coup porterait sans attendre la défense qui a été jouée.",
    en="The blow would land without waiting for the defence that was played.",
)
REASONS = {
    "refused": Text(fr="Les règles ne la permettent plus.", en="The rules no longer allow it."),
    "dice": Text(fr="Il lui manque un dé.", en="It lacks a die."),
    "verdict": Text(fr="Son verdict change.", en="Its verdict changes."),
}

_NO_ENTRY = Text(
    fr="L'entrée {seq} n'existe pas : le journal s'arrête à la {last}.",
    en="There is no entry {seq}: the log ends at {last}.",
)
_ENTRIES = Text(fr="{count|l'entrée|les entrées} {seqs}", en="{count|entry|entries} {seqs}")
_MANY_ENTRIES = Text(
    fr="{count} entrées, de la {first} à la {last}", en="{count} entries, from {first} to {last}"
)
_ALSO_UNDONE = Text(fr="Cela annule aussi {entries}.", en="That also undoes {entries}.")
_ADJUSTED = Text(fr="Cela modifie {entries}.", en="That adjusts {entries}.")
_KEPT = Text(fr="Le récit est préservé pour {entries}.", en="The story is kept for {entries}.")
_FLIPPED = Text(fr="Le verdict change pour {entries}.", en="The verdict changes for {entries}.")
_LISTED = 8


def no_entry(seq: int, last: int) -> Phrase:
    return _NO_ENTRY(seq=seq, last=last)


def entries(seqs: list[int]) -> Phrase | None:
    if len(seqs) > _LISTED:
        return _MANY_ENTRIES(count=len(seqs), first=min(seqs), last=max(seqs))
    return _ENTRIES(count=len(seqs), seqs=sorted(seqs)) if seqs else None


def consequences(plan: Json, targets: list[int]) -> list[Phrase]:
    """What a change did beyond the entries that it was about."""
    kept, flipped = plan["kept"], plan["flipped"]
    said = {*targets, *kept, *flipped}
    return [
        _ALSO_UNDONE(entries=entries([seq for seq in plan["undone"] if seq not in said])),
        _FLIPPED(entries=entries(flipped)),
        _KEPT(entries=entries(kept)),
        _ADJUSTED(entries=entries([seq for seq in plan["adjusted"] if seq not in said])),
    ]
