"""Command lines to copy: the one that was typed, with other flags."""

from __future__ import annotations

import re
import shlex
from typing import Any

import typer

_HAS_PASSWORD = re.compile(r"://[^/]*:.*@|password=")


def retyped(context: typer.Context, **changes: Any) -> str:
    """The running command, quoted for a shell, with other values for those parameters."""
    values = context.params | changes
    arguments: list[str] = []
    flags: list[str] = []
    for parameter in context.command.params:
        value = values.get(parameter.name or "")
        if value is None or value is False:
            continue
        for item in value if isinstance(value, list | tuple) else [value]:
            if parameter.param_type_name == "argument":
                arguments.append(str(item))
            else:
                flags += [parameter.opts[0]] if item is True else [parameter.opts[0], str(item)]
    return command_line(context.info_name or "", arguments, flags)


def command_line(name: str, arguments: list[str], flags: list[str]) -> str:
    """A database's URL is left for the user to fill in, if it holds a password."""
    flags = ["URL" if _HAS_PASSWORD.search(word) else word for word in flags]
    looks_like_flag = any(word.startswith("-") for word in arguments)
    words = [*flags, "--", *arguments] if looks_like_flag else [*arguments, *flags]
    return shlex.join(["rouleau", name, *words])
