"""What a player is told when a match closes: now, or through a notice that waits for them."""

from collections.abc import Iterator
from dataclasses import dataclass

from daemon.config import plain
from daemon.core.model.phrases import Phrase, listing, painted, signed, typed
from daemon.core.model.player import Player
from daemon.core.model.records import Change, MatchRecord, Notice, Participant, shown
from daemon.core.model.storage import Settle, Settlement
from daemon.core.rating.outcomes import is_capped, score_against, verdict_for, weight_of
from daemon.core.state.outbox import Outbox
from daemon.core.state.seasons import Seasons
from daemon.core.state.settings import LiveSettings

_MAX_NAMED = 3


def opponents_of(match: MatchRecord, player: str) -> Phrase:
    if len(match.participants) == 2:
        one, other = match.participants
        return typed(other.name if one.player == player else one.name)
    [side] = [each.side for each in match.participants if each.player == player]
    return listing([each.name for each in match.participants if each.side != side], _MAX_NAMED)


def _summary(
    op: Settle, participant: Participant, is_late: bool
) -> Iterator[tuple[str, dict[str, object]]]:
    """Gives the keys and values of the lines. `is_late` means that it had been closed before."""
    match = op.match
    verdict = verdict_for(match, participant.side)
    values: dict[str, object] = {"opponents": opponents_of(match, participant.player)}
    if is_late and match.state == "finished":
        yield "result.corrected", {}
    if verdict == "resolved":
        values["chance"] = round(100 * score_against(match, participant.side, 1 - participant.side))
    elif verdict == "lost" and len(match.placings) > 2:
        verdict = "placed"
        values = {"place": match.placings[participant.side], "sides": len(match.placings)}
    yield f"result.{verdict}", values
    is_rated_duel = match.terms.rated and verdict != "voided" and len(match.position.score) == 2
    if is_rated_duel and (percent := round(100 * weight_of(match, 0, 1))) < 100:
        yield "result.discounted", {"percent": percent}
    if is_capped(match, participant.player, op.entries):
        yield "result.capped", {}
    if op.payouts:
        yield "result.coins", {"coins": op.payouts[participant.player], "stake": match.terms.stake}


@dataclass(frozen=True, slots=True)
class ResultView:
    settings: LiveSettings
    out: Outbox
    seasons: Seasons

    def announce(
        self, player: Player, op: Settle, part: Participant, settlement: Settlement, is_late: bool
    ) -> None:
        match, tell = op.match, self.out.tell
        kit = self.settings.match_label(match)(player.voice)
        for key, values in _summary(op, part, is_late):
            tell(player, key, kit=kit, **values)
        if match.state == "finished" and not is_late and player.id not in match.position.out:
            self.out.title(player, f"result.title.{verdict_for(match, part.side)}", kit)
        for change in settlement.changes:
            if change.player == player.id:
                self._tell_rating(player, match, kit, change)

    def _tell_rating(self, player: Player, match: MatchRecord, kit: str, change: Change) -> None:
        # A correction of an earlier season's match has that season's ratings, not today's.
        if change.after is None or match.season != self.seasons.number:
            return
        ladder, tell = self.settings.ladder, self.out.tell
        before = match.terms.starting_rating if change.before is None else change.before
        delta = signed(change.after - before)
        tell(player, "result.rating", kit=kit, rating=shown(change.after), change=delta)
        was, now = ladder.division(before), ladder.division(change.after)
        standing, rank = change.standing, painted(now.label)
        needed = self.settings.config.season.placement_matches
        if placing := self.settings.placement_progress(standing):
            tell(player, "result.placing", kit=kit, **placing)
        elif 1 < needed == standing.rated_matches and not standing.seeded:
            tell(player, "result.placed-in", kit=kit, rank=rank)
        elif now != was:
            key = "result.rank-up" if now.lowest > was.lowest else "result.rank-down"
            tell(player, key, kit=kit, rank=rank)

    def notices_for(
        self, op: Settle, part: Participant, is_late: bool, now: float
    ) -> Iterator[Notice]:
        match, player, voice = op.match, part.player, self.settings.owners_voice
        lines = list(_summary(op, part, is_late))
        for entry in op.entries:
            if entry.player == player and entry.delta is not None:
                values: dict[str, object] = {"change": signed(entry.delta), "kit_id": match.kit}
                lines.append(("result.rating-while-away", values))
        for index, (key, values) in enumerate(lines):
            texts = {name: str(it(voice) if callable(it) else it) for name, it in values.items()}
            texts["kit"] = plain(self.settings.match_label(match)(voice))
            yield Notice(f"{match.id}:{match.state}:{player}:{index}", player, now, key, texts)
