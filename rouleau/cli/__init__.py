"""The `rouleau` program: the command line, which works straight on the database."""

from __future__ import annotations

import gc
import os
import sys


def main() -> None:
    # Imports are most of a short run, and leave no garbage to collect.
    gc.disable()
    # Pydantic would read every installed package's metadata in search of plugins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    try:
        # Imported here, so that even an early Ctrl-C leaves no traceback.
        from rouleau.cli.running import run

        status = run(sys.argv[1:])
    except KeyboardInterrupt:
        status = 130
    if status == 0 and not gc.isenabled():
        # Only a command that `is_brief` leaves it paused. Unloading modules takes some 20 ms.
        os._exit(0)
    # Spares Python a last search for garbage.
    gc.freeze()
    sys.exit(status)
