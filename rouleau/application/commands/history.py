"""Drafts the entries that decide no rule: the creation, contests, reveals, rekeys, redactions."""

from __future__ import annotations

from collections.abc import Collection

from msgspec.structs import replace

from domain.campaign import CAMPAIGN, CampaignCreated
from domain.engine.decide import Outcome
from domain.engine.events import DomainEvent, StoredEvent
from domain.errors import Forbidden, Invalid, Refused
from domain.history import wording
from domain.history.commands import Contest, Reveal
from domain.history.entries import CREATION, REDACTION, CurrentEntry, RedactedViews
from domain.history.intents import existing
from domain.history.records import uncovering
from domain.json import Json
from domain.language.text import BLANK, Phrase, Text
from domain.preparation import PREPARATION_TYPES
from domain.redaction.tracing import Scope
from domain.visibility.decisions import event_view
from domain.visibility.disclosures import ContestOpened, EntriesRevealed, Redacted, Rekeyed
from projections.audit_log.views import can_be_revealed, can_see
from rouleau.application.commands.drafts import Draft, npcs_met, on_campaign
from rouleau.application.principal import GM_NAME
from rouleau.application.unit_of_work import UnitOfWork

MOST_CONTESTS = 50
"""Open at once, from one member."""

_TOO_MANY_CONTESTS = Text(
    fr="Un membre a au plus {most} contestations en attente : le MJ doit d'abord en trancher.",
    en="A member has at most {most} open contests: the GM must rule on some first.",
)
_UNSEEN = Text(
    fr="L'entrée {seq} est cachée : on ne conteste que ce que l'on voit.",
    en="Entry {seq} is hidden: you can only contest what you see.",
)
_NOTHING_HIDDEN = Text(
    fr="L'entrée {seq} ne cache rien qui puisse être révélé.",
    en="Entry {seq} hides nothing that can be revealed.",
)
_PREPARATION = Text(
    fr="L'entrée {seq} fait partie de la préparation du MJ, qui ne se révèle pas.",
    en="Entry {seq} is part of the GM's preparation, which is never revealed.",
)
_HIDDEN_REVEAL = Text(fr="Une révélation ne peut pas être cachée.", en="A reveal cannot be hidden.")


def draft_creation(uow: UnitOfWork, command: Json, house_rules: Json) -> Draft:
    campaign = uow.campaign
    created = CampaignCreated(campaign.name, campaign.system, campaign.language, house_rules)
    told = wording.CREATED(name=campaign.name, system=uow.system.title)
    return _draft(uow, {"type": CREATION} | command, told, created)


def draft_rekey(uow: UnitOfWork, command: Json) -> Draft:
    # Every entry commits to a new secret, so this one has nothing more to do.
    return _draft(uow, command, wording.REKEYS(), Rekeyed())


def draft_contest(uow: UnitOfWork, contest: Contest) -> Draft:
    [target], author = existing(uow.log, [contest.entry]), uow.author
    if not can_see(target, uow.principal.member):
        raise Forbidden(_UNSEEN(seq=target.seq))
    own = {one.entry for one in uow.present.disclosures.contests if one.by.id == author.id}
    if len(own) >= MOST_CONTESTS and target.seq not in own:
        raise Refused(_TOO_MANY_CONTESTS(most=MOST_CONTESTS))
    hidden = contest.hidden or target.is_hidden
    secret = uow.present.seq + 1 if hidden else None
    opened = ContestOpened(target.seq, author, contest.reason, secret)
    who = wording.THE_GM if author.name == GM_NAME.say(uow.principal.language) else author.name
    told = wording.CONTESTS(who=who, entries=wording.entries([target.seq]), reason=contest.reason)
    draft = _draft(uow, contest.recorded(), told, opened)
    if hidden:
        draft.audience, draft.hidden_with = "author", None if contest.hidden else target.seq
    return draft


def draft_reveal(uow: UnitOfWork, reveal: Reveal) -> Draft:
    if reveal.hidden:
        raise Invalid(_HIDDEN_REVEAL(), field="hidden")
    [target] = existing(uow.log, [reveal.entry])
    if target.entry.type in PREPARATION_TYPES:
        raise Refused(_PREPARATION(seq=target.seq))
    uncovered = hidden_together(uow, target)
    if not uncovered:
        raise Refused(_NOTHING_HIDDEN(seq=target.seq))
    seqs = [current.seq for current in uncovered]
    told = wording.REVEALS(entries=wording.entries(seqs))
    event = EntriesRevealed(tuple(seqs))
    draft = _draft(uow, reveal.recorded(), told, event, {"revealed": seqs})

    world = uow.present.world
    named = {id_: None for one in uncovered for id_ in one.latest.named if id_ in world.characters}
    named |= {
        id_: None
        for id_, one in world.characters.items()
        if one.created in seqs and one.hidden_changes
    }
    draft.events += on_campaign(npcs_met(uow.present.disclosures, world, named))
    draft.uncovers = [uncovering(current.entry) for current in uncovered]
    return draft


def draft_redaction(uow: UnitOfWork, scope: Scope, changed: list[int], seen: list[int]) -> Draft:
    """`changed` are the entries that it blanks, and `seen` those where the table can tell."""
    sentence = wording.REDACTS_MEMBER if scope.member else wording.REDACTS

    def told(asked: Collection[int], seqs: list[int]) -> Draft:
        command: Json = {"member": scope.member} if scope.member else {"entries": sorted(asked)}
        phrase, event = sentence(entries=wording.entries(seqs)), Redacted(scope.member)
        return _draft(uow, {"type": REDACTION} | command, phrase, event, {"entries": seqs})

    draft = told(scope.entries, changed)
    draft.views = told(scope.entries.intersection(seen), seen).views
    if scope.member == uow.author.id:
        draft.by = replace(uow.author, name=BLANK)
    return draft


def hidden_together(uow: UnitOfWork, target: CurrentEntry) -> list[CurrentEntry]:
    """The entry, and all that was hidden with it: its answers, contests and amendments."""
    found = [target]
    for current in found:
        found += uow.log.hidden_with(current.seq)
    return sorted(filter(can_be_revealed, found), key=lambda current: current.seq)


def _draft(
    uow: UnitOfWork,
    command: Json,
    told: Phrase,
    event: DomainEvent,
    result: Json | None = None,
) -> Draft:
    world = uow.present.world
    outcome = Outcome(
        command, {}, result or {}, world.campaign.session, told.say(uow.principal.language)
    )
    shown = {
        "session": outcome.session,
        "command": command,
        "dice": {},
        "result": outcome.result,
        "events": [event_view(StoredEvent.of(CAMPAIGN, event))],
        "text": outcome.text,
    }
    return Draft(
        outcome,
        RedactedViews(shown),
        audience="author" if command.get("hidden") else "table",
        encounter=world.encounter.opened if world.encounter else None,
        events=on_campaign([event]),
    )
