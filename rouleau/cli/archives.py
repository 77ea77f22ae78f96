"""`export`, `import`, `fork` and `verify`."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from typing import Annotated, Final

import typer

from domain.errors import NotFound
from domain.json import Json
from domain.language.text import Text
from rouleau.application.commands import archives
from rouleau.application.queries import verifying
from rouleau.cli import paths
from rouleau.cli.access import open_campaign, open_store
from rouleau.cli.campaigns import ExternalId, announce
from rouleau.cli.options import (
    LOCAL_URL,
    AsJson,
    Campaign,
    Database,
    ForTable,
    Overwrite,
    ServerUrl,
    given,
)
from rouleau.cli.progress import Progress, progress_bar
from rouleau.cli.streams import print_json, warn
from rouleau.cli.terminal import show, styled

_EXPORTED = Text(fr="L'archive est dans « {file} ».", en="The archive is in “{file}”.")
_NEITHER = Text(
    fr="Il n'y a pas de fichier « {name} ». {sentence}", en="There is no file “{name}”. {sentence}"
)
_INVITE_AGAIN = Text(
    fr="Les joueurs ne suivent pas : invitez-les de nouveau avec « rouleau invite {id} NOM ».",
    en="Players do not follow: invite them again with “rouleau invite {id} NAME”.",
)
_ARCHIVE_ENDINGS: Final = (".jsonl", ".ndjson", ".json", ".gz")

NewName = Annotated[
    str | None, typer.Option("--name", metavar="NAME", help="What to call the new campaign.")
]


def export_command(
    campaign: Campaign,
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="Ending in .gz compresses it; - is a pipe.")
    ],
    table: ForTable = False,
    force: Overwrite = False,
    db: Database = None,
) -> None:
    """Write a campaign's whole history to an archive."""
    with open_campaign(db, campaign, as_table=table) as principal, progress_bar(file) as progress:
        chunks = _counted(archives.export(principal), principal.campaign.last_seq + 1, progress)
        is_file = paths.write(file, chunks, overwrite=force)
    if is_file:
        show(_EXPORTED.say(principal.language, file=file))


def _counted(chunks: Iterable[bytes], lines: int, progress: Progress | None) -> Iterator[bytes]:
    done = 0
    for chunk in chunks:
        yield chunk
        if progress:
            done += chunk.count(b"\n")
            progress(done, lines)


def import_command(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A GM's archive; - reads a pipe.")],
    name: NewName = None,
    external_id: ExternalId = None,
    url: ServerUrl = LOCAL_URL,
    json: AsJson = False,
    db: Database = None,
) -> None:
    """Verify an archive, and make a new campaign of it."""
    with paths.reading(file) as archive, open_store(db) as store:
        with progress_bar(file) as progress:
            created = archives.import_archive(
                store, archive, progress, name=name, external_id=external_id, limit=None
            )
        announce(store, created, url, json, _INVITE_AGAIN)


def fork_command(
    campaign: Campaign,
    at: Annotated[
        int | None, typer.Option(metavar="SEQ", help="Its last entry. Default: the latest.")
    ] = None,
    name: NewName = None,
    external_id: ExternalId = None,
    url: ServerUrl = LOCAL_URL,
    json: AsJson = False,
    db: Database = None,
) -> None:
    """Start a new campaign from some point of this one."""
    with open_campaign(db, campaign) as principal:
        with progress_bar(principal.campaign.name):
            created = archives.fork(principal, given(at=at, name=name, external_id=external_id))
        announce(principal.store, created, url, json, _INVITE_AGAIN)


def verify_command(
    subject: Annotated[
        str, typer.Argument(metavar="FILE|CAMPAIGN", help="A file needs no database.")
    ],
    json: AsJson = False,
    db: Database = None,
) -> None:
    """Check the hash chain and every die that the server rolled."""
    with progress_bar(subject) as progress:
        verdict = _verify(subject, db, progress)
    if json:
        print_json(verdict)
    elif verdict["sound"]:
        show(styled(verdict["text"], "green"))
    if not verdict["sound"]:
        warn(verdict["text"])
        raise typer.Exit(1)


def _verify(subject: str, db: str | None, progress: Progress | None) -> Json:
    path = paths.path_of(subject)
    is_file = subject == paths.STANDARD or (os.path.exists(path) and not os.path.isdir(path))
    if not is_file and not subject.lower().endswith(_ARCHIVE_ENDINGS):
        try:
            with open_campaign(db, subject) as principal:
                return verifying.verify_campaign(principal, progress)
        except NotFound as refusal:
            if not os.path.isdir(path):
                raise NotFound(_NEITHER(name=subject, sentence=refusal.phrase)) from None
    with paths.reading(subject) as archive:
        return verifying.verify_file(archive, progress)
