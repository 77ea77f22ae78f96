"""`backup`."""

from __future__ import annotations

import shlex
import subprocess
import sys
from typing import Annotated

import typer

from rouleau.application import backups
from rouleau.application.store import location
from rouleau.cli import paths
from rouleau.cli.access import database_errors_as_refusals
from rouleau.cli.options import Database, Overwrite, database_url
from rouleau.cli.terminal import show_whole


def backup_command(
    file: Annotated[str, typer.Argument(metavar="FILE", help="Where to put the copy.")],
    overwrite: Overwrite = False,
    db: Database = None,
) -> None:
    """Copy the whole database, even while it is in use, and check the copy."""
    address, target = database_url(db), paths.path_of(file)
    source = backups.file_to_copy(address, target)
    if source is None:
        words = ["pg_dump", "--format=custom", f"--file={target}", f"--dbname={location(address)}"]
        show_whole("# Nothing was copied: PostgreSQL has its own program. Run this:")
        show_whole(subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words))
        return
    with database_errors_as_refusals(db), paths.drafting(file, overwrite=overwrite) as draft:
        copied = backups.copy_database(source, draft)
    show_whole(f"Copied {source} to {target}.")
    show_whole(f"The copy is sound. Campaigns: {copied.campaigns:,}. Entries: {copied.entries:,}.")
