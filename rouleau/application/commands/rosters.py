"""Moving characters in from a roster, as ordinary entries: all of them, or none."""

from __future__ import annotations

from dataclasses import dataclass, field

from domain.character import AnyCharacter
from domain.errors import Invalid, MissingField, Problem, Refused, TooLarge
from domain.json import Json
from domain.language.names import name_key, slug
from domain.language.quotes import say_with_labels
from domain.language.text import Phrase, Text
from domain.mechanics.characters import written
from projections.sheets.views import WorldView
from rouleau.application.commands.handler import CommandHandler, accept, draft, handle
from rouleau.application.principal import Principal
from rouleau.application.unit_of_work import Progress
from rouleau.formats.formatter import Formatter
from rouleau.formats.rosters.headers import CURRENT
from rouleau.formats.rosters.places import Faults
from rouleau.formats.rosters.reading import Listed, ReadColumn, Roster, read_roster
from rouleau.formats.rosters.shapes import maximum_of, roster_fields, roster_pools

_SAID = Text(fr="{said}", en="{said}")
_MISSING = Text(fr="il manque à {name} : {field}.", en="{name} has no {field}.")
_OUT_OF_BOUNDS = Text(
    fr="{name} ne peut pas avoir {wanted} en {pool} : la limite est {limit}.",
    en="{name} cannot have {wanted} {pool}: the limit is {limit}.",
)
_ABOUT = Text(fr="{name} : {warning}", en="{name}: {warning}")
_OTHER_MAXIMUM = Text(
    fr="le maximum de {pool} est {derived} selon les règles, et non {given}.",
    en="by the rules, the maximum of {pool} is {derived}, not {given}.",
)
_OVERRIDDEN = Text(
    fr="{field} est fixé à {given}, là où les règles donnent {derived}.",
    en="{field} is set to {given}, where the rules give {derived}.",
)
_TAKEN_AS_FULL = Text(
    fr="Le fichier ne donne pas de {field} : {names} {count|arrive|arrivent} au maximum.",
    en="The file gives no {field}: {names} {count|comes|come} in at the maximum.",
)
_SHOWN = Text(
    fr="La table verra {count|le nom|les noms} {names:de}. Pour garder un PNJ secret, mettez oui "
    "dans une colonne Caché.",
    en="The table will see the {count|name|names} of {names}. To keep an NPC secret, put yes in "
    "a Hidden column.",
)
_STAYS_AS_SEEN = Text(
    fr="Un fichier ne cache ni ne révèle un personnage déjà en jeu : rien ne change pour {names}.",
    en="A roster neither hides nor reveals a character in play: that is left alone for {names}.",
)
_COMES_BACK = Text(
    fr="Hors jeu, {names} {count|revient|reviennent} sur une fiche neuve.",
    en="{names} had left play, and {count|comes|come} back on a new sheet.",
)
_MOST_NAMED = 10


@dataclass
class Imported:
    """`created`, `updated` and `unchanged` give each character's name, by id."""

    columns: list[ReadColumn]
    created: dict[str, str] = field(default_factory=dict)
    updated: dict[str, str] = field(default_factory=dict)
    unchanged: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    entries: list[int] = field(default_factory=list)

    def as_json(self) -> Json:
        columns: dict[str, str] = {}
        for header, path, _ in self.columns:
            read_as, key, count = ".".join(path), header, 1
            while columns.setdefault(key, read_as) != read_as:
                key = f"{header} ({(count := count + 1)})"
        return {
            "created": list(self.created),
            "updated": list(self.updated),
            "unchanged": list(self.unchanged),
            "columns": columns,
            "warnings": self.warnings,
            "entries": self.entries,
        }


def read_file(principal: Principal, data: bytes, worksheet: str | None = None) -> Roster:
    """Takes no lock, since a large file takes a while. For a GM."""
    principal.require_gm()
    with principal.reading() as uow:
        in_play = [one.name for one in uow.present.world.characters.values() if not one.retired]
    try:
        return read_roster(data, principal.system, principal.language, in_play, worksheet)
    except Problem as problem:
        raise principal.addressed(problem) from None


def import_roster(
    principal: Principal, roster: Roster, preview: bool = False, progress: Progress | None = None
) -> Imported:
    """A preview plays the same commands, and takes them back."""

    def bring_all(handler: CommandHandler) -> Imported:
        importer = _Importer(handler, Imported(roster.columns), [*roster.warnings])
        for done, listed in enumerate(roster.characters, 1):
            importer.bring(listed)
            if progress:
                progress(done, len(roster.characters))
        imported = importer.finish()
        if preview:
            handler.uow.rollback()
            imported.entries = []
        return imported

    return handle(principal, bring_all)


class _Importer:
    def __init__(self, handler: CommandHandler, imported: Imported, warnings: list[Phrase]) -> None:
        self._handler, self._uow, self._system = handler, handler.uow, handler.uow.system
        self._imported, self._warnings = imported, warnings
        self._say = Formatter(self._uow.principal.language, self._system)
        self._faults = Faults(self._say.language)
        self._fields, self._pools = roster_fields(self._system), roster_pools(self._system)
        everyone = self._uow.present.world.characters.values()
        self._in_play = {name_key(one.name): one for one in everyone if not one.retired}
        self._retired = {name_key(one.name) for one in everyone if one.retired}
        self._concerned: dict[tuple[Text, str], list[str]] = {}

    def bring(self, listed: Listed) -> None:
        try:
            known = self._in_play.get(name_key(listed.name))
            character = self._update(listed, known) if known else self._create(listed)
        except (Invalid, Refused, TooLarge) as problem:
            at = problem.extra.get("field") or ""
            self._faults.add(listed.place_of(at), self._labelled(listed, problem, at))
        else:
            self._check_pools(listed, character)

    def finish(self) -> Imported:
        self._faults.raise_any()
        for (text, label), names in self._concerned.items():
            some = names if len(names) <= _MOST_NAMED else ", ".join([*names[:_MOST_NAMED], "…"])
            self._warnings.append(text(names=some, count=len(names), field=label))
        self._imported.warnings = [one.say(self._say.language) for one in self._warnings]
        return self._imported

    def _create(self, listed: Listed) -> AnyCharacter:
        values = {"kind": listed.default_kind} if listed.default_kind else {}
        values |= {name: one for name, one in listed.values.items() if name in self._fields}
        if "id" in values and values["id"] != values["id"].lower().replace(" ", ""):
            values["id"] = slug(values["id"])
        if not values.get("hidden"):
            values.pop("hidden", None)
        pools = listed.values.get(CURRENT, {})
        for pool, value in pools.items():
            maximum = self._fields.get(maximum_of(pool))
            if maximum and maximum.required and (maximum.name,) not in listed.places:
                values[maximum.name] = value
                self._concern(_TAKEN_AS_FULL, listed, self._say(maximum.label))
        command = self._without_derived(listed, {"type": "character.create"} | values, {})
        [id_] = self._play(listed, command | ({CURRENT: pools} if pools else {}))["characters"]
        character = self._character(id_)
        self._imported.created[id_] = character.name
        if character.kind == "npc" and "hidden" not in listed.values and not values.get("known_as"):
            self._concern(_SHOWN, listed)
        if name_key(listed.name) in self._retired:
            self._concern(_COMES_BACK, listed)
        return character

    def _update(self, listed: Listed, character: AnyCharacter) -> AnyCharacter:
        present, played = self._uow.present, len(self._imported.entries)
        is_hidden = present.disclosures.hides_character(character)
        if character.kind == "npc" and listed.values.get("hidden", is_hidden) != is_hidden:
            self._concern(_STAYS_AS_SEEN, listed)
        # Named in an open entry, a hidden NPC would be shown to the table.
        about = {"character": character.id} | ({"hidden": True} if is_hidden else {})
        held = written(self._system, character) | {"asks_defence": character.asks_defence}
        editable = self._fields.keys() - {"name", "id", "hidden"}
        changes = _changes({n: one for n, one in listed.values.items() if n in editable}, held)
        if changes:
            command = {"type": "character.update"} | about | changes
            command = self._without_derived(listed, command, held)
            if self._tried(command) != self._view().sheet(character):
                self._play(listed, command)
        for pool, value in listed.values.get(CURRENT, {}).items():
            if self._pools[pool].value(self._character(character.id).sheet) != value:
                self._play(listed, {"type": "adjust", "field": pool, "to": value} | about)
        is_changed = len(self._imported.entries) > played
        among = self._imported.updated if is_changed else self._imported.unchanged
        among[character.id] = character.name
        return self._character(character.id)

    def _without_derived(self, listed: Listed, command: Json, held: Json) -> Json:
        """Leaves out a number that the rules give anyway, so that it goes on following them."""
        overrides = {
            name: command[name]
            for name, declared in self._system.sheet_fields.model_fields.items()
            if name in command and declared.default is None and held.get(name) is None
            if not self._fields[name].is_text
        }
        command = {name: value for name, value in command.items() if name not in overrides}
        while overrides:
            derived = self._tried(command)
            # The last, since a sheet's earlier numbers may follow from it.
            name = next((one for one in reversed(overrides) if derived[one] != overrides[one]), "")
            if not name:
                break
            command[name] = overrides.pop(name)
            given, instead = (self._say.value(one[name]) for one in (command, derived))
            label = self._fields[name].label
            self._warn(listed, _OVERRIDDEN(field=label, given=given, derived=instead))
        return command

    def _check_pools(self, listed: Listed, character: AnyCharacter) -> None:
        for pool, wanted in listed.values.get(CURRENT, {}).items():
            gauge = self._pools[pool]
            if (value := gauge.value(character.sheet)) != wanted:
                why = _OUT_OF_BOUNDS(name=listed.name, wanted=wanted, pool=gauge.label, limit=value)
                self._faults.add(listed.place_of(f"{CURRENT}.{pool}"), why)
            if (given := listed.values.get(maximum_of(pool))) is not None:
                derived = self._view().sheet(character).get(maximum_of(pool), given)
                if derived != given:
                    self._warn(
                        listed, _OTHER_MAXIMUM(pool=gauge.label, derived=derived, given=given)
                    )

    def _play(self, listed: Listed, command: Json) -> Json:
        entry = self._handler.play(command).entry
        self._imported.entries.append(entry.seq)
        for warning in entry.result.get("warnings") or ():
            self._warn(listed, _SAID(said=warning))
        return entry.result

    def _tried(self, command: Json) -> Json:
        """The sheet as that command would leave it."""
        tried = draft(self._uow, accept(self._uow, command), None)
        assert tried.world
        id_ = command.get("character") or tried.outcome.result["characters"][0]
        return WorldView(self._system, tried.world).sheet(tried.world.characters[id_])

    def _view(self) -> WorldView:
        return WorldView(self._system, self._uow.present.world)

    def _character(self, id_: str) -> AnyCharacter:
        return self._uow.present.world.characters[id_]

    def _warn(self, listed: Listed, warning: Phrase) -> None:
        self._warnings.append(_ABOUT(name=listed.name, warning=warning))

    def _concern(self, warning: Text, listed: Listed, label: str = "") -> None:
        """For a warning that is said once, with all whom it concerns."""
        self._concerned.setdefault((warning, label), []).append(listed.name)

    def _labelled(self, listed: Listed, problem: Problem, at: str) -> Phrase:
        """The refusal, with the labels that a spreadsheet shows in place of fields' names."""
        if isinstance(problem, MissingField):
            return _MISSING(name=listed.name, field=self._say.path(at))

        def label(name: str) -> str:
            return self._say.path(name.removeprefix(f"{CURRENT}.")) if name == at else name

        return _SAID(said=say_with_labels(problem.phrase, label, self._say.language))


def _changes(values: Json, sheet: Json) -> Json:
    """What differs from the sheet. Maps merge, so a key that the roster lacks is no change."""
    changes: Json = {}
    by_key = {name_key(name): value for name, value in sheet.items()}
    for name, value in values.items():
        held = by_key.get(name_key(name))
        if isinstance(value, dict) and isinstance(held, dict):
            if inner := _changes(value, held):
                changes[name] = inner
        elif value != held:
            changes[name] = value
    return changes
