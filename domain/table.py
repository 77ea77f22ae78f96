"""All that a rule sees: a cheap copy of the world, which folds and collects facts."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from domain.dice.chances import chances, ratio
from domain.dice.cup import Cup
from domain.dice.rolls import Roll, Trial, Verdict
from domain.errors import Bookkeeping, LimitReached, Refused, UnknownName
from domain.events import CheckRolled, ConditionApplied, ConditionRemoved
from domain.facts import Fact
from domain.folding import fold
from domain.names import find
from domain.state import (
    CAMPAIGN,
    CHARACTER,
    ENCOUNTER,
    C,
    CampaignState,
    CharacterState,
    E,
    EncounterState,
    Json,
    S,
    World,
)
from domain.text import GM_ONLY, Guard, Name, Phrase, Secret, Text

if TYPE_CHECKING:
    from domain.system import RuleSystem

T = TypeVar("T")

_ABSENT = Text(
    fr="Le personnage « {id} » n'existe pas à ce moment de la partie.",
    en="The character “{id}” does not exist at that point in the game.",
)
_RETIRED = Text(fr="{who} a quitté le jeu.", en="{who} has left play.")
_NO_ENCOUNTER = Text(fr="Aucune rencontre n'est en cours.", en="No encounter is running.")


class Table(Generic[S, C, E]):
    """One command being decided. A rule checks, then rolls, then emits and tells."""

    def __init__(
        self, system: RuleSystem[S, C, E], world: World[S, C, E], seq: int, cup: Cup
    ) -> None:
        self.system, self.world, self.seq, self.cup = system, world.copy(), seq, cup
        self._first_encounter = world.encounter
        self.waives_bookkeeping = self.waives_limits = False
        self.hidden = False
        self.hidden_cause: Guard = None
        """The hidden attack whose blow is landing."""
        self.sender_misses: Callable[[Guard], bool] = lambda guard: False
        """Whether whoever sends the command is kept from what has this guard."""

        self.facts: list[tuple[str, Fact]] = []
        self.lines: list[Phrase] = []
        self.withheld: dict[str, int] = {}
        self.stored: Json = {}
        self.trial: Trial[Any] | None = None
        self.answers: int | None = None
        """The entry of the call or the blow that this command answers."""
        self.blind = False
        self.postponed: list[Callable[[], object]] = []

    # Reading

    @property
    def campaign(self) -> CampaignState[C]:
        return self.world.campaign

    @property
    def encounter(self) -> EncounterState[E] | None:
        return self.world.encounter

    @property
    def scene(self) -> int | None:
        """The seq that opened the encounter which this command starts, ends or is part of."""
        encounter = self.encounter or self._first_encounter
        return encounter.opened if encounter else None

    def require_encounter(self) -> EncounterState[E]:
        if self.world.encounter is None:
            raise Refused(_NO_ENCOUNTER())
        return self.world.encounter

    def character(self, id_: str) -> Actor[S]:
        """A character in play, or a refusal."""
        state = self.world.characters.get(id_)
        if state is None:
            raise UnknownName(_ABSENT(id=id_))
        if state.retired:
            raise Refused(_RETIRED(who=state))
        return Actor(self, id_)

    def in_play(self) -> list[Actor[S]]:
        return [Actor(self, id_) for id_, c in self.world.characters.items() if not c.retired]

    def in_encounter(self) -> list[Actor[S]]:
        return [Actor(self, id_) for id_ in self.encounter.characters] if self.encounter else []

    @property
    def turn(self) -> str | None:
        return self.system.turn(self.world)

    @property
    def secret(self) -> Guard:
        """The guard of whatever this entry leaves behind."""
        return self.seq if self.hidden else self.hidden_cause

    # Refusing

    def unless_forced(self, refusal: Bookkeeping | LimitReached) -> None:
        limit = isinstance(refusal, LimitReached)
        if not (self.waives_limits if limit else self.waives_bookkeeping):
            raise refusal

    # Rolling

    def roll(self, roll: Roll[T]) -> T:
        return roll.throw(self.cup.hand)

    def test(self, actor: Actor[S], trial: Trial[T], guard: Guard = None) -> tuple[T, Verdict]:
        """Rolls a check. `guard` keeps from the table the number that it has to reach."""
        self.withhold("difficulty", "margin", "chance", guard=guard)
        self.trial = self.trial or trial
        thrown = self.roll(trial.roll)
        verdict = trial.judge(thrown)
        chance = chances(trial).success
        judged = (verdict.total, verdict.outcome, verdict.success, verdict.margin)
        actor.emit(CheckRolled(*judged, None if chance is None else ratio(chance)))
        return thrown, verdict

    # Recording

    def emit(self, stream: str, fact: Fact) -> None:
        fold(self.system.blanks, self.world, stream, fact)
        self.facts.append((stream, fact))

    def emit_on_campaign(self, fact: Fact) -> None:
        self.emit(CAMPAIGN, fact)

    def emit_on_encounter(self, fact: Fact) -> None:
        self.emit(f"{ENCOUNTER}{self.require_encounter().opened}", fact)

    def tell(self, phrase: Phrase) -> None:
        self.lines.append(phrase)

    def store(self, **fields: Any) -> None:
        """Adds to the recorded command what its sender left for the table to work out."""
        self.stored |= fields

    def afterwards(self, consequence: Callable[[], object]) -> None:
        """Runs once the command's own decision is made."""
        self.postponed.append(consequence)

    # Secrets

    def withhold(self, *fields: str, guard: Guard = GM_ONLY) -> None:
        """Keeps fields of these names out of the table's command, result and events."""
        if guard is not None:
            self.withheld |= {name: guard for name in fields if self.withheld.get(name) != GM_ONLY}

    def about_difficulty(self, value: object) -> Secret:
        """For a sentence: a value that would give away the number to reach."""
        return Secret(value, self.withheld.get("difficulty"))


class Actor(Generic[S]):
    """A character at the table. It always reads their latest state."""

    __slots__ = ("id", "table")

    def __init__(self, table: Table[S, Any, Any], id_: str) -> None:
        self.table, self.id = table, id_

    @property
    def state(self) -> CharacterState[S]:
        return self.table.world.characters[self.id]

    @property
    def sheet(self) -> S:
        return self.state.sheet

    @property
    def phrase(self) -> Name:
        return self.state.phrase

    @property
    def is_pc(self) -> bool:
        return self.state.kind == "pc"

    @property
    def in_encounter(self) -> bool:
        encounter = self.table.encounter
        return encounter is not None and self.id in encounter.characters

    @property
    def guard(self) -> Guard:
        """The guard of what is on their sheet."""
        return None if self.is_pc else GM_ONLY

    def own(self, value: object) -> Secret:
        """For a sentence: a value from their sheet."""
        return Secret(value, self.guard)

    def find(self, what: Text, name: str, among: Iterable[str]) -> str:
        """The spelling on their sheet of a talent, a weapon or the like."""
        return find(what, name, among, self, self.guard)

    def emit(self, fact: Fact) -> None:
        self.table.emit(CHARACTER + self.id, fact)

    def level(self, condition: str) -> int:
        return self.state.level(condition)

    def condition_guard(self, condition: str) -> Guard:
        held = self.state.conditions.get(condition)
        return held.secret if held and not held.open_level else None

    def say_condition(self, condition: str) -> Secret:
        """For a sentence: the name of a condition, which a hidden entry may have given."""
        word = self.table.system.condition(condition)
        return Secret(word or condition, self.condition_guard(condition))

    def give_condition(self, condition: str, level: int = 1, rounds: int | None = None) -> None:
        this_round = self.table.encounter.round if self.table.encounter else 0
        last_round = None if rounds is None else this_round + rounds
        self.emit(ConditionApplied(str(condition), level, last_round, self.table.secret))

    def change_condition(self, condition: str, level: int) -> None:
        """Moves a condition that they have to another level, or ends it at 0."""
        held = self.state.conditions.get(condition)
        if level <= 0:
            self.end_condition(condition)
        elif held and held.level != level:
            self.emit(ConditionApplied(str(condition), level, held.last_round, held.secret))

    def end_condition(self, condition: str) -> None:
        if condition in self.state.conditions:
            self.emit(ConditionRemoved(str(condition), self.condition_guard(condition)))


AnyTable = Table[Any, Any, Any]
AnyActor = Actor[Any]
