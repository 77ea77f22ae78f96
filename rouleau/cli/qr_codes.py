"""QR codes, drawn in a terminal."""

from __future__ import annotations

import io
import sys

import segno
import typer

from rouleau.cli.terminal import in_colour

_BLOCKS = "▀▄█"


def qr_code(link: str) -> str:
    """Lines to print as they are: none where the terminal's encoding cannot draw them."""
    if _BLOCKS.encode(sys.stdout.encoding, "ignore").decode(sys.stdout.encoding) != _BLOCKS:
        return ""
    drawing = io.StringIO()
    segno.make_qr(link).terminal(drawing, compact=True)
    lines = drawing.getvalue().splitlines()
    if in_colour():
        # Its blocks stand for the light squares, which a light theme would turn dark.
        lines = [typer.style(line, fg="bright_white", bg="black") for line in lines]
    return "\n".join(lines)
