"""Tells which link a drawn QR code holds."""

import segno

_HALVES = {"█": (0, 0), "▀": (0, 1), "▄": (1, 0), " ": (1, 1)}


def is_drawn(link, printed):
    """Whether a terminal's lines, read back as squares, hold that link's code and its margin."""
    rows = []
    for line in printed.splitlines():
        if line and set(line) <= set(_HALVES):
            rows += zip(*(_HALVES[block] for block in line), strict=True)
    code = [tuple(row) for row in segno.make_qr(link).matrix_iter(border=4)]
    return any(rows[start : start + len(code)] == code for start in range(len(rows)))
