"""What a character has in every system, and how a sheet is read back and written."""

from __future__ import annotations

from typing import Annotated, Any

import msgspec
from msgspec.structs import replace
from pydantic import BeforeValidator, Field

from domain.character import (
    AbsenceSet,
    AnyCharacter,
    DefenceChosen,
    DescriptionsWritten,
    GmNotesWritten,
    Item,
    ItemsWritten,
    ProfileWritten,
)
from domain.character import Kind as StoredKind
from domain.engine.commands import Command, one_or_many
from domain.engine.context import AnyActor, AnyContext
from domain.engine.fields import (
    Flag,
    FreeText,
    KeyTitle,
    Model,
    Named,
    Natural,
    Number,
    Ref,
    Refs,
    Word,
)
from domain.engine.system import AnySystem
from domain.engine.validation import validate
from domain.errors import Refused
from domain.json import Json
from domain.language.names import name_key
from domain.language.text import Secret, Text
from domain.mechanics.former_rules import defence_ignores_kind
from domain.visibility.markers import GM_NOTES, GM_ONLY, TRUE_NAME, Mark

_NAME_TAKEN = Text(
    fr="Un personnage en jeu s'appelle déjà {who}.",
    en="A character in play is already called {who}.",
)


class Kind(Word):
    PC = "pc", "PJ", "PC"
    NPC = "npc", "PNJ", "NPC"

    @property
    def stored(self) -> StoredKind:
        return "pc" if self is Kind.PC else "npc"


class ItemFields(Model):
    quantity: Natural = 1
    note: FreeText | None = None


def _as_item(given: Any) -> Any:
    return {"quantity": given} if type(given) is int else given


GivenItem = Annotated[
    ItemFields, BeforeValidator(_as_item, json_schema_input_type=Natural | ItemFields)
]
"""An item, or only its quantity."""


class Identity(Model):
    """What a character has in every system."""

    name: Annotated[KeyTitle, TRUE_NAME]
    kind: Kind = Kind.PC
    asks_defence: Flag | None = None
    counters: Named[Number] = {}
    profile: Named[FreeText] = {}
    items: Named[GivenItem] = {}
    descriptions: Named[FreeText] = {}
    gm_notes: Annotated[Annotated[FreeText, Mark.KEYWORD] | None, GM_NOTES] = None
    absent: Flag = False
    known_as: Annotated[KeyTitle, Mark.KEYWORD] | None = Field(
        None, description="What the table calls an NPC, until it is removed."
    )

    @property
    def is_asked_to_defend(self) -> bool:
        return self.kind is Kind.PC if self.asks_defence is None else self.asks_defence


class OnCharacters(Command):
    """A command on one `character`, or on several `characters`."""

    character: Ref | None = None
    characters: Refs | None = None

    @property
    def ids(self) -> list[str]:
        return one_or_many(self.character, self.characters, "character")

    def actors(self, context: AnyContext) -> list[AnyActor]:
        return [context.character(id_) for id_ in self.ids]


def written(system: AnySystem, character: AnyCharacter) -> Json:
    """The fields with which `character.create` would make this sheet. They include `gm_notes`."""
    fields = {field: getattr(character, field) for field in Identity.model_fields}
    fields["items"] = msgspec.to_builtins(character.items)
    fields["asks_defence"] = character.asks_defence if character.defence_by_hand else None
    return fields | system.given(character.sheet)


def merged(current: Json, changes: Json) -> Json:
    """Maps merge key by key, however a key is spelt, and None removes one."""
    sheet, spellings = dict(current), {name_key(key): key for key in current}
    for name, change in changes.items():
        key = spellings.get(name_key(name), name)
        if change is None:
            sheet.pop(key, None)
        elif isinstance(change, dict):
            held = sheet.get(key)
            sheet[key] = merged(held if isinstance(held, dict) else {}, change)
        else:
            sheet[key] = change
    return sheet


def split_fields(system: AnySystem, values: Json) -> tuple[Identity, Model]:
    """Validates a sheet's fields: the shared ones, and the system's. Others are ignored."""

    def part(model: type[Model]) -> Any:
        return validate(model, {key: values[key] for key in model.model_fields if key in values})

    return part(Identity), part(system.sheet_fields)


def write_details(actor: AnyActor, who: Identity) -> None:
    """Emits what differs, among the shared fields that no `CharacterUpdated` carries."""
    was = actor.state
    items = {name: Item(one.quantity, one.note) for name, one in who.items.items() if one.quantity}
    if who.profile != was.profile:
        actor.emit(ProfileWritten(who.profile))
    if items != was.items:
        actor.emit(ItemsWritten(items))
    if who.descriptions != was.descriptions:
        actor.emit(DescriptionsWritten(who.descriptions))
    if (who.gm_notes or None) != was.gm_notes:
        actor.emit(GmNotesWritten(who.gm_notes or None))
    if who.absent != was.absent:
        actor.emit(AbsenceSet(who.absent))
    by_hand = who.asks_defence is not None
    if by_hand != was.defence_by_hand and not defence_ignores_kind(actor.context):
        actor.emit(DefenceChosen(by_hand))


def require_free(context: AnyContext, names: list[str], but: str | None = None) -> None:
    """Refuses a name that someone in play bears or goes by, `but` the one with that id."""
    wanted = set(map(name_key, names))
    for one in context.world.characters.values():
        if one.retired or one.id == but:
            continue
        for name in (one.name, one.known_as):
            if name and name_key(name) in wanted:
                who = Secret(replace(one.phrase, name=name), GM_ONLY if one.aliases else None)
                raise Refused(_NAME_TAKEN(who=who))
