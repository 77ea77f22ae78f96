"""Every kind of refusal, each with its stable code."""

from __future__ import annotations

from typing import Any, ClassVar

from domain.language.text import Conceals, Language, Phrase, Text

_UNSAID = Text(
    fr="Ce n'est pas possible pour l'instant ; le MJ sait pourquoi.",
    en="That cannot be done just now; the GM knows why.",
)


class Problem(Exception):
    """Nothing was recorded, and `phrase` says why."""

    code: ClassVar[str]

    def __init__(self, phrase: Phrase, **extra: Any) -> None:
        super().__init__(phrase)
        self.phrase = phrase
        self.extra = extra
        self.language: Language = "en"
        self.conceals: Conceals | None = None

    def address(self, language: Language, conceals: Conceals | None = None) -> None:
        """Sets who will read the detail."""
        self.language, self.conceals = language, conceals

    @property
    def detail(self) -> str:
        return self.phrase.say(self.language, self.conceals) or _UNSAID.say(self.language)

    def __str__(self) -> str:
        return self.detail


class Unauthorized(Problem):
    code = "unauthorized"


class Forbidden(Problem):
    code = "forbidden"


class Unknowable(Forbidden):
    """A player's preview or odds would have to read an NPC's sheet."""


class NotFound(Problem):
    code = "not_found"


class Refused(Problem):
    """The rules refuse it in this state."""

    code = "refused"


class Bookkeeping(Refused):
    """A refusal that `force` waives, and that a change to the past waives unasked."""


class OutOfTurn(Bookkeeping):
    code = "out_of_turn"


class NoActionLeft(Bookkeeping):
    code = "no_action_left"


class BlowWaiting(Bookkeeping):
    code = "blow_waiting"


class LimitReached(Refused):
    """A once-per limit: only the GM's own `force` waives it."""

    code = "limit_reached"


class Waivable(Refused):
    """What `waive` sets aside: a cost, being unable to act, or what a sheet must hold."""


class Gone(Refused):
    """What the command acts on is not there. Under `keep`, its entry is moot."""


class NoBlow(Gone):
    code = "no_blow"


class Stale(Refused):
    code = "stale"


class Conflicting(Refused):
    code = "conflict"


class AlreadyCreated(Refused):
    """A retry that comes too late to be given the token. `extra["id"]` is what was made."""

    code = "already_created"


class ExternalIdTaken(Refused):
    code = "external_id_taken"


class TooFarBack(Refused):
    code = "too_far_back"


class TooLarge(Problem):
    code = "too_large"


class Invalid(Problem):
    """Malformed, whatever the state."""

    code = "invalid"


class MissingField(Invalid):
    """The field named in `extra["field"]` is needed, and was not given."""


class UnknownName(Invalid):
    code = "unknown_name"


class BadDice(Invalid):
    code = "bad_dice"


class BadFormula(Invalid):
    code = "bad_formula"


class BadScript(Invalid):
    code = "bad_script"


class BadArchive(Invalid):
    code = "bad_archive"


class KeyReused(Invalid):
    code = "idempotency_key_reused"


class Frozen(Problem):
    """Like `OverQuota`, it is no `Refused`: the command is not at fault, and no other would do."""

    code = "frozen"


class OverQuota(Problem):
    code = "over_quota"


class RateLimited(Problem):
    code = "rate_limited"


class Unavailable(Problem):
    code = "unavailable"
