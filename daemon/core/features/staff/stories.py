"""Tells the story of one match, for staff who answer a complaint about it."""

from collections.abc import Iterator
from dataclasses import dataclass

from daemon.core.features.staff.actions import Contender, ExplainMatch, MatchStory
from daemon.core.features.staff.requests import ReadResult, Share, StoredResult
from daemon.core.lobby.admin import Caller
from daemon.core.match.matches import Matches
from daemon.core.model.phrases import Phrase, duration, joined, phrase, signed
from daemon.core.model.records import MatchRecord, Participant, shown
from daemon.core.rating import outcomes
from daemon.core.rating.models import newcomer_factor, points_per_skill, strength, win_chance
from daemon.core.state.env import Env

_UNKNOWN = phrase("story.unknown")
_BASES = {
    ("rating", "rating"): "story.by-rating",
    ("rating", "skill"): "story.by-skill",
    ("skill", "skill"): "story.by-skills",
}


def _seat(match: MatchRecord, index: int, share: Share | None) -> Contender:
    each, terms, skill = match.participants[index], match.terms, None
    if each.skill:
        points = points_per_skill(terms.model, terms.rounds_to_win)
        rating = each.rating if terms.rated else None
        skill = strength(terms.starting_rating, points, each.skill, rating)
    return Contender(
        *(each.player, each.name, each.side),
        wait=match.waits[index] if match.waits else None,
        ping=each.ping,
        rating=each.rating,
        skill=skill,
        rating_change=share.delta if share else None,
        coins=share.coins if share else 0,
    )


def _about(match: MatchRecord, each: Participant, seat: Contender) -> Iterator[Phrase]:
    yield phrase(
        "story.player",
        player=seat.name,
        wait=_UNKNOWN if seat.wait is None else duration(seat.wait),
        ping=_UNKNOWN if seat.ping is None else f"{seat.ping} ms",
        rating=shown(seat.rating),
        skill=_UNKNOWN if seat.skill is None else shown(seat.skill),
    )
    verdict, stake = outcomes.verdict_for(match, each.side), match.terms.stake
    if verdict == "voided":  # So is a match that is still open.
        return
    if seat.rating_change is not None:
        result = phrase(f"story.result.{verdict}")
        yield phrase("story.change", result=result, change=signed(seat.rating_change))
        yield from _reasons(match, each)
    if stake:
        yield phrase("story.coins", stake=stake, coins=stake + seat.coins)


def _reasons(match: MatchRecord, each: Participant) -> Iterator[Phrase]:
    sides, terms, side = outcomes.sides_of(match), match.terms, each.side
    if len(sides) > 2:
        yield phrase("story.by-field", count=len(sides) - 1)
    else:
        other = 1 - side
        measures = outcomes.compared_by(match, side, other)
        own, theirs = (
            outcomes.mean_strength(terms, it) if measure == "skill" else outcomes.mean_rating(it)
            for measure, it in zip(measures, (sides[side], sides[other]), strict=True)
        )
        percent = round(100 * win_chance(terms, own - theirs))
        yield phrase(_BASES[measures], own=shown(own), other=shown(theirs), percent=percent)
        if match.state == "resolved":
            scored = outcomes.score_against(match, side, other)
            yield phrase("story.scored", percent=round(100 * scored))
        if (weight := round(100 * outcomes.weight_of(match, side, other))) < 100:
            yield phrase("story.rematch", percent=weight)
    if outcomes.is_capped(match, each.player):
        yield phrase("story.capped")
    if (factor := round(newcomer_factor(terms, each.experience), 2)) != 1:
        yield phrase("story.newcomer", factor=f"{factor:g}")


@dataclass(frozen=True, slots=True)
class Stories:
    env: Env
    matches: Matches

    def explain(self, caller: Caller, command: ExplainMatch) -> None:
        def read(result: StoredResult | None) -> None:
            if result is None:
                caller.fail("unknown", "unknown-match", match=command.match)
            else:
                self._tell(caller, result.match, {it.player: it for it in result.shares})

        if match := self.matches.live(command.match):
            self._tell(caller, match.record, {})
        else:
            self.env.store.ask(ReadResult(command.match), read, failed=caller.not_stored)

    def _tell(self, caller: Caller, match: MatchRecord, shares: dict[str, Share]) -> None:
        kit, state = self.env.settings.match_label(match), phrase(f"story.state.{match.state}")
        facts = {"match": match.id, "season": match.season, "server": match.server or _UNKNOWN}
        lines = [phrase("story.heading", kit=kit, state=state, **facts)]
        seats = [_seat(match, n, shares.get(it.player)) for n, it in enumerate(match.participants)]
        for each, seat in zip(match.participants, seats, strict=True):
            lines += _about(match, each, seat)
        if not match.terms.rated:
            lines.append(phrase("story.unrated"))
        if match.one_address:
            lines.append(phrase("story.one-address"))
        caller.reply("done", joined(lines), MatchStory(tuple(seats)))
