"""Who is asking for a page: a stranger, or a member in their seat."""

from __future__ import annotations

from functools import cached_property

from starlette.datastructures import MultiDict
from starlette.requests import Request
from starlette.responses import HTMLResponse

from domain.errors import Invalid
from domain.json import Json
from domain.language.names import printable
from domain.language.text import Language, Text
from rouleau.application.commands import campaigns
from rouleau.application.principal import Principal
from rouleau.application.queries import reading
from rouleau.application.store import Store
from rouleau.web import access
from rouleau.web.rendering import render, theme_of
from rouleau.web.speech import Speech

_NO_NUMBER = Text(
    fr="Il faut ici un numéro, et « {text} » n'en est pas un.",
    en="A number is needed here, and “{text}” is not one.",
)


class Stranger:
    """`data` holds the query's fields, then the form's."""

    def __init__(self, request: Request, store: Store, data: MultiDict) -> None:
        self.request, self.store, self.data = request, store, data
        self.token: str | None = None
        self.say = Speech(self._language())

    def _language(self) -> Language:
        asked = f"{self.data.get('lang', '')},{self.request.headers.get('accept-language', '')}"
        known = (tag.strip()[:2].lower() for tag in asked.split(","))
        return "en" if next((tag for tag in known if tag in ("fr", "en")), "fr") == "en" else "fr"

    def text(self, name: str) -> str | None:
        return str(self.data.get(name, "")).replace("\0", "").strip() or None

    def number(self, name: str) -> int | None:
        text = self.text(name)
        if text and not (text.isascii() and text.isdigit() and len(text) < 10):
            raise Invalid(_NO_NUMBER(text=printable(text)))
        return int(text) if text else None

    def show(self, template: str, status: int = 200, /, **values: object) -> HTMLResponse:
        csrf = access.csrf_token(self.token)
        return HTMLResponse(render(template, self.say, csrf=csrf, **values), status)


class Visitor(Stranger):
    def __init__(self, stranger: Stranger, principal: Principal, token: str) -> None:
        super().__init__(stranger.request, stranger.store, stranger.data)
        self.principal, self.token = principal, token
        self.base = access.recent_of(principal).address
        self.theme = theme_of(principal.system.name)
        self.say = Speech(principal.language, principal.system, lambda: self.state["characters"])

    @cached_property
    def state(self) -> Json:
        return reading.state(self.principal)

    @cached_property
    def own(self) -> list[str]:
        characters: list[str] = campaigns.describe(self.principal)["you"]["characters"]
        return characters

    def plays(self, character: str) -> bool:
        return self.principal.is_gm or (
            self.principal.member.role == "player" and character in self.own
        )

    def may_send(self, type_: str) -> bool:
        command = self.principal.system.commands.get(type_)
        if command is None or self.principal.is_gm:
            return command is not None
        if type_ == "character.update" and not self.state["house_rules"]["players_edit_sheets"]:
            return False
        return self.principal.member.role == "player" and command.for_players

    def show(self, template: str, status: int = 200, /, **values: object) -> HTMLResponse:
        principal = self.principal
        mine = {"visitor": self, "principal": principal, "gm": principal.is_gm, "base": self.base}
        return super().show(template, status, theme=self.theme, **mine, **values)
