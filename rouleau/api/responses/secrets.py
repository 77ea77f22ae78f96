"""What is hidden from the table. Each seq is that of an entry which `reveal` would uncover."""

from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict


class CallSecrets(TypedDict):
    entry: int
    hidden: bool
    secret: bool
    blind: bool


class CharacterSecrets(TypedDict):
    hidden: Annotated[int | None, Field(description="Their creation, until the table meets them.")]
    table_name: Annotated[str | None, Field(description="What the table calls them instead.")]
    pending: Annotated[
        list[int],
        Field(description="The hidden entries that changed their name, kind or presence."),
    ]
    conditions: Annotated[dict[str, int], Field(description="By name, the entry that gave it.")]
    fields: Annotated[
        list[str],
        Field(description="The other paths of a PC's sheet that the table reads otherwise."),
    ]
    call: CallSecrets | None
    blow: Annotated[int | None, Field(description="The hidden attack that waits for them.")]


class EncounterSecrets(TypedDict):
    hidden: Annotated[int | None, Field(description="Its start, if its name is hidden.")]
    unseen: Annotated[bool, Field(description="Whether the table does not even know of it.")]
    totals: Annotated[dict[str, int], Field(description="By id, the entry that rolled it hidden.")]


class Secrets(TypedDict):
    seq: int
    characters: Annotated[
        dict[str, CharacterSecrets], Field(description="By id, those with something hidden.")
    ]
    encounters: Annotated[
        list[EncounterSecrets],
        Field(description="One for each of the GM's `encounters`, in order."),
    ]
