"""The server's settings, read from `ROULEAU_` environment variables."""

from __future__ import annotations

from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, ValidationError, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from domain.errors import Invalid
from domain.language.names import printable
from domain.language.text import Text

_WRONG = Text(
    fr="Le réglage {name} ne peut pas valoir « {value} » : il faut {expected}.",
    en="The setting {name} cannot be “{value}”: it must be {expected}.",
)
_EXPECTED = {
    "rate_limit": Text(
        fr="un nombre de commandes par seconde, ou 0", en="a number of commands a second, or 0"
    ),
    "cors_origins": Text(
        fr="des origines comme https://exemple.fr, séparées par des virgules, ou *",
        en="origins such as https://example.org, with commas between them, or *",
    ),
    "log_level": Text(fr="debug, info, warning ou error", en="debug, info, warning or error"),
    "host_token_file": Text(
        fr="un fichier lisible qui contient le jeton", en="a readable file with the token"
    ),
}
_BAD_TOKEN = Text(
    fr="Le jeton d'hôte doit tenir dans un en-tête HTTP : de l'ASCII, sur une seule ligne.",
    en="The host token must fit in an HTTP header: ASCII characters, on one line.",
)


def _split_origins(listed: str) -> list[str]:
    return [origin.rstrip("/") for origin in listed.lower().replace(",", " ").split()]


_Origin = Annotated[str, Field(pattern=r"^(\*|[a-z][a-z0-9+.-]*://[^/\s*]+)$")]
_LogLevel = Annotated[Literal["DEBUG", "INFO", "WARNING", "ERROR"], BeforeValidator(str.upper)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="ROULEAU_", validate_default=False)

    host_token: str | None = Field(default=None, repr=False)
    host_token_file: str | None = None
    rate_limit: Decimal = Field(default=Decimal(50), ge=0, max_digits=12, decimal_places=3)
    cors_origins: Annotated[tuple[_Origin, ...], NoDecode, BeforeValidator(_split_origins)] = ()
    trusted_proxies: str = "127.0.0.1,::1"
    log_level: _LogLevel | None = None

    @classmethod
    def read(cls) -> Self:
        """Refuses a bad setting with a sentence that names it."""
        try:
            return cls()
        except ValidationError as failure:
            error = failure.errors()[0]
            raise _wrong(str(error["loc"][0]), error["input"]) from None

    @model_validator(mode="before")
    @classmethod
    def _blank_is_not_set(cls, given: dict[str, str]) -> dict[str, str]:
        return {name: value.strip() for name, value in given.items() if value.strip()}

    @model_validator(mode="after")
    def _load_host_token(self) -> Self:
        if self.host_token_file and not self.host_token:
            self.host_token = _token_in(self.host_token_file)
        if self.host_token and not (self.host_token.isascii() and self.host_token.isprintable()):
            raise Invalid(_BAD_TOKEN())
        return self


def _token_in(file: str) -> str:
    try:
        token = Path(file).expanduser().read_text("utf-8-sig").strip()
    except (OSError, ValueError):
        token = ""
    if not token:
        raise _wrong("host_token_file", file)
    return token


def _wrong(setting: str, value: Any) -> Invalid:
    name = f"ROULEAU_{setting.upper()}"
    return Invalid(_WRONG(name=name, value=printable(value), expected=_EXPECTED[setting]))
