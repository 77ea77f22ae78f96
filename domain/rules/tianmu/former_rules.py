"""How Tianmu used to decide. An entry keeps the rules that it was recorded under."""

from __future__ import annotations

import re

from domain.language.names import name_key
from domain.rules.tianmu.state import TianmuContext

_ART = re.compile(r"(artisanat|cuisine|the|magie|crafts?|crafting|cooking|tea|magic)\b")


def refuses_for_npc_numbers(context: TianmuContext) -> bool:
    """First aid was refused for an NPC who was not dying."""
    return context.rules_version < 2


def physical_only_when_said(context: TianmuContext) -> bool:
    """A check was physical only if it said so, whatever its field and specialisation."""
    return context.rules_version < 2


def violence_can_be_calm(context: TianmuContext) -> bool:
    """Outside an encounter, an attack or the like was tense only if it said so."""
    return context.rules_version < 2


def near_only_when_said(context: TianmuContext) -> bool:
    """A Fearsome creature hindered only the rolls that listed it in `near`, even hand to hand."""
    return context.rules_version < 2


def hands_forget(context: TianmuContext) -> bool:
    """Dropping a weapon and drawing another were both free, if sent as two commands."""
    return context.rules_version < 2


def art_is_a_first_word(context: TianmuContext) -> bool:
    """Only the first word of a specialisation made it an art: see `starts_with_an_art`."""
    return context.rules_version < 2


def starts_with_an_art(name: str) -> bool:
    return bool(_ART.match(name_key(name))) and not name.casefold().startswith("the ")


def sleepers_hold_on(context: TianmuContext) -> bool:
    """A hold outlasted sleep."""
    return context.rules_version < 2


def powers_never_purify(context: TianmuContext) -> bool:
    """A power's Purification was a condition like any other, and left corruption as it was."""
    return context.rules_version < 2


def waiting_dice_always_show(context: TianmuContext) -> bool:
    """The dice that a hidden entry left waiting were on the sheet for all to see."""
    return context.rules_version < 2
