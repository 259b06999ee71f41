"""Shows what an action would do, and holds it to that when it is confirmed.

A preview comes with a seal, which is a hash of the command and of all that the preview showed. A
command that brings a seal goes ahead only if its own forecast has the same one.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from hashlib import sha256

import msgspec
from msgspec.structs import replace

from daemon.config import plain
from daemon.core.features.staff.requests import ChangePlan
from daemon.core.lobby.admin import Caller
from daemon.core.model.admin import AdminOutcome, Effect, Preview, Previewed
from daemon.core.model.phrases import Phrase, joined, listing, phrase, signed

_SEAL_LENGTH = 12
_ROWS_IN_CHAT, _ROWS_ELSEWHERE = 10, 200


def _changes(effect: Effect) -> Iterator[Phrase]:
    if effect.chance is not None:
        yield phrase("preview.chance", percent=round(100 * effect.chance))
    if effect.rating_change is not None:
        yield phrase("preview.rating", change=signed(effect.rating_change))
    if effect.past_change is not None:
        yield phrase("preview.past-rating", change=signed(effect.past_change))
    if effect.coins:
        yield phrase("preview.coins", change=f"{effect.coins:+}")
    if effect.debt:
        yield phrase("preview.debt", coins=effect.debt)


def _as_shown(effect: Effect) -> object:
    changes = (it and signed(it) for it in (effect.rating_change, effect.past_change))
    chance = effect.chance and round(100 * effect.chance)
    return effect.player, effect.kit, chance, *changes, effect.coins, effect.debt


@dataclass(frozen=True, slots=True)
class Forecast:
    """What one caller's command would do now."""

    caller: Caller
    command: Previewed
    sentences: Sequence[Phrase]
    plan: ChangePlan = field(default_factory=ChangePlan)
    basis: object = None
    """Whatever else the sentences depend on, and which must not change before it is confirmed."""
    stake: int = 0

    def may_proceed(self) -> bool:
        """If the command is a dry run or its seal is stale, this answers with the preview."""
        command = self.command
        if not (command.dry_run or command.seal):
            return True
        seal = self._seal()
        if command.dry_run:
            self._reply("done", phrase("preview.heading"), self.sentences, seal)
        elif command.seal != seal:
            self._reply("stale", phrase("preview.stale"), self.sentences, seal)
        return not command.dry_run and command.seal == seal

    def answer(self, *sentences: Phrase) -> None:
        """Says that it was done, and who got what."""
        self._reply("done", None, sentences, seal="")

    def _seal(self) -> str:
        asked, plan = replace(self.command, dry_run=False, seal=None), self.plan
        effects = sorted(map(_as_shown, plan.effects), key=str)
        facts = asked.declared.name, asked, plan.matches, plan.past_seasons, effects, self.basis
        return sha256(msgspec.json.encode(facts)).hexdigest()[:_SEAL_LENGTH]

    def _reply(
        self, outcome: AdminOutcome, heading: Phrase | None, sentences: Sequence[Phrase], seal: str
    ) -> None:
        plan, lines = self.plan, list(sentences)
        if plan.past_seasons:
            lines.append(phrase("preview.past-season", season=listing(map(str, plan.past_seasons))))
        summary = plain(joined(lines)(self.caller.env.settings.owners_voice))
        preview = Preview(
            summary, seal, plan.effects, len(plan.matches), plan.past_seasons, self.stake
        )
        text = joined([*filter(None, [heading]), *lines, *self._rows()])
        self.caller.reply(outcome, text, preview)

    def _rows(self) -> Iterator[Phrase]:
        most, effects = _ROWS_IN_CHAT if self.caller.player else _ROWS_ELSEWHERE, self.plan.effects
        for effect in effects[:most]:
            kit = self.caller.env.settings.kit_label(effect.kit)
            changes = listing(list(_changes(effect)) or [phrase("preview.no-change")])
            yield phrase("preview.row", player=effect.name, kit=kit, changes=changes)
        if len(effects) > most:
            yield phrase("preview.more", count=len(effects) - most)
