"""Drafting the entries that change the past."""

from __future__ import annotations

from msgspec.structs import replace

from domain.dice.fair import FairDice
from domain.dice.source import Faces
from domain.engine.commands import Policy, Request
from domain.engine.decide import Outcome, say
from domain.engine.events import StoredEvent
from domain.engine.parsing import Parsed
from domain.errors import Conflicting, Invalid, Refused
from domain.history import intents, wording
from domain.history.commands import Amend, Redo, Ruling, Undo
from domain.history.entries import RedactedViews, Revision
from domain.history.intents import Intent
from domain.history.planner import Change, OwnDiceNeeded, Plan, Planner, note_revision, version_of
from domain.history.replay import Replayed
from domain.json import Json
from domain.language.text import Text
from domain.visibility.decisions import (
    OUT_OF_SIGHT,
    once_revealed,
    redacted_view,
    redacted_views,
    views_of,
)
from domain.visibility.disclosures import ContestClosed, Disclosures
from infrastructure.moments import checkpoint_before
from projections.plans import dice_given, plan_view, unseen_entries
from rouleau.application.authorisation import read_request
from rouleau.application.commands.drafts import Draft, draft_of, npc_disclosures, on_campaign
from rouleau.application.principal import UnitOfWork

_CONFLICTS = Text(
    fr="Ce changement contredit {entries}. {first} Choisissez « cascade » ou « recompute ».",
    en="This change conflicts with {entries}. {first} Choose “cascade” or “recompute”.",
)
_CANNOT_STOP = Text(
    fr="Ce changement fait lancer des dés, et un dé lancé reste : choisissez « recompute » ou "
    "« cascade » plutôt que « stop ».",
    en="This change rolls dice, and a die once rolled stays: choose “recompute” or “cascade” "
    "rather than “stop”.",
)
_NOT_CONTESTED = Text(
    fr="Personne ne conteste l'entrée {seq}.", en="Nobody is contesting entry {seq}."
)


def changes_the_past(request: Request) -> bool:
    return isinstance(request, Undo | Redo | Amend | Ruling) or request.before is not None


class Reviser:
    """One change to the past, planned. With no `dealer` it is a preview, and draws nothing."""

    def __init__(self, uow: UnitOfWork, parsed: Parsed, fair_dice: FairDice | None) -> None:
        self.uow, self.request, self.fair_dice = uow, parsed.request, fair_dice
        self.present = uow.present
        self.intent = self._intent(parsed)
        targets = self.intent.targets
        self.about_hidden = bool(targets) and all(target.is_hidden for target in targets)
        self.hidden = self.request.hidden or self.about_hidden
        named = () if self.hidden else self.intent.named
        self.disclosed = npc_disclosures(self.present.minutes, self.present.world, named)
        self.veil = self.present.minutes.after(self.disclosed)
        self.policy: Policy = self.request.on_conflict or "stop"
        self.plan = self._plan()
        self.plan.hidden |= {target.seq for target in targets if target.is_hidden}

    def view(self, veil: Disclosures | None = None) -> Json:
        return plan_view(self.uow.system, self.present.world, self.plan, veil)

    def draft(self) -> Draft:
        plan, view = self.plan, self.view()
        if plan.conflicts and self.policy == "stop":
            entries = wording.entries([conflict.seq for conflict in plan.conflicts])
            raise Conflicting(
                _CONFLICTS(entries=entries, first=plan.conflicts[0].detail), plan=view
            )
        draft = self._slipped(plan.slipped, view) if plan.slipped else self._told(view)
        draft.revisions, draft.given_dice = tuple(plan.revisions), self._given_dice()
        draft.more_events = [*plan.revised(), *self.disclosed, *self._closed_contests()]
        return draft

    # Planning

    def _intent(self, parsed: Parsed) -> Intent:
        log, request = self.uow.journal, self.request
        if isinstance(request, Undo):
            return intents.to_undo(log, request)
        if isinstance(request, Redo):
            return intents.to_redo(log, request)
        if isinstance(request, Amend):
            return intents.to_amend(log, request, self._parse)
        if isinstance(request, Ruling):
            intents.existing(log, [request.entry])
            if all(contest.entry != request.entry for contest in self.present.minutes.contests):
                raise Refused(_NOT_CONTESTED(seq=request.entry))
            return intents.to_rule(log, request, self._parse)
        return intents.to_slip_in(log, parsed)

    def _parse(self, raw: Json, ids: tuple[str, ...]) -> Parsed:
        return read_request(self.uow.principal, self.present, raw, ids)

    def _plan(self) -> Plan:
        change = self.intent.change
        if change == Change():
            return Plan()
        anchors = (target.entry.position.anchor for target in self.intent.targets)
        anchor = min(anchors, default=change.slip_before)
        intents.require_reach(self.uow.journal, anchor)
        try:
            if self.intent.rerolls and self.policy == "stop":
                raise OwnDiceNeeded
            return self._walk(anchor)
        except OwnDiceNeeded:
            if self.request.on_conflict:
                raise Invalid(_CANNOT_STOP(), field="on_conflict") from None
        self.policy = "recompute"
        return self._walk(anchor)

    def _walk(self, anchor: int) -> Plan:
        journal, system = self.uow.journal, self.uow.system
        place, world = checkpoint_before(journal, system, anchor)
        planner = Planner(system, self.intent.change, self.policy, self.fair_dice, self._see)
        return planner.walk(world, journal.in_order_of_play(place))

    def _see(self, replayed: Replayed) -> RedactedViews:
        return redacted_views(replayed.parsed, replayed.decided, self.veil)

    # Drafting

    def _slipped(self, slipped: Replayed, view: Json) -> Draft:
        parsed, decided = slipped.parsed, slipped.decided
        draft = draft_of(parsed, decided, self.veil, [])
        draft.before, draft.plan = self.request.before, view
        if decided.outcome.command != slipped.asked:
            # It was put right unasked: the waivers belong in `now`, not in what was sent.
            own = Revision(
                decided.context.seq, draft.before or 0, version_of(slipped, draft.sights)
            )
            self.plan.revisions.append(own)
            note_revision(self.plan, own, ())
            draft.outcome = replace(decided.outcome, command=slipped.asked)

        def see(veil: Disclosures) -> Json:
            sight = redacted_view(parsed, decided, veil)
            sent = {
                name: value for name, value in sight["command"].items() if name in slipped.asked
            }
            dice = sight["dice"] | self._dice_seen(veil)
            return sight | {"command": sent, "dice": dice, "plan": self.view(veil)}

        draft.sights = views_of(see, self.veil, once_revealed(parsed, decided, self.veil))
        return draft

    def _told(self, view: Json) -> Draft:
        command, campaign = self.request.recorded(), self.present.world.campaign
        targets = [target.seq for target in self.intent.targets]

        def see(veil: Disclosures) -> Json:
            seen, unseen = self.view(veil), unseen_entries(self.plan, veil)
            # What an amendment changes shows in its entry's `now`, as far as the table may know.
            fields = {name: value for name, value in command.items() if name != "changes"}
            if fields.get("entries"):
                fields["entries"] = [seq for seq in fields["entries"] if seq not in unseen]
            return {
                "session": campaign.session,
                "command": fields,
                "dice": self._dice_seen(veil),
                "result": seen,
                "events": [],
                "text": self._text(seen, [seq for seq in targets if seq not in unseen]),
            }

        follows = targets[0] if self.about_hidden and not self.request.hidden else None
        lifted = self.veil.revealing([follows]) if follows else None
        encounter = self.present.world.encounter
        return Draft(
            Outcome(command, {}, view, campaign.session, self._text(view, targets)),
            views_of(see, self.veil, lifted),
            audience="author" if self.hidden else "table",
            hidden_with=follows,
            encounter=encounter.opened if encounter else None,
        )

    def _text(self, view: Json, targets: list[int]) -> str:
        lines = [self.intent.sentence(entries=wording.entries(targets))]
        if isinstance(self.request, Ruling):
            lines.insert(0, wording.RULES(reason=self.request.reason))
        language = self.uow.principal.language
        return say([*lines, *wording.consequences(view, targets)], language) or OUT_OF_SIGHT.say(
            language
        )

    def _given_dice(self) -> Faces:
        drawn = self.fair_dice.drawn if self.fair_dice else {}
        dice = {name: faces for name, faces in drawn.items() if "/" in name}
        if amend := self.intent.change.amend:
            entered = self.uow.system.read_dice(amend.entered)
            version = self.plan.revisions[0].version
            used = version.outcome.dice if version else {}
            dice |= {f"{amend.seq}/{name}": used[name] for name in entered if name in used}
        return dice

    def _dice_seen(self, veil: Disclosures) -> Json:
        return dice_given(self._given_dice(), self.present.world, self.plan, veil)

    def _closed_contests(self) -> list[StoredEvent]:
        settled = {
            *self.plan.undone,
            *([self.request.entry] if isinstance(self.request, Ruling) else []),
        }
        contested = {contest.entry for contest in self.present.minutes.contests}
        return on_campaign(ContestClosed(seq) for seq in sorted(settled & contested))
