"""The server's settings, read from `ROULEAU_` environment variables."""

from __future__ import annotations

from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, ValidationError, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from domain.errors import Invalid
from domain.language.text import Text
from rouleau.links import parse_public_url
from rouleau.settings import wrong_setting

_A_TOKEN_FILE = Text(
    fr="un fichier lisible qui contient le jeton", en="a readable file with the token"
)
_EXPECTED = {
    "rate_limit": Text(
        fr="un nombre de commandes par seconde, ou 0", en="a number of commands a second, or 0"
    ),
    "cors_origins": Text(
        fr="des origines comme https://exemple.fr, séparées par des virgules, ou *",
        en="origins such as https://example.org, with commas between them, or *",
    ),
    "public_url": Text(
        fr="une adresse sans chemin, comme https://exemple.fr",
        en="an address with no path, such as https://example.org",
    ),
    "log_level": Text(fr="debug, info, warning ou error", en="debug, info, warning or error"),
    "host_token_file": _A_TOKEN_FILE,
    "admin_token_file": _A_TOKEN_FILE,
}
_BAD_TOKEN = Text(
    fr="{name} doit tenir dans un en-tête HTTP : de l'ASCII, sur une seule ligne.",
    en="{name} must fit in an HTTP header: ASCII characters, on one line.",
)
_SAME_TOKENS = Text(
    fr="ROULEAU_ADMIN_TOKEN doit différer de ROULEAU_HOST_TOKEN : il ouvre toutes les campagnes.",
    en="ROULEAU_ADMIN_TOKEN must differ from ROULEAU_HOST_TOKEN: it opens every campaign.",
)


def _split_origins(listed: str) -> list[str]:
    return [origin.rstrip("/") for origin in listed.lower().replace(",", " ").split()]


_Origin = Annotated[str, Field(pattern=r"^(\*|[a-z][a-z0-9+.-]*://[^/\s*]+)$")]
_LogLevel = Annotated[Literal["DEBUG", "INFO", "WARNING", "ERROR"], BeforeValidator(str.upper)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="ROULEAU_", validate_default=False)

    host_token: str | None = Field(default=None, repr=False)
    host_token_file: str | None = None
    admin_token: str | None = Field(default=None, repr=False)
    admin_token_file: str | None = None
    rate_limit: Decimal = Field(default=Decimal(50), ge=0, max_digits=12, decimal_places=3)
    cors_origins: Annotated[tuple[_Origin, ...], NoDecode, BeforeValidator(_split_origins)] = ()
    public_url: Annotated[str | None, BeforeValidator(parse_public_url)] = None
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
    def _load_tokens(self) -> Self:
        self.host_token = _token("host_token", self.host_token, self.host_token_file)
        self.admin_token = _token("admin_token", self.admin_token, self.admin_token_file)
        if self.admin_token and self.admin_token == self.host_token:
            raise Invalid(_SAME_TOKENS())
        return self


def _token(setting: str, token: str | None, file: str | None) -> str | None:
    if file and not token:
        with suppress(OSError, ValueError):
            token = Path(file).expanduser().read_text("utf-8-sig").strip()
        if not token:
            raise _wrong(f"{setting}_file", file)
    if token and not (token.isascii() and token.isprintable()):
        raise Invalid(_BAD_TOKEN(name=f"ROULEAU_{setting.upper()}"))
    return token


def _wrong(setting: str, value: Any) -> Invalid:
    return wrong_setting(f"ROULEAU_{setting.upper()}", value, _EXPECTED[setting])
