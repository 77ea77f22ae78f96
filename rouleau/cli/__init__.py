"""The `rouleau` program: a thin skin on the service, for whoever holds the database."""

from __future__ import annotations

import gc
import sys


def main() -> None:
    gc.disable()
    try:
        # Imported here, so that even an early Ctrl-C leaves no traceback.
        from rouleau.cli.running import run

        sys.exit(run(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
