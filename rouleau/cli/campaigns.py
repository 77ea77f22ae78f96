"""`new`, `campaigns`, `settings` and `erase`."""

from __future__ import annotations

from typing import Annotated

import typer

from domain.json import Json
from domain.language.names import name_key
from domain.language.text import Text
from domain.rules import PACKAGES, rule_system
from rouleau.application.commands import campaigns
from rouleau.application.store import Store
from rouleau.cli.access import open_campaign, open_store, where_campaigns_are
from rouleau.cli.options import LOCAL_URL, AsJson, Campaign, Database, ServerUrl, given
from rouleau.cli.sheets import house_rules_block
from rouleau.cli.streams import print_json
from rouleau.cli.terminal import Cell, grid, show, show_whole, styled
from rouleau.formats.assignments import parse_assignments
from rouleau.formats.coercion import Expected
from rouleau.formats.formatter import Formatter
from rouleau.links import with_link

_READY = Text(
    fr="La campagne « {name} » est prête ({system}, identifiant {id}).",
    en="The campaign “{name}” is ready ({system}, id {id}).",
)
_GM_LINK = Text(
    fr="Lien du MJ, à ouvrir quand « rouleau serve » tourne. Il ne sera plus affiché :",
    en="The GM's link, to open while “rouleau serve” runs. It is shown only this once:",
)
_NAMESAKE = Text(
    fr="Une autre campagne porte ce nom : désignez chacune par son identifiant, ou renommez "
    "celle-ci avec « rouleau settings {id} --name NOM ».",
    en="Another campaign has this name: call each by its id, or rename this one with "
    "“rouleau settings {id} --name NAME”.",
)
_ERASED = Text(fr="La campagne « {name} » est effacée.", en="The campaign “{name}” is erased.")
_SETTINGS = Text(
    fr="« {name} » (identifiant {id}), fuseau horaire {zone}.",
    en="“{name}” (id {id}), time zone {zone}.",
)

ExternalId = Annotated[
    str | None, typer.Option(metavar="ID", help="Your own service's id for the new campaign.")
]
Zone = Annotated[
    str | None,
    typer.Option("--timezone", metavar="ZONE", help="Of its dates, such as Europe/Paris."),
]


def new_command(
    name: Annotated[str, typer.Argument(metavar="NAME", help="What to call it.")],
    system: Annotated[str, typer.Option("--system", metavar="SYSTEM", help=", ".join(PACKAGES))],
    language: Annotated[str, typer.Option(metavar="CODE", help="fr or en.")] = "fr",
    rules: Annotated[
        list[str] | None,
        typer.Option("--rule", metavar="RULE=VALUE", help="A house rule. May be repeated."),
    ] = None,
    timezone: Zone = None,
    external_id: ExternalId = None,
    url: ServerUrl = LOCAL_URL,
    json: AsJson = False,
    db: Database = None,
) -> None:
    """Create a campaign."""
    house_rules = parse_assignments(rules or [], Expected([rule_system(system).house_rules]))
    wanted = {"name": name, "system": system, "language": language, "house_rules": house_rules}
    wanted |= given(timezone=timezone, external_id=external_id)
    with open_store(db) as store:
        announce(store, campaigns.create(store, wanted), url, json)


def announce(store: Store, created: Json, url: str, json: bool, advice: Text | None = None) -> None:
    """Prints the house rules and the GM's link of a campaign just created, imported or forked."""
    created = with_link(created, url)
    if json:
        print_json(created)
        return
    language, system = created["language"], rule_system(created["system"])
    ready = _READY.say(language, name=created["name"], system=system.title, id=created["id"])
    show(styled(ready, "green"))
    show(house_rules_block(Formatter(language, system), created["house_rules"]))
    _warn_of_namesake(store, created)
    if advice:
        show(advice.say(language, id=created["id"]))
    show(_GM_LINK.say(language))
    show_whole(created["link"])


def _warn_of_namesake(store: Store, campaign: Json) -> None:
    names = [name_key(one.name) for one in campaigns.listing(store)]
    if names.count(name_key(campaign["name"])) > 1:
        show(styled(_NAMESAKE.say(campaign["language"], id=campaign["id"]), "yellow"))


def settings_command(
    campaign: Campaign,
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="What to call it from now on.")
    ] = None,
    timezone: Zone = None,
    json: AsJson = False,
    db: Database = None,
) -> None:
    """Show or change a campaign's name and time zone."""
    with open_campaign(db, campaign) as principal:
        changes = given(name=name, timezone=timezone)
        found = campaigns.change(principal, changes) if changes else campaigns.describe(principal)
        if json:
            print_json(found)
            return
        zone = found["timezone"] or "UTC"
        show(_SETTINGS.say(principal.language, name=found["name"], id=found["id"], zone=zone))
        _warn_of_namesake(principal.store, found)


def campaigns_command(json: AsJson = False, db: Database = None) -> None:
    """List the campaigns."""
    with open_store(db) as store:
        found = campaigns.listing(store)
    if json:
        print_json([campaigns.summary(one) for one in found])
        return
    if found:
        rows: list[list[Cell]] = [
            [
                styled(one.name, "bold"),
                one.system,
                one.language,
                str(one.last_seq),
                one.id,
                campaigns.created_when(one),
            ]
            for one in found
        ]
        show(grid(rows, ["Name", "System", "Language", "Entries", "Id", "Created"], numbers=[3]))
    else:
        show("No campaign yet. Try “rouleau demo”, or “rouleau new NAME --system SYSTEM”.")
    show_whole(where_campaigns_are(db))


def erase_command(
    campaign: Campaign,
    confirm: Annotated[
        str | None, typer.Option(metavar="NAME", help="Its name again: there is no way back.")
    ] = None,
    db: Database = None,
) -> None:
    """Erase a campaign for good."""
    with open_campaign(db, campaign) as principal:
        campaigns.erase(principal, confirm)
    show(_ERASED.say(principal.language, name=principal.campaign.name))
