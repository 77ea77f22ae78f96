"""What importing a roster answers."""

from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict


class RosterImport(TypedDict):
    """What a roster did, or would do. Characters are given by id, in the file's order."""

    created: list[str]
    updated: list[str]
    unchanged: list[str]
    columns: Annotated[
        dict[str, str],
        Field(description="For each header, the field that it was read as: `counters.XP`."),
    ]
    warnings: Annotated[list[str], Field(description="Sentences, in the campaign's language.")]
    entries: Annotated[list[int], Field(description="The seqs recorded. None in a preview.")]


class BadCell(TypedDict):
    """A cell of a roster, and why it is refused."""

    row: int
    column: str
    header: str
    worksheet: str
    detail: str
