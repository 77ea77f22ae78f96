"""The web app: HTML pages for the GM and the players, on the same application as the API."""

from __future__ import annotations

from fastapi import APIRouter

from rouleau.web.pages import (
    assets,
    commands,
    entrance,
    history,
    prepare,
    redactions,
    review,
    rosters,
    settings,
    table,
)

router = APIRouter(include_in_schema=False)
# `assets` comes last, since it answers any address under /c/ that the others do not.
for _pages in (
    entrance,
    table,
    prepare,
    commands,
    history,
    review,
    rosters,
    settings,
    redactions,
    assets,
):
    router.include_router(_pages.router)
