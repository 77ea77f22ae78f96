"""What the table calls a character: a disguise, and the hidden changes that wait for a reveal."""

from __future__ import annotations

from collections.abc import Container

from msgspec.structs import replace

from domain.character import Alias, AnyCharacter, AppearanceChanged
from domain.engine.context import AnyActor
from domain.errors import Invalid
from domain.language.text import Secret, Text
from domain.mechanics.former_rules import hidden_renames_show
from domain.visibility.markers import GM_ONLY

_NPCS_ONLY = Text(
    fr="Seul un PNJ porte un nom d'emprunt : retirez « known_as ».",
    en="Only an NPC has an assumed name: remove “known_as”.",
)
_RENAMED = Text(fr="{old} s'appelle désormais {who}.", en="{old} is now called {who}.")
_DISGUISED = Text(fr="{who} se fait désormais appeler {alias}.", en="{who} now goes by {alias}.")
_UNMASKED = Text(fr="{alias} est en réalité {who}.", en="{alias} is in fact {who}.")
_KNOWN_AS = Text(fr="Pour la table : {aliases}.", en="To the table: {aliases}.")


def change_appearance(
    actor: AnyActor,
    known_as: str | None,
    was: AnyCharacter | None = None,
    sent: Container[str] = (),
) -> None:
    """Call it once their name and kind are written. With no `was`, they have just been created.

    `sent` are the fields of the edit: an open one that gives a name settles what was waiting.
    """
    context, now = actor.context, actor.state
    if known_as and actor.is_pc:
        raise Invalid(_NPCS_ONLY(), field="known_as")
    aliases, npc_until = now.aliases, now.npc_until
    in_the_open = (Alias(known_as),) if known_as else ()
    if was is None:
        aliases = in_the_open
    elif context.hidden and (known_as or was.known_as or not hidden_renames_show(context)):
        old, new = was.known_as or was.name, known_as or now.name
        if new != old:
            aliases = (*(aliases or (Alias(old),)), Alias(new, context.seq))
        if now.kind != was.kind:
            npc_until = context.seq if actor.is_pc else None
    else:
        if known_as != was.known_as or ("known_as" if known_as else "name") in sent:
            aliases = in_the_open
        if "kind" in sent:
            npc_until = None
    if (known_as, aliases, npc_until) != (now.known_as, now.aliases, now.npc_until):
        actor.emit(AppearanceChanged(known_as, aliases, npc_until))


def tell_disguises(created: list[AnyActor]) -> None:
    """Reminds the GM of what the table calls those who have just been created."""
    if aliases := [one.state.known_as for one in created if one.state.known_as]:
        created[0].context.tell(_KNOWN_AS(aliases=Secret(aliases)))


def tell_names(actor: AnyActor, was: AnyCharacter) -> None:
    """Tells of a new name and of a disguise put on or taken off, if the edit made any."""
    context, now = actor.context, actor.state
    if now.name != was.name:
        behind_a_disguise = GM_ONLY if now.known_as or was.known_as else None
        context.tell(_RENAMED(old=Secret(was, behind_a_disguise), who=actor))
    if now.known_as and now.known_as != was.known_as:
        # The table may be meeting them only now.
        maybe_unknown = GM_ONLY if was.hidden else None
        context.tell(_DISGUISED(who=Secret(was, maybe_unknown), alias=now.known_as))
    elif was.known_as and not now.known_as:
        context.tell(_UNMASKED(alias=replace(was.phrase, name=was.known_as), who=actor))
