"""The static files that pages load: the web app's own, and each game's stylesheet."""

from __future__ import annotations

import hashlib
from functools import cache
from pathlib import Path

from rouleau.systems import SYSTEMS_FOLDER

# Listed here because the operating system's table of types is wrong on some machines.
MEDIA_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}
FILES = {
    prefix + file.relative_to(folder).as_posix(): file
    for prefix, folder in (("", Path(__file__).with_name("static")), ("systems/", SYSTEMS_FOLDER))
    for file in sorted(folder.rglob("*"))
    if file.suffix in MEDIA_TYPES
}
"""Every file that is served, by its path under `/static/`."""


@cache
def url_of(name: str) -> str:
    """A file's URL, which changes with its content so that browsers may cache it for good."""
    return f"/static/{name}?v={hashlib.sha256(FILES[name].read_bytes()).hexdigest()[:10]}"


def game_styles(system: str | None) -> list[str]:
    """A game's stylesheets, or those of every game for a page outside any campaign."""
    folder = f"systems/{system}/" if system else "systems/"
    return [name for name in FILES if name.startswith(folder) and name.endswith(".css")]
