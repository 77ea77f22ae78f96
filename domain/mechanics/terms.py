"""The terms of a command that are the GM's to judge, such as a bonus on an attack."""

from __future__ import annotations

from collections.abc import Container, Iterator
from typing import ClassVar, NamedTuple

from domain.engine.commands import Command
from domain.engine.context import Actor, AnyContext
from domain.errors import Forbidden
from domain.language.text import Phrase, Text, signed
from domain.mechanics.former_rules import terms_go_untold

_TERMS = Text(fr="(Modalités : {terms}.)", en="(Terms: {terms}.)")
_MODIFIER = Text(fr="modificateur de {modifier}", en="a modifier of {modifier}")
_FOR_THE_GM = Text(
    fr="À cette table, c'est au MJ d'en juger : retirez « {field} ».",
    en="At this table that is for the GM to judge: leave “{field}” out.",
)


class Term(NamedTuple):
    """A field that a command sets. `said` is None where its sentence has it already."""

    field: str
    said: Phrase | None = None
    reserved: bool = True
    """Whether only a GM may send it, unless `players_set_terms`."""


def attack_modifier(modifier: int) -> Iterator[Term]:
    """Anyone may make their own attack harder."""
    if modifier:
        yield Term("modifier", _MODIFIER(modifier=signed(modifier)), reserved=modifier > 0)


class CommandWithTerms(Command):
    """A character's command that may set terms. Its sentence shows them, whoever sends it."""

    gm_flags: ClassVar[tuple[str, ...]] = ()
    """Its fields that are the GM's to judge whatever their value, so a form may leave them out."""

    def terms(self, context: AnyContext) -> Iterator[Term]:
        """Those that it sets. An override adds to what `super()` gives."""
        return iter(())

    def authorise(self, context: AnyContext, own: Container[str]) -> None:
        super().authorise(context, own)
        if not context.system.house_rules.of(context.campaign).players_set_terms:
            for term in self.terms(context):
                if term.reserved:
                    raise Forbidden(_FOR_THE_GM(field=term.field), field=term.field)

    def tell_waivers(self, context: AnyContext) -> None:
        said = [term.said for term in self.terms(context) if term.said]
        if said and not terms_go_untold(context):
            actor = Actor(context, self.characters_named()[0])
            context.tell(_TERMS(terms=actor.own(said)))
        super().tell_waivers(context)
