"""Every setting, read from the environment."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from domain.errors import Invalid
from domain.language.names import printable
from domain.language.text import Text

_WRONG = Text(
    fr="Le réglage {name} ne peut pas valoir « {value} » : il faut {expected}.",
    en="The setting {name} cannot be “{value}”: it must be {expected}.",
)
_A_RATE = Text(
    fr="un nombre de commandes par seconde, ou 0", en="a number of commands a second, or 0"
)
_ORIGINS = Text(
    fr="des origines comme https://exemple.fr, séparées par des virgules, ou *",
    en="origins such as https://example.org, with commas between them, or *",
)
_A_LEVEL = Text(fr="debug, info, warning ou error", en="debug, info, warning or error")
_A_FILE = Text(fr="un fichier lisible qui contient le jeton", en="a readable file with the token")
_BAD_TOKEN = Text(
    fr="Le jeton d'hôte doit tenir dans un en-tête HTTP : de l'ASCII, sur une seule ligne.",
    en="The host token must fit in an HTTP header: ASCII characters, on one line.",
)
_ORIGIN = re.compile(r"\*|[a-z][a-z0-9+.-]*://[^/\s*]+")


def database_url(given: str | None = None) -> str:
    if address := given or os.environ.get("ROULEAU_DATABASE_URL"):
        return address
    from platformdirs import user_data_path

    return str(user_data_path("rouleau", appauthor=False) / "rouleau.db")


@dataclass(frozen=True)
class Settings:
    """The server's. A variable that is empty counts as not set."""

    host_token: str | None = field(default=None, repr=False)
    rate_limit: float = 50
    cors_origins: tuple[str, ...] = ()
    trusted_proxies: str = "127.0.0.1,::1"
    log_level: str | None = None

    @classmethod
    def read(cls, environment: Mapping[str, str] = os.environ) -> Self:
        given = {name: value.strip() for name, value in environment.items() if value.strip()}

        def checked(name: str, pattern: str, expected: Text) -> str | None:
            if name in given and not re.fullmatch(pattern, given[name], re.IGNORECASE):
                raise _wrong(name, given[name], expected)
            return given.get(name)

        rate = checked("ROULEAU_RATE_LIMIT", r"[0-9]{1,9}(\.[0-9]{1,3})?", _A_RATE)
        level = checked("ROULEAU_LOG_LEVEL", "debug|info|warning|error", _A_LEVEL)
        return cls(
            host_token=_host_token(given),
            rate_limit=float(rate or cls.rate_limit),
            cors_origins=_origins(given, "ROULEAU_CORS_ORIGINS"),
            trusted_proxies=given.get("ROULEAU_TRUSTED_PROXIES", cls.trusted_proxies),
            log_level=level and level.upper(),
        )


def _wrong(name: str, value: str, expected: Text) -> Invalid:
    return Invalid(_WRONG(name=name, value=printable(value), expected=expected))


def _host_token(given: Mapping[str, str]) -> str | None:
    token, file = given.get("ROULEAU_HOST_TOKEN"), given.get("ROULEAU_HOST_TOKEN_FILE")
    if file and not token:
        try:
            token = Path(file).expanduser().read_text("utf-8-sig").strip()
        except (OSError, ValueError):
            token = None
        if not token:
            raise _wrong("ROULEAU_HOST_TOKEN_FILE", file, _A_FILE)
    if token and not (token.isascii() and token.isprintable()):
        raise Invalid(_BAD_TOKEN())
    return token


def _origins(given: Mapping[str, str], name: str) -> tuple[str, ...]:
    origins = [one.rstrip("/") for one in given.get(name, "").lower().replace(",", " ").split()]
    for origin in origins:
        if not _ORIGIN.fullmatch(origin):
            raise _wrong(name, origin, _ORIGINS)
    return tuple(origins)
