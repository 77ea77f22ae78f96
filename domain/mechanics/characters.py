"""Creating, changing and retiring characters."""

from __future__ import annotations

from collections.abc import Container
from itertools import count
from typing import Annotated, Any, Literal

from pydantic import AfterValidator

from domain.character import CHARACTER, CharacterCreated, CharacterRetired, CharacterUpdated
from domain.character import Kind as StoredKind
from domain.engine.commands import Command, Result
from domain.engine.context import AnyContext
from domain.engine.fields import (
    LONGEST_NAME,
    MOST_CHARACTERS,
    Flag,
    Label,
    Malformed,
    Model,
    Named,
    Number,
    Ref,
    Title,
    Word,
    whole,
)
from domain.engine.validation import validate
from domain.errors import Forbidden, Invalid, Refused
from domain.json import Json
from domain.language.names import match, name_key, slug
from domain.language.text import Text
from domain.mechanics.encounters import leave
from domain.mechanics.renaming import with_new_names
from domain.mechanics.sheet_edits import SheetEdit
from domain.visibility.markers import CharacterId

_CREATED = Text(fr="{who} {count|entre|entrent} en jeu.", en="{who} {count|enters|enter} play.")
_UPDATED = Text(fr="La fiche {who:de} est mise à jour.", en="{who}'s sheet is updated.")
_RENAMED = Text(fr="{old} s'appelle désormais {who}.", en="{old} is now called {who}.")
_RETIRED = Text(fr="{who} quitte le jeu.", en="{who} leaves play.")
_DIED = Text(fr="{who} meurt.", en="{who} dies.")
_NAME_TAKEN = Text(
    fr="Un personnage en jeu s'appelle déjà {who}.",
    en="A character in play is already called {who}.",
)
_ID_TAKEN = Text(fr="L'identifiant « {id} » est déjà pris.", en="The id “{id}” is already taken.")
_BAD_ID = Text(
    fr="un identifiant s'écrit en minuscules, chiffres et tirets, comme « {id} »",
    en="an id is made of small letters, digits and hyphens, like “{id}”",
)
_TOO_MANY = Text(
    fr="Une campagne compte au plus {most} personnages.",
    en="A campaign holds at most {most} characters.",
)
_TOO_LONG_NUMBERED = Text(
    fr="Avec son numéro, ce nom dépasserait {most} caractères : raccourcissez-le.",
    en="With its number, this name would be over {most} characters: shorten it.",
)
_KIND_CLOSED = Text(fr="Seul le MJ peut changer « kind ».", en="Only the GM may change “kind”.")


class Kind(Word):
    PC = "pc", "PJ", "PC"
    NPC = "npc", "PNJ", "NPC"

    @property
    def stored(self) -> StoredKind:
        return "pc" if self is Kind.PC else "npc"


def _usable_id(id_: str) -> str:
    # An id stands in paths and in the names of dice, where "/" and "." have a meaning.
    if len(id_) > LONGEST_NAME - 8 or any(part != slug(part) for part in _parts(id_)):
        raise Malformed(_BAD_ID(id=slug(id_)))
    return id_


def _parts(id_: str) -> list[str]:
    return name_key(id_).replace("_", "-").split("-")


class Identity(Model):
    """What a character has in every system."""

    name: Title
    kind: Kind = Kind.PC
    asks_defence: Flag | None = None
    counters: Named[Number] = {}


class Created(Result, frozen=True):
    characters: list[CharacterId]


class CreateCharacter(Identity, Command):
    """Brings a character, or `count` identical ones, into play at full health."""

    caption = Text(fr="Créer un personnage", en="Create a character")
    open_fields = ("name", "id", "kind", "count")

    type: Literal["character.create"]
    id: Annotated[Label, AfterValidator(_usable_id)] | None = None
    count: Annotated[int, whole(1, MOST_CHARACTERS)] | None = None

    @property
    def creates_npc(self) -> bool:
        return self.kind is Kind.NPC

    def decide(self, context: AnyContext) -> Created:
        names = self._numbered(self.name, " ")
        if len(names[-1]) > LONGEST_NAME:
            raise Invalid(_TOO_LONG_NUMBERED(most=LONGEST_NAME), field="name")
        if len(context.world.characters) + len(names) > MOST_CHARACTERS:
            raise Refused(_TOO_MANY(most=MOST_CHARACTERS))
        _require_free(context, names)
        stem = self._stem(context)
        context.store(id=stem)

        ids = self._numbered(stem, "-")
        asks_defence = self.kind is Kind.PC if self.asks_defence is None else self.asks_defence
        traits = (self.kind.stored, asks_defence, self.counters, context.hidden)
        fields = _sheet_fields(context, self.recorded())
        for id_, name in zip(ids, names, strict=True):
            context.emit(CHARACTER + id_, CharacterCreated(context.seq, name, *traits))
            context.system.write_sheet(context.character(id_), fields, created=True)
        context.tell(_CREATED(who=[context.character(id_) for id_ in ids], count=len(ids)))
        return Created(ids)

    def _numbered(self, stem: str, separator: str) -> list[str]:
        if self.count is None:
            return [stem]
        return [f"{stem}{separator}{number}" for number in range(1, self.count + 1)]

    def _stem(self, context: AnyContext) -> str:
        taken = {name_key(id_) for id_ in context.world.characters}

        def is_free(stem: str) -> bool:
            return taken.isdisjoint(map(name_key, self._numbered(stem, "-")))

        stem = self.id or slug(self.name)
        if is_free(stem):
            return stem
        if self.id:
            raise Refused(_ID_TAKEN(id=self.id))
        return next(filter(is_free, (f"{stem}-{number}" for number in count(2))))


class UpdateCharacter(SheetEdit):
    """Changes a sheet. Maps merge key by key, and null removes a key."""

    caption = Text(fr="Modifier la fiche", en="Edit the sheet")
    open_fields = ("name", "kind")

    type: Literal["character.update"]
    character: Ref

    def authorise(self, context: AnyContext, own: Container[str]) -> None:
        super().authorise(context, own)
        if "kind" in self.model_fields_set:
            raise Forbidden(_KIND_CLOSED())

    def decide(self, context: AnyContext) -> Result:
        actor = context.character(self.character)
        was, sent = actor.state, self.recorded()
        current = {field: getattr(was, field) for field in Identity.model_fields}
        written = current | context.system.given(actor.sheet)
        changes = with_new_names(actor, written, sent)
        context.restated = {name: value for name, value in changes.items() if value != sent[name]}
        merged = _merge(written, changes)
        who = validate(Identity, {key: merged[key] for key in current if key in merged})
        fields = _sheet_fields(context, merged)
        if name_key(who.name) != name_key(was.name):
            _require_free(context, [who.name])

        asks_defence = who.kind is Kind.PC if who.asks_defence is None else who.asks_defence
        if changes.keys() & current.keys():
            actor.emit(CharacterUpdated(who.name, who.kind.stored, asks_defence, who.counters))
        if changes.keys() & context.system.sheet_fields.model_fields.keys() or who.kind != was.kind:
            context.system.write_sheet(actor, fields, created=False)
        if who.kind != was.kind:
            context.system.characters_changed(context)
        context.tell(_UPDATED(who=actor) if who.name == was.name else _RENAMED(old=was, who=actor))
        return Result()


class RetireCharacter(Command):
    """Takes a character out of play. They stay in history."""

    caption = Text(fr="Retirer du jeu", en="Retire")
    open_fields = ("dead",)

    type: Literal["character.retire"]
    character: Ref
    dead: Flag = False

    def decide(self, context: AnyContext) -> Result:
        actor = context.character(self.character)
        leave(actor)
        actor.emit(CharacterRetired(self.dead))
        context.tell((_DIED if self.dead else _RETIRED)(who=actor))
        context.system.characters_changed(context)
        return Result()


def _require_free(context: AnyContext, names: list[str]) -> None:
    wanted = set(map(name_key, names))
    for character in context.world.characters.values():
        if not character.retired and name_key(character.name) in wanted:
            raise Refused(_NAME_TAKEN(who=character))


def _sheet_fields(context: AnyContext, values: Json) -> Model:
    model = context.system.sheet_fields
    return validate(model, {key: values[key] for key in model.model_fields if key in values})


def _merge(current: dict[str, Any], changes: Json) -> Json:
    merged = dict(current)
    for name, change in changes.items():
        key = match(name, merged) or name
        if change is None:
            merged.pop(key, None)
        elif isinstance(change, dict):
            held = merged.get(key)
            merged[key] = _merge(held if isinstance(held, dict) else {}, change)
        else:
            merged[key] = change
    return merged
