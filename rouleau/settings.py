"""Every setting, read from the environment."""

from __future__ import annotations

import os


def database_url(given: str | None = None) -> str:
    if address := given or os.environ.get("ROULEAU_DATABASE_URL"):
        return address
    from platformdirs import user_data_path

    return str(user_data_path("rouleau", appauthor=False) / "rouleau.db")
