"""Chooses the language of an answer when no campaign decides it."""

from __future__ import annotations

import re
from typing import cast, get_args

from babel import negotiate_locale
from starlette.requests import HTTPConnection

from domain.language.text import Language


def preferred_language(request: HTTPConnection, default: Language, chosen: str = "") -> Language:
    """The first language that Rouleau speaks: the `chosen` one, then those of `Accept-Language`."""
    listed = f"{chosen},{request.headers.get('accept-language', '')}".lower().replace("_", "-")
    tags = re.findall(r",\s*([a-z-]+)", f",{listed}")
    found = negotiate_locale(tags, get_args(Language), sep="-", aliases={})
    return cast(Language, found or default)
