"""What whoever runs the server does to any campaign: find it, limit it, and act as its GM."""

from __future__ import annotations

from functools import partial
from itertools import islice
from typing import Annotated

from pydantic import Field

from domain.engine.fields import LARGEST, Flag, Label, Model
from domain.engine.validation import validate
from domain.errors import Invalid, NotFound
from domain.json import Json
from domain.language.names import plain
from domain.language.text import Text
from infrastructure.campaigns import CampaignRow, campaigns_after, get_campaign, update_campaign
from infrastructure.database.locks import take_lock
from rouleau.application.commands.campaigns import summary
from rouleau.application.commands.creation import claim_external_id
from rouleau.application.principal import Principal, host_principal, is_id
from rouleau.application.store import Store
from rouleau.application.unit_of_work import NO_CAMPAIGN

_BAD_PAGE = Text(
    fr="« after » doit venir du lien « next » de la page précédente.",
    en="“after” must come from the previous page's “next” link.",
)


class AdminChanges(Model):
    """A `quota_mb` of null goes back to the server's, and an `external_id` of null frees it."""

    frozen: Flag = False
    quota_mb: Annotated[float, Field(strict=True, ge=0, le=LARGEST)] | None = None
    external_id: Label | None = None


def principal_in(store: Store, id_: str) -> Principal:
    with store.database.read() as connection:
        campaign = is_id(id_) and get_campaign(connection, id_)
    if not campaign:
        raise NotFound(NO_CAMPAIGN())
    return host_principal(store, campaign)


def search(
    store: Store, after: str | None, limit: int, q: str | None, external_id: str | None
) -> tuple[list[Json], str | None]:
    """A page of campaigns, oldest first, and the `after` of the next page if there is one."""
    created_at, _, id_ = (after or "").partition("_")
    if after and not is_id(id_):
        raise Invalid(_BAD_PAGE(), field="after")
    terms = set(plain(q or "").split())

    def matches(campaign: CampaignRow) -> bool:
        # Here and not in SQL, since SQLite folds neither accents nor case beyond ASCII.
        words = plain(f"{campaign.name} {campaign.external_id or ''}")
        return all(term in words or term == campaign.id for term in terms)

    with store.database.read() as connection:
        rows = campaigns_after(connection, created_at, id_, external_id)
        found = list(islice(filter(matches, rows), limit + 1))
    last = found[limit - 1] if len(found) > limit else None
    return [overview(one) for one in found[:limit]], last and f"{last.created_at}_{last.id}"


def overview(campaign: CampaignRow) -> Json:
    fields = ("external_id", "origin", "last_activity", "size", "frozen", "quota_mb")
    return summary(campaign) | {name: getattr(campaign, name) for name in fields}


def change(principal: Principal, raw: object) -> Json:
    """It waits for the command under way, and holds for every one after."""
    changes = validate(AdminChanges, raw).model_dump(exclude_unset=True)
    with principal.writing(projected=False) as uow:
        changed = uow.campaign._replace(**changes)
        if changed.external_id and changed.external_id != uow.campaign.external_id:
            lock = partial(take_lock, uow.connection)
            claim_external_id(uow.connection, changed.external_id, lock)
        if changes:
            update_campaign(uow.connection, changed.id, **changes)
    return overview(changed)
