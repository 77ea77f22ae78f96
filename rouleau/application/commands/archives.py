"""Exporting, importing and forking: records travel as they were stored, and no rule runs."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import BinaryIO

import msgspec

from domain.engine.fields import LONGEST_NAME, Label, Model, Seq
from domain.engine.validation import validate
from domain.errors import BadArchive, Problem, UnknownName
from domain.history.faults import Cause, Fault
from domain.history.records import Record
from domain.history.wording import no_entry
from domain.json import Json
from domain.language.names import printable, slug
from domain.language.text import Text
from domain.rules import PACKAGES
from infrastructure.archives.auditing import Auditor
from infrastructure.archives.entry_validation import EntryValidator
from infrastructure.archives.spool import Spool, spool
from infrastructure.archives.state_validation import FORGED_EVENT_ERRORS, StateValidator
from rouleau.application.commands.campaigns import CampaignChanges, describe_created, new_principal
from rouleau.application.commands.creation import Created, create_from_records, look_ahead
from rouleau.application.commands.rebuilding import Progress
from rouleau.application.commands.token_keys import KeyedRequest
from rouleau.application.principal import Principal
from rouleau.application.queries.records import header_for, lines_for, stored_records
from rouleau.application.queries.verifying import audit
from rouleau.application.store import Store
from rouleau.formats.archive import ArchiveReader, Header, header_line

LARGEST_ARCHIVE = 2**30

_TABLE_VIEW = Text(
    fr="Cette archive ne contient que ce que voit la table : elle se vérifie, mais seule celle "
    "du MJ s'importe.",
    en="This archive holds only what the table sees: it can be verified, but only a GM's can "
    "be imported.",
)
_FORK_OF = Text(fr="(branche à {at})", en="(fork at {at})")
_records = msgspec.msgpack.Decoder(Record)
_Advance = Callable[[int], None]


class Naming(Model):
    name: Label | None = None
    external_id: Label | None = None


class Fork(Naming):
    """A new campaign that holds this one's entries up to `at`: by default, all of them."""

    at: Seq | None = None


def export(principal: Principal) -> Iterator[bytes]:
    """The campaign, as this principal sees it now. Any refusal comes before the first chunk."""
    header = header_for(principal)

    def chunks() -> Iterator[bytes]:
        yield header_line(header)
        yield from lines_for(principal, header.last_seq)

    return chunks()


def filename(principal: Principal) -> str:
    """The table's is named apart, so that it never replaces the one that can be imported."""
    return f"{slug(principal.campaign.name)}{'' if principal.is_gm else '-table'}.jsonl"


def fork(principal: Principal, raw: object, key: str | None = None) -> Json:
    """Gives the new campaign's settings and `gm_token`. Members do not follow."""
    principal.require_gm()
    with principal.addressing():
        return describe_created(*_fork(principal, raw, key))


def _fork(principal: Principal, raw: object, key: str | None) -> Created:
    with principal.reading(projected=False) as uow:
        wanted, source = validate(Fork, raw), uow.campaign
        at = wanted.at or source.last_seq
        if at > source.last_seq:
            raise UnknownName(no_entry(at, source.last_seq), field="at")
    suffix = _FORK_OF.say(source.language, at=at)
    name = wanted.name or f"{source.name[: LONGEST_NAME - len(suffix) - 1]} {suffix}"
    new = new_principal(
        principal.store,
        name,
        source.system,
        source.language,
        timezone=source.timezone,
        external_id=wanted.external_id,
        origin=source.origin or source.id,
        quota_mb=source.quota_mb,
    )
    keyed = KeyedRequest(f"fork {source.id} {principal.holder}", key, raw) if key else None
    if first := look_ahead(new, keyed):
        return first
    principal.store.quotas.require_writable(source, source.size)
    with spool() as records:
        # Read first, or each fork would wait for a second connection while holding one.
        for record in stored_records(principal, at, source.last_seq):
            records[record.seq] = msgspec.msgpack.encode(record)
        return create_from_records(new, map(_records.decode, records), keyed=keyed)


def import_archive(
    store: Store,
    file: BinaryIO,
    progress: Progress | None = None,
    *,
    name: str | None = None,
    external_id: str | None = None,
    key: str | None = None,
    sender: str = "",
    limit: int | None = LARGEST_ARCHIVE,
) -> Json:
    """Gives the new campaign's settings and `gm_token`, or raises and leaves nothing behind."""
    reader = ArchiveReader(file, limit)
    header = reader.header

    def advance(done: int) -> None:
        # Each entry is gone through twice.
        if progress:
            progress(done // 2, header.last_seq)

    try:
        principal = _principal_for(store, header, name, external_id)
        # The last hash stands for the whole archive.
        asked = [principal.campaign.name, principal.campaign.external_id, header.last_hash]
        keyed = KeyedRequest(sender, key, asked) if key else None
        if first := look_ahead(principal, keyed):
            return describe_created(*first)
        with spool() as records:
            # The database is not locked until the whole file has come, and is found sound.
            _verify_onto(records, reader, EntryValidator(principal.system), advance)
            created = _create(principal, records, header.last_seq, advance, keyed)
    except Problem as problem:
        problem.address(header.language)
        raise
    return describe_created(*created)


def _principal_for(
    store: Store, header: Header, name: str | None, external_id: str | None
) -> Principal:
    if header.view != "gm":
        raise BadArchive(_TABLE_VIEW(), cause="table_view")
    if header.system not in PACKAGES:
        raise Fault(Cause.UNKNOWN, printable(header.system)).at(1)
    settings = {"name": header.name if name is None else name, "timezone": header.timezone}
    tidy = validate(CampaignChanges, settings)
    return new_principal(
        store,
        tidy.name or header.name,
        header.system,
        header.language,
        timezone=tidy.timezone,
        external_id=validate(Naming, {"external_id": external_id}).external_id,
    )


def _verify_onto(
    records: Spool, reader: ArchiveReader, validator: EntryValidator, advance: _Advance
) -> None:
    with spool() as memos:
        for record in audit(Auditor(memos), reader.header, reader, validator.check):
            records[record.seq] = msgspec.msgpack.encode(record)
            advance(record.seq)


def _create(
    principal: Principal, records: Spool, last: int, advance: _Advance, keyed: KeyedRequest | None
) -> Created:
    def stored() -> Iterator[Record]:
        for record in map(_records.decode, records):
            yield record
            advance(last + record.seq)

    validator = StateValidator(principal.system)
    try:
        return create_from_records(principal, stored(), validator, keyed)
    except (Fault, *FORGED_EVENT_ERRORS) as error:
        fault = error if isinstance(error, Fault) else Fault(Cause.SENSELESS, "events")
        raise fault.at(min(validator.last.seq + 1, last)) from error
