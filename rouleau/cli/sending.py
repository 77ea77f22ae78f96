"""Sends or previews one command, and prints its entry and its plan."""

from __future__ import annotations

from domain.errors import Conflicting
from domain.json import Json
from domain.language.text import Text
from rouleau.application.commands import playing
from rouleau.application.principal import Principal
from rouleau.application.queries import previews
from rouleau.cli.entries import character_names, entries_block
from rouleau.cli.plans import plan_blocks, plan_of
from rouleau.cli.streams import print_json
from rouleau.cli.terminal import show, styled
from rouleau.formats.formatter import Formatter

_ACCEPTED = Text(
    fr="Aperçu : cette commande serait acceptée. Rien n'est enregistré.",
    en="Preview: this command would be accepted. Nothing is recorded.",
)
_PREVIEW = Text(fr="Aperçu : rien n'est enregistré.", en="Preview: nothing is recorded.")
_IF_CASCADED = Text(
    fr="Ce que ferait --on-conflict cascade :", en="What --on-conflict cascade would do:"
)
_CHOOSE = Text(
    fr="Ajoutez --on-conflict cascade pour annuler aussi les entrées en conflit, "
    "ou --on-conflict recompute pour les décider à nouveau.",
    en="Add --on-conflict cascade to undo the entries in conflict too, "
    "or --on-conflict recompute to decide them again.",
)


def send(principal: Principal, command: Json, preview: bool, json: bool) -> None:
    # Read first, since undoing a character's creation takes their name away.
    names = character_names(principal)
    say = Formatter(principal.language, principal.system, names.get)
    try:
        answer = (previews.preview if preview else playing.play)(principal, command)
    except Conflicting as refusal:
        if not json:
            show(say(_IF_CASCADED), *plan_blocks(principal, say, refusal.extra["plan"]), "")
        raise
    if json:
        print_json(answer)
        return
    names |= character_names(principal)
    if preview:
        plan = answer["result"]
        show(styled(say(_PREVIEW if plan else _ACCEPTED), "yellow"))
    else:
        plan = plan_of(answer)
        show(entries_block(say, [answer]))
    if plan:
        show(*plan_blocks(principal, say, plan))
        if preview and plan["conflicts"] and "on_conflict" not in command:
            show("", say(_CHOOSE))
