"""The story recap: notes, checks that matter, each fight in a few lines, awards and deaths.

Commands say whether they belong, in `in_story`. Falls and deaths are read from the sheets, so
that whatever causes one is caught. Only entries that the reader sees are looked at.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from domain.character import AnyCharacter, Character
from domain.encounter import AnyEncounter
from domain.engine.commands import Command
from domain.language.text import Text
from domain.visibility.viewer import Reader
from projections.audit_log.views import can_see
from projections.recaps.story import Passage, names_in, passage_of, tidy
from projections.rollups import PlayedEntry
from projections.sheets.views import WorldView

_BEGINS = Text(
    fr="Rencontre[ « {name} »][ : {who}][ face à {foes}].",
    en="Encounter[ “{name}”][: {who}][ facing {foes}].",
)
_ENDS = Text(
    fr="La rencontre[ « {name} »] s'achève au tour {round}.",
    en="The encounter[ “{name}”] ends in round {round}.",
)
_GOES_ON = Text(
    fr="La rencontre[ « {name} »] en est au tour {round}.",
    en="The encounter[ “{name}”] has reached round {round}.",
)
_FALL = Text(fr="{who} {count|tombe|tombent}.", en="{who} {count|falls|fall}.")
_DIE = Text(fr="{who} {count|meurt|meurent}.", en="{who} {count|dies|die}.")


@dataclass
class _Fight:
    """An encounter under way, the last passage seen of it, and the NPCs that it has cost."""

    encounter: AnyEncounter
    last: Passage
    fallen: dict[str, None] = field(default_factory=dict)
    dead: dict[str, None] = field(default_factory=dict)


class Highlights:
    """Picks and sums up passages for one reader. `view` is theirs, of the present."""

    def __init__(self, view: WorldView, reader: Reader) -> None:
        self._view, self._reader, self._names = view, reader, names_in(view)
        self._language = view.world.campaign.language
        self._fights: dict[int, _Fight] = {}

    def of(self, history: Iterable[PlayedEntry]) -> Iterator[Passage]:
        session: int | None = 0
        for played in history:
            if played.current.outcome.session != session:
                yield from self._interrupt()
            if can_see(played.current, self._reader):
                passage = passage_of(self._view, self._names, played.current, self._reader)
                if passage.session and played.before.campaign.session != passage.session:
                    # So that a session with nothing to tell still has its heading.
                    yield passage._replace(kind="heading")
                yield from self._tell(played, passage._replace(dice=[]))
            session = played.current.outcome.session
            for ended in [one for one in self._fights if one not in played.after.encounters]:
                yield self._sum_up(self._fights.pop(ended), _ENDS)
        yield from self._interrupt()

    def _tell(self, played: PlayedEntry, passage: Passage) -> Iterator[Passage]:
        fight = self._follow_fight(played, passage)
        if fight and fight.encounter.opened not in played.before.encounters:
            yield self._introduce(played, fight.encounter, passage)
            return
        befalls_someone = self._note_falls(played, fight)
        command = self._view.system.commands[passage.type]
        assert issubclass(command, Command)
        matters = not fight and (passage.result.get("success") is not None or passage.note)
        is_kept = {"always": True, "if_judged": matters, "never": False}[command.in_story]
        if is_kept or befalls_someone:
            yield passage

    def _follow_fight(self, played: PlayedEntry, passage: Passage) -> _Fight | None:
        """The encounter that the entry was played in, if the reader knows of it."""
        seen = {
            one.opened: one
            for world in (played.before, played.after)
            for one in self._view._replace(world=world).encounters
        }
        opened = played.current.latest.encounter
        if opened is None or opened not in seen:
            return None
        fight = self._fights.setdefault(opened, _Fight(seen[opened], passage))
        fight.encounter, fight.last = seen[opened], passage
        return fight

    def _note_falls(self, played: PlayedEntry, fight: _Fight | None) -> bool:
        """Whether someone fell or died, but for a fight's NPCs, who are told together."""
        before, after = (self._view._replace(world=one) for one in (played.before, played.after))
        touched = {one.was.id: None for one in played.transitions if isinstance(one.was, Character)}
        is_down, tells = self._view.system.is_down, False
        for id_ in touched:
            was, now = before.world.characters.get(id_), after.world.characters[id_]
            if was is None or id_ not in self._names:
                continue
            dies = _is_dead(after, now) and not _is_dead(before, was)
            if not (dies or (is_down(now) and not is_down(was))):
                continue
            if fight and after.as_known(now).kind == "npc":
                (fight.dead if dies else fight.fallen)[id_] = None
            else:
                tells = True
        return tells

    def _introduce(self, played: PlayedEntry, encounter: AnyEncounter, passage: Passage) -> Passage:
        cast = [played.after.characters[id_] for id_ in encounter.characters if id_ in self._names]
        pcs, npcs = (
            [self._names[one.id] for one in cast if self._view.as_known(one).kind == kind]
            for kind in ("pc", "npc")
        )
        told = _BEGINS.say(
            self._language, name=self._name(encounter), who=pcs or npcs, foes=pcs and npcs
        )
        return passage._replace(text=tidy(told))

    def _interrupt(self) -> Iterator[Passage]:
        """Fights that outlast a session, or the log, are summed up as far as they went."""
        yield from (self._sum_up(fight, _GOES_ON) for fight in self._fights.values())
        self._fights.clear()

    def _sum_up(self, fight: _Fight, sentence: Text) -> Passage:
        encounter, language = fight.encounter, self._language
        lines = [sentence.say(language, name=self._name(encounter), round=encounter.round)]
        fallen = [id_ for id_ in fight.fallen if id_ not in fight.dead]
        for text, ids in ((_FALL, fallen), (_DIE, list(fight.dead))):
            if ids:
                lines.append(text.say(language, who=[self._names[i] for i in ids], count=len(ids)))
        return fight.last._replace(
            text=tidy(" ".join(lines)), kind="round", character="", note="", result={}
        )

    def _name(self, encounter: AnyEncounter) -> str | None:
        return None if self._view.hides(encounter.visibility) else encounter.name


def _is_dead(view: WorldView, character: AnyCharacter) -> bool:
    retired_dead = character.dead and not view.hides(character.retirement_secret)
    return retired_dead or view.system.is_known_dead(character, view)
