"""Sends or previews one command, and prints its entry, its plan and the ways to go on."""

from __future__ import annotations

from contextlib import suppress
from typing import Final

import typer

from domain.engine.verdicts import JudgedCommand
from domain.errors import Conflicting, Problem, Refused
from domain.history import wording as history
from domain.history.commands import Decision
from domain.json import Json
from domain.language.text import Text
from rouleau.application.commands import playing
from rouleau.application.principal import Principal
from rouleau.application.queries import planning, previews, reading
from rouleau.application.queries.planning import PlannedChange
from rouleau.cli.entries import character_names, entries_block
from rouleau.cli.plans import plan_blocks, plan_of, plan_summary
from rouleau.cli.retyping import command_line, retyped
from rouleau.cli.streams import as_json, print_json
from rouleau.cli.terminal import heading, show, show_whole, styled
from rouleau.formats.formatter import Formatter

_ACCEPTED = Text(
    fr="Aperçu : cette commande serait acceptée. Rien n'est enregistré.",
    en="Preview: this command would be accepted. Nothing is recorded.",
)
_REVEALS = Text(fr="La table découvrirait {who}.", en="It would show {who} to the table.")
_PREVIEW = Text(fr="Aperçu : rien n'est enregistré.", en="Preview: nothing is recorded.")
_CONFLICTS = Text(fr="En conflit : {entries}.", en="In conflict: {entries}.")
_IF_KEPT = Text(
    fr="Voici ce qui arriverait en préservant le récit.",
    en="Here is what keeping the story would do.",
)
_POLICIES: Final = {
    "keep": Text(fr="Préserver le récit", en="Keep the story"),
    "cascade": Text(fr="Annuler aussi les entrées en conflit", en="Undo those in conflict too"),
    "recompute": Text(fr="Les décider à nouveau", en="Decide them again"),
}
_CHOOSE = Text(fr="Pour continuer, au choix :", en="To go on, choose one:")
_ONE_BY_ONE = Text(
    fr="Ajoutez --preview pour voir un plan, ou --choice {seq}=cascade pour traiter une entrée "
    "à part.",
    en="Add --preview to see a plan, or --choice {seq}=cascade to treat one entry apart.",
)
_RESTORE_AS_TOLD = Text(
    fr="Pour rétablir malgré tout ce qui a été raconté :",
    en="To restore what was told all the same:",
)
_WOULD_FLIP = Text(
    fr="Le verdict de l'entrée {seq} elle-même changerait. Pour le garder :",
    en="Entry {seq}'s own verdict would change. To keep it:",
)
_FLIPPED = Text(
    fr="Le verdict de l'entrée {seq} elle-même a changé. Pour le retrouver :",
    en="Entry {seq}'s own verdict has changed. To have it back:",
)


def send(
    context: typer.Context, principal: Principal, command: Json, preview: bool, json: bool
) -> None:
    if json:
        print_json((previews.preview if preview else playing.play)(principal, command))
    elif preview:
        _Sender(context, principal, command).preview()
    else:
        _Sender(context, principal, command).play()


class _Sender:
    def __init__(self, context: typer.Context, principal: Principal, command: Json) -> None:
        self.context, self.principal, self.command = context, principal, command
        # Read first, since undoing a character's creation takes their name away.
        self.names = character_names(principal)
        self.say = Formatter(principal.language, principal.system, self.names.get)
        self.amended = self._amended()

    def play(self) -> None:
        try:
            entry = playing.play(self.principal, self.command)
        except Conflicting as refusal:
            self._offer_policies(refusal.extra["plan"])
            show("")
            raise
        except Refused:
            if self.command["type"] == "redo" and self._foresee(on_conflict="keep"):
                self._offer(self.say(_RESTORE_AS_TOLD), self._retyped(on_conflict="keep"))
            raise
        self.names |= character_names(self.principal)
        show(entries_block(self.say, [entry]))
        if plan := plan_of(entry):
            show(*plan_blocks(self.principal, self.say, plan, {}))
            self._offer_former_verdict(plan)

    def preview(self) -> None:
        answer = previews.preview(self.principal, self.command)
        plan = answer["result"]
        show(styled(self.say(_PREVIEW if plan else _ACCEPTED), "yellow"))
        if met := [self.names[id_] for id_ in answer["reveals"]]:
            show(styled(self.say(_REVEALS, who=met), "bold yellow"))
        if plan and self._unsettled(plan):
            self._offer_policies(plan)
        elif plan:
            self._show_foreseen(planning.plan_change(self.principal, self.command))
            self._offer_own_verdict(plan)

    # Conflicts

    def _unsettled(self, plan: Json) -> list[int]:
        """The entries in conflict for which nothing was chosen."""
        if self.command.get("on_conflict") not in (None, "stop") or plan.get("partial"):
            return []
        chosen = {*map(int, self.command.get("choices", ())), *plan["kept"]}
        return [one["seq"] for one in plan["conflicts"] if one["seq"] not in chosen]

    def _offer_policies(self, stopped: Json) -> None:
        say, seqs = self.say, self._unsettled(stopped)
        foreseen = {policy: self._foresee(on_conflict=policy) for policy in _POLICIES}
        show(styled(say(_CONFLICTS, entries=history.entries(seqs)), "red"))
        if kept := foreseen["keep"]:
            show(say(_IF_KEPT))
            self._show_foreseen(kept)
        show("", styled(say(_CHOOSE), "bold"))
        for policy, planned in foreseen.items():
            if planned:
                show(heading(f"  {say(_POLICIES[policy])}", plan_summary(say, planned.plan)))
                show_whole(f"    {self._retyped(on_conflict=policy)}")
        show(styled(say(_ONE_BY_ONE, seq=min(seqs, default=None)), "dim"))
        self._offer_own_verdict(stopped)

    # An amended entry's own verdict

    def _amended(self) -> Json | None:
        """The entry to amend, as it counts so far. None for a reroll, which is meant to flip."""
        command = self.command
        rerolls = command.get("reroll") or Decision.named(str(command.get("decision"))) == "reroll"
        changes = command.get("changes")
        sets_verdict = isinstance(changes, dict) and "verdict" in changes
        if type(command.get("entry")) is int and not (rerolls or sets_verdict):
            with suppress(Problem):
                return reading.as_it_counts(reading.entry(self.principal, command["entry"]))
        return None

    def _offer_own_verdict(self, plan: Json) -> None:
        if not self.amended or (seq := self.amended["seq"]) not in plan["flipped"]:
            return
        choices = self.command.get("choices", {}) | {str(seq): "keep"}
        kept = self._foresee(choices=choices)
        if kept and seq not in kept.plan["flipped"]:
            line = self._retyped(choices=[f"{key}={choice}" for key, choice in choices.items()])
            self._offer(self.say(_WOULD_FLIP, seq=seq), line)

    def _offer_former_verdict(self, plan: Json) -> None:
        if not self.amended or (seq := self.amended["seq"]) not in plan["flipped"]:
            return
        model = self.principal.system.commands[self.amended["type"]]
        if not issubclass(model, JudgedCommand):
            return
        verdict = model.verdict_to_impose(self.amended["result"])
        mending = {"type": "amend", "entry": seq, "changes": {"verdict": verdict}}
        with suppress(Problem):
            if seq in previews.preview(self.principal, mending)["result"]["flipped"]:
                written = verdict["outcome"] if len(verdict) == 1 else as_json(verdict)
                typed = self.context.params
                arguments = [typed["campaign"], str(seq), f"verdict={written or 'null'}"]
                flags = ["--db", typed["db"]] if typed["db"] else []
                self._offer(self.say(_FLIPPED, seq=seq), command_line("amend", arguments, flags))

    # Shared steps

    def _foresee(self, **fields: object) -> PlannedChange | None:
        """The change with those fields, unless it would be refused."""
        try:
            return planning.plan_change(self.principal, self.command | fields)
        except Problem:
            return None

    def _show_foreseen(self, planned: PlannedChange) -> None:
        retold = {seq: now["text"] for seq, now in planned.retold.items()}
        show(*plan_blocks(self.principal, self.say, planned.plan, retold))

    def _retyped(self, **changes: object) -> str:
        return retyped(self.context, preview=False, **changes)

    def _offer(self, sentence: str, line: str) -> None:
        show("", styled(sentence, "yellow"))
        show_whole(f"    {line}")
