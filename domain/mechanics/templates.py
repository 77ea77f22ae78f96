"""Templates: the sheets of the GM's bestiary, from which characters are made."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from domain.engine.commands import Command, Result, either
from domain.engine.context import AnyContext
from domain.engine.fields import Flag, KeyTitle, Label
from domain.engine.parsing import CharacterIndex
from domain.errors import Refused, UnknownName
from domain.json import Json
from domain.language.labels import LABELS
from domain.language.names import match, unknown
from domain.language.text import Text
from domain.mechanics.characters import Identity, Kind, merged, split_fields, written
from domain.mechanics.sheet_limits import require_within_limits
from domain.preparation import PREPARATION, TemplateRemoved, TemplateSaved
from domain.visibility.markers import PREPARED, TRUE_NAME, Mark

MOST_PREPARED = 500
_NOT_COPIED = ("kind", "absent")

_SAVED = Text(fr="Le modèle « {name} » est enregistré.", en="The template “{name}” is saved.")
_REMOVED = Text(
    fr="Le modèle « {name} » est supprimé.[ Il manquera à {needed_by}.]",
    en="The template “{name}” is removed.[ It will be missing from {needed_by}.]",
)
_QUOTED = Text(fr="« {name} »", en="“{name}”")
_FULL = Text(
    fr="Une campagne garde au plus {most} modèles, et autant de rencontres préparées.",
    en="A campaign keeps at most {most} templates, and as many prepared encounters.",
)

TemplateName = Annotated[KeyTitle, PREPARED, Field(json_schema_extra={"x-refers-to": "template"})]


class Preparing(Command):
    """A command on what the GM prepares. Its entry is hidden, whatever `hidden` says."""

    hidden: Annotated[Flag, AfterValidator(lambda _: True)] = True


class SheetSource(Identity):
    """A sheet's fields, and maybe another sheet to start from, which they merge into."""

    name: Annotated[KeyTitle | None, TRUE_NAME] = None  # type: ignore[assignment]
    template: Annotated[TemplateName | None, PREPARED] = Field(
        None, description="Starts from that template's sheet."
    )
    # Not a `Ref`, which would show a hidden NPC to the table for having been copied.
    like: Annotated[Annotated[Label, Mark.CHARACTER] | None, PREPARED] = Field(
        None,
        description="Starts from that character's sheet.",
        json_schema_extra={"x-refers-to": "character"},
    )

    @property
    def copies(self) -> bool:
        return bool(self.template or self.like)

    def sheet_with(self, context: AnyContext, sent: Json) -> Json:
        if self.template and self.like:
            raise either("template", "like")
        context.withhold(PREPARED)
        system = context.system
        names = {*Identity.model_fields, *system.sheet_fields.model_fields}
        own = {name: value for name, value in sent.items() if name in names}
        if self.template:
            return merged(template_sheet(context, self.template), own)
        if self.like:
            model = CharacterIndex(context.world.characters.values()).identify(self.like)
            context.store(like=model.id)
            sheet = written(system, model)
            if model.band:
                # Their number is their own.
                alias = model.known_as and re.sub(r" \d+$", "", model.known_as)
                sheet |= {"name": model.band, "known_as": alias}
            copied = {
                name: value
                for name, value in sheet.items()
                if name not in _NOT_COPIED and value not in (None, {}, [])
            }
            return merged(copied, own)
        # Unlike `merged`, it keeps a weapon's own nulls, as stored templates have them.
        return {
            name: _without_nulls(value) if isinstance(value, dict) else value
            for name, value in _without_nulls(own).items()
        }


def _without_nulls(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value is not None}


class SaveTemplate(SheetSource, Preparing):
    """Keeps a sheet in the GM's bestiary, in place of any that has its name."""

    caption = Text(fr="Enregistrer un modèle", en="Save a template")

    type: Literal["template.save"]
    kind: Kind = Kind.NPC

    def decide(self, context: AnyContext) -> Result:
        sheet = self.sheet_with(context, self.recorded())
        split_fields(context.system, sheet)
        require_within_limits(context, sheet)
        name = sheet.pop("name")
        require_few_prepared(context, name, context.world.prepared.templates)
        context.emit(PREPARATION, TemplateSaved(name, sheet))
        context.tell(_SAVED(name=name))
        return Result()


class RemoveTemplate(Preparing):
    """Takes a template out of the bestiary. Those who were made from it stay as they are."""

    caption = Text(fr="Supprimer un modèle", en="Remove a template")

    type: Literal["template.remove"]
    name: TemplateName

    def decide(self, context: AnyContext) -> Result:
        prepared = context.world.prepared
        name = find_prepared("template", self.name, prepared.templates)
        needed_by = [
            _QUOTED(name=encounter)
            for encounter, terms in prepared.encounters.items()
            if match(name, (foe["template"] for foe in terms["foes"]))
        ]
        context.emit(PREPARATION, TemplateRemoved(name))
        context.tell(_REMOVED(name=name, needed_by=needed_by))
        return Result()


def template_sheet(context: AnyContext, name: str) -> Json:
    templates = context.world.prepared.templates
    found = find_prepared("template", name, templates)
    return {"name": found} | templates[found]


def find_prepared(what: str, name: str, among: Mapping[str, Json]) -> str:
    """The known spelling of a `template` or of a `prepared` encounter, or a refusal."""
    if found := match(name, among):
        return found
    raise UnknownName(unknown(LABELS[what], name, among))


def require_few_prepared(context: AnyContext, name: str, among: Mapping[str, Json]) -> None:
    if len(among) >= MOST_PREPARED and not (context.is_replay or match(name, among)):
        raise Refused(_FULL(most=MOST_PREPARED))
