"""Where the database is. The server's settings are in `rouleau.server.settings`.

Every command of the command line needs this one, and should not wait for pydantic-settings.
"""

from __future__ import annotations

import os

from domain.errors import Invalid
from domain.language.names import printable
from domain.language.text import Text

_WRONG = Text(
    fr="Le réglage {name} ne peut pas valoir « {value} » : il faut {expected}.",
    en="The setting {name} cannot be “{value}”: it must be {expected}.",
)


def wrong_setting(name: str, value: object, expected: Text) -> Invalid:
    return Invalid(_WRONG(name=name, value=printable(value), expected=expected))


def database_url(given: str | None = None) -> str:
    if address := given or os.environ.get("ROULEAU_DATABASE_URL"):
        return address
    from platformdirs import user_data_path

    return str(user_data_path("rouleau", appauthor=False) / "rouleau.db")
