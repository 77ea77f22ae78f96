"""`systems`: what can be played, and with which fields."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Annotated, Final

import typer
from pydantic import BaseModel

from domain.engine.commands import WAIVERS, Request
from domain.engine.fields import LARGEST, Model
from domain.engine.parsing import command_class
from domain.engine.system import AnySystem
from domain.engine.validation import validate
from domain.json import Json
from domain.language.text import Text
from domain.rules import PACKAGES, rule_system
from rouleau.application.commands.campaigns import LanguageName
from rouleau.cli.options import AsJson
from rouleau.cli.streams import as_json, print_json
from rouleau.cli.terminal import Block, Cell, grid, heading, joined, show, styled
from rouleau.formats.formatter import Formatter, is_blank

_HOUSE_RULES = Text(fr="Règles maison (new --rule)", en="House rules (new --rule)")
_SHARED = Text(
    fr="Toute commande prend aussi : {fields}.", en="Every command also takes: {fields}."
)
_SEE = Text(fr="Pour en savoir plus : {command}", en="For more: {command}")
_REQUIRED = Text(fr="obligatoire", en="required")
_DEFAULT = Text(fr="par défaut {value}", en="default {value}")
_LIST = Text(fr="liste ({item})", en="list of {item}")
_A_NAME = Text(fr="NOM", en="NAME")
_KINDS: Final = {
    "integer": Text(fr="nombre", en="number"),
    "string": Text(fr="texte", en="text"),
    "boolean": Text(fr="true | false", en="true | false"),
    "character": Text(fr="personnage", en="character"),
    "any": Text(fr="toute valeur", en="any value"),
}
_COMMON: Final = [name for name in Request.model_fields if name != "type"]


class _Asked(Model):
    language: LanguageName


def systems_command(
    system: Annotated[
        str | None, typer.Argument(metavar="[SYSTEM]", help="Its commands and house rules.")
    ] = None,
    type_: Annotated[
        str | None, typer.Argument(metavar="[TYPE]", help="That command's fields.")
    ] = None,
    language: Annotated[str, typer.Option(metavar="CODE", help="en or fr.")] = "en",
    json: AsJson = False,
    db: Annotated[str | None, typer.Option(hidden=True)] = None,
) -> None:
    """List the rule systems, a system's commands, or a command's fields."""
    code = validate(_Asked, {"language": language}).language.code
    if json:
        print_json(_described(system, type_))
    elif system is None:
        rows = [(styled(name, "bold"), rule_system(name).title.say(code)) for name in PACKAGES]
        show(grid(rows), "", _SEE.say(code, command="rouleau systems SYSTEM"))
    else:
        rules = rule_system(system)
        say = Formatter(code, rules)
        show(*(_system(say, rules) if type_ is None else _command(say, rules, type_)))


def _described(system: str | None, type_: str | None) -> Json:
    """`GET /v1/systems`, or the part of it that was asked for."""
    # Slow to import, and of use only with --json.
    from rouleau.application.queries.systems import describe_systems

    everything = describe_systems()
    if system is None:
        return everything
    rules = rule_system(system)
    described: Json = next(one for one in everything["systems"] if one["name"] == rules.name)
    if type_ is not None:
        command_class(rules, {"type": type_})
        described = described["commands"][type_]
    return described


def _system(say: Formatter, system: AnySystem) -> Iterator[Block]:
    rows: list[list[Cell]] = [
        [styled(type_, "bold"), say(model.caption), styled(", ".join(_own(model)), "dim")]
        for type_, model in system.commands.items()
    ]
    yield from (heading(say(system.title)), grid(rows, indent=2), "")
    yield from (heading(say(_HOUSE_RULES)), _fields(say, system.house_rules), "")
    yield say(_SEE, command=f"rouleau systems {system.name} TYPE")


def _command(say: Formatter, system: AnySystem, type_: str) -> Iterator[Block]:
    model = command_class(system, {"type": type_})
    yield heading(type_, say(model.caption))
    if say.language == "en" and model.__doc__:
        yield " ".join(model.__doc__.split())
    yield from (_fields(say, model, type_), "", styled(say(_SHARED, fields=_COMMON), "dim"))


def _own(model: type[BaseModel]) -> list[str]:
    """The fields that not every command has. The GM's waivers, seldom needed, come last."""
    fields = model.model_fields.items()
    own = [field.alias or name for name, field in fields if name not in Request.model_fields]
    return sorted(own, key=WAIVERS.__contains__)


def _fields(say: Formatter, model: type[BaseModel], type_: str = "") -> Block:
    schema = model.model_json_schema()
    rows: list[list[Cell]] = []
    for name in _own(model):
        field = schema["properties"][name]
        default = field.get("default")
        remark = say(_REQUIRED) if name in schema.get("required", ()) else ""
        if default is False or not is_blank(default):
            remark = say(_DEFAULT, value=as_json(default).strip('"'))
        label = say.label(name, type_)
        for path, kind in _leaves(say, name, field, schema.get("$defs", {})):
            rows.append([styled(path, "bold"), joined([kind, styled(remark, "dim")]), label])
            label = remark = ""
    return grid(rows, indent=2)


def _leaves(say: Formatter, path: str, field: Json, models: Json) -> Iterator[tuple[str, str]]:
    """Each `field=value` that this field can be given as, and what the value is."""
    options = [_resolved(one, models) for one in field.get("anyOf", [field])]
    plain = [one for one in options if one.get("type") not in ("object", "null")]
    if plain:
        yield path, " | ".join(_kind(say, field | one, models) for one in plain)
    for option in options:
        for name, inner in option.get("properties", {}).items():
            yield from _leaves(say, f"{path}.{name}", inner, models)
        if inner := option.get("additionalProperties"):
            key = "|".join(option.get("propertyNames", {}).get("enum", ())) or say(_A_NAME)
            yield from _leaves(say, f"{path}.{key}", {} if inner is True else inner, models)


def _resolved(field: Json, models: Json) -> Json:
    model: Json = models[field["$ref"].rpartition("/")[2]] if "$ref" in field else field
    return model


def _kind(say: Formatter, field: Json, models: Json) -> str:
    if "enum" in field or "const" in field:
        return " | ".join(map(str, field.get("enum") or [field["const"]]))
    if field.get("type") == "array":
        item = _resolved(field.get("items", {}), models)
        return say(_LIST, item=_kind(say, item, models))
    if field.get("maximum", LARGEST) < LARGEST and "minimum" in field:
        return f"{field['minimum']}…{field['maximum']}"
    return say(_KINDS.get(field.get("x-refers-to") or field.get("type", ""), _KINDS["any"]))
