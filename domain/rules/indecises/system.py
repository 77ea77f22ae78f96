"""Les Règles Indécises, as the shared commands see them."""

from __future__ import annotations

from domain.character import Blow, Character
from domain.dice.rolls import Roll
from domain.dice.source import Entered
from domain.engine.aggregate import InitialState, Nothing
from domain.engine.system import Gauge, ViewTypes
from domain.errors import Refused
from domain.json import Json
from domain.language.text import Phrase, Text
from domain.mechanics.conditions import end_condition
from domain.mechanics.time import TimeSpan
from domain.rules.indecises import (
    combat,
    dice,
    knock_outs,
    locations,
    melee,
    pools,
    secrets,
    wounds,
)
from domain.rules.indecises.actions import Act, IndecisesEndTurn, set_hero
from domain.rules.indecises.checks import IndecisesCheck, IndecisesCheckTerms
from domain.rules.indecises.destiny import Purpose, SpendDestiny
from domain.rules.indecises.former_rules import end_lingering_conditions, knock_out_outlasts_time
from domain.rules.indecises.house_rules import IndecisesHouseRules
from domain.rules.indecises.labels import LABELS
from domain.rules.indecises.sheet import IndecisesSheetFields, PlayedView, given, view, write_sheet
from domain.rules.indecises.state import (
    CampaignState,
    IndecisesActor,
    IndecisesContext,
    Profile,
    Sheet,
)
from domain.rules.indecises.words import (
    Characteristic,
    CheckOutcome,
    Condition,
    Difficulty,
    Health,
    Zone,
)
from domain.standard_system import StandardSystem
from domain.visibility.viewer import Viewer
from domain.world import World


class Indecises(StandardSystem[Sheet, CampaignState, Nothing]):
    name = "indecises"
    title = Text(fr="Les Règles Indécises", en="Les Règles Indécises")
    initial_state = InitialState(Sheet(), CampaignState(), Nothing())
    plain_blow = {"zone": Zone.OTHER.value}
    sheet_fields = IndecisesSheetFields
    view_types = ViewTypes(sheet=(Profile, PlayedView))
    check_terms = IndecisesCheckTerms
    house_rules = IndecisesHouseRules
    own_commands = (
        IndecisesCheck,
        combat.IndecisesAttack,
        combat.IndecisesDefend,
        Act,
        IndecisesEndTurn,
        melee.Engage,
        SpendDestiny,
        knock_outs.KnockOut,
        knock_outs.Resist,
        knock_outs.Wake,
    )
    conditions = Condition
    gauges = (
        Gauge[Sheet](
            "health",
            LABELS["health"],
            value=lambda sheet: sheet.steps_left,
            ceiling=lambda actor: Health.COMA.wounds,
            change=wounds.correct_health,
            is_health=True,
            steps=list(Health)[::-1],
        ),
        Gauge[Sheet](
            "destiny",
            LABELS["destiny"],
            value=lambda sheet: sheet.destiny,
            ceiling=lambda actor: None,
            change=pools.change_destiny,
        ),
        Gauge[Sheet](
            "action_points",
            LABELS["action_points"],
            value=lambda sheet: sheet.action_points,
            ceiling=lambda actor: None if actor.in_encounter else 0,
            change=pools.change_points,
            is_budget=True,
        ),
    )
    references = {"skills": [("weapons", "skill")]}
    labels = LABELS
    other_names = {"health": ("État physique", "Physical state"), "destiny": ("Points de Destin",)}
    words = (Characteristic, Health, Condition, Zone, Difficulty, CheckOutcome, Purpose)

    def write_sheet(
        self, actor: IndecisesActor, fields: IndecisesSheetFields, created: bool
    ) -> None:
        write_sheet(actor, fields)

    def given(self, sheet: Sheet) -> Json:
        return given(sheet)

    def sheet_view(
        self,
        character: Character[Sheet],
        world: World[Sheet, CampaignState, Nothing],
        viewer: Viewer,
    ) -> Json:
        return view(character, viewer)

    def is_known_dead(self, character: Character[Sheet], viewer: Viewer) -> bool:
        return character.sheet.dead and not viewer.hides(character.sheet.death_secret)

    def known_sheet(self, character: Character[Sheet], viewer: Viewer) -> Sheet:
        return secrets.known_sheet(character, viewer)

    def damage(self, actor: IndecisesActor, amount: int) -> int:
        return wounds.hurt(actor, amount)

    def heal(self, actor: IndecisesActor, amount: int) -> int:
        return wounds.heal(actor, amount)

    def apply_condition(
        self, actor: IndecisesActor, name: str, level: int, rounds: int | None
    ) -> None:
        super().apply_condition(actor, name, level, rounds)
        if name == Condition.KNOCKED_OUT:
            knock_outs.set_knock_out_malus(actor, knock_outs.RESIST_MALUS)
        elif name == Condition.HANDICAPPED and not actor.state.conditions[name].longer_doses:
            locations.forget_maiming(actor)

    def remove_condition(self, actor: IndecisesActor, name: str) -> None:
        super().remove_condition(actor, name)
        if name == Condition.KNOCKED_OUT:
            knock_outs.set_knock_out_malus(actor, 0)
        elif name == Condition.HANDICAPPED:
            locations.forget_maiming(actor)

    def read_dice(self, entered: Entered) -> Entered:
        return dice.split_d100(entered)

    def check_call(self, actor: IndecisesActor, terms: IndecisesCheckTerms) -> Phrase:
        return terms.worded(actor)

    def defence_obstacle(self, defender: IndecisesActor, blow: Blow) -> Refused | None:
        return combat.defence_obstacle(defender)

    def parry(self, defender: IndecisesActor, blow: Blow) -> bool:
        return combat.parry(defender, blow)

    def land(self, target: IndecisesActor, blow: Blow) -> int:
        return combat.land(target, blow)

    def initiative_roll(self, character: str) -> Roll[int]:
        return dice.initiative_roll(character)

    def initiative_level(self, actor: IndecisesActor) -> int:
        return actor.sheet.profile.initiative

    def can_act(self, character: Character[Sheet]) -> bool:
        return wounds.can_act(character)

    def has_acted(self, actor: IndecisesActor) -> bool:
        return actor.sheet.action_points < pools.full_budget(actor)

    def refill_budget(self, actor: IndecisesActor) -> None:
        pools.reset_budget(actor, pools.full_budget(actor))

    def round_started(self, context: IndecisesContext) -> None:
        set_hero(context, None)
        for actor in context.in_encounter():
            knock_outs.let_a_round_pass(actor)

    def leaving_encounter(self, actor: IndecisesActor) -> None:
        pools.reset_budget(actor, 0)
        melee.disengage(actor)
        knock_outs.let_a_round_pass(actor)

    def encounter_ending(self, context: IndecisesContext) -> None:
        set_hero(context, None)

    def session_started(self, context: IndecisesContext) -> None:
        set_hero(context, None)

    def time_passed(self, actor: IndecisesActor, span: TimeSpan) -> None:
        """Ends heroic runs, melees and a K.O. Time heals no wound."""
        set_hero(actor.context, None)
        melee.release(actor)
        end_lingering_conditions(actor)
        if actor.level(Condition.KNOCKED_OUT) and not knock_out_outlasts_time(actor.context):
            end_condition(actor, Condition.KNOCKED_OUT)
        knock_outs.let_coma_take_hold(actor)

    def characters_changed(self, context: IndecisesContext) -> None:
        melee.disengage_retired(context)
