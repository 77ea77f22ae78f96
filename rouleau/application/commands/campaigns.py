"""Creating, finding, renaming and erasing campaigns."""

from __future__ import annotations

from typing import Any

from domain.engine.fields import Label, Model, Named, Word
from domain.engine.validation import validate
from domain.errors import Invalid, NotFound, Problem
from domain.history.records import NO_HASH
from domain.json import Json
from domain.language.names import name_key, unknown
from domain.language.text import Language, Text
from domain.rules import rule_system
from infrastructure.campaigns import CampaignRow, all_campaigns, erase_campaign, update_campaign
from infrastructure.members import Member, new_id
from rouleau.application.commands.token_keys import KeyedRequest
from rouleau.application.principal import GM_NAME, Principal
from rouleau.application.store import Store, now
from rouleau.formats.time_zones import ZoneName, local_time, zone_named

_A_CAMPAIGN = Text(fr="Campagne", en="Campaign")
_AMBIGUOUS = Text(
    fr="Plusieurs campagnes s'appellent « {name} » : donnez l'un des identifiants {ids}.",
    en="Several campaigns are called “{name}”: give one of the ids {ids}.",
)
_NAMESAKE = Text(
    fr="{id} (créée le {when}, {n} {n|entrée|entrées})",
    en="{id} (created {when}, {n} {n|entry|entries})",
)
_CONFIRM = Text(
    fr="Pour effacer cette campagne à jamais, confirmez avec son nom : « {name} ».",
    en="To erase this campaign for good, confirm with its name: “{name}”.",
)


class LanguageName(Word):
    FR = "fr", "français", "French"
    EN = "en", "anglais", "English"

    @property
    def code(self) -> Language:
        return "fr" if self is LanguageName.FR else "en"


class NewCampaign(Model):
    name: Label
    system: Label
    language: LanguageName = LanguageName.FR
    house_rules: Named[Any] = {}
    timezone: ZoneName | None = None
    external_id: Label | None = None


class CampaignChanges(Model):
    """A `timezone` of null takes it away."""

    name: Label | None = None
    timezone: ZoneName | None = None


def create(store: Store, raw: object, key: str | None = None, sender: str = "") -> Json:
    """Gives the campaign's settings and `gm_token`. One `sender`'s `key` makes one campaign."""
    # The write side is slow to import, and reading a sheet has no use for it.
    from rouleau.application.commands.creation import create_campaign

    try:
        wanted = validate(NewCampaign, raw)
        system = rule_system(wanted.system)
        house_rules = validate(system.house_rules, wanted.house_rules).model_dump(mode="json")
        settings = wanted.model_dump(include={"timezone", "external_id"})
        command = wanted.model_dump(mode="json", exclude_unset=True, exclude=set(settings))
        command["system"] = system.name
        principal = new_principal(store, wanted.name, system.name, wanted.language.code, **settings)
        keyed = KeyedRequest(sender, key, raw) if key else None
        return describe_created(*create_campaign(principal, command, house_rules, keyed=keyed))
    except Problem as problem:
        asked = raw.get("language") if isinstance(raw, dict) else None
        problem.address((LanguageName.named(str(asked)[:20]) or LanguageName.FR).code)
        raise


def new_principal(
    store: Store, name: str, system: str, language: Language, **settings: Any
) -> Principal:
    """The GM of a campaign that is yet to be stored. `settings` are other fields of its row."""
    campaign = CampaignRow(new_id(), name, system, language, now(), 0, NO_HASH, "", **settings)
    gm = Member(new_id(), GM_NAME.say(language), "gm")
    return Principal(store, campaign, gm, gm.id)


def summary(campaign: CampaignRow) -> Json:
    fields = ("id", "name", "system", "language", "timezone", "created_at")
    return {name: getattr(campaign, name) for name in fields} | {"seq": campaign.last_seq}


def describe(principal: Principal) -> Json:
    """The campaign's settings, and who is asking."""
    with principal.reading() as uow:
        world, member = uow.present.world, principal.member
        visible = {character.id for character in principal.view(uow.present).characters}
        own = [id_ for id_ in principal.own_characters(world) if id_ in visible]
        you = {"id": member.id, "name": member.name, "role": member.role, "characters": own}
        hosting: Json = {"frozen": uow.campaign.frozen}
        if principal.is_gm:
            hosting["external_id"] = uow.campaign.external_id
        rules = {"house_rules": uow.system.house_rules.in_force(world.campaign)}
        return summary(uow.campaign) | hosting | rules | {"you": you}


def describe_created(principal: Principal, token: str) -> Json:
    return describe(principal) | {"gm_token": token}


def change(principal: Principal, raw: object) -> Json:
    """Records no entry: the name and the zone are no part of the game, and no hash covers them."""
    principal.require_gm()
    with principal.writing(projected=False) as uow:
        wanted = validate(CampaignChanges, raw)
        changes = wanted.model_dump(exclude_unset=True) | {"name": wanted.name or uow.campaign.name}
        update_campaign(uow.connection, uow.campaign.id, **changes)
    return describe(principal)


def created_when(campaign: CampaignRow) -> str:
    """In its own zone, to the minute: it tells a copy from its original."""
    return f"{local_time(campaign.created_at, zone_named(campaign.timezone)):%Y-%m-%d %H:%M}"


def listing(store: Store) -> list[CampaignRow]:
    with store.database.read() as connection:
        return all_campaigns(connection)


def find(store: Store, name_or_id: str) -> CampaignRow:
    known = listing(store)
    found = [one for one in known if one.id == name_or_id.strip()]
    found = found or [one for one in known if name_key(one.name) == name_key(name_or_id)]
    if not found:
        raise NotFound(unknown(_A_CAMPAIGN, name_or_id, [one.name for one in known]))
    if len(found) > 1:
        ids = [_NAMESAKE(id=one.id, when=created_when(one), n=one.last_seq) for one in found]
        raise Invalid(_AMBIGUOUS(name=found[0].name, ids=ids))
    return found[0]


def erase(principal: Principal, confirm: str | None) -> None:
    principal.require_gm()
    with principal.writing(projected=False) as uow:
        if name_key(confirm or "") != name_key(uow.campaign.name):
            raise Invalid(_CONFIRM(name=uow.campaign.name), field="confirm")
        erase_campaign(uow.connection, uow.campaign)
    principal.store.cache.forget(principal.campaign.id)
    principal.store.database.purge()
