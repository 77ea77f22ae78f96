"""What is refused before it is even a request is refused like the rest."""

from __future__ import annotations

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from domain.text import Text
from rouleau.api.problems import BadHttp, problem_response

LARGEST_HEAD = 2**16

_BAD_HTTP = Text(
    fr="Ce n'est pas du HTTP valide. Encodez l'adresse (%C3%A9 pour é), et gardez-la, avec les "
    "en-têtes, sans caractère de contrôle et sous {size} Kio.",
    en="This is not valid HTTP. Percent-encode the URL (%C3%A9 for é), and keep it and the "
    "headers free of control characters and under {size} KiB.",
)


class Protocol(HttpToolsProtocol):
    _head_size: int | None = 0
    """Bytes received since the last request, until the headers end: the parser sets no limit."""

    def data_received(self, data: bytes) -> None:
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
