"""Qin, as the shared commands see it."""

from __future__ import annotations

from collections.abc import Collection

from domain.character import Blow, Character
from domain.engine.aggregate import InitialState, Nothing
from domain.engine.system import Gauge, ViewTypes
from domain.errors import Refused
from domain.json import Json
from domain.language.text import Phrase, Text
from domain.mechanics.time import TimeSpan
from domain.rules.qin import actions, chi, combat, recovery, secrets, wounds
from domain.rules.qin.afflictions import Afflict, Diagnose, Remedy, Resist
from domain.rules.qin.checks import OpposedCheck, QinCheck, QinCheckTerms
from domain.rules.qin.dice import PlainDie, YinYang
from domain.rules.qin.house_rules import QinHouseRules
from domain.rules.qin.labels import LABELS
from domain.rules.qin.medicine import Acupuncture, FirstAid, Treat
from domain.rules.qin.sheet import (
    PlayedView,
    QinSheetFields,
    follow_rename,
    given,
    view,
    write_sheet,
)
from domain.rules.qin.state import Derived, Profile, QinActor, QinContext, Sheet
from domain.rules.qin.talents import talent_named
from domain.rules.qin.tasks import StartTask, WorkOnTask
from domain.rules.qin.words import Aspect, Basis, CheckOutcome, Grade, Wound
from domain.standard_system import StandardSystem
from domain.visibility.viewer import Viewer
from domain.world import World


class Qin(StandardSystem[Sheet, Nothing, Nothing]):
    name = "qin"
    title = Text(fr="Qin", en="Qin")
    initial_state = InitialState(Sheet(), Nothing(), Nothing())
    stand_in = secrets.STAND_IN
    sheet_fields = QinSheetFields
    view_types = ViewTypes(sheet=(Profile, Derived, PlayedView))
    check_terms = QinCheckTerms
    house_rules = QinHouseRules
    labels = LABELS
    other_names = {"breath": ("Souffle vital",)}
    words = (Basis, Grade, CheckOutcome, Wound)
    references = {"talents": [("weapons", "talent")]}
    own_commands = (
        QinCheck,
        combat.QinAttack,
        combat.QinDefend,
        chi.SpendChi,
        OpposedCheck,
        actions.Wield,
        actions.QinAct,
        recovery.Meditate,
        FirstAid,
        Treat,
        Acupuncture,
        StartTask,
        WorkOnTask,
        Afflict,
        Diagnose,
        Remedy,
        Resist,
    )
    gauges = (
        Gauge[Sheet](
            "breath",
            LABELS["breath"],
            value=lambda sheet: sheet.breath,
            ceiling=lambda actor: actor.sheet.breath_max,
            change=wounds.correct_breath,
            is_health=True,
        ),
        Gauge[Sheet](
            "chi",
            LABELS["chi"],
            value=lambda sheet: sheet.chi,
            ceiling=lambda actor: actor.sheet.derived.chi_max,
            change=chi.correct_chi,
        ),
        Gauge[Sheet](
            "actions",
            LABELS["actions"],
            value=lambda sheet: sheet.actions_left,
            ceiling=lambda actor: 0 if actor.sheet.dying else actions.full_budget(actor),
            change=actions.change_actions,
            is_budget=True,
        ),
    )

    def write_sheet(self, actor: QinActor, fields: QinSheetFields, created: bool) -> None:
        write_sheet(actor, fields, created)

    def key_named(self, field: str, name: str, keys: Collection[str]) -> str | None:
        if field == "talents":
            return talent_named(name, keys)
        return super().key_named(field, name, keys)

    def key_renamed(self, actor: QinActor, field: str, old: str, new: str) -> None:
        follow_rename(actor, field, old, new)

    def given(self, sheet: Sheet) -> Json:
        return given(sheet)

    def sheet_view(
        self, character: Character[Sheet], world: World[Sheet, Nothing, Nothing], viewer: Viewer
    ) -> Json:
        return view(self.known_sheet(character, viewer), world.campaign)

    def known_sheet(self, character: Character[Sheet], viewer: Viewer) -> Sheet:
        return secrets.known_sheet(character.sheet, viewer)

    def damage(self, actor: QinActor, amount: int) -> int:
        return wounds.hurt(actor, amount)

    def heal(self, actor: QinActor, amount: int) -> int:
        return wounds.heal(actor, amount)

    def check_call(self, actor: QinActor, terms: QinCheckTerms) -> Phrase:
        return terms.worded(actor)

    def defence_obstacle(self, defender: QinActor, blow: Blow) -> Refused | None:
        return combat.defence_obstacle(defender)

    def parry(self, defender: QinActor, blow: Blow) -> bool:
        return combat.parry(defender, blow)

    def land(self, target: QinActor, blow: Blow) -> int:
        return combat.land(target, blow)

    def initiative_roll(self, character: str) -> PlainDie:
        return PlainDie(YinYang(f"{character}."))

    def initiative_level(self, actor: QinActor) -> int:
        return actor.sheet.profile.aspects[Aspect.WATER]

    def can_act(self, character: Character[Sheet]) -> bool:
        return not character.sheet.dying

    def has_acted(self, actor: QinActor) -> bool:
        return actor.sheet.actions < actions.full_budget(actor)

    def refill_budget(self, actor: QinActor) -> None:
        actions.set_actions(actor, actions.full_budget(actor))

    def leaving_encounter(self, actor: QinActor) -> None:
        actions.set_actions(actor, 0)

    def time_passed(self, actor: QinActor, span: TimeSpan) -> None:
        recovery.pass_time(actor, span)

    def house_rules_changed(self, context: QinContext) -> None:
        for actor in context.in_play():
            chi.update_mortality(actor)
