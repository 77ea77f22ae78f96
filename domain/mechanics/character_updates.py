"""Editing a sheet."""

from __future__ import annotations

from collections.abc import Container
from typing import Annotated, Literal, Self

from msgspec.structs import replace

from domain.character import AnyCharacter, CharacterUpdated
from domain.engine.commands import Result
from domain.engine.context import AnyActor, AnyContext
from domain.engine.fields import Ref
from domain.errors import Forbidden
from domain.language.names import name_key
from domain.language.text import Secret, Text
from domain.mechanics.characters import merged, require_free, split_fields, write_details, written
from domain.mechanics.disguises import change_appearance, tell_names
from domain.mechanics.former_rules import defence_ignores_kind
from domain.mechanics.renaming import with_new_names
from domain.mechanics.sheet_changes import (
    Difference,
    SheetChange,
    as_read,
    differences,
    listed,
    worded,
)
from domain.mechanics.sheet_edits import SheetEdit
from domain.mechanics.sheet_limits import require_few_keys_set, require_sheet_fits
from domain.mechanics.sheet_warnings import warnings_about
from domain.visibility.markers import GM_ONLY, NPC_SHEET

_UPDATED = Text(
    fr="La fiche {who:de} est mise à jour[ : {changes}].",
    en="{who}'s sheet is updated[: {changes}].",
)
_GM_FIELD = Text(fr="Seul le MJ peut changer « {field} ».", en="Only the GM may change “{field}”.")
GM_FIELDS = ("kind", "gm_notes", "known_as")
"""The fields of a sheet that no player edits."""


class Updated(Result, frozen=True, omit_defaults=True):
    changes: Annotated[list[SheetChange], NPC_SHEET]
    warnings: Annotated[list[str], NPC_SHEET] = []

    def without_secrets(self) -> Self:
        return replace(self, changes=[one for one in self.changes if one.field != "gm_notes"])


class UpdateCharacter(SheetEdit):
    """Changes a sheet. Maps merge key by key, and null removes a key."""

    caption = Text(fr="Modifier la fiche", en="Edit the sheet")
    open_fields = ("name", "kind")

    type: Literal["character.update"]
    character: Ref

    def authorise(self, context: AnyContext, own: Container[str]) -> None:
        super().authorise(context, own)
        for field in GM_FIELDS:
            if field in self.model_fields_set:
                raise Forbidden(_GM_FIELD(field=field))

    def decide(self, context: AnyContext) -> Updated:
        actor, system = context.character(self.character), context.system
        was, sent = actor.state, self.recorded()
        before = written(system, was)
        require_few_keys_set(context, sent, before)
        read_before = as_read(context, was)
        if defence_ignores_kind(context):
            before["asks_defence"] = was.asks_defence
        changes = with_new_names(actor, before, sent)
        context.restated = {name: value for name, value in changes.items() if value != sent[name]}
        who, fields = split_fields(system, merged(before, changes))
        for old, new in ((was.name, who.name), (was.known_as, who.known_as)):
            if new and name_key(new) != name_key(old or ""):
                require_free(context, [new], but=actor.id)

        if changes.keys() & set(CharacterUpdated.__struct_fields__):
            asks = who.is_asked_to_defend
            actor.emit(CharacterUpdated(who.name, who.kind.stored, asks, who.counters))
        change_appearance(actor, who.known_as, was, changes)
        write_details(actor, who)
        if changes.keys() & system.sheet_fields.model_fields.keys() or who.kind != was.kind:
            system.write_sheet(actor, fields, created=False)
        if who.kind != was.kind or who.absent != was.absent:
            system.characters_changed(context)
        require_sheet_fits(actor, before)

        found = list(differences(read_before, as_read(context, actor.state), changes))
        _tell(actor, was, found)
        return Updated(listed(found), warnings_about(actor, changes))


def _tell(actor: AnyActor, was: AnyCharacter, found: list[Difference]) -> None:
    """What a sheet held as an NPC's, before or after, is for GMs."""
    context = actor.context
    visibility = actor.visibility if was.kind == "pc" else GM_ONLY
    context.withhold(NPC_SHEET, visibility)
    by_field = {"gm_notes": GM_ONLY, "kind": None}
    said = [
        Secret(worded(context.system, one), by_field.get(one.path[0], visibility))
        for one in found
        if one.path[0] not in ("name", "known_as")
    ]
    tell_names(actor, was)
    if said or not found:
        context.tell(_UPDATED(who=actor, changes=said))
