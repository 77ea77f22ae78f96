"""Renaming something on a sheet: a talent, a weapon, a counter."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, get_args, get_origin

from domain.character import (
    CharacterUpdated,
    DescriptionsWritten,
    ItemsWritten,
    KeyRenamed,
    ProfileWritten,
)
from domain.engine.commands import Result
from domain.engine.context import AnyActor, AnyContext
from domain.engine.events import DomainEvent
from domain.engine.fields import Label, Ref, Word
from domain.engine.system import AnySystem
from domain.engine.validation import validate
from domain.errors import Refused, UnknownName
from domain.json import Json
from domain.language.labels import label_of
from domain.language.names import match, unknown
from domain.language.text import Text
from domain.mechanics.sheet_edits import SheetEdit
from domain.mechanics.sheet_warnings import describable

_WRITES: dict[str, Callable[[Json], DomainEvent]] = {
    "items": ItemsWritten,
    "profile": ProfileWritten,
    "descriptions": DescriptionsWritten,
}
SHARED_MAPS = ("counters", *_WRITES)
"""The maps that a sheet has in every system."""

_A_NAME = Text(fr="Nom", en="Name")
_A_LIST = Text(fr="Liste de la fiche", en="List on the sheet")
_RENAMED = Text(
    fr="La fiche {who:de} est corrigée[ : « {old} » devient « {new} »].",
    en="{who}'s sheet is corrected[: “{old}” becomes “{new}”].",
)
_TAKEN = Text(
    fr="La fiche {who:de} porte déjà le nom « {name} » à cet endroit.",
    en="{who}'s sheet already has the name “{name}” there.",
)


class RenameOnSheet(SheetEdit):
    """Renames a key of a sheet's map, such as a talent. Whatever names it follows."""

    caption = Text(fr="Renommer sur la fiche", en="Rename on the sheet")

    type: Literal["sheet.rename"]
    character: Ref
    field: Label
    old: Label
    new: Label

    def decide(self, context: AnyContext) -> Result:
        actor, system = context.character(self.character), context.system
        field, was = _find_map(system, self.field), actor.state
        written = {name: getattr(was, name) for name in SHARED_MAPS} | system.given(actor.sheet)
        keys = list(written[field])
        old = system.key_named(field, self.old, keys) or actor.find(_A_NAME, self.old, keys)
        if match(self.new, set(keys) - {old}):
            raise Refused(_TAKEN(who=actor, name=self.new))

        def renamed(name: str) -> str:
            return self.new if system.key_named(field, name, keys) == old else name

        written[field] = _with_key_renamed(written[field], old, self.new)
        written = with_references(system, written, field, renamed)
        described = self._described(written, field, old)
        shared = {name: written.pop(name) for name in SHARED_MAPS}
        actor.emit(KeyRenamed(field, old, self.new, context.seq))
        if field == "counters":
            actor.emit(CharacterUpdated(was.name, was.kind, was.asks_defence, shared[field]))
        elif field in shared:
            actor.emit(_WRITES[field](shared[field]))
        else:
            system.key_renamed(actor, field, old, self.new)
            system.write_sheet(actor, validate(system.sheet_fields, written), created=False)
        if described:
            actor.emit(KeyRenamed("descriptions", described, self.new, context.seq))
            actor.emit(
                DescriptionsWritten(_with_key_renamed(was.descriptions, described, self.new))
            )
        context.tell(_RENAMED(who=actor, old=actor.own(old), new=self.new))
        return Result()

    def _described(self, written: Json, field: str, old: str) -> str | None:
        """The key of the description that follows, unless it is about a namesake too."""
        lists, descriptions = describable(written), written["descriptions"]
        if lists.pop(field, None) is None or any(match(old, names) for names in lists.values()):
            return None
        key = match(old, descriptions)
        return None if match(self.new, descriptions.keys() - {key}) else key


def _with_key_renamed(held: Json, old: str, new: str) -> Json:
    return {new if key == old else key: value for key, value in held.items()}


def renamable_maps(system: AnySystem) -> list[str]:
    """The maps of a sheet whose keys people choose."""
    declared = ((name, one.annotation) for name, one in system.sheet_fields.model_fields.items())
    maps = {name: get_args(type_)[0] for name, type_ in declared if get_origin(type_) is dict}
    fixed = {name for name, key in maps.items() if isinstance(key, type) and issubclass(key, Word)}
    return [*(name for name in maps if name not in fixed), *SHARED_MAPS]


def with_references(
    system: AnySystem, fields: Json, field: str, renamed: Callable[[str], str]
) -> Json:
    """Those fields of a sheet, with each reference to a key of the map `field` renamed."""
    fields = dict(fields)
    for holder, attribute in system.references.get(field, ()):
        if fields.get(holder):
            fields[holder] = {
                key: item | {attribute: renamed(item[attribute])}
                if item and item.get(attribute)
                else item
                for key, item in fields[holder].items()
            }
    return fields


def with_new_names(actor: AnyActor, written: Json, changes: Json) -> Json:
    """An edit's changes, with today's names in place of former ones.

    An edit that was sent after a rename, and gives the former name a value, uses it anew.
    """
    system, seq = actor.context.system, actor.context.seq
    for former in actor.state.former_names:
        field, old, new = former.field, former.old, former.new
        if match(old, written[field]) or new not in written[field]:
            continue
        given = changes.get(field) or {}
        if key := match(old, given):
            if match(new, given) or (given[key] is not None and seq > former.entry):
                continue
            changes = changes | {field: {new if k == key else k: v for k, v in given.items()}}
        changes = with_references(system, changes, field, former.today)
    return changes


def _find_map(system: AnySystem, typed: str) -> str:
    maps = renamable_maps(system)
    for name in maps:
        label = label_of(system, name)
        # A label may end in a gloss: « Aptitudes (coût en Destin) ».
        labels = [one.partition("(")[0] for one in (label.fr, label.en)] if label else []
        if match(typed, (name, *labels)):
            return name
    raise UnknownName(unknown(_A_LIST, typed, maps), field="field")
