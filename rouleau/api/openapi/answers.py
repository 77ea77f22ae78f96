"""The shapes of what play answers. Tests hold real answers to them."""

from __future__ import annotations

from domain.dice.source import Face
from domain.history.entries import Proof
from domain.json import Json
from domain.visibility.disclosures import Author
from rouleau.api.openapi.schemas import (
    ANYTHING,
    FLAG,
    OBJECT,
    TEXT,
    TIME,
    WHOLE,
    list_of,
    map_of,
    maybe,
    of_struct,
    record,
    ref,
    told,
    word,
)

PAGE_LINK = told(maybe(TEXT), "The URL path of that page, or null at the end.")
_ROLE = word("gm", "player", "spectator")
_IDS, _SEQS = list_of(TEXT), list_of(WHOLE)
_TOKEN = told(TEXT, "Shown only this once.")
_RATIO = told(TEXT, "An exact fraction, such as 51/100.")
_BOTH = record({"fr": TEXT, "en": TEXT})
_SCHEMA = told(OBJECT, "A JSON Schema.")
_OWN_KEYS = "The rule system adds keys of its own."

_CAMPAIGN = {
    "id": TEXT,
    "name": TEXT,
    "system": TEXT,
    "language": word("fr", "en"),
    "created_at": TIME,
    "seq": told(WHOLE, "The last entry's."),
    "house_rules": OBJECT,
    "you": record({"id": TEXT, "name": TEXT, "role": _ROLE, "characters": _IDS}),
}
_MEMBER = {"id": TEXT, "name": TEXT, "role": _ROLE, "characters": _IDS, "external_id": maybe(TEXT)}
_FORM = {
    "session": maybe(WHOLE),
    "command": told(OBJECT, "The fields sent, characters as ids. A GM can send it again as it is."),
    "dice": map_of(list_of(ref("Die"))),
    "result": ref("Result"),
    "events": list_of(ref("Event")),
    "text": TEXT,
}
_SEAL = {"seq": WHOLE, "at": TIME, "type": TEXT, "hash": TEXT, "next_commitment": TEXT}
_CHANCES = {"success": maybe(_RATIO), "outcomes": map_of(_RATIO)}
_WAITING = {"entry": WHOLE, "character": TEXT}

ANSWERS: dict[str, Json] = {
    "Campaign": record(_CAMPAIGN),
    "CreatedCampaign": record(_CAMPAIGN | {"gm_token": _TOKEN}),
    "Member": record(_MEMBER, {"token": told(TEXT, "Only in answer to `new_token`.")}),
    "InvitedMember": record(_MEMBER | {"token": _TOKEN}),
    "Members": record({"members": list_of(ref("Member"))}),
    "Author": of_struct(Author),
    "Die": of_struct(Face),
    "Entry": {"oneOf": [ref("OpenEntry"), ref("HiddenEntry")]},
    "OpenEntry": record(
        _SEAL
        | _FORM
        | {
            "by": ref("Author"),
            "status": word("active", "undone", "amended"),
            "changed_by": _SEQS,
            "visibility": word("open", "secret", "hidden", "revealed"),
        },
        {
            "now": record(_FORM, about="The entry as it counts today, where that differs."),
            "before": told(WHOLE, "The entry before which it was slipped in."),
            "plan": ref("Plan"),
            "proof": of_struct(Proof),
            "rules_version": WHOLE,
        },
    ),
    "HiddenEntry": record(
        _SEAL | {"type": TEXT | {"const": "hidden"}}, about="All that the table sees of one."
    ),
    "Entries": record({"entries": list_of(ref("Entry")), "next": PAGE_LINK}),
    "Plan": record(
        {
            "undone": _SEQS,
            "restored": _SEQS,
            "adjusted": _SEQS,
            "conflicts": list_of(
                record({"seq": WHOLE, "reason": word("refused", "dice", "verdict"), "detail": TEXT})
            ),
            "changes": list_of(
                record(
                    {"character": maybe(TEXT), "field": TEXT, "before": ANYTHING, "after": ANYTHING}
                )
            ),
        },
        {"partial": told(FLAG, "It stops where new dice would be needed.")},
    ),
    "Preview": record({"seq": told(WHOLE, "The last entry's."), "result": maybe(ref("Plan"))}),
    "Odds": record(
        _CHANCES
        | {
            "totals": map_of(_RATIO),
            "options": list_of(record({"spend": OBJECT, "label": TEXT, "text": TEXT} | _CHANCES)),
        }
    ),
    "Sheet": record(
        {"id": TEXT, "name": TEXT, "kind": word("pc", "npc"), "conditions": map_of(WHOLE)},
        {"retired": FLAG, "dead": FLAG, "asks_defence": FLAG, "counters": map_of(WHOLE)},
        f"{_OWN_KEYS} Of an NPC, the table sees only the required fields.",
    )
    | {"additionalProperties": True},
    "Encounter": record(
        {"name": maybe(TEXT), "round": WHOLE, "characters": _IDS, "order": _IDS},
        {"turn": maybe(TEXT)},
        _OWN_KEYS,
    )
    | {"additionalProperties": True},
    "State": record(
        {
            "seq": WHOLE,
            "session": maybe(WHOLE),
            "clock": record({"day": WHOLE, "hour": WHOLE}),
            "house_rules": OBJECT,
            "characters": map_of(ref("Sheet")),
            "encounter": maybe(ref("Encounter")),
            "calls": list_of(
                record(_WAITING | {"secret": FLAG, "blind": FLAG}, about="With the check's fields.")
                | {"additionalProperties": True}
            ),
            "pending": list_of(record(_WAITING, {"attacker": TEXT, "total": maybe(WHOLE)})),
            "contests": list_of(
                record({"entry": WHOLE, "by": ref("Author"), "reason": maybe(TEXT)})
            ),
        },
        about=_OWN_KEYS,
    )
    | {"additionalProperties": True},
    "Verification": record(
        {
            "sound": FLAG,
            "text": TEXT,
            "name": TEXT,
            "view": word("gm", "table"),
            "entries": told(WHOLE, "How many were found sound."),
            "hash": told(maybe(TEXT), "Of the last of them."),
            "hidden": WHOLE,
            "dice": record({"checked": WHOLE, "unchecked": WHOLE, "entered": WHOLE}),
            "fault": maybe(
                record({"seq": maybe(WHOLE), "line": maybe(WHOLE), "cause": TEXT, "detail": TEXT})
            ),
        }
    ),
    "Systems": record({"systems": list_of(ref("System"))}),
    "System": record(
        {
            "name": TEXT,
            "title": _BOTH,
            "rules_version": WHOLE,
            "commands": map_of(
                record({"caption": _BOTH, "for_players": FLAG, "undoable": FLAG, "schema": _SCHEMA})
            ),
            "sheet_fields": _SCHEMA,
            "house_rules": _SCHEMA,
            "conditions": list_of(TEXT),
        }
    ),
    "Health": record({"status": word("ok")}),
    "OpenApi": told(OBJECT, "An OpenAPI 3.1 document."),
}
