"""The base classes of commands, of their results and of house rules."""

# Annotations are not postponed here, or Pydantic would evaluate them again for every command.
from collections.abc import Container, Iterable
from copy import copy
from functools import lru_cache
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self, cast

import msgspec
from msgspec import Struct
from pydantic import Field

from domain.campaign import Campaign
from domain.dice.rolls import Roll
from domain.encounter import AnyEncounter
from domain.engine.context import AnyActor, AnyContext
from domain.engine.fields import Flag, FreeText, Model, Number, Prose, Ref, Refs, Seq
from domain.errors import Forbidden, Invalid
from domain.json import Json
from domain.language.text import Phrase, Text

_NOT_YOURS = Text(
    fr="Seuls le MJ et la personne qui joue {who} peuvent agir en son nom.",
    en="Only the GM and {who}'s own player may act for them.",
)
_ONE_OF = Text(
    fr="Indiquez « {one} » ou « {other} », et un seul des deux.",
    en="Give either “{one}” or “{other}”, and only one of them.",
)
_FORCED = Text(fr="(Forcé par le MJ.)", en="(Forced by the GM.)")
_WAIVED = Text(fr="(Le MJ passe outre.)", en="(Waived by the GM.)")

Choice = Literal["keep", "cascade", "recompute"]
Policy = Literal["stop", Choice]
WAIVERS = ("verdict", "waive", "without")
"""The fields with which a GM, or `keep`, lets an entry stand as it was told."""
TRANSIENT = frozenset({"dice", "nonce", "if_seq", "before", "on_conflict", "choices"})
"""Fields that say how to record a command, and are no part of it."""
_WHO = ("character", "characters", "target", "targets")
DiceName = Annotated[str, Field(strict=True, min_length=1, max_length=150, pattern=r"^[^\x00]+$")]
# Not strict, since JSON writes a key as text.
_SeqKey = Annotated[int, Field(ge=1, le=2**31 - 1)]


class Result(Struct, frozen=True):
    """What a command did. Players read it, so a number from an NPC's sheet bears a mark."""

    def without_secrets(self) -> Self:
        """Less what players never read, where no mark on a type can say so."""
        return self


class Spend(NamedTuple):
    """One way to better the odds: what to call it, and the command fields that ask for it."""

    label: Phrase
    fields: Json


InStory = Literal["always", "if_judged", "never"]


class Request(Model):
    """Anything that becomes an entry in the log: a game command, or a history command."""

    caption: ClassVar[Text]
    for_players: ClassVar[bool] = False

    type: str
    # A factory, since Pydantic would deep-copy a default for every command.
    dice: dict[DiceName, Number | list[Number]] = Field(default_factory=dict)
    note: FreeText | None = None
    hidden: Flag = False
    force: Flag = False
    before: Seq | None = None
    on_conflict: Policy | None = None
    choices: dict[_SeqKey, Choice] = Field(
        default_factory=dict,
        description="By seq, what to do about that entry in place of `on_conflict`.",
    )
    nonce: Prose = ""
    if_seq: Seq | None = None

    @property
    def is_hidden(self) -> bool:
        """Whether its entry is kept from the table, which takes no `hidden` for some commands."""
        return self.hidden

    @property
    def entered(self) -> dict[str, list[int]]:
        """The faces of real dice that the sender entered, by name."""
        return {n: faces if isinstance(faces, list) else [faces] for n, faces in self.dice.items()}

    @classmethod
    def fixed_texts(cls, sent: Json) -> set[str]:
        """The fields of free text that are a keyword or a key here, which a redaction leaves."""
        return set()

    @classmethod
    def decided_by_texts(cls, sent: Json) -> Json:
        """The fields that say what its free text decided, for a redaction to add in its place."""
        return {}

    def recorded(self) -> Json:
        """The fields sent, in a form that can be sent again."""
        fields = self.model_dump(
            mode="json", by_alias=True, exclude_unset=True, exclude=set(TRANSIENT)
        )
        return {"type": self.type} | fields


class Command(Request):
    """A request for something to happen in the game. Its entry can be undone."""

    always_open: ClassVar[tuple[str, ...]] = (
        "type",
        "character",
        "characters",
        "target",
        "targets",
        "note",
        "text",
        "force",
        *WAIVERS,
        "hidden",
    )
    open_fields: ClassVar[tuple[str, ...]] = ()
    """Its own fields that players still see when the GM acts for, or on, an NPC."""
    verdict_fields: ClassVar[tuple[str, ...]] = ()
    """The fields of its result that a change to the past may not alter without a conflict."""
    in_story: ClassVar[InStory] = "never"
    """Whether the story recap keeps it: `if_judged` is for a success or failure outside a fight."""

    waive: Flag = Field(
        False,
        description="For a GM: costs are paid as far as the pool goes, and limits, incapacity and "
        "what the sheet must hold are set aside.",
    )

    @classmethod
    def verdict_in(cls, result: Json) -> Json:
        """The `verdict_fields` of a stored result."""
        return {name: result.get(name) for name in cls.verdict_fields}

    @property
    def creates_npc(self) -> bool:
        return False

    def characters_named(self) -> list[str]:
        """Who acts, then who is acted on."""
        named = (getattr(self, field, None) for field in _WHO)
        return [id_ for ids in named if ids for id_ in ([ids] if isinstance(ids, str) else ids)]

    def choose_encounter(self, context: AnyContext) -> AnyEncounter | None:
        """That of the first fighter whom it names, or else the only one."""
        running = context.world.encounters
        if len(running) < 2:
            return context.world.encounter
        return next(filter(None, map(context.world.encounter_of, self.characters_named())), None)

    def apply_waivers(self, context: AnyContext) -> None:
        """Tells the context what the GM lets pass, before the decision."""
        context.waives_bookkeeping = context.waives_limits = self.force
        context.waive = self.waive

    def tell_waivers(self, context: AnyContext) -> None:
        """Says so in the entry's text, after the decision."""
        if self.force:
            context.tell(_FORCED())
        if self.waive:
            context.tell(_WAIVED())

    def decide(self, context: AnyContext) -> Result:
        """Makes its refusals, then rolls, then emits events. No refusal may follow a die."""
        raise NotImplementedError

    def rolls(self, context: AnyContext) -> Iterable[Roll[Any]]:
        """The rolls that it makes if it succeeds, in order. A form offers a box for each die."""
        return ()

    def possible_rolls(self, context: AnyContext) -> Iterable[Roll[Any]]:
        """Every roll that dice may be entered for. They are checked before any die is drawn."""
        return self.rolls(context)

    def spends(self, context: AnyContext) -> Iterable[Spend]:
        """The ways to better its odds, each of which is offered if the rules allow it."""
        return ()

    def authorise(self, context: AnyContext, own: Container[str]) -> None:
        """Refuses a player who acts for a character that is not among their `own`."""
        require_own(context, getattr(self, "character", None), own)


class Targeted(Command):
    """A command on one `target`, or on several `targets`."""

    target: Ref | None = None
    targets: Refs | None = None

    def recipients(self, context: AnyContext) -> list[AnyActor]:
        ids = one_or_many(self.target, self.targets, "target")
        return [context.character(id_) for id_ in ids]


def one_or_many(one: str | None, many: list[str] | None, field: str) -> list[str]:
    if one is not None and many is None:
        return [one]
    if many is not None and one is None:
        return many
    raise either(field, f"{field}s")


def either(one: str, other: str) -> Invalid:
    """The refusal of a command that gives both of two alternative fields, or neither."""
    return Invalid(_ONE_OF(one=one, other=other))


def require_own(context: AnyContext, character: str | None, own: Container[str]) -> None:
    if character is not None and character not in own:
        raise Forbidden(_NOT_YOURS(who=context.world.characters.get(character, character)))


class HouseRules(Model):
    """The house rules of every system. A system's own extend them."""

    players_enter_dice: Flag = True
    players_edit_sheets: Flag = False
    players_set_terms: Flag = True

    @classmethod
    def in_force(cls, campaign: Campaign[Any]) -> Json:
        """As JSON. A rule that is newer than the campaign has its default."""
        defaults = {name: copy(field.default) for name, field in cls.model_fields.items()}
        return defaults | campaign.house_rules

    @classmethod
    def of(cls, campaign: Campaign[Any]) -> Self:
        return cast(Self, _house_rules(cls, msgspec.json.encode(campaign.house_rules)))


@lru_cache(maxsize=256)
def _house_rules(model: type[HouseRules], stored: bytes) -> HouseRules:
    return model.model_validate(msgspec.json.decode(stored))
