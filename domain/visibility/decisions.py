"""The table's view of a decision. It is built from types, fixed when written, and hashed apart."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator
from typing import Any

import msgspec

from domain.character import CHARACTER
from domain.engine.aggregate import without
from domain.engine.commands import Command
from domain.engine.decide import Decided, say
from domain.engine.events import DomainEvent, Seen, StoredEvent
from domain.engine.parsing import Parsed
from domain.history.entries import RedactedViews, Revised
from domain.json import Json
from domain.language.text import Text
from domain.visibility.disclosures import Disclosures, HiddenCharacters
from domain.visibility.markers import GM_ONLY, NPC_SHEET, TRUE_NAME, Mark
from domain.visibility.redaction import fields_marked, marks_of, redact
from domain.world import AnyWorld

OUT_OF_SIGHT = Text(fr="Quelque chose se passe hors de vue.", en="Something happens out of sight.")


def event_view(event: StoredEvent) -> Json:
    """A whole event, as the API gives it."""
    data: Json = msgspec.json.decode(event.data)
    if event.type == Revised.topic:
        data = {"entries": [entry["seq"] for entry in data["entries"]]}
    on_character = event.stream.startswith(CHARACTER)
    whose = {"character": event.stream.removeprefix(CHARACTER)} if on_character else {}
    return {"type": event.type.rpartition(".")[2]} | whose | data


def redacted_views(parsed: Parsed, decided: Decided, disclosures: Disclosures) -> RedactedViews:
    revealed = once_revealed(parsed, decided, disclosures)
    return views_of(lambda known: redacted_view(parsed, decided, known), disclosures, revealed)


def views_of(
    view: Callable[[Disclosures], Json], now: Disclosures, revealed: Disclosures | None
) -> RedactedViews:
    shown = view(now)
    uncovered = None if revealed is None else view(revealed)
    return RedactedViews(shown, None if uncovered == shown else uncovered)


def once_revealed(parsed: Parsed, decided: Decided, disclosures: Disclosures) -> Disclosures | None:
    """What the table will know once this entry is revealed, or None if it hides nothing."""
    context = decided.context
    seqs = {context.seq}
    if context.answers_call:
        seqs.add(context.answers_call)
    if not context.hidden and seqs.isdisjoint(context.withheld.values()):
        return None
    return disclosures.revealing(seqs, (context.world.characters[id_] for id_ in parsed.named))


def redacted_view(parsed: Parsed, decided: Decided, disclosures: Disclosures) -> Json:
    outcome, context = decided.outcome, decided.context
    hidden = HiddenCharacters(context.world, disclosures)
    withheld: set[Any] = {mark for mark, by in context.withheld.items() if disclosures.hides(by)}
    if _knows_another_name(parsed, decided, disclosures):
        # What an edit changed is listed under NPC_SHEET, and may quote the name.
        withheld |= {TRUE_NAME, NPC_SHEET}
    command = _open_part(parsed, outcome.command, context.world)
    if "without" in command:
        # A die that this roll would not have had anyway may once have come from a secret.
        causes = context.dice_left_out
        shown = [
            die for die in command["without"] if not disclosures.hides(causes.get(die, GM_ONLY))
        ]
        command = without(command, "without") | ({"without": shown} if shown else {})
    command = redact(command, marks_of(type(parsed.request)), hidden, withheld)
    open_result = decided.result.without_secrets()
    result = outcome.result if open_result is decided.result else msgspec.to_builtins(open_result)
    language = context.campaign.language
    return {
        "session": outcome.session,
        "command": without(command, "known_as") | disguised_name(outcome.command),
        "dice": msgspec.to_builtins(
            {
                name: faces
                for name, faces in outcome.dice.items()
                if shows_die(decided, name, hidden)
                and not disclosures.hides(context.dice_causes.get(name))
            }
        ),
        "result": redact(result, marks_of(type(decided.result)), hidden, withheld),
        "events": list(_events(decided, disclosures, hidden, withheld | {Mark.VISIBILITY})),
        "text": say(decided.lines, language, disclosures.conceals) or OUT_OF_SIGHT.say(language),
    }


def disguised_name(command: Json) -> Json:
    """The table reads a command's `known_as` as its `name`."""
    return {"name": command["known_as"]} if command.get("known_as") else {}


def _knows_another_name(parsed: Parsed, decided: Decided, disclosures: Disclosures) -> bool:
    """Whether the table knows someone in this decision by another name than their own."""
    context = decided.context
    touched = (stream.removeprefix(CHARACTER) for stream, _ in context.events)
    involved = map(context.world.characters.get, {*parsed.named, *touched})
    return any(
        one.phrase.as_known(disclosures.conceals) != one.name
        for one in involved
        if one and one.aliases
    )


def shows_die(decided: Decided, name: str, hidden: Container[str]) -> bool:
    return decided.context.dice_owners.get(name) not in hidden


def visibility_of(event: DomainEvent) -> int | None:
    fields = fields_marked(type(event), Mark.VISIBILITY)
    return getattr(event, fields[0]) if fields else None


def _events(
    decided: Decided, disclosures: Disclosures, hidden: Container[str], withheld: set[Any]
) -> Iterator[Json]:
    context = decided.context
    for (stream, event), stored in zip(context.events, decided.outcome.events, strict=True):
        if not _is_shown(stream, event, context.world) or disclosures.hides(visibility_of(event)):
            continue
        marks = marks_of(type(event))
        about = [getattr(event, name) for name in fields_marked(type(event), Mark.CHARACTER)]
        about += [stream.removeprefix(CHARACTER)] if stream.startswith(CHARACTER) else []
        if not any(id_ in hidden for id_ in about):
            yield redact(event_view(stored), marks, hidden, withheld)


def _is_shown(stream: str, event: DomainEvent, world: AnyWorld) -> bool:
    if event.seen is Seen.ON_PC:
        return stream.startswith(CHARACTER) and world.get(stream).kind == "pc"
    return event.seen is Seen.BY_TABLE


def _open_part(parsed: Parsed, fields: Json, world: AnyWorld) -> Json:
    """What an NPC does, or the GM does to one, shows only the fields listed as open."""
    command = parsed.request
    assert isinstance(command, Command)
    npcs = {id_ for id_ in parsed.named if world.characters[id_].kind == "npc"}
    by_a_pc = fields.get("character") in set(parsed.named) - npcs
    if command.creates_npc or (npcs and not by_a_pc):
        allowed = (*command.always_open, *command.open_fields)
        fields = {name: value for name, value in fields.items() if name in allowed}
    # A part with a character of its own, such as an opponent, holds what is on their sheet.
    parts = marks_of(type(command)).fields
    return {
        name: {"character": value["character"]}
        if name in parts and "character" in parts[name].fields and value["character"] in npcs
        else value
        for name, value in fields.items()
    }
