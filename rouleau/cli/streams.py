"""Standard input and output, whatever the locale, and with users' text kept as text."""

from __future__ import annotations

import codecs
import errno
import io
import json
import os
import re
import sys
import unicodedata
from typing import Any, Final

# What a terminal would obey rather than show: controls, and the marks that reorder a line.
_CONTROLS: Final = "\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff"
_UNSAFE = re.compile(f"[\x00-\x08\x0b-\x1f{_CONTROLS}]")
_UNSAFE_IN_JSON = re.compile(f"[{_CONTROLS}]")
_LOOKALIKES: Final = {"−": "-", "→": "->", "█": "#", "░": ".", "“": '"', "”": '"', "·": "-"}


def escaped(text: str) -> str:
    """The text with each control character spelt out, but for tabs and line ends."""
    lines = text.split("\r\n")
    return "\r\n".join(_UNSAFE.sub(lambda found: ascii(found[0])[1:-1], line) for line in lines)


def warn(message: str) -> None:
    sys.stdout.flush()
    print(escaped(message), file=sys.stderr)


def is_closed_pipe(error: OSError) -> bool:
    """Windows says “invalid argument”, as it does for a bad file name, which it then gives."""
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    return on_windows or isinstance(error, BrokenPipeError)


def as_json(value: Any, indent: int | None = None) -> str:
    is_utf8 = codecs.lookup(sys.stdout.encoding).name == "utf-8"
    text = json.dumps(value, ensure_ascii=not is_utf8, indent=indent)
    return _UNSAFE_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def print_json(value: Any) -> None:
    print(as_json(value, indent=2))


def prepare() -> None:
    """Makes printing safe: a lookalike replaces any character that the locale cannot encode.

    An ASCII locale is usually one that nobody set, so it gets UTF-8.
    """
    codecs.register_error("lookalike", _lookalike)
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, io.TextIOWrapper(io.FileIO(os.devnull, "w"), "utf-8"))
        elif isinstance(stream, io.TextIOWrapper):
            is_ascii = codecs.lookup(stream.encoding).name == "ascii"
            stream.reconfigure(encoding="utf-8" if is_ascii else None, errors="lookalike")


def _lookalike(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    character = error.object[error.start]
    bare = unicodedata.normalize("NFKD", character).encode("ascii", "ignore").decode()
    return _LOOKALIKES.get(character) or bare or "?", error.start + 1


def as_typed(word: str) -> str:
    """An argument that an ASCII locale could not decode, read as UTF-8."""
    try:
        return word.encode("utf-8", "surrogateescape").decode()
    except UnicodeError:
        return word


def as_path(word: str) -> str:
    """Undoes `as_typed`, for a name that goes back to the operating system."""
    try:
        os.fsencode(word)
    except UnicodeEncodeError:
        return os.fsdecode(word.encode())
    return word
