"""What the table may see of a decision. It is fixed when written, and hashed apart."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from typing import Any

import msgspec

from domain.commands.base import Command
from domain.commands.characters import CreateCharacter, Kind
from domain.commands.checks import Check
from domain.deciding import Decided, say
from domain.dice.cup import Faces
from domain.facts import FACTS, Event, Seen
from domain.history.entries import Revised, Sights
from domain.history.minutes import EntriesRevealed, Minutes
from domain.parsing import Parsed
from domain.state import CHARACTER, AnyWorld, Json
from domain.text import Text

OUT_OF_SIGHT = Text(fr="Quelque chose se passe hors de vue.", en="Something happens out of sight.")

_ALWAYS_OPEN = ("type", "character", "characters", "target", "targets", "note", "text")
_FLAGS = ("force", "hidden")
_FREE_TEXT = frozenset({"note", "text", "name", "title", "reason", "formula", "condition"})


def hidden_ids(world: AnyWorld, veil: Minutes) -> set[str]:
    return {one.id for one in world.characters.values() if veil.hides_character(one)}


def scrub(value: Any, ids: Collection[str], fields: Collection[str] = ()) -> Any:
    """The value without those characters, and without fields of those names at any depth."""
    if not ids and not fields:
        return value
    if isinstance(value, dict):
        return {
            key: item if key in _FREE_TEXT else scrub(item, ids, fields)
            for key, item in value.items()
            if key not in ids and key not in fields
        }
    if isinstance(value, list | tuple):
        kept = (item for item in value if not (isinstance(item, str) and item in ids))
        return [scrub(item, ids, fields) for item in kept]
    return None if isinstance(value, str) and value in ids else value


def flat(event: Event) -> Json:
    """An event as the API gives it."""
    data: Json = msgspec.json.decode(event.data)
    if event.type == Revised.stored_as:
        data = {"entries": [entry["seq"] for entry in data["entries"]]}
    on_character = event.stream.startswith(CHARACTER)
    whose = {"character": event.stream.removeprefix(CHARACTER)} if on_character else {}
    return {"type": event.type.rpartition(".")[2]} | whose | data


def visible_dice(dice: Faces, ids: Collection[str]) -> Json:
    """Initiative dice bear their character's id."""
    shown = {name: faces for name, faces in dice.items() if name.partition(".")[0] not in ids}
    plain: Json = msgspec.to_builtins(shown)
    return plain


def both_sights(see: Callable[[Minutes], Json], veil: Minutes, lifted: Minutes | None) -> Sights:
    shown = see(veil)
    uncovered = None if lifted is None else see(lifted)
    return Sights(shown, None if uncovered == shown else uncovered)


def once_revealed(veil: Minutes, seqs: Iterable[int], named: Iterable[Any] = ()) -> Minutes:
    """The veil as it will be when these entries, which name those characters, are revealed."""
    for fact in (EntriesRevealed(tuple(seqs)), *veil.meeting(named)):
        veil = fact.note(veil)
    return veil


def lifted_for(parsed: Parsed, decided: Decided, veil: Minutes) -> Minutes | None:
    """The veil once this entry is revealed, or None if it holds nothing to reveal."""
    table = decided.table
    seqs = {table.seq}
    if table.answers and isinstance(parsed.request, Check):
        seqs.add(table.answers)
    if not table.hidden and seqs.isdisjoint(table.withheld.values()):
        return None
    return once_revealed(veil, seqs, (table.world.characters[id_] for id_ in parsed.named))


def sights_of(parsed: Parsed, decided: Decided, veil: Minutes) -> Sights:
    lifted = lifted_for(parsed, decided, veil)
    return both_sights(lambda through: sight_of(parsed, decided, through), veil, lifted)


def sight_of(parsed: Parsed, decided: Decided, veil: Minutes) -> Json:
    form, table = decided
    world, language = table.world, table.campaign.language
    ids = hidden_ids(world, veil)
    withheld = [field for field, guard in table.withheld.items() if veil.hides(guard)]
    command = _open_part(parsed, form.command, world)
    # Only ids that the command is known to hold, or a player could probe for one with any word.
    in_command = ids.intersection([*parsed.named, *map(str, table.stored.values())])
    events = [flat(event) for event in form.events if _is_seen(event, world, ids)]
    return {
        "session": form.session,
        "command": scrub(command, in_command, withheld),
        "dice": visible_dice(form.dice, ids),
        "result": scrub(form.result, ids, withheld),
        "events": [
            scrub(event, ids, [*withheld, "secret"])
            for event in events
            if not veil.hides(event.get("secret")) and event.get("character") not in ids
        ],
        "text": say(table.lines, language, veil.blind_to) or OUT_OF_SIGHT.say(language),
    }


def _is_seen(event: Event, world: AnyWorld, ids: Collection[str]) -> bool:
    seen = FACTS[event.type].seen
    if seen is Seen.ON_PC:
        character = world.characters.get(event.stream.removeprefix(CHARACTER))
        return character is not None and character.kind == "pc"
    return seen is Seen.BY_TABLE


def _open_part(parsed: Parsed, fields: Json, world: AnyWorld) -> Json:
    """What an NPC does, or the GM does to one, shows only the fields listed as open."""
    command = parsed.request
    assert isinstance(command, Command)
    npcs = {id_ for id_ in parsed.named if world.characters[id_].kind == "npc"}
    by_a_pc = fields.get("character") in set(parsed.named) - npcs
    makes_npc = isinstance(command, CreateCharacter) and command.kind is Kind.NPC
    if makes_npc or (npcs and not by_a_pc):
        allowed = (*_ALWAYS_OPEN, *_FLAGS, *command.open_fields)
        fields = {name: value for name, value in fields.items() if name in allowed}
    return {
        name: {"character": value["character"]}
        if isinstance(value, dict) and str(value.get("character")) in npcs
        else value
        for name, value in fields.items()
    }
