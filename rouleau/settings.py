"""Where the database is. The server's settings are in `rouleau.server.settings`.

Every command of the command line needs this one, and should not wait for pydantic-settings.
"""

from __future__ import annotations

import os


def database_url(given: str | None = None) -> str:
    if address := given or os.environ.get("ROULEAU_DATABASE_URL"):
        return address
    from platformdirs import user_data_path

    return str(user_data_path("rouleau", appauthor=False) / "rouleau.db")
