"""uvicorn's HTTP protocol, with four behaviours that clients rely on and no setting gives.

It takes unescaped accents in a URL, keeps the body of a request that offers HTTP/2, limits the
size of the headers, and answers malformed HTTP with a problem like any other refusal.
"""

from __future__ import annotations

import re
from urllib.parse import quote_from_bytes

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from domain.language.text import Text
from rouleau.server.problems import problem_response
from rouleau.statuses import BadHttp

LARGEST_HEAD = 2**16
_REQUEST_LINE = re.compile(rb"[A-Z]+ [^ \r\n]+ HTTP/1\.")
_NOT_ASCII = re.compile(rb"[\x80-\xff]+")
_UPGRADE = re.compile(rb"\r\nupgrade:[^\r\n]*(?=\r\n)", re.IGNORECASE)

_BAD_HTTP = Text(
    fr="Ce n'est pas du HTTP valide, ou l'adresse et les en-têtes dépassent {size} Kio.",
    en="This is not valid HTTP, or its URL and headers are over {size} KiB.",
)


class Protocol(HttpToolsProtocol):
    _head_size: int | None = 0
    """Bytes received since the last request, until the headers end: the parser sets no limit."""

    def data_received(self, data: bytes) -> None:
        if self._head_size == 0:
            data = _normalised(data)
        if self._head_size is not None:
            self._head_size += len(data)
        super().data_received(data)
        if (self._head_size or 0) > LARGEST_HEAD and not self.transport.is_closing():
            self.send_400_response("")

    def on_headers_complete(self) -> None:
        self._head_size = None
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._head_size = 0
        super().on_message_complete()

    def send_400_response(self, msg: str) -> None:
        answer = problem_response(BadHttp(_BAD_HTTP(size=LARGEST_HEAD // 1024)))
        headers = b"".join(b"%s: %s\r\n" % header for header in answer.raw_headers)
        head = b"HTTP/1.1 400 Bad Request\r\n%sconnection: close\r\n\r\n" % headers
        self.transport.write(head + answer.body)
        self.transport.close()


def _normalised(data: bytes) -> bytes:
    line = _REQUEST_LINE.match(data)
    if line is None:
        return data
    # curl sends the accents of a query as they were typed, which the parser refuses.
    encoded = _NOT_ASCII.sub(lambda raw: quote_from_bytes(raw[0]).encode(), line[0])
    headers, end, body = data[line.end() :].partition(b"\r\n\r\n")
    # Java's client offers HTTP/2 unasked, and the parser then drops the request's body.
    return encoded + _UPGRADE.sub(b"", headers + end) + body
