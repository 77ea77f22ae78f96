"""What a redaction would blank."""

from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from rouleau.api.responses.common import LastSeq


class BlankedText(TypedDict):
    seq: Annotated[int, Field(description="The first entry that holds it.")]
    text: str


class RedactionPreview(TypedDict):
    seq: LastSeq
    entries: Annotated[list[int], Field(description="Those that would read otherwise.")]
    names: Annotated[list[str], Field(description="The member's names, and their external id.")]
    texts: Annotated[list[BlankedText], Field(description="Each text once: the first 1,000.")]
    more_texts: Annotated[int, Field(description="How many others there are.")]
    nonces: Annotated[int, Field(description="Entries whose dice could no longer be checked.")]
