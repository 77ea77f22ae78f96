"""Every command of a system: the shared ones, fitted to its sheet, then its own."""

from __future__ import annotations

from typing import Any, get_args

from pydantic import create_model

from domain.engine.commands import Request
from domain.engine.fields import changes_to, optional_fields, unrequired_fields
from domain.engine.system import AnySystem
from domain.history.commands import HISTORY_COMMANDS
from domain.mechanics.belongings import Award, Give, Pay
from domain.mechanics.character_creation import CreateCharacter, current_values
from domain.mechanics.character_updates import UpdateCharacter
from domain.mechanics.characters import Identity
from domain.mechanics.checks import CallCheck, CancelCheck
from domain.mechanics.conditions import ApplyCondition, RemoveCondition
from domain.mechanics.encounter_start import StartEncounter
from domain.mechanics.encounters import (
    EndEncounter,
    EndTurn,
    JoinEncounter,
    LeaveEncounter,
    StartRound,
)
from domain.mechanics.formula_rolls import RollFormula
from domain.mechanics.house_rules import SetHouseRules
from domain.mechanics.initiative import SetInitiative
from domain.mechanics.notes import Note
from domain.mechanics.pools import Adjust, Damage, Heal
from domain.mechanics.prepared_encounters import DiscardEncounter, PrepareEncounter
from domain.mechanics.renaming import SHARED_MAPS, RenameOnSheet
from domain.mechanics.retirement import RetireCharacter
from domain.mechanics.sessions import EndSession, StartSession
from domain.mechanics.templates import RemoveTemplate, SaveTemplate
from domain.mechanics.time import PassTime


def _type_of(command: type[Request]) -> str:
    name: str = get_args(command.model_fields["type"].annotation)[0]
    return name


def commands_of(system: AnySystem) -> dict[str, type[Request]]:
    def fitted(command: type[Request], *mixins: Any, **fields: Any) -> Any:
        name = f"{system.name.title()}{command.__name__}"
        return create_model(name, __base__=(*mixins, command), __doc__=command.__doc__, **fields)

    editable = optional_fields(Identity) | optional_fields(system.sheet_fields)
    # A template may give what a sheet requires.
    sheet = unrequired_fields(system.sheet_fields)
    sheet |= {name: one for name, one in unrequired_fields(Identity).items() if name in SHARED_MAPS}
    commands: list[type[Request]] = [
        fitted(CreateCharacter, **sheet, current=(current_values(system), {})),
        fitted(UpdateCharacter, **editable),
        RenameOnSheet,
        RetireCharacter,
        StartSession,
        EndSession,
        PassTime,
        RollFormula,
        Note,
        Damage,
        Heal,
        Adjust,
        Award,
        Pay,
        Give,
        ApplyCondition,
        RemoveCondition,
        fitted(SaveTemplate, **sheet),
        RemoveTemplate,
        PrepareEncounter,
        DiscardEncounter,
        StartEncounter,
        JoinEncounter,
        LeaveEncounter,
        EndEncounter,
        StartRound,
        EndTurn,
        *([SetInitiative] if system.has_order else []),
        fitted(CallCheck, system.check_terms),
        CancelCheck,
        fitted(SetHouseRules, rules=(changes_to(system.house_rules), ...)),
        *system.own_commands,
        *HISTORY_COMMANDS,
    ]
    return {_type_of(command): command for command in commands}
