"""Writes the projections. Play, import and rebuild all come through here, and run no rule."""

from __future__ import annotations

from collections.abc import Iterable

import msgspec
from msgspec.structs import replace
from sqlalchemy import bindparam, delete, select, update

from domain.engine.system import AnySystem
from domain.history.entries import CurrentEntry, Entry
from domain.json import Json
from domain.visibility.disclosures import EntriesRevealed
from domain.world import AnyWorld
from infrastructure.database.schema import PROJECTIONS, checkpoints, log, sheets, streams
from infrastructure.journal import PAGE, Journal
from infrastructure.moments import (
    INTERVAL,
    Moment,
    beginning,
    changes_the_past,
    checkpoint_before,
    folded,
)
from infrastructure.shelf import chapter_of, guarded_by, read_chapter, shelve
from projections.audit_log import mentions, searchable
from projections.chapters import sum_up

_UPDATE_LOG = update(log).where(
    log.c.campaign == bindparam("of_campaign"), log.c.seq == bindparam("of_seq")
)
_THAT_MENTION = (
    streams.c.campaign == bindparam("of_campaign"),
    streams.c.stream == bindparam("of_stream"),
    streams.c.seq == bindparam("of_seq"),
)
_UPDATE_STREAM = update(streams).where(*_THAT_MENTION)
_DELETE_STREAM = delete(streams).where(*_THAT_MENTION)
_THAT_CHECKPOINT = (
    checkpoints.c.campaign == bindparam("of_campaign"),
    checkpoints.c.anchor == bindparam("of_anchor"),
)
_CHECKPOINT = select(checkpoints.c.world).where(*_THAT_CHECKPOINT)
_UPDATE_CHECKPOINT = update(checkpoints).where(*_THAT_CHECKPOINT)


class Projector:
    """Takes entries in the order of seq, once their records are stored."""

    def __init__(self, journal: Journal, system: AnySystem, present: Moment | None = None) -> None:
        self.journal, self.system = journal, system
        self.present = present or beginning(system)
        self._stale_chapters: set[int] = set()

    def clear(self) -> None:
        for table in PROJECTIONS:
            self.journal.run(delete(table).where(table.c.campaign == self.journal.campaign))

    def project(self, entry: Entry, hash_: str) -> CurrentEntry:
        current = CurrentEntry(entry, hash_).as_first_answered()
        versions = {event.stream: event.version for event in entry.events}
        self.journal.add(log, _fixed_columns(entry) | _moving_columns(current))
        for stream, public in mentions(current).items():
            self._add_mention(entry.seq, stream, public, versions.get(stream))
        self._stale_chapters |= {chapter_of(entry.position.anchor), chapter_of(entry.seq)}
        self._lay_over_earlier(entry)

        revises = changes_the_past(entry)
        world = self._refold(entry) if revises else folded(self.system, self.present.world, entry)
        self.present = self.present.after(entry, hash_, world)
        periodic = entry.seq == 1 or entry.seq % INTERVAL == 0
        if periodic:
            self.journal.add(checkpoints, {"anchor": entry.seq, "world": _text(world)})
        if periodic or revises:
            state = {"world": _text(world), "minutes": _text(self.present.minutes)}
            self.journal.add(sheets, {"seq": entry.seq} | state)
        self._write_chapters(entry)
        return current

    def _write_chapters(self, entry: Entry) -> None:
        """The one that this entry fills, and the full ones that it has left stale."""
        due, self._stale_chapters = self._stale_chapters, set()
        for anchor in sorted(anchor for anchor in due if anchor <= entry.seq):
            chapter = read_chapter(self.journal, self.system, anchor, self.present.minutes)
            shelve(self.journal, anchor, chapter, again=anchor < entry.seq)

    def _lay_over_earlier(self, entry: Entry) -> None:
        revisions = {one.seq: one for one in entry.whole_revisions() if one.seq != entry.seq}
        revealed = [
            seq
            for event in entry.events
            if event.type == EntriesRevealed.topic
            and isinstance(fact := event.decode(), EntriesRevealed)
            for seq in fact.entries
        ]
        seqs = sorted([*revisions, *revealed])
        for start in range(0, len(seqs), PAGE):
            self._update(
                (was, replace(was, standing=was.standing.revised(revisions[was.seq], entry.seq)))
                if was.seq in revisions
                else (was, replace(was, standing=replace(was.standing, revealed=True)))
                for was in self.journal.get(seqs[start : start + PAGE])
            )

    def _update(self, changed: Iterable[tuple[CurrentEntry, CurrentEntry]]) -> None:
        rows = []
        for was, now in changed:
            key = {"of_campaign": self.journal.campaign, "of_seq": now.seq}
            rows.append(key | _moving_columns(now))
            anchor = now.entry.position.anchor
            self._stale_chapters.add(chapter_of(anchor))
            if now.standing.revealed and not was.standing.revealed:
                self._stale_chapters.update(guarded_by(self.journal, now.seq, anchor))
            old, new = mentions(was), mentions(now)
            for stream in old.keys() - new.keys():
                self.journal.run(_DELETE_STREAM, key | {"of_stream": stream})
            for stream, public in new.items():
                if stream not in old:
                    self._add_mention(now.seq, stream, public, None)
                elif old[stream] != public:
                    self.journal.run(_UPDATE_STREAM, key | {"of_stream": stream, "public": public})
        self.journal.run(_UPDATE_LOG, rows)

    def _refold(self, entry: Entry) -> AnyWorld:
        """Folds the effective history again from before the change, mending checkpoints."""
        anchors = [revision.anchor for revision in entry.revisions]
        anchors += [entry.before] if entry.before else []
        place, world = checkpoint_before(self.journal, self.system, min(anchors))
        while place < entry.seq:
            reached = min(entry.seq, (place // INTERVAL + 1) * INTERVAL)
            entries = self.journal.in_order_of_play(place, reached)
            if reached < entry.seq and reached in self._stale_chapters:
                world = self._mend_chapter(reached, world, entries)
            else:
                for current in entries:
                    if current.is_effective:
                        world.fold(current.outcome.events)
            place = reached
            if (
                place < entry.seq
                and not self._mend_checkpoint(place, world)
                and place >= max(anchors)
            ):
                return self.present.world
        return world

    def _mend_chapter(
        self, anchor: int, start: AnyWorld, entries: Iterable[CurrentEntry]
    ) -> AnyWorld:
        """Summing a chapter up folds it too, which saves reading it twice."""
        chapter = sum_up(self.system, start, entries, self.present.minutes)
        shelve(self.journal, anchor, chapter, again=True)
        self._stale_chapters.remove(anchor)
        return chapter.world

    def _mend_checkpoint(self, anchor: int, world: AnyWorld) -> bool:
        """Whether it had to change."""
        key, text = {"of_campaign": self.journal.campaign, "of_anchor": anchor}, _text(world)
        if self.journal.run(_CHECKPOINT, key).scalar() == text:
            return False
        self.journal.run(_UPDATE_CHECKPOINT, key | {"world": text})
        self._stale_chapters.add(anchor + INTERVAL)
        return True

    def _add_mention(self, seq: int, stream: str, public: bool, version: int | None) -> None:
        self.journal.add(
            streams, {"seq": seq, "stream": stream, "public": public, "version": version}
        )


def _fixed_columns(entry: Entry) -> Json:
    return {
        "seq": entry.seq,
        "anchor": entry.position.anchor,
        "type": entry.type,
        "is_play": entry.is_play,
        "author": entry.by.id,
        "hidden_with": entry.hidden_with,
    }


def _moving_columns(current: CurrentEntry) -> Json:
    words, table_words = searchable(current)
    standing = _text(current.standing)
    return {
        "status": current.status,
        "undone_by": current.standing.undone_by,
        "session": current.outcome.session,
        "encounter": current.latest.encounter,
        "audience": current.entry.audience if current.is_hidden else "table",
        "words": words,
        "table_words": table_words,
        "standing": None if standing == "{}" else standing,
    }


def _text(value: object) -> str:
    if hasattr(value, "encounters"):
        value = {
            "campaign": value.campaign,
            "characters": value.characters,
            "encounter": value.encounter,
        }
    return msgspec.json.encode(value).decode()
