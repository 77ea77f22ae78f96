"""The dialogs in which a GM sees what a redaction will blank, and then makes it."""

from __future__ import annotations

from starlette.responses import Response

from domain.history import wording
from domain.json import Json
from domain.language.text import BLANK
from rouleau.application.commands import redactions
from rouleau.web.access import MEMBER_PATH
from rouleau.web.routing import Member, done, page_router, queued
from rouleau.web.visitors import MemberVisitor

router = page_router(MEMBER_PATH)


@router.get("/forget")
def choose_member(visitor: Member) -> Response:
    return visitor.render("dialogs/forget.html", authors=redactions.authors(visitor.principal))


@router.get("/redaction")
def preview(visitor: Member) -> Response:
    wanted = _wanted(visitor)
    going = redactions.preview(visitor.principal, wanted)
    touched = wording.entries(going["entries"])
    return visitor.render(
        "dialogs/redaction.html", wanted=wanted, going=going, touched=touched, blank=BLANK
    )


@router.post("/redaction")
@queued
def redact(visitor: Member) -> Response:
    redactions.redact(visitor.principal, _wanted(visitor))
    return done()


def _wanted(visitor: MemberVisitor) -> Json:
    if member := visitor.text("member"):
        return {"member": member}
    return {"entries": [visitor.number("seq")]}
