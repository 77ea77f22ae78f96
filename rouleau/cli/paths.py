"""Reads and writes the files named on the command line. A write is whole or not at all."""

from __future__ import annotations

import errno
import os
import signal
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Final

from domain.errors import Invalid
from domain.language.text import Text
from rouleau.cli.streams import as_path, is_closed_pipe
from rouleau.formats.compression import gzipped

STANDARD: Final = "-"
"""Stands for standard input or output."""
_OUTPUT: Final = (STANDARD, "/dev/stdout")

_CANNOT_READ = Text(fr="Impossible de lire « {name} » : {why}.", en="Cannot read “{name}”: {why}.")
_CANNOT_WRITE = Text(
    fr="Impossible d'écrire « {name} » : {why}.", en="Cannot write “{name}”: {why}."
)
_NO_FILE = Text(fr="ce fichier n'existe pas", en="there is no such file")
_NO_FOLDER = Text(fr="son dossier n'existe pas", en="its folder does not exist")
_WHY: Final = {
    errno.EACCES: Text(fr="accès refusé", en="permission denied"),
    errno.EISDIR: Text(fr="c'est un dossier, pas un fichier", en="it is a folder, not a file"),
    errno.ESPIPE: Text(fr="il faut un fichier ordinaire", en="it must be an ordinary file"),
    errno.ENOSPC: Text(fr="le disque est plein", en="the disk is full"),
    errno.EEXIST: Text(
        fr="ce fichier existe déjà ; ajoutez --force pour le remplacer",
        en="the file already exists; add --force to replace it",
    ),
}


def path_of(name: str) -> Path:
    return Path(os.path.expanduser(as_path(name)))


def ending(name: str) -> str:
    """That of the content, in lower case: `html` for `Story.HTML.gz`."""
    return Path(name.lower().removesuffix(".gz")).suffix.removeprefix(".")


@contextmanager
def reading(name: str) -> Iterator[BinaryIO]:
    if name == STANDARD:
        yield sys.stdin.buffer
        return
    with _refusing(_CANNOT_READ, name, _NO_FILE):
        file = path_of(name).open("rb")
    with file:
        yield file


def write(name: str, chunks: Iterable[bytes], *, overwrite: bool) -> bool:
    """Writes a file, a device or standard output, in gzip if the name ends in .gz.

    Returns whether it was a file. Otherwise, a message printed next could end up in the content.
    """
    if name.lower().endswith(".gz"):
        chunks = gzipped(chunks)
    if name in _OUTPUT:
        sys.stdout.buffer.writelines(chunks)
        return False
    with _refusing(_CANNOT_WRITE, name, _NO_FOLDER):
        path = path_of(name)
        if name.endswith(("/", os.sep)):
            raise OSError(errno.EISDIR, "")
        if path.exists() and not path.is_file():
            # A pipe or a device is written to, never replaced.
            with path.open("wb") as device:
                device.writelines(chunks)
            return False
        with drafting(name, overwrite=overwrite) as draft, draft.open("wb") as file:
            file.writelines(chunks)
    return True


@contextmanager
def drafting(name: str, *, overwrite: bool) -> Iterator[Path]:
    """An empty file to fill, which takes that name once it is whole and on the disk."""
    path = Path(os.path.realpath(path_of(name)))

    def refuse_to_overwrite() -> None:
        if not overwrite and path.exists() and path.stat().st_size:
            raise OSError(errno.EEXIST, "")

    with _refusing(_CANNOT_WRITE, name, _NO_FOLDER):
        if name.endswith(("/", os.sep)) or path.is_dir():
            raise OSError(errno.EISDIR, "")
        if name in _OUTPUT or (path.exists() and not path.is_file()):
            raise OSError(errno.ESPIPE, "")
        refuse_to_overwrite()
        # The draft is readable by its owner alone, and so is the file: it may hold secrets.
        handle, draft = tempfile.mkstemp(prefix=".rouleau-", suffix=".part", dir=path.parent)
        os.close(handle)
        on_term = signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            yield Path(draft)
            _flush_to_disk(draft)
            refuse_to_overwrite()
            os.replace(draft, path)
        finally:
            Path(draft).unlink(missing_ok=True)
            signal.signal(signal.SIGTERM, on_term)


def _flush_to_disk(name: str) -> None:
    with open(name, "r+b") as file:
        os.fsync(file)
        if sys.platform == "darwin":
            import fcntl

            # There, fsync stops at the drive's cache. A network drive refuses to go further.
            with suppress(OSError):
                fcntl.fcntl(file, fcntl.F_FULLFSYNC)


@contextmanager
def _refusing(sentence: Text, name: str, missing: Text) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if is_closed_pipe(error):
            raise
        why = missing if error.errno == errno.ENOENT else _WHY.get(error.errno or 0, error.strerror)
        raise Invalid(sentence(name=name or " ", why=why or str(error))) from None
