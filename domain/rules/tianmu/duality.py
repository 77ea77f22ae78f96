"""Hope and Fear: the two pools, and the duality die that fills them."""

from __future__ import annotations

from msgspec.structs import replace

from domain.dice.rolls import Die, Pool
from domain.errors import Refused
from domain.facts import CampaignFact, Seen
from domain.fields import Flag, Model
from domain.rules.tianmu.house_rules import TianmuHouseRules
from domain.rules.tianmu.state import Reserve, Sheet, TianmuActor, TianmuFact, TianmuTable
from domain.rules.tianmu.words import Duality
from domain.text import Text

MOST_HOPE = 5
FEAR_A_PC = 3
MAGIC_RENEWS_UP_TO = 1
DUALITY = Pool("duality", 1, Die(6))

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


class HopeGained(TianmuFact, frozen=True):
    amount: int

    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, hope=sheet.hope + self.amount)


class HopeSpent(TianmuFact, frozen=True):
    amount: int

    def apply(self, sheet: Sheet) -> Sheet:
        return replace(sheet, hope=sheet.hope - self.amount)


class ReserveFact(CampaignFact[Reserve], frozen=True):
    system = "tianmu"
    seen = Seen.BY_TABLE


class FearGained(ReserveFact, frozen=True):
    amount: int

    def apply(self, rules: Reserve) -> Reserve:
        return replace(rules, fear=rules.fear + self.amount)


class FearSpent(ReserveFact, frozen=True):
    amount: int

    def apply(self, rules: Reserve) -> Reserve:
        return replace(rules, fear=rules.fear - self.amount)


def most_hope(actor: TianmuActor) -> int:
    return MOST_HOPE if actor.is_pc else 0


def change_hope(actor: TianmuActor, by: int) -> None:
    actor.emit(HopeGained(by) if by > 0 else HopeSpent(-by))


def pay_hope(actor: TianmuActor, cost: int, advantage: bool = False) -> None:
    amount = cost + advantage
    if not amount:
        return
    if not actor.is_pc:
        raise Refused(_NPC_HOPE(who=actor))
    if actor.sheet.hope < amount:
        raise Refused(_LACKS_HOPE(who=actor, amount=amount, hope=actor.sheet.hope))
    change_hope(actor, -amount)
    use = (_ONE_ON_ADVANTAGE if cost else _ON_ADVANTAGE) if advantage else None
    actor.table.tell(_HOPE_SPENT(who=actor, amount=amount, use=use))


def renew_hope(table: TianmuTable) -> None:
    """At the start of a game session."""
    hopeful = [
        actor
        for actor in table.in_play()
        if actor.sheet.hope < most_hope(actor)
        and (not actor.sheet.profile.magic or actor.sheet.hope <= MAGIC_RENEWS_UP_TO)
    ]
    for actor in hopeful:
        change_hope(actor, 1)
    if hopeful:
        table.tell(_HOPE_GAINED(who=hopeful, count=len(hopeful)))


def most_fear(table: TianmuTable) -> int:
    characters = table.world.characters.values()
    return FEAR_A_PC * sum(one.kind == "pc" and not one.retired for one in characters)


def change_fear(table: TianmuTable, by: int) -> None:
    table.emit_on_campaign(FearGained(by) if by > 0 else FearSpent(-by))


def gain_fear(table: TianmuTable, amount: int) -> None:
    gained = min(amount, most_fear(table) - table.campaign.rules.fear)
    if gained > 0:
        change_fear(table, gained)
        table.tell(_FEAR_GAINED(amount=gained))
    elif amount:
        table.tell(_FEAR_FULL())


def pay_fear(table: TianmuTable, amount: int) -> None:
    if table.campaign.rules.fear < amount:
        raise Refused(_LACKS_FEAR(amount=amount, fear=table.campaign.rules.fear))
    change_fear(table, -amount)
    table.tell(_FEAR_SPENT(amount=amount))


def cap_pools(table: TianmuTable) -> None:
    """After a PC has left play, or become an NPC."""
    for actor in table.in_play():
        if actor.sheet.hope and not actor.is_pc:
            change_hope(actor, -actor.sheet.hope)
    excess = table.campaign.rules.fear - most_fear(table)
    if excess > 0:
        change_fear(table, -excess)
        table.tell(_FEAR_LOST(amount=excess))


class Stakes(Model):
    """What a roll means to the story, which decides on its duality die."""

    important: Flag = False
    tense: Flag = False
    group: Flag = False

    def roll_duality(self, actor: TianmuActor, always: bool) -> Duality | None:
        table, tense = actor.table, self.tense or actor.in_encounter
        if not actor.is_pc or self.group or not (always or tense or self.important):
            return None
        if table.roll(DUALITY) % 2:
            if tense or not TianmuHouseRules.of(table.campaign).fear_only_when_tense:
                gain_fear(table, 1)
            else:
                table.tell(_FEAR_IDLE())
            return Duality.FEAR
        if actor.sheet.hope < MOST_HOPE:
            change_hope(actor, 1)
            table.tell(_HOPE_GAINED(who=actor, count=1))
        else:
            table.tell(_HOPE_FULL(who=actor))
        return Duality.HOPE
