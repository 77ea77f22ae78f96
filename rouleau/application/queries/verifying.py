"""Checking the chain and every server die, of an archive or of a stored campaign."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, BinaryIO

import msgspec

from domain.errors import BadArchive, Problem
from domain.history.entries import Entry
from domain.history.faults import Cause, Fault, require
from domain.history.records import OpenRecord, Record
from domain.history.wording import entries
from domain.json import Json
from domain.language.text import Text
from infrastructure.archives.auditing import Auditor
from infrastructure.archives.spool import spool
from rouleau.formats.archive import ArchiveReader, Header

if TYPE_CHECKING:
    from rouleau.application.commands.rebuilding import Progress
    from rouleau.application.principal import Principal


_SOUND = Text(
    fr="Tout concorde : {entries} {entries|entrée chaînée|entrées chaînées}, "
    "{checked} {checked|dé du serveur vérifié|dés du serveur vérifiés}.",
    en="All is sound: {entries} {entries|entry|entries} chained, "
    "{checked} server {checked|die|dice} checked.",
)
_REDACTED = Text(
    fr="Caviardage du {day} par {who} (entrée {seq})[ : {entries}].",
    en="Redacted on {day} by {who} (entry {seq})[: {entries}].",
)
_BLANKED_NONCES = Text(
    fr="{n} {n|dé du serveur n'a pas pu être vérifié|dés du serveur n'ont pas pu être vérifiés} : "
    "le nonce a été caviardé, ou le secret trahirait des dés cachés.",
    en="{n} server {n|die|dice} could not be checked: the nonce was redacted, or the secret would "
    "betray hidden dice.",
)
_RESERVATIONS = {
    "unchecked": Text(
        fr="{n} {n|dé du serveur n'a pas pu être vérifié|dés du serveur n'ont pas pu être "
        "vérifiés} : le secret trahirait des dés cachés.",
        en="{n} server {n|die|dice} could not be checked: the secret would betray hidden dice.",
    ),
    "hidden": Text(
        fr="{n} {n|entrée reste cachée|entrées restent cachées}, avec {n|ses|leurs} dés.",
        en="{n} {n|entry is|entries are} still hidden, with any dice {n|it holds|they hold}.",
    ),
    "entered": Text(
        fr="{n} {n|dé a été saisi|dés ont été saisis} à la main, sans preuve possible.",
        en="{n} {n|die was|dice were} entered by hand, which nothing can prove.",
    ),
}


def verify_file(
    file: BinaryIO, progress: Progress | None = None, *, limit: int | None = None
) -> Json:
    """Needs no database. Raises `BadArchive` for what is no archive, or is a newer one."""
    reader = ArchiveReader(file, limit)
    return _report(reader.header, reader, progress)


def verify_campaign(principal: Principal, progress: Progress | None = None) -> Json:
    """What verifying this principal's archive would say."""
    # Here, so that verifying a file loads nothing of the database's.
    from rouleau.application.queries.records import header_for, records_for

    header = header_for(principal)
    return _report(header, records_for(principal, header.last_seq), progress)


def audit(
    auditor: Auditor,
    header: Header,
    records: ArchiveReader | Iterator[Record | OpenRecord],
    also_check: Callable[[Record, Entry], None] | None = None,
) -> Iterator[Record | OpenRecord]:
    """Gives each sound record, then raises `BadArchive` if any is not, or if some are missing.

    `also_check` is for sealed records, and may raise a `Fault`.
    """
    seq, ended = 1, False
    try:
        for record in records:
            require(seq <= header.last_seq, Cause.HEADER, "last_seq")
            entry = auditor.check(record)
            if seq == 1:
                _check_settings(header, record)
            if seq == header.last_seq:
                require(record.hash == header.last_hash, Cause.HEADER, "last_hash")
            if also_check and entry and isinstance(record, Record):
                also_check(record, entry)
            yield record
            seq += 1
        ended = True
        require(seq > header.last_seq, Cause.CUT, header.last_seq)
        if owed := auditor.ledger.first_owed:
            seq = owed
            raise Fault(Cause.REDACTION)
    except Fault as fault:
        line = records.line if isinstance(records, ArchiveReader) and not ended else None
        refusal = fault.at(seq, line)
        refusal.address(header.language)
        raise refusal from None
    except Problem as problem:
        problem.address(header.language)
        raise


def _check_settings(header: Header, first: Record | OpenRecord) -> None:
    """The name is left alone: a fork has its own, which no entry holds."""
    events = msgspec.json.decode(first.table).get("events")
    created = events[0] if isinstance(events, list) and events else None
    if not isinstance(created, dict):
        raise Fault(Cause.SENSELESS, "events")
    require(created.get("rule_system") == header.system, Cause.HEADER, "system")
    require(created.get("language") == header.language, Cause.HEADER, "language")


def _report(
    header: Header,
    records: ArchiveReader | Iterator[Record | OpenRecord],
    progress: Progress | None,
) -> Json:
    report: Json = {"sound": True, "name": header.name, "view": header.view, "entries": 0}
    report |= {"hash": None, "fault": None}

    with spool() as memos:
        auditor = Auditor(memos)
        try:
            for record in audit(auditor, header, records):
                report.update(entries=record.seq, hash=record.hash)
                if progress:
                    progress(record.seq, header.last_seq)
        except BadArchive as bad:
            fault = {"seq": None, "line": None} | bad.extra | {"detail": bad.detail}
            report |= {"sound": False, "fault": fault, "text": bad.detail}
            if fault["cause"] == "redaction":
                # It is found only at the end, after later entries were counted.
                report |= {"entries": bad.extra["seq"] - 1, "hash": None}

    counts = auditor.dice._asdict() | {"hidden": auditor.hidden}
    said = [_SOUND(entries=auditor.seq, checked=auditor.dice.checked)]
    reservations = _RESERVATIONS | ({"unchecked": _BLANKED_NONCES} if auditor.redactions else {})
    said += [text(n=counts[name]) for name, text in reservations.items() if counts[name]]
    said += [
        _REDACTED(seq=one.seq, who=one.by.name, day=one.at[:10], entries=entries(one.entries))
        for one in auditor.redactions
    ]
    report["redactions"] = msgspec.to_builtins(auditor.redactions)
    report |= {"hidden": auditor.hidden, "dice": auditor.dice._asdict()}
    report.setdefault("text", " ".join(phrase.say(header.language) for phrase in said))
    return report
