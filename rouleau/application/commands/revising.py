"""Drafting the entries that change the past."""

from __future__ import annotations

from msgspec.structs import replace

from domain.dice.fair import FairDice
from domain.dice.source import Faces
from domain.engine.commands import Policy, Request
from domain.engine.decide import Outcome, say
from domain.engine.parsing import Parsed
from domain.errors import Conflicting, Invalid, Refused, UnknownName
from domain.history import intents, wording
from domain.history.commands import Amend, Redo, Ruling, Undo
from domain.history.entries import RedactedViews, Revision
from domain.history.intents import Intent
from domain.history.plan import HistoryChange, Plan, revised_outcome
from domain.history.planner import ChoiceNeedsDie, OwnDiceNeeded, Planner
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
from infrastructure.readmodels.kept_entries import FOR_A_CHANGE
from projections.sheets.plans import dice_given, plan_view, unseen_entries
from rouleau.application.authorisation import read_request
from rouleau.application.commands.drafts import Draft, draft_decision, npcs_met, on_campaign
from rouleau.application.unit_of_work import UnitOfWork

_CONFLICTS = Text(
    fr="Ce changement contredit {entries}. {first} Choisissez « keep », « cascade » ou "
    "« recompute ».",
    en="This change conflicts with {entries}. {first} Choose “keep”, “cascade” or “recompute”.",
)
_CHOICE_NEEDS_DIE = Text(
    fr="Le choix fait pour l'entrée {seq} fait lancer un dé, et un dé lancé reste : donnez aussi à "
    "« on_conflict » une autre valeur que « stop ».",
    en="The choice for entry {seq} rolls a die, and a die once rolled stays: give “on_conflict” "
    "another value than “stop” too.",
)
_CANNOT_STOP = Text(
    fr="Ce changement fait lancer des dés, et un dé lancé reste : choisissez « keep », "
    "« recompute » ou « cascade » plutôt que « stop ».",
    en="This change rolls dice, and a die once rolled stays: choose “keep”, “recompute” or "
    "“cascade” rather than “stop”.",
)
_NOT_CONTESTED = Text(
    fr="Personne ne conteste l'entrée {seq}.", en="Nobody is contesting entry {seq}."
)


def changes_the_past(request: Request) -> bool:
    return isinstance(request, Undo | Redo | Amend | Ruling) or request.before is not None


class Reviser:
    """One change to the past, planned. With no `fair_dice` it is a preview, and draws nothing."""

    def __init__(self, uow: UnitOfWork, parsed: Parsed, fair_dice: FairDice | None) -> None:
        self.uow, self.request, self.fair_dice = uow, parsed.request, fair_dice
        self.present = uow.present
        self.intent = self._intent(parsed)
        targets = self.intent.targets
        self.about_hidden = bool(targets) and all(target.is_hidden for target in targets)
        self.hidden = self.request.is_hidden or self.about_hidden
        named = () if self.hidden else self.intent.named
        self.disclosed = npcs_met(self.present.disclosures, self.present.world, named)
        self.disclosures = self.present.disclosures.after(self.disclosed)
        self.policy: Policy = self.request.on_conflict or "stop"
        self.plan = self._plan()
        if self.plan.slipped and not self.hidden:
            # Only deciding it tells whom a prepared encounter brings in.
            also = self.plan.slipped.decided.context.also_named
            met = npcs_met(self.disclosures, self.plan.slipped.decided.context.world, also)
            self.disclosed, self.disclosures = self.disclosed + met, self.disclosures.after(met)
        self.plan.hidden |= {target.seq for target in targets if target.is_hidden}

    def view(self, disclosures: Disclosures | None = None) -> Json:
        return plan_view(self.uow.system, self.present.world, self.plan, disclosures)

    def draft(self) -> Draft:
        plan, view = self.plan, self.view()
        if plan.unsettled:
            entries = wording.entries([conflict.seq for conflict in plan.unsettled])
            raise Conflicting(_CONFLICTS(entries=entries, first=plan.unsettled[0].why), plan=view)
        draft = self._slipped(plan.slipped, view) if plan.slipped else self._told(view)
        draft.revisions, draft.given_dice = tuple(plan.revisions), self._given_dice()
        draft.events += [*plan.events(), *on_campaign([*self.disclosed, *self._closed_contests()])]
        return draft

    # Planning

    def _intent(self, parsed: Parsed) -> Intent:
        log, request = self.uow.log, self.request
        if isinstance(request, Undo):
            return intents.to_undo(log, request)
        if isinstance(request, Redo):
            return intents.to_redo(log, request)
        if isinstance(request, Amend):
            return intents.to_amend(log, request, self._parse)
        if isinstance(request, Ruling):
            intents.existing(log, [request.entry])
            if all(contest.entry != request.entry for contest in self.present.disclosures.contests):
                raise Refused(_NOT_CONTESTED(seq=request.entry))
            return intents.to_rule(log, request, self._parse)
        return intents.to_slip_in(log, parsed)

    def _parse(self, raw: Json, ids: tuple[str, ...]) -> Parsed:
        return read_request(self.uow.principal, self.present, raw, ids)

    def _plan(self) -> Plan:
        change, latest = self.intent.change, max(self.request.choices, default=0)
        if latest > self.present.seq:
            raise UnknownName(wording.no_entry(latest, self.present.seq), field="choices")
        if change == HistoryChange():
            return Plan()
        anchors = (target.entry.anchor for target in self.intent.targets)
        anchor = min(anchors, default=change.slip_before)
        intents.require_reach(self.uow.log, anchor)
        try:
            if self.intent.rerolls and self.policy == "stop":
                raise OwnDiceNeeded
            return self._walk(anchor)
        except ChoiceNeedsDie as need:
            raise Invalid(_CHOICE_NEEDS_DIE(seq=need.args[0]), field="choices") from None
        except OwnDiceNeeded:
            if self.request.on_conflict:
                raise Invalid(_CANNOT_STOP(), field="on_conflict") from None
        self.policy = "recompute"
        return self._walk(anchor)

    def _walk(self, anchor: int) -> Plan:
        log, system = self.uow.log, self.uow.system
        log.kept.room = FOR_A_CHANGE
        position, world = self.uow.snapshots.corrected_before(anchor, self.present.world)
        planner = Planner(
            system,
            self.intent.change,
            self.policy,
            self.request.choices,
            self.fair_dice,
            self._redact,
        )
        # An entry may be slipped in before any other, even one that is not play.
        entries = log.in_order_of_play(position, play_only=not self.intent.change.slip)
        return planner.walk(world, entries)

    def _redact(self, replayed: Replayed) -> RedactedViews:
        return redacted_views(replayed.parsed, replayed.decided, self.disclosures)

    # Drafting

    def _slipped(self, slipped: Replayed, view: Json) -> Draft:
        parsed, decided = slipped.parsed, slipped.decided
        draft = draft_decision(parsed, decided, self.disclosures)
        draft.before, draft.plan = self.request.before, view
        draft.events, draft.world = list(decided.context.events), None
        if decided.outcome.command != slipped.asked:
            # It was put right unasked: the waivers belong in `now`, not in what was sent.
            own = Revision(
                decided.context.seq, draft.before or 0, revised_outcome(slipped, draft.views)
            )
            self.plan.add(own, ())
            draft.outcome = replace(decided.outcome, command=slipped.asked)

        def see(disclosures: Disclosures) -> Json:
            view = redacted_view(parsed, decided, disclosures)
            sent = {name: value for name, value in view["command"].items() if name in slipped.asked}
            dice = view["dice"] | self._dice_seen(disclosures)
            return view | {"command": sent, "dice": dice, "plan": self.view(disclosures)}

        draft.views = views_of(
            see, self.disclosures, once_revealed(parsed, decided, self.disclosures)
        )
        return draft

    def _told(self, view: Json) -> Draft:
        command, campaign = self.request.recorded(), self.present.world.campaign
        targets = [target.seq for target in self.intent.targets]

        def see(disclosures: Disclosures) -> Json:
            seen, unseen = self.view(disclosures), unseen_entries(self.plan, disclosures)
            # What an amendment changes shows in its entry's `now`, as far as the table may know.
            fields = {name: value for name, value in command.items() if name != "changes"}
            if fields.get("entries"):
                fields["entries"] = [seq for seq in fields["entries"] if seq not in unseen]
            return {
                "session": campaign.session,
                "command": fields,
                "dice": self._dice_seen(disclosures),
                "result": seen,
                "events": [],
                "text": self._text(seen, [seq for seq in targets if seq not in unseen]),
            }

        follows = targets[0] if self.about_hidden and not self.request.hidden else None
        revealed = self.disclosures.revealing([follows]) if follows else None
        encounter = self.present.world.encounter
        return Draft(
            Outcome(command, {}, view, campaign.session, self._text(view, targets)),
            views_of(see, self.disclosures, revealed),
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
            revised = self.plan.revisions[0].revised
            used = revised.outcome.dice if revised else {}
            dice |= {f"{amend.seq}/{name}": used[name] for name in entered if name in used}
        return dice

    def _dice_seen(self, disclosures: Disclosures) -> Json:
        return dice_given(self._given_dice(), self.present.world, self.plan, disclosures)

    def _closed_contests(self) -> list[ContestClosed]:
        settled = {
            *self.plan.undone,
            *([self.request.entry] if isinstance(self.request, Ruling) else []),
        }
        contested = {contest.entry for contest in self.present.disclosures.contests}
        return [ContestClosed(seq) for seq in sorted(settled & contested)]
