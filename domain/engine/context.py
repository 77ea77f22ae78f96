"""What a rule works with while it decides a command: the world, the dice and the characters."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from msgspec.structs import replace

from domain.campaign import CAMPAIGN, C, Campaign
from domain.character import (
    CHARACTER,
    Character,
    CheckRolled,
    Condition,
    ConditionApplied,
    ConditionRemoved,
    S,
)
from domain.dice.chances import chances, ratio
from domain.dice.rolls import DicePool, Judgement, Roll, Trial
from domain.dice.source import DiceSource
from domain.encounter import ENCOUNTER, E, Encounter
from domain.engine.events import DomainEvent
from domain.errors import (
    Bookkeeping,
    Gone,
    Invalid,
    LimitReached,
    NoActionLeft,
    Refused,
    Unknowable,
    UnknownName,
    Waivable,
)
from domain.json import Json
from domain.language.names import find, match
from domain.language.text import Name, Phrase, Secret, Text
from domain.visibility.markers import DIFFICULTY, GM_NOTES, GM_ONLY, Sensitive, Visibility
from domain.world import World

if TYPE_CHECKING:
    from domain.engine.system import RuleSystem

T = TypeVar("T")

_ABSENT = Text(
    fr="Le personnage « {id} » n'existe pas à ce moment de la partie.",
    en="The character “{id}” does not exist at that point in the game.",
)
_UNKNOWABLE = Text(
    fr="Cela dépend de la fiche {who:de}, que seul le MJ voit.",
    en="That depends on {who}'s sheet, which only the GM sees.",
)
_RETIRED = Text(fr="{who} a quitté le jeu.", en="{who} has left play.")
_NO_ENCOUNTER = Text(fr="Aucune rencontre n'est en cours.", en="No encounter is running.")
_ENCOUNTER_GONE = Text(
    fr="La rencontre où cela s'est joué n'est pas en cours à ce moment de la partie.",
    en="The encounter that this was played in is not running at that point in the game.",
)
_WHICH_ENCOUNTER = Text(
    fr="Plusieurs rencontres sont en cours : dites laquelle avec « encounter ».",
    en="Several encounters are running: say which with “encounter”.",
)
_NOT_IN = Text(fr="{who} ne prend pas part à la rencontre.", en="{who} is not in the encounter.")


class DecisionContext(Generic[S, C, E]):
    """One command being decided, on a copy of the world.

    A rule reads the world, rolls dice, emits events and tells sentences through it. Each event is
    applied to the copy at once, so the rule always reads the latest state.
    """

    def __init__(
        self, system: RuleSystem[S, C, E], world: World[S, C, E], seq: int, dice_source: DiceSource
    ) -> None:
        self.system, self.world, self.seq, self.dice_source = system, world.copy(), seq, dice_source
        self.rules_version = system.rules_version
        """An entry that is decided again keeps the version under which it was recorded."""
        self.world_before = world
        self.choose_encounter: Callable[[AnyContext], Encounter[E] | None] = lambda _: None
        self.played_in: int | None = None
        """For an entry that is decided again, the seq that opened the encounter that it was in."""
        self._encounter_opened: int | None = None
        self.is_replay = False
        """Whether a stored entry is being decided again, so that no limit on input applies."""
        self.bytes_added = 0
        """How much this command has added to sheets so far."""
        self.waives_bookkeeping = self.waives_limits = False
        self.waive = False
        self.verdict: Json = {}
        """The verdicts that are imposed on the check to come, named as in the result."""
        self.without: frozenset[str] = frozenset()
        self.dice_left_out: dict[str, Visibility] = {}
        """Those of `without` that the roll would have had, each with its cause's visibility."""
        self.undefended_blows: set[tuple[int, str]] = set()
        """The entry and the target of each blow that landed here for want of a defence."""
        self.hidden = False
        self.hidden_cause: Visibility = None
        """The entry of the hidden attack whose blow is being dealt, if any."""
        self.sender_misses: Callable[[Visibility], bool] = lambda visibility: False
        """Whether a value of that visibility is hidden from the command's sender."""
        self.characters_seen: Callable[[], Iterable[Character[S]]] = world.characters.values
        """The characters as the command's sender knows them."""
        self.has_stand_ins = False
        """Whether this is the table's world, where no NPC has their real sheet."""

        self.events: list[tuple[str, DomainEvent]] = []
        self.lines: list[Phrase] = []
        self.withheld: dict[Sensitive, int] = {GM_NOTES: GM_ONLY}
        self.dice_owners: dict[str, str] = {}
        """By die name, the character that the name gives away, as an initiative die's does."""
        self.also_named: list[str] = []
        """Characters whom the command stands for without naming them, as a prepared one does."""
        self.dice_causes: dict[str, int] = {}
        """By die name, the visibility of the secret that the name gives away."""
        self.stored: Json = {}
        self.restated: Json = {}
        """Fields of the command as they read in this world. A later replay starts afresh."""
        self.trial: Trial[Any] | None = None
        self.answers_call: int | None = None
        self.answers_blow: int | None = None
        self.called_skills: frozenset[str] = frozenset()
        """What the GM's call names. Whoever lacks one of these rolls without it."""
        self.skills_lacked: dict[tuple[str, str], None] = {}
        """Each character, with a called skill that is not on their sheet."""
        self.blind = False
        self.postponed: list[Callable[[], object]] = []

    # Reading

    @property
    def campaign(self) -> Campaign[C]:
        return self.world.campaign

    @property
    def encounter(self) -> Encounter[E] | None:
        """The command's encounter. A rule about one character asks for the actor's own."""
        return self.world.encounters.get(self.enter_encounter())

    def enter_encounter(self, started: int | None = None) -> int:
        """The seq that opened the command's encounter, or 0. It is chosen before any event."""
        if started or self._encounter_opened is None:
            chosen = self.world.encounters[started] if started else self.choose_encounter(self)
            self._encounter_opened = chosen.opened if chosen else 0
        return self._encounter_opened

    def encounters_seen(self) -> list[Encounter[E]]:
        """The running encounters that the command's sender knows of."""
        return self.world.encounters_seen(self.sender_misses)

    @property
    def encounter_seq(self) -> int | None:
        """The seq that opened the encounter which this command starts, ends or is part of."""
        oldest = self.world_before.encounter
        return self._encounter_opened or (oldest.opened if oldest else None)

    @property
    def answers(self) -> int | None:
        """The entry of the call or the blow that this command answers."""
        return self.answers_call or self.answers_blow

    def require_encounter(self) -> Encounter[E]:
        if encounter := self.encounter:
            return encounter
        if not self.encounters_seen():
            raise Gone(_NO_ENCOUNTER())
        if self.played_in:
            raise Gone(_ENCOUNTER_GONE())
        raise Invalid(_WHICH_ENCOUNTER(), field="encounter")

    def require_fighter(self, id_: str) -> Actor[S]:
        """A character of the command's encounter, or a refusal."""
        actor = self.character(id_)
        if not actor.in_encounter and self.encounters_seen():
            raise Gone(_NOT_IN(who=actor))
        if id_ not in self.require_encounter().characters:
            raise Gone(_NOT_IN(who=actor))
        return actor

    def character(self, id_: str) -> Actor[S]:
        """A character in play, or a refusal."""
        state = self.world.characters.get(id_)
        if state is None:
            raise UnknownName(_ABSENT(id=id_))
        if state.retired:
            raise Gone(_RETIRED(who=state))
        return Actor(self, id_)

    def in_play(self) -> list[Actor[S]]:
        return [Actor(self, id_) for id_, c in self.world.characters.items() if not c.retired]

    def in_encounter(self) -> list[Actor[S]]:
        return [Actor(self, id_) for id_ in self.encounter.characters] if self.encounter else []

    @property
    def turn(self) -> str | None:
        return self.system.turn(self.world, self.encounter) if self.encounter else None

    @property
    def secret(self) -> Visibility:
        """The visibility of the lasting effects of this entry, such as a condition."""
        return self.seq if self.hidden else self.hidden_cause

    # Refusing

    def unless_forced(self, refusal: Bookkeeping | LimitReached) -> None:
        """Raises the refusal, unless `force`, `waive` or a change to the past waives its kind."""
        if self.waive and isinstance(refusal, LimitReached | NoActionLeft):
            return
        limit = isinstance(refusal, LimitReached)
        if not (self.waives_limits if limit else self.waives_bookkeeping):
            raise refusal

    def unless_waived(self, refusal: Refused | None) -> None:
        """Raises the refusal, if any, unless it is `Waivable` and the command says `waive`."""
        if refusal and not (self.waive and isinstance(refusal, Waivable)):
            raise refusal

    # Rolling

    def modifier_dice(self, pool: DicePool, cause: Visibility = None) -> DicePool:
        """Bonus or malus dice, or none if the command goes `without`. `cause` may hide them."""
        if pool.count and cause is not None:
            self.dice_causes[pool.name] = cause
        if not pool.count or pool.name not in self.without:
            return pool
        self.dice_left_out[pool.name] = cause
        return replace(pool, count=0)

    @contextmanager
    def imposing(self, verdict: Json | None) -> Iterator[None]:
        """For a command's other checks, such as an opponent's, which have verdicts of their own."""
        own, self.verdict = self.verdict, verdict or {}
        yield
        self.verdict = own

    def roll(self, roll: Roll[T]) -> T:
        return roll.throw(self.dice_source.next_face)

    def roll_check(
        self, actor: Actor[S], trial: Trial[T], visibility: Visibility = None
    ) -> tuple[T, Judgement]:
        """Rolls and judges a check. `visibility` is that of its difficulty."""
        self.withhold(DIFFICULTY, visibility)
        self.trial = self.trial or trial
        thrown = self.roll(trial.roll)
        if "outcome" in self.verdict:
            # Luck had no part in it, so it has no chance to count.
            judgement, chance = trial.impose(thrown, self.verdict["outcome"]), None
        else:
            judgement, chance = trial.judge(thrown), chances(trial).success
        judged = (judgement.total, judgement.outcome, judgement.success, judgement.margin)
        actor.emit(CheckRolled(*judged, None if chance is None else ratio(chance)))
        return thrown, judgement

    # Recording

    def emit(self, stream: str, event: DomainEvent) -> None:
        self.world.apply(stream, event)
        self.events.append((stream, event))

    def emit_on_campaign(self, event: DomainEvent) -> None:
        self.emit(CAMPAIGN, event)

    def emit_on_encounter(self, event: DomainEvent) -> None:
        self.emit(f"{ENCOUNTER}{self.require_encounter().opened}", event)

    def tell(self, phrase: Phrase) -> None:
        """Adds a sentence to the entry's text."""
        self.lines.append(phrase)

    def store(self, **fields: Any) -> None:
        """Adds to the recorded command the defaults that were worked out, such as an id."""
        self.stored |= fields

    def afterwards(self, consequence: Callable[[], object]) -> None:
        """Runs once the command's own decision is made."""
        self.postponed.append(consequence)

    # Secrets

    def withhold(self, mark: Sensitive, visibility: Visibility = GM_ONLY) -> None:
        """Hides from players the fields of that mark, in the command, result and events."""
        if visibility is not None and self.withheld.get(mark) != GM_ONLY:
            self.withheld[mark] = visibility

    def about_difficulty(self, value: object) -> Secret:
        """Wraps a value for a sentence, so that it is hidden whenever the difficulty is."""
        return Secret(value, self.withheld.get(DIFFICULTY))


class Actor(Generic[S]):
    """A character within a decision. It always reads their latest state."""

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
    def encounter(self) -> Encounter[Any] | None:
        """Their own, which need not be the command's: a target may be fighting elsewhere."""
        return self.context.world.encounter_of(self.id)

    @property
    def in_encounter(self) -> bool:
        return self.encounter is not None

    @property
    def visibility(self) -> Visibility:
        """The visibility of their sheet: a PC's is open, and an NPC's is the GM's alone."""
        return None if self.is_pc else GM_ONLY

    def own(self, value: object) -> Secret:
        """Wraps a value from their sheet for a sentence, so that an NPC's stays hidden."""
        return Secret(value, self.visibility)

    def spelling(self, name: str, among: Collection[str]) -> str | None:
        """The spelling on their sheet of a talent, a weapon or the like, if renamed too."""
        renamed = (one.new for one in self.state.former_names if match(name, [one.old]))
        return match(name, among) or next((new for new in renamed if new in among), None)

    def find(self, what: Text, name: str, among: Iterable[str]) -> str:
        """Like `spelling`, or a refusal that suggests the nearest names."""
        if self.context.has_stand_ins and not self.is_pc:
            raise Unknowable(_UNKNOWABLE(who=self))
        among = list(among)
        if found := self.spelling(name, among):
            return found
        if name in self.context.called_skills:
            self.context.skills_lacked[self.id, name] = None
            return name
        return find(what, name, among, self, self.visibility)

    def emit(self, event: DomainEvent) -> None:
        self.context.emit(CHARACTER + self.id, event)

    def emit_on_encounter(self, event: DomainEvent) -> None:
        """On their own encounter, if they are in one."""
        if encounter := self.encounter:
            self.context.emit(f"{ENCOUNTER}{encounter.opened}", event)

    def level(self, condition: str) -> int:
        """The level at which they have a condition, or 0."""
        return self.state.level(condition)

    def condition_visibility(self, condition: str) -> Visibility:
        held = self.state.conditions.get(condition)
        return held.secret if held and not held.open_level else None

    def say_condition(self, condition: str) -> Secret:
        """A condition's name for a sentence, hidden if a hidden entry gave it."""
        word = self.context.system.condition(condition)
        return Secret(word or condition, self.condition_visibility(condition))

    def new_dose(self, level: int, rounds: int | None) -> Condition:
        """A condition as they would have it, if this entry gave it."""
        last_round = None if rounds is None else self.context.world.round_of(self.id) + rounds
        return Condition(level, last_round, self.context.secret)

    def give_condition(self, condition: str, level: int = 1, rounds: int | None = None) -> None:
        dose = self.new_dose(level, rounds)
        self.emit(ConditionApplied(str(condition), dose.level, dose.last_round, dose.secret))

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
