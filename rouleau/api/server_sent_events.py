"""Server-sent events, as the API's streams frame them."""

import msgspec
from fastapi.sse import format_sse_event

LAST_EVENT = "Last-Event-ID"
OPEN, HEARTBEAT = format_sse_event(comment="open"), format_sse_event(comment="heartbeat")


def data_event(id_: object, value: object) -> bytes:
    # FastAPI would put the id last, and a client that acts on each `data` line needs it first.
    data = format_sse_event(data_str=msgspec.json.encode(value).decode())
    return f"id: {id_}\n".encode() + data
