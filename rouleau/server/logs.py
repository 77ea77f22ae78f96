"""The server's log: one JSON object a line, on standard error, and never a token."""

from __future__ import annotations

import logging
import re
import sys
from datetime import UTC, datetime

import msgspec

from rouleau.server.settings import Settings

log = logging.getLogger("rouleau")


class JsonLines(logging.Formatter):
    """Formats a record as JSON, and blanks any token that an exception happens to quote."""

    def __init__(self, *tokens: str | None) -> None:
        super().__init__()
        secrets = [r"rlo_[\w-]+", *map(re.escape, sorted(filter(None, tokens), reverse=True))]
        self._secrets = re.compile("|".join(secrets))

    def format(self, record: logging.LogRecord) -> str:
        at = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        line = {
            "at": at.replace("+00:00", "Z"),
            "level": record.levelname.lower(),
            "pid": record.process,
            "message": self._clean(record.getMessage()),
        }
        if record.exc_info:
            line["exception"] = self._clean(self.formatException(record.exc_info))
        fields = getattr(record, "fields", {})
        if "cause" in fields:
            fields = fields | {"cause": self._clean(fields["cause"])}
        return msgspec.json.encode(line | fields).decode()

    def _clean(self, text: str) -> str:
        return self._secrets.sub("[token]", text).encode(errors="backslashreplace").decode()


def start_logging(settings: Settings) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines(settings.host_token, settings.admin_token))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    # No line says which thread or source file it comes from, so spare each request the search.
    logging.logThreads = logging.logMultiprocessing = False
    logging._srcfile = None
    # Someone at a terminal wants their links to stay on the screen.
    log.setLevel(settings.log_level or ("WARNING" if sys.stderr.isatty() else "INFO"))


def log_outage(problem: Exception) -> None:
    """Logs the database's own error message, which no client is told."""
    cause = getattr(problem.__cause__, "orig", problem.__cause__) or problem
    log.warning("unavailable", extra={"fields": {"cause": str(cause)}})
