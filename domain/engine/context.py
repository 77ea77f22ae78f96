"""All that a rule sees: a cheap copy of the world, which folds and collects facts."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from domain.campaign import CAMPAIGN, C, Campaign
from domain.character import (
    CHARACTER,
    Character,
    CheckRolled,
    ConditionApplied,
    ConditionRemoved,
    S,
)
from domain.dice.chances import chances, ratio
from domain.dice.rolls import Roll, Trial, Verdict
from domain.dice.source import DiceSource
from domain.encounter import ENCOUNTER, E, Encounter
from domain.engine.events import DomainEvent
from domain.errors import Bookkeeping, LimitReached, Refused, UnknownName
from domain.json import Json
from domain.language.names import find
from domain.language.text import Name, Phrase, Secret, Text
from domain.visibility.markers import DIFFICULTY, GM_ONLY, Sensitive, Visibility
from domain.world import World

if TYPE_CHECKING:
    from domain.engine.system import RuleSystem

T = TypeVar("T")

_ABSENT = Text(
    fr="Le personnage « {id} » n'existe pas à ce moment de la partie.",
    en="The character “{id}” does not exist at that point in the game.",
)
_RETIRED = Text(fr="{who} a quitté le jeu.", en="{who} has left play.")
_NO_ENCOUNTER = Text(fr="Aucune rencontre n'est en cours.", en="No encounter is running.")


class DecisionContext(Generic[S, C, E]):
    """One command being decided. A rule checks, then rolls, then emits and tells."""

    def __init__(
        self, system: RuleSystem[S, C, E], world: World[S, C, E], seq: int, dice_source: DiceSource
    ) -> None:
        self.system, self.world, self.seq, self.dice_source = system, world.copy(), seq, dice_source
        self._first_encounter = world.encounter
        self.waives_bookkeeping = self.waives_limits = False
        self.hidden = False
        self.hidden_cause: Visibility = None
        """The hidden attack whose blow is landing."""
        self.sender_misses: Callable[[Visibility], bool] = lambda visibility: False
        """Whether whoever sends the command is kept from what has this guard."""

        self.events: list[tuple[str, DomainEvent]] = []
        self.lines: list[Phrase] = []
        self.withheld: dict[Sensitive, int] = {}
        self.dice_owners: dict[str, str] = {}
        """The character whom a die's name would give away, such as one of initiative."""
        self.stored: Json = {}
        self.trial: Trial[Any] | None = None
        self.answers_call: int | None = None
        self.answers_blow: int | None = None
        self.blind = False
        self.postponed: list[Callable[[], object]] = []

    # Reading

    @property
    def campaign(self) -> Campaign[C]:
        return self.world.campaign

    @property
    def encounter(self) -> Encounter[E] | None:
        return self.world.encounter

    @property
    def scene(self) -> int | None:
        """The seq that opened the encounter which this command starts, ends or is part of."""
        encounter = self.encounter or self._first_encounter
        return encounter.opened if encounter else None

    @property
    def answers(self) -> int | None:
        """The entry of the call or the blow that this command answers."""
        return self.answers_call or self.answers_blow

    def require_encounter(self) -> Encounter[E]:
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
    def secret(self) -> Visibility:
        """The guard of whatever this entry leaves behind."""
        return self.seq if self.hidden else self.hidden_cause

    # Refusing

    def unless_forced(self, refusal: Bookkeeping | LimitReached) -> None:
        limit = isinstance(refusal, LimitReached)
        if not (self.waives_limits if limit else self.waives_bookkeeping):
            raise refusal

    # Rolling

    def roll(self, roll: Roll[T]) -> T:
        return roll.throw(self.dice_source.next_face)

    def test(
        self, actor: Actor[S], trial: Trial[T], visibility: Visibility = None
    ) -> tuple[T, Verdict]:
        """Rolls a check. `guard` keeps from the table the number that it has to reach."""
        self.withhold(DIFFICULTY, visibility)
        self.trial = self.trial or trial
        thrown = self.roll(trial.roll)
        verdict = trial.judge(thrown)
        chance = chances(trial).success
        judged = (verdict.total, verdict.outcome, verdict.success, verdict.margin)
        actor.emit(CheckRolled(*judged, None if chance is None else ratio(chance)))
        return thrown, verdict

    # Recording

    def emit(self, stream: str, fact: DomainEvent) -> None:
        self.world.apply(stream, fact)
        self.events.append((stream, fact))

    def emit_on_campaign(self, fact: DomainEvent) -> None:
        self.emit(CAMPAIGN, fact)

    def emit_on_encounter(self, fact: DomainEvent) -> None:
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

    def withhold(self, mark: Sensitive, visibility: Visibility = GM_ONLY) -> None:
        """Keeps the fields of that mark out of the table's command, result and events."""
        if visibility is not None and self.withheld.get(mark) != GM_ONLY:
            self.withheld[mark] = visibility

    def about_difficulty(self, value: object) -> Secret:
        """For a sentence: a value that would give away the number to reach."""
        return Secret(value, self.withheld.get(DIFFICULTY))


class Actor(Generic[S]):
    """A character at the table. It always reads their latest state."""

    __slots__ = ("context", "id")

    def __init__(self, context: DecisionContext[S, Any, Any], id_: str) -> None:
        self.context, self.id = context, id_

    @property
    def state(self) -> Character[S]:
        return self.context.world.characters[self.id]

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
        encounter = self.context.encounter
        return encounter is not None and self.id in encounter.characters

    @property
    def visibility(self) -> Visibility:
        """The guard of what is on their sheet."""
        return None if self.is_pc else GM_ONLY

    def own(self, value: object) -> Secret:
        """For a sentence: a value from their sheet."""
        return Secret(value, self.visibility)

    def find(self, what: Text, name: str, among: Iterable[str]) -> str:
        """The spelling on their sheet of a talent, a weapon or the like."""
        return find(what, name, among, self, self.visibility)

    def emit(self, fact: DomainEvent) -> None:
        self.context.emit(CHARACTER + self.id, fact)

    def level(self, condition: str) -> int:
        return self.state.level(condition)

    def condition_visibility(self, condition: str) -> Visibility:
        held = self.state.conditions.get(condition)
        return held.secret if held and not held.open_level else None

    def say_condition(self, condition: str) -> Secret:
        """For a sentence: the name of a condition, which a hidden entry may have given."""
        word = self.context.system.condition(condition)
        return Secret(word or condition, self.condition_visibility(condition))

    def give_condition(self, condition: str, level: int = 1, rounds: int | None = None) -> None:
        this_round = self.context.encounter.round if self.context.encounter else 0
        last_round = None if rounds is None else this_round + rounds
        self.emit(ConditionApplied(str(condition), level, last_round, self.context.secret))

    def change_condition(self, condition: str, level: int) -> None:
        """Moves a condition that they have to another level, or ends it at 0."""
        held = self.state.conditions.get(condition)
        if level <= 0:
            self.end_condition(condition)
        elif held and held.level != level:
            self.emit(ConditionApplied(str(condition), level, held.last_round, held.secret))

    def end_condition(self, condition: str) -> None:
        if condition in self.state.conditions:
            self.emit(ConditionRemoved(str(condition), self.condition_visibility(condition)))


AnyContext = DecisionContext[Any, Any, Any]
AnyActor = Actor[Any]
