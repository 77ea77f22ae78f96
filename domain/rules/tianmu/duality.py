"""Hope and Fear: the two pools, and the duality die that fills them."""

from __future__ import annotations

from msgspec.structs import replace

from domain.campaign import CampaignRulesEvent
from domain.dice.rolls import DicePool, Die
from domain.engine.events import Seen, stored_as
from domain.engine.fields import Flag, Model
from domain.errors import Waivable
from domain.language.text import Text
from domain.rules.tianmu.former_rules import violence_can_be_calm
from domain.rules.tianmu.house_rules import TianmuHouseRules
from domain.rules.tianmu.state import CampaignState, Sheet, TianmuActor, TianmuContext, TianmuEvent
from domain.rules.tianmu.words import Duality

MOST_HOPE = 5
FEAR_A_PC = 3
MAGIC_RENEWS_UP_TO = 1
DUALITY = DicePool("duality", 1, Die(6))

_HOPE_GAINED = Text(
    fr="{who} {count|gagne|gagnent} 1 point d'Espoir.", en="{who} {count|gains|each gain} 1 Hope."
)
_HOPE_SPENT = Text(
    fr="{who} dépense {amount} {amount|point|points} d'Espoir[{use}].",
    en="{who} spends {amount} Hope[{use}].",
)
_ON_ADVANTAGE = Text(fr=" pour prendre l'avantage", en=" on an advantage")
_ONE_ON_ADVANTAGE = Text(fr=", dont 1 pour prendre l'avantage", en=", 1 of it on an advantage")
_HOPE_FULL = Text(
    fr="Le dé de dualité est pair, mais l'Espoir {who:de} est à son comble.",
    en="The duality die is even, but {who}'s Hope is full.",
)
_LACKS_HOPE = Text(
    fr="Il faut {amount} {amount|point|points} d'Espoir, et {who} en a {hope}.",
    en="That takes {amount} Hope, and {who} has {hope}.",
)
_NPC_HOPE = Text(
    fr="Seuls les PJ ont de l'Espoir : {who} ne peut pas en dépenser.",
    en="Only PCs have Hope: {who} cannot spend any.",
)
_FEAR_GAINED = Text(
    fr="Le MJ gagne {amount} {amount|point|points} de Peur.", en="The GM gains {amount} Fear."
)
_FEAR_SPENT = Text(
    fr="Le MJ dépense {amount} {amount|point|points} de Peur.", en="The GM spends {amount} Fear."
)
_FEAR_LOST = Text(
    fr="Avec un PJ de moins, le MJ perd {amount} {amount|point|points} de Peur.",
    en="With one PC fewer, the GM loses {amount} Fear.",
)
_FEAR_FULL = Text(fr="La Peur du MJ est déjà à son comble.", en="The GM's Fear is already full.")
_FEAR_IDLE = Text(
    fr="Le dé de dualité est impair, mais la scène est trop calme pour la Peur.",
    en="The duality die is odd, but the scene is too calm for Fear.",
)
_LACKS_FEAR = Text(
    fr="Il faut {amount} {amount|point|points} de Peur, et le MJ en a {fear}.",
    en="That takes {amount} Fear, and the GM has {fear}.",
)


@stored_as("tianmu.HopeGained")
class HopeGained(TianmuEvent, frozen=True):
    amount: int

    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, hope=sheet.hope + self.amount)


@stored_as("tianmu.HopeSpent")
class HopeSpent(TianmuEvent, frozen=True):
    amount: int

    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, hope=sheet.hope - self.amount)


class FearEvent(CampaignRulesEvent[CampaignState], frozen=True):
    seen = Seen.BY_TABLE


@stored_as("tianmu.FearGained")
class FearGained(FearEvent, frozen=True):
    amount: int

    def apply(self, rules: CampaignState) -> CampaignState:
        return replace(rules, fear=rules.fear + self.amount)


@stored_as("tianmu.FearSpent")
class FearSpent(FearEvent, frozen=True):
    amount: int

    def apply(self, rules: CampaignState) -> CampaignState:
        return replace(rules, fear=rules.fear - self.amount)


def most_hope(actor: TianmuActor) -> int:
    return MOST_HOPE if actor.is_pc else 0


def change_hope(actor: TianmuActor, by: int) -> None:
    actor.emit(HopeGained(by) if by > 0 else HopeSpent(-by))


def pay_hope(actor: TianmuActor, cost: int, advantage: bool = False) -> None:
    """Pays the cost, then the advantage. Under `waive`, as far as their Hope goes."""
    amount, hope = cost + advantage, actor.sheet.hope
    if hope < amount:
        lack = _LACKS_HOPE if actor.is_pc else _NPC_HOPE
        actor.context.unless_waived(Waivable(lack(who=actor, amount=amount, hope=hope)))
    if paid := min(amount, hope):
        change_hope(actor, -paid)
        use = (_ONE_ON_ADVANTAGE if cost else _ON_ADVANTAGE) if paid > cost else None
        actor.context.tell(_HOPE_SPENT(who=actor, amount=paid, use=use))


def renew_hope(context: TianmuContext) -> None:
    """Gives the PCs who are present their point of Hope at the start of a game session."""
    hopeful = [
        actor
        for actor in context.in_play()
        if actor.sheet.hope < most_hope(actor)
        and not actor.state.absent
        and (not actor.sheet.profile.magic or actor.sheet.hope <= MAGIC_RENEWS_UP_TO)
    ]
    for actor in hopeful:
        change_hope(actor, 1)
    if hopeful:
        context.tell(_HOPE_GAINED(who=hopeful, count=len(hopeful)))


def most_fear(context: TianmuContext) -> int:
    return FEAR_A_PC * len(_pcs(context))


def _pcs(context: TianmuContext) -> list[TianmuActor]:
    return [actor for actor in context.in_play() if actor.is_pc]


def change_fear(context: TianmuContext, by: int) -> None:
    context.emit_on_campaign(FearGained(by) if by > 0 else FearSpent(-by))


def gain_fear(context: TianmuContext, amount: int) -> None:
    """Only the PCs who are present count towards the cap, but no Fear is lost to an absence."""
    cap = FEAR_A_PC * sum(not pc.state.absent for pc in _pcs(context))
    gained = min(amount, cap - context.campaign.rules.fear)
    if gained > 0:
        change_fear(context, gained)
        context.tell(_FEAR_GAINED(amount=gained))
    elif amount:
        context.tell(_FEAR_FULL())


def pay_fear(context: TianmuContext, amount: int) -> None:
    fear = context.campaign.rules.fear
    if fear < amount:
        context.unless_waived(Waivable(_LACKS_FEAR(amount=amount, fear=fear)))
    if paid := min(amount, fear):
        change_fear(context, -paid)
        context.tell(_FEAR_SPENT(amount=paid))


def cap_pools(context: TianmuContext) -> None:
    """Brings Hope and Fear within their bounds, after a PC has retired or become an NPC."""
    for actor in context.in_play():
        if actor.sheet.hope and not actor.is_pc:
            change_hope(actor, -actor.sheet.hope)
    excess = context.campaign.rules.fear - most_fear(context)
    if excess > 0:
        change_fear(context, -excess)
        context.tell(_FEAR_LOST(amount=excess))


class DualityOptions(Model):
    """The fields that decide whether a roll takes the duality die."""

    important: Flag = False
    tense: Flag = False
    group: Flag = False

    def is_violent(self, actor: TianmuActor) -> bool:
        """Whether such a command is tense wherever it happens."""
        return False

    def is_tense(self, actor: TianmuActor) -> bool:
        violent = self.is_violent(actor) and not violence_can_be_calm(actor.context)
        return self.tense or actor.in_encounter or violent

    def duality_rolls(self, actor: TianmuActor, always: bool) -> list[DicePool]:
        """The duality die, if this roll takes it."""
        matters = always or self.important or self.is_tense(actor)
        return [DUALITY] if actor.is_pc and matters and not self.group else []

    def roll_duality(self, actor: TianmuActor, always: bool) -> Duality | None:
        context, tense = actor.context, self.is_tense(actor)
        if not self.duality_rolls(actor, always):
            return None
        if context.roll(DUALITY) % 2:
            if tense or not TianmuHouseRules.of(context.campaign).fear_only_when_tense:
                gain_fear(context, 1)
            else:
                context.tell(_FEAR_IDLE())
            return Duality.FEAR
        if actor.sheet.hope < MOST_HOPE:
            change_hope(actor, 1)
            context.tell(_HOPE_GAINED(who=actor, count=1))
        else:
            context.tell(_HOPE_FULL(who=actor))
        return Duality.HOPE
