"""Commands that end in a verdict, which a GM or a change to the past may impose."""

from __future__ import annotations

from typing import Annotated, ClassVar

from pydantic import AfterValidator, Field

from domain.engine.commands import Command, DiceName, InStory
from domain.engine.context import AnyContext
from domain.engine.fields import Model, Word, distinct
from domain.errors import BadDice
from domain.json import Json
from domain.language.labels import label_of
from domain.language.names import nearest
from domain.language.text import Secret, Text

IMPOSED_VERDICT = "For a GM: it succeeds or fails as told, whatever the total."

_IMPOSED = Text(fr="(Verdict fixé par le MJ.)", en="(Verdict set by the GM.)")
_WITHOUT = Text(fr="(Sans le dé : {dice}.)", en="(Without the die: {dice}.)")
_NO_MODIFIER = Text(
    fr="« {name} » n'est pas un dé de bonus ou de malus.[ Au plus proche : {nearest}.]",
    en="“{name}” is not a bonus or malus die.[ Nearest: {nearest}.]",
)


class Success(Word):
    SUCCESS = "success", "réussite", "success", "succès"
    FAILURE = "failure", "échec"


class Verdict(Model):
    """The verdicts to impose, named as in the result. Those left out follow from the dice."""

    outcome: Success | None = None


class JudgedCommand(Command):
    """A command whose roll succeeds or fails. One with more verdicts extends `Verdict` too."""

    verdict_fields: ClassVar[tuple[str, ...]] = ("outcome", "success")
    in_story: ClassVar[InStory] = "if_judged"

    verdict: Success | Verdict | None = Field(None, description=IMPOSED_VERDICT)
    without: Annotated[list[DiceName], Field(max_length=50), AfterValidator(distinct)] = Field(
        [], description="For a GM: the bonus or malus dice that this roll does not get."
    )

    @classmethod
    def verdict_to_impose(cls, result: Json) -> Json:
        """The `verdict` object that gives the verdicts of that stored result."""
        return {"outcome": success_word(result.get("success"))}

    def imposed(self) -> Json:
        """Its `verdict`, always as an object."""
        if isinstance(self.verdict, Verdict):
            return self.verdict.model_dump(mode="json", exclude_unset=True)
        return {"outcome": self.verdict.value} if self.verdict else {}

    def apply_waivers(self, context: AnyContext) -> None:
        super().apply_waivers(context)
        for name in self.without:
            if not context.system.is_modifier_die(name):
                known = nearest(name, context.system.modifier_dice)
                raise BadDice(_NO_MODIFIER(name=name, nearest=known), field="without")
        context.verdict, context.without = self.imposed(), frozenset(self.without)

    def tell_waivers(self, context: AnyContext) -> None:
        super().tell_waivers(context)
        if self.imposed():
            context.tell(_IMPOSED())
        dice = [
            Secret(label_of(context.system, name) or name, context.dice_left_out[name])
            for name in self.without
            if name in context.dice_left_out
        ]
        if dice:
            context.tell(_WITHOUT(dice=dice))


def success_word(success: bool | None) -> str | None:
    return None if success is None else (Success.SUCCESS if success else Success.FAILURE).value
