"""Drafting the entries that speak of the log without changing the game."""

from __future__ import annotations

from domain.deciding import Form
from domain.errors import Forbidden, Invalid, Refused
from domain.events import CampaignCreated
from domain.facts import Event
from domain.history import wording
from domain.history.commands import Contest, Reveal
from domain.history.entries import CREATION, Logged, Sights
from domain.history.intents import existing
from domain.history.minutes import ContestOpened, EntriesRevealed, Rekeyed
from domain.history.records import uncovering
from domain.state import Json
from domain.text import Phrase, Text
from projections.audit_log import can_be_revealed, can_see
from projections.table_view import flat
from rouleau.service.drafts import Draft, disclosures, on_campaign
from rouleau.service.seats import GM_NAME, Visit

_UNSEEN = Text(
    fr="L'entrée {seq} est cachée : on ne conteste que ce que l'on voit.",
    en="Entry {seq} is hidden: you can only contest what you see.",
)
_NOTHING_HIDDEN = Text(
    fr="L'entrée {seq} ne cache rien qui puisse être révélé.",
    en="Entry {seq} hides nothing that can be revealed.",
)
_HIDDEN_REVEAL = Text(fr="Une révélation ne peut pas être cachée.", en="A reveal cannot be hidden.")


def draft_creation(visit: Visit, command: Json, house_rules: Json) -> Draft:
    campaign = visit.campaign
    created = CampaignCreated(campaign.name, campaign.system, campaign.language, house_rules)
    told = wording.CREATED(name=campaign.name, system=visit.system.title)
    return _remark(visit, {"type": CREATION} | command, told, on_campaign([created]))


def draft_rekey(visit: Visit, command: Json) -> Draft:
    # Every entry commits to a new secret, so this one has nothing more to do.
    return _remark(visit, command, wording.REKEYS(), on_campaign([Rekeyed()]))


def draft_contest(visit: Visit, contest: Contest) -> Draft:
    [target], author = existing(visit.journal, [contest.entry]), visit.seat.member.author
    if not can_see(target, author):
        raise Forbidden(_UNSEEN(seq=target.seq))
    hidden = contest.hidden or target.is_hidden
    secret = visit.present.seq + 1 if hidden else None
    opened = ContestOpened(target.seq, author, contest.reason, secret)
    who = wording.THE_GM if author.name == GM_NAME.say(visit.seat.language) else author.name
    told = wording.CONTESTS(who=who, entries=wording.entries([target.seq]), reason=contest.reason)
    draft = _remark(visit, contest.recorded(), told, on_campaign([opened]))
    if hidden:
        draft.audience, draft.hidden_with = "author", None if contest.hidden else target.seq
    return draft


def draft_reveal(visit: Visit, reveal: Reveal) -> Draft:
    if reveal.hidden:
        raise Invalid(_HIDDEN_REVEAL(), field="hidden")
    [target] = existing(visit.journal, [reveal.entry])
    uncovered = _with_followers(visit, target)
    if not uncovered:
        raise Refused(_NOTHING_HIDDEN(seq=target.seq))
    seqs = [logged.seq for logged in uncovered]
    told = wording.REVEALS(entries=wording.entries(seqs))
    events = on_campaign([EntriesRevealed(tuple(seqs))])
    draft = _remark(visit, reveal.recorded(), told, events, {"revealed": seqs})

    world = visit.present.world
    named = {id_: None for one in uncovered for id_ in one.latest.named if id_ in world.characters}
    draft.more_events += disclosures(visit.present.minutes, world, named)
    draft.uncovers = [uncovering(logged.entry) for logged in uncovered]
    return draft


def _with_followers(visit: Visit, target: Logged) -> list[Logged]:
    """The entry, and all that was hidden with it: its answers, contests and amendments."""
    found = [target]
    for logged in found:
        found += visit.journal.hidden_with(logged.seq)
    return sorted(filter(can_be_revealed, found), key=lambda logged: logged.seq)


def _remark(
    visit: Visit, command: Json, told: Phrase, events: list[Event], result: Json | None = None
) -> Draft:
    world = visit.present.world
    form = Form(command, {}, result or {}, world.campaign.session, told.say(visit.seat.language))
    shown = {
        "session": form.session,
        "command": command,
        "dice": {},
        "result": form.result,
        "events": [flat(event) for event in events],
        "text": form.text,
    }
    return Draft(
        form,
        Sights(shown),
        audience="author" if command.get("hidden") else "table",
        encounter=world.encounter.opened if world.encounter else None,
        more_events=events,
    )
