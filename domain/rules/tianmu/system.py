"""Tianmu, as the shared commands see it."""

from __future__ import annotations

from domain.character import Blow, Character
from domain.encounter import Encounter
from domain.engine.aggregate import InitialState
from domain.engine.system import CampaignGauge, Gauge, ViewTypes
from domain.errors import Refused
from domain.json import Json
from domain.language.text import Phrase, Text
from domain.mechanics.time import TimeSpan
from domain.rules.tianmu import (
    actions,
    attack_rolls,
    budgets,
    conditions,
    duality,
    familiars,
    grapples,
    medicine,
    parries,
    phases,
    powers,
    secrets,
    spends,
    tag_teams,
    weapons,
    wounds,
)
from domain.rules.tianmu.checks import TianmuCheck, TianmuCheckTerms
from domain.rules.tianmu.combat import TianmuAttack
from domain.rules.tianmu.dice import MODIFIER_DICE
from domain.rules.tianmu.house_rules import TianmuHouseRules
from domain.rules.tianmu.labels import LABELS
from domain.rules.tianmu.potions import UsePotion
from domain.rules.tianmu.sheet import TianmuSheetFields, given, view, write_sheet
from domain.rules.tianmu.state import (
    CampaignState,
    EncounterState,
    Profile,
    Sheet,
    TianmuActor,
    TianmuContext,
)
from domain.rules.tianmu.views import CampaignView, EncounterView, PlayedView
from domain.rules.tianmu.words import CheckOutcome, Condition, Duality, Phase, Poison, WeaponKind
from domain.standard_system import StandardSystem
from domain.visibility.viewer import Viewer
from domain.world import World

_World = World[Sheet, CampaignState, EncounterState]
_ROLLED_WITH_A_SKILL = ("weapons", "spells", "bugi")


class Tianmu(StandardSystem[Sheet, CampaignState, EncounterState]):
    name = "tianmu"
    title = Text(fr="Tianmu", en="Tianmu")
    initial_state = InitialState(Sheet(), CampaignState(), EncounterState())
    stand_in = secrets.STAND_IN
    plain_blow = {"melee": True}
    sheet_fields = TianmuSheetFields
    view_types = ViewTypes((Profile, PlayedView), (CampaignView,), (EncounterView,))
    check_terms = TianmuCheckTerms
    house_rules = TianmuHouseRules
    own_commands = (
        TianmuCheck,
        TianmuAttack,
        parries.TianmuDefend,
        powers.Cast,
        powers.UseBugi,
        tag_teams.TagTeam,
        spends.SpendHope,
        spends.SpendFear,
        phases.EndPhase,
        phases.TakeTurn,
        actions.Act,
        actions.Help,
        familiars.UseFamiliar,
        actions.Wake,
        actions.Purify,
        weapons.Wield,
        weapons.Coat,
        grapples.Grapple,
        grapples.Escape,
        UsePotion,
        medicine.TianmuTreat,
        medicine.TianmuFirstAid,
    )
    conditions = Condition
    labels = LABELS
    other_names = {
        "hp": ("Points de vie", "Hit points"),
        "hp_max": ("Points de vie max", "Max hit points"),
    }
    words = (CheckOutcome, Duality, Phase, WeaponKind, Poison, Condition)
    modifier_dice = MODIFIER_DICE
    references = {
        "fields": [(holder, "field") for holder in _ROLLED_WITH_A_SKILL],
        "specialisations": [(holder, "specialisation") for holder in _ROLLED_WITH_A_SKILL],
    }
    gauges = (
        Gauge[Sheet](
            "hp",
            LABELS["hp"],
            value=lambda sheet: sheet.hp,
            ceiling=lambda actor: actor.sheet.profile.hp_max,
            change=wounds.correct_hp,
            is_health=True,
        ),
        Gauge[Sheet](
            "hope",
            LABELS["hope"],
            value=lambda sheet: sheet.hope,
            ceiling=duality.most_hope,
            change=duality.change_hope,
        ),
    )
    campaign_gauges = (
        CampaignGauge[CampaignState](
            "fear",
            LABELS["fear"],
            value=lambda state: state.fear,
            ceiling=duality.most_fear,
            change=duality.change_fear,
        ),
    )

    def write_sheet(self, actor: TianmuActor, fields: TianmuSheetFields, created: bool) -> None:
        write_sheet(actor, fields, created)

    def key_renamed(self, actor: TianmuActor, field: str, old: str, new: str) -> None:
        if field == "weapons":
            weapons.follow_rename(actor, old, new)

    def given(self, sheet: Sheet) -> Json:
        return given(sheet)

    def sheet_view(self, character: Character[Sheet], world: _World, viewer: Viewer) -> Json:
        return view(self.known_sheet(character, viewer))

    def campaign_view(self, world: _World) -> Json:
        return {"fear": world.campaign.rules.fear}

    def encounter_view(self, encounter: Encounter[EncounterState]) -> Json:
        return {"phase": encounter.rules.phase, "tokens": encounter.rules.tokens}

    def known_sheet(self, character: Character[Sheet], viewer: Viewer) -> Sheet:
        return secrets.known_sheet(character, viewer)

    def is_down(self, character: Character[Sheet]) -> bool:
        return not character.sheet.hp

    def damage(self, actor: TianmuActor, amount: int) -> int:
        return wounds.hurt(actor, amount)

    def heal(self, actor: TianmuActor, amount: int) -> int:
        return wounds.heal(actor, amount)

    def apply_condition(
        self, actor: TianmuActor, name: str, level: int, rounds: int | None
    ) -> None:
        conditions.apply(actor, name, level, rounds)

    def worse_level(self, condition: str, one: int, other: int) -> int:
        return conditions.worse(condition, one, other)

    def remove_condition(self, actor: TianmuActor, name: str) -> None:
        conditions.remove(actor, name)

    def check_call(self, actor: TianmuActor, terms: TianmuCheckTerms) -> Phrase:
        return terms.worded(actor)

    def defence_obstacle(self, defender: TianmuActor, blow: Blow) -> Refused | None:
        return parries.defence_obstacle(defender, blow)

    def parry(self, defender: TianmuActor, blow: Blow) -> bool:
        return parries.parry(defender, blow)

    def land(self, target: TianmuActor, blow: Blow) -> int:
        return attack_rolls.land(target, blow)

    def refill_budget(self, actor: TianmuActor) -> None:
        budgets.restore(actor)
        wounds.break_rest(actor)

    def round_started(self, context: TianmuContext) -> None:
        phases.open_round(context)

    def leaving_encounter(self, actor: TianmuActor) -> None:
        budgets.restore(actor)

    def encounter_ending(self, context: TianmuContext) -> None:
        phases.convert_tokens_to_fear(context)

    def session_started(self, context: TianmuContext) -> None:
        duality.renew_hope(context)
        tag_teams.renew_tag_teams(context)

    def time_passed(self, actor: TianmuActor, span: TimeSpan) -> None:
        wounds.rest(actor, span)
        medicine.renew_treatment(actor, span)
        weapons.expire_coatings(actor)

    def characters_changed(self, context: TianmuContext) -> None:
        duality.cap_pools(context)
        grapples.release_retired(context)
