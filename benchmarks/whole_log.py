"""One piece of work on a whole log, in a process of its own so that its memory is its own."""

from __future__ import annotations

import json
import sys
from pathlib import Path

from benchmarks.measuring import peak_megabytes, timed
from rouleau.application.commands import archives, campaigns, rebuilding
from rouleau.application.principal import Principal, host_principal
from rouleau.application.queries import verifying
from rouleau.application.store import Store


def _host(store: Store) -> Principal:
    return host_principal(store, campaigns.listing(store)[0])


def _run(task: str, store: Store, archive: Path) -> None:
    with archive.open("wb" if task == "export" else "rb") as file:
        if task == "export":
            file.writelines(archives.export(_host(store)))
        elif task == "import":
            archives.import_archive(store, file)
        elif task == "rebuild":
            rebuilding.rebuild(_host(store))
        elif not (report := verifying.verify_file(file))["sound"]:
            raise SystemExit(report["text"])


if __name__ == "__main__":
    task, url, archive = sys.argv[1:]
    with Store(url) as store:
        seconds = timed(lambda: _run(task, store, Path(archive)))
    print(json.dumps({"seconds": seconds, "megabytes": peak_megabytes()}))
