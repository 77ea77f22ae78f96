"""Creating, finding and erasing campaigns."""

from __future__ import annotations

from typing import Any

from domain.errors import Invalid, NotFound, Problem
from domain.fields import Label, Model, Named, Word
from domain.history.records import NO_HASH
from domain.names import fold, unknown
from domain.rules import rule_system
from domain.state import Json
from domain.text import Language, Text
from domain.validation import validate
from infrastructure import registry
from infrastructure.registry import CampaignRow, Member
from rouleau.service.seats import GM_NAME, Seat
from rouleau.service.store import Store, now

_A_CAMPAIGN = Text(fr="Campagne", en="Campaign")
_AMBIGUOUS = Text(
    fr="Plusieurs campagnes s'appellent « {name} » : donnez l'un des identifiants {ids}.",
    en="Several campaigns are called “{name}”: give one of the ids {ids}.",
)
_CONFIRM = Text(
    fr="Pour effacer cette campagne à jamais, confirmez avec son nom : « {name} ».",
    en="To erase this campaign for good, confirm with its name: “{name}”.",
)


class Tongue(Word):
    FR = "fr", "français", "French"
    EN = "en", "anglais", "English"

    @property
    def code(self) -> Language:
        return "fr" if self is Tongue.FR else "en"


class NewCampaign(Model):
    name: Label
    system: Label
    language: Tongue = Tongue.FR
    house_rules: Named[Any] = {}


def create(store: Store, raw: object) -> Json:
    """Gives the campaign's settings and `gm_token`, which is shown only this once."""
    # The write side is slow to import, and reading a sheet has no use for it.
    from rouleau.service.founding import found

    try:
        wanted = validate(NewCampaign, raw)
        system = rule_system(wanted.system)
        house_rules = validate(system.house_rules, wanted.house_rules).model_dump(mode="json")
    except Problem as problem:
        asked = raw.get("language") if isinstance(raw, dict) else None
        problem.address((Tongue.named(str(asked)[:20]) or Tongue.FR).code)
        raise
    command = wanted.model_dump(mode="json", exclude_unset=True) | {"system": system.name}
    seat = new_seat(store, wanted.name, system.name, wanted.language.code)
    token = found(seat, command, house_rules)
    return describe(seat) | {"gm_token": token}


def new_seat(store: Store, name: str, system: str, language: Language) -> Seat:
    """The GM's seat in a campaign that is yet to be stored."""
    campaign = CampaignRow(registry.new_id(), name, system, language, now(), 0, NO_HASH, "")
    gm = Member(registry.new_id(), GM_NAME.say(language), "gm")
    return Seat(store, campaign, gm, gm.id)


def summary(campaign: CampaignRow) -> Json:
    fields = ("id", "name", "system", "language", "created_at")
    return {name: getattr(campaign, name) for name in fields} | {"seq": campaign.last_seq}


def describe(seat: Seat) -> Json:
    """The campaign's settings, and who is asking."""
    with seat.reading() as visit:
        world, member = visit.present.world, seat.member
        visible = {character.id for character in seat.view(visit.present).characters}
        own = [id_ for id_ in seat.own_characters(world) if id_ in visible]
        you = {"id": member.id, "name": member.name, "role": member.role, "characters": own}
        return summary(visit.campaign) | {"house_rules": world.campaign.house_rules, "you": you}


def listing(store: Store) -> list[CampaignRow]:
    with store.database.read() as connection:
        return registry.all_campaigns(connection)


def find(store: Store, name_or_id: str) -> CampaignRow:
    known = listing(store)
    found = [one for one in known if one.id == name_or_id.strip()]
    found = found or [one for one in known if fold(one.name) == fold(name_or_id)]
    if not found:
        raise NotFound(unknown(_A_CAMPAIGN, name_or_id, [one.name for one in known]))
    if len(found) > 1:
        raise Invalid(_AMBIGUOUS(name=found[0].name, ids=[one.id for one in found]))
    return found[0]


def erase(seat: Seat, confirm: str | None) -> None:
    seat.require_gm()
    with seat.writing() as visit:
        if fold(confirm or "") != fold(visit.campaign.name):
            raise Invalid(_CONFIRM(name=visit.campaign.name), field="confirm")
        registry.erase_campaign(visit.connection, visit.campaign.id)
    seat.store.cache.forget(seat.campaign.id)
    seat.store.database.purge()
