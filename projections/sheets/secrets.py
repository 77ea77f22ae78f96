"""What the GM's state holds that the table's does not, so that a screen can mark it.

It stands beside the state: it holds seqs, and depends on what was revealed, which no undo changes.
"""

from __future__ import annotations

from domain.character import AnyCharacter
from domain.json import Json
from domain.visibility.markers import Visibility
from projections.sheets.views import WorldView, differences

_TOLD_APART = ("name", "conditions", "durations", "gm_notes", "known_as")


def kept_from(table: WorldView) -> Json:
    """`encounters` follows the GM's state, and `characters` has only those who hide something."""
    seen = {one.opened for one in table.encounters}
    characters = {id_: _secrets_of(table, one) for id_, one in table.world.characters.items()}
    return {
        "characters": {id_: found for id_, found in characters.items() if any(found.values())},
        "encounters": [
            {
                "hidden": _unrevealed(table, one.visibility),
                "unseen": one.opened not in seen,
                "totals": {
                    id_: seq for id_, seq in one.hidden_initiative.items() if table.hides(seq)
                },
            }
            for one in table.world.encounters.values()
        ],
    }


def _secrets_of(table: WorldView, character: AnyCharacter) -> Json:
    assert table.disclosures
    known, is_met, blow = table.as_known(character), table.sees(character.id), character.blow
    changes = [*character.hidden_changes, character.retirement_secret] if is_met else []
    # Whoever is yet to be met will be met under their present name.
    called = known.name if is_met else character.known_as or character.name
    return {
        "hidden": None if is_met else character.created,
        "table_name": None if called == character.name else called,
        "pending": [seq for seq in changes if table.disclosures.conceals_change(character, seq)],
        "conditions": {
            name: held.secret
            for name, held in character.conditions.items()
            if table.hides(held.secret)
        },
        "fields": _fields(table, character) if known.kind == "pc" else [],
        "call": _call(table, character),
        "blow": _unrevealed(table, blow.entry) if blow and blow.hidden else None,
    }


def _fields(table: WorldView, pc: AnyCharacter) -> list[str]:
    """The system's own secrets on a PC's sheet, such as a hidden affliction."""
    sheets = (view.sheet(pc) for view in (table, table._replace(disclosures=None)))
    shown, whole = ({k: v for k, v in one.items() if k not in _TOLD_APART} for one in sheets)
    return [one["field"] for one in differences(shown, whole)]


def _call(table: WorldView, character: AnyCharacter) -> Json | None:
    call = character.call
    if not (call and table.hides(call.entry) and (call.hidden or call.secret or call.blind)):
        return None
    return {"entry": call.entry, "hidden": call.hidden, "secret": call.secret, "blind": call.blind}


def _unrevealed(table: WorldView, visibility: Visibility) -> int | None:
    return visibility if table.hides(visibility) else None
