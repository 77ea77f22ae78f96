"""Which of a form's commands are sent hidden: those that touch something hidden from the table.

The GM can show it instead, by ticking `_reveal`.
"""

from __future__ import annotations

import hashlib
from typing import TYPE_CHECKING

from domain.json import Json
from rouleau.web.forms.controls import CHANGES, filled

if TYPE_CHECKING:
    from rouleau.web.forms.form import CommandForm


class Hiding:
    """`secrets` are the hidden things that the commands are done to or by, in words."""

    def __init__(self, form: CommandForm, as_typed: list[Json]) -> None:
        self._form = form
        self._touched = [(command, self._secrets_in(command)) for command in as_typed]
        self.secrets = [*dict.fromkeys(one for _, some in self._touched for one in some)]

    @property
    def commands(self) -> list[Json]:
        hides = self._form.data.get("_reveal") != self.consent
        return [one | {"hidden": True} if hides and some else one for one, some in self._touched]

    @property
    def consent(self) -> str:
        """The value of `_reveal`. It holds for these secrets, and not for any picked later."""
        return hashlib.sha256(repr(sorted(self.secrets)).encode()).hexdigest()[:12]

    @property
    def offers_to_reveal(self) -> bool:
        is_hidden_anyway = filled(self._form.data, "hidden") or self.answers_out_of_sight
        return bool(self.secrets) and not is_hidden_anyway

    @property
    def answers_out_of_sight(self) -> bool:
        """Whether it answers a blind or a hidden call, which the rules themselves hide."""
        call, secrets = self._form.called_check, self._form.visitor.secrets
        listed = (secrets.of(call["character"]).get("call") or {}) if call else {}
        return bool(call.get("blind") or listed.get("hidden"))

    def _secrets_in(self, command: Json) -> list[str]:
        amended = self._form.amended
        if amended and amended["visibility"] != "hidden":
            # Only what an amendment brings in is new to the table.
            command = {"type": amended["type"]} | command[CHANGES]
        elif self._form.is_history:
            return []
        return self._form.visitor.secrets.touched_by(command)
