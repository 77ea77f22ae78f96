"""The `rouleau` program: a thin skin on the service, for whoever holds the database."""

from __future__ import annotations

import gc
import os
import sys


def main() -> None:
    gc.disable()
    # Or Pydantic reads every installed package's metadata in search of them.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    try:
        # Imported here, so that even an early Ctrl-C leaves no traceback.
        from rouleau.cli.running import run

        sys.exit(run(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
    finally:
        # Spares Python a last search for garbage.
        gc.freeze()
