"""What several answers are made of."""

from typing import Annotated, Any

from pydantic import ConfigDict, Field, WithJsonSchema, with_config
from typing_extensions import TypeAliasType

from domain.visibility import disclosures
from rouleau.application.json_schemas import schema_of_struct

Object = dict[str, Any]
LastSeq = Annotated[int, Field(description="The last entry's.")]
PageLink = Annotated[str | None, Field(description="That page's URL path, or null at the end.")]
Author = TypeAliasType(
    "Author", Annotated[Object, WithJsonSchema(schema_of_struct(disclosures.Author))]
)

extensible = with_config(ConfigDict(json_schema_extra={"additionalProperties": True}))
"""Marks an answer to which a rule system adds keys of its own."""
