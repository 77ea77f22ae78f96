"""Opening and closing game sessions."""

from __future__ import annotations

from typing import Literal

from domain.campaign import SessionEnded, SessionStarted
from domain.engine.commands import Command, Result
from domain.engine.context import AnyContext
from domain.engine.fields import Positive, Title
from domain.errors import Gone, Refused
from domain.language.text import Text

_STARTED = Text(
    fr="La séance {number} commence[ : {title}].", en="Session {number} begins[: {title}]."
)
_ENDED = Text(fr="La séance {number} s'achève[ : {title}].", en="Session {number} ends[: {title}].")
_NO_SESSION = Text(fr="Aucune séance n'est en cours.", en="No game session is running.")
_NUMBER_USED = Text(
    fr="La séance {last} a déjà commencé : choisissez un numéro plus grand.",
    en="Session {last} has already begun: choose a higher number.",
)


class StartSession(Command):
    """Opens the next game session, or that `number`, closing one that was left open."""

    caption = Text(fr="Ouvrir une séance", en="Start a session")

    type: Literal["session.start"]
    title: Title | None = None
    number: Positive | None = None

    def decide(self, context: AnyContext) -> Result:
        last = context.campaign.sessions
        number = self.number or last + 1
        if number <= last:
            raise Refused(_NUMBER_USED(last=last))
        if context.campaign.in_session:
            _end_session(context, None)
        context.emit_on_campaign(SessionStarted(number, self.title))
        context.tell(_STARTED(number=number, title=self.title))
        context.system.session_started(context)
        return Result()


class EndSession(Command):
    """Closes the game session."""

    caption = Text(fr="Clore la séance", en="End the session")

    type: Literal["session.end"]
    title: Title | None = None

    def decide(self, context: AnyContext) -> Result:
        if not context.campaign.in_session:
            raise Gone(_NO_SESSION())
        _end_session(context, self.title)
        return Result()


def _end_session(context: AnyContext, title: str | None) -> None:
    context.emit_on_campaign(SessionEnded(context.campaign.sessions))
    context.tell(_ENDED(number=context.campaign.sessions, title=title))
