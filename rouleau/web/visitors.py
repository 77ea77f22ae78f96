"""Who is asking for a page, what they sent, and how to render a page for them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from starlette.datastructures import MultiDict
from starlette.requests import Request
from starlette.responses import HTMLResponse

from domain.caching import cached_property
from domain.errors import Frozen, Invalid, MissingField, OverQuota, Unauthorized
from domain.json import Json
from domain.language.names import printable
from domain.language.text import Language, Text
from rouleau.application import authorisation
from rouleau.application.commands import campaigns
from rouleau.application.principal import Principal, authenticate
from rouleau.application.queries import reading
from rouleau.formats.formatter import Formatter
from rouleau.server.context import app_context
from rouleau.server.languages import preferred_language
from rouleau.web import access
from rouleau.web.rendering import render, theme_of
from rouleau.web.secrets import NO_SECRETS, Secrets
from rouleau.web.themes import Theme

T = TypeVar("T")
_NO_NUMBER = Text(
    fr="Il faut ici un numéro, et « {text} » n'en est pas un.",
    en="A number is needed here, and “{text}” is not one.",
)
_BLANK = Text(fr="Le champ « {field} » est vide.", en="The field “{field}” is blank.")
_NO_CHARACTER = Text(
    fr="Vous n'avez pas de personnage en jeu : demandez au MJ de vous en confier un. D'ici là, "
    "vous pouvez suivre la partie, lancer des dés et écrire des notes.",
    en="You have no character in play: ask the GM to give you one. Until then, you can follow "
    "the game, roll dice and write notes.",
)
_NOT_SIGNED_IN = Text(
    fr="Ce navigateur n'a pas, ou n'a plus, sa place à cette table. Ouvrez le lien que le MJ "
    "vous a donné, ou demandez-lui-en un nouveau.",
    en="This browser has no seat at this table, or no longer does. Open the link that the GM "
    "gave you, or ask for a new one.",
)


class Visitor:
    """Anyone who asks for a page. `data` holds the query's fields, then the posted form's."""

    def __init__(self, request: Request) -> None:
        self.request, self.context = request, app_context(request)
        self.data = MultiDict(request.query_params.multi_items())
        self.token = ""

    @property
    def browser_language(self) -> Language:
        return preferred_language(self.request, "fr", self.request.query_params.get("lang", ""))

    @cached_property
    def formatter(self) -> Formatter:
        return Formatter(self.browser_language, no_break_spaces=True)

    async def in_turn(self, work: Callable[[], T]) -> T:
        """Runs work in the read queue. A campaign's view that is not `async` is run there whole."""
        return await self.context.read_queue.answer(self.request, self.token, work)

    def text(self, name: str) -> str | None:
        return str(self.data.get(name, "")).replace("\0", "").strip() or None

    def not_blank(self, name: str) -> str | None:
        """A field that may be left out, but not emptied: a browser's `required` lets spaces by."""
        if name in self.data and not self.text(name):
            raise MissingField(_BLANK(field=name), field=name)
        return self.text(name)

    def number(self, name: str) -> int | None:
        text = self.text(name)
        if text and not (text.isascii() and text.isdigit() and len(text) < 10):
            raise Invalid(_NO_NUMBER(text=printable(text)))
        return int(text) if text else None

    def render(self, template: str, status: int = 200, /, **values: object) -> HTMLResponse:
        csrf = access.csrf_token(self.token)
        return HTMLResponse(render(template, self.formatter, csrf=csrf, **values), status)


class MemberVisitor(Visitor):
    """A visitor at a member's address. All that they read or send goes through `principal`."""

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        self.campaign_id: str = request.path_params["campaign"]
        self.token = request.cookies.get(access.TOKEN_COOKIE, "")

    @cached_property
    def principal(self) -> Principal:
        """Raises `Unauthorized` unless the cookie holds the token of the member in the address."""
        try:
            principal = authenticate(self.context.store, self.campaign_id, self.token)
        except Unauthorized:
            raise Unauthorized(_NOT_SIGNED_IN()) from None
        if principal.member.id != self.request.path_params["member"]:
            raise Unauthorized(_NOT_SIGNED_IN())
        return principal

    @property
    def base(self) -> str:
        """The address that all their pages start with."""
        return access.Membership.of(self.principal).address

    @property
    def theme(self) -> Theme:
        return theme_of(self.principal.system.name)

    @cached_property
    def formatter(self) -> Formatter:
        def name_of(character: str) -> str | None:
            name: str | None = self.state["characters"].get(character, {}).get("name")
            return name

        principal = self.principal
        return Formatter(principal.language, principal.system, name_of, no_break_spaces=True)

    @cached_property
    def state(self) -> Json:
        return reading.state(self.principal)

    @cached_property
    def secrets(self) -> Secrets:
        return self.secrets_in(self.state)

    def secrets_in(self, state: Json, corrected: bool = False) -> Secrets:
        """What the table cannot see of that state. Anyone but a GM knows of none."""
        principal = self.principal
        listed = reading.secrets(principal, state["seq"], corrected) if principal.is_gm else None
        return Secrets(listed or NO_SECRETS, state, principal.system, self.formatter)

    @cached_property
    def own_characters(self) -> list[str]:
        characters: list[str] = campaigns.describe(self.principal)["you"]["characters"]
        return characters

    @property
    def why_stopped(self) -> str | None:
        """What to tell the table while the host lets nothing be played."""
        campaign = self.principal.campaign
        try:
            self.context.store.quotas.require_writable(campaign, campaign.size)
        except (Frozen, OverQuota) as stop:
            return self.formatter.spaced(stop.phrase.say(campaign.language))
        return None

    @property
    def why_idle(self) -> Text | None:
        """What to tell a player who has no character in play."""
        if self.principal.member.role != "player":
            return None
        sheets = (self.state["characters"].get(id_) for id_ in self.own_characters)
        return None if any(one and not one.get("retired") for one in sheets) else _NO_CHARACTER

    def plays(self, character: str) -> bool:
        return self.principal.is_gm or (
            self.principal.member.role == "player" and character in self.own_characters
        )

    def may_send(self, command_type: str) -> bool:
        return authorisation.may_send(self.principal, command_type, self.state["house_rules"])

    def charge_rate_limit(self) -> None:
        self.context.limiter.charge(self.principal)

    def render(self, template: str, status: int = 200, /, **values: object) -> HTMLResponse:
        principal = self.principal
        mine = {"visitor": self, "principal": principal, "gm": principal.is_gm, "base": self.base}
        return super().render(template, status, theme=self.theme, **mine, **values)
