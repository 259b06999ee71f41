"""What a closed match adds to each of its players' ratings and counts."""

from collections.abc import Iterable, Iterator

from daemon.core.model.records import Entry, MatchRecord, Participant, Position, Terms
from daemon.core.rating import windfalls
from daemon.core.rating.meetings import REGULARS_WEIGHT, weight_among
from daemon.core.rating.models import newcomer_factor, points_per_skill, rating_change, strength

Sides = list[list[Participant]]
_NO_ATTEMPT = Position(())


def sides_of(match: MatchRecord) -> Sides:
    sides: Sides = [[] for _ in match.position.score]
    for participant in match.participants:
        sides[participant.side].append(participant)
    return sides


def side_of(match: MatchRecord, player: str) -> int | None:
    return next((each.side for each in match.participants if each.player == player), None)


def rival_pairs(match: MatchRecord) -> tuple[tuple[str, str], ...]:
    """The UUIDs that a match makes recent opponents. Only a queued match of two sides makes any."""
    if not match.is_queued or len(sides := sides_of(match)) != 2:
        return ()
    return tuple([(one.player, other.player) for one in sides[0] for other in sides[1]])


def mean_rating(side: list[Participant]) -> float:
    return sum([participant.rating for participant in side]) / len(side)


def mean_strength(terms: Terms, side: list[Participant]) -> float:
    """The number that a side was paired by: its mean rating, or its mean skill as a rating."""
    points, start = points_per_skill(terms.model, terms.rounds_to_win), terms.starting_rating
    return sum(
        [
            strength(start, points, each.skill, each.rating if terms.rated else None)
            if each.skill and terms.by_skill
            else each.rating
            for each in side
        ]
    ) / len(side)


def gap_of(match: MatchRecord) -> float:
    """The best side's `mean_strength` minus the worst side's."""
    strengths = [mean_strength(match.terms, side) for side in sides_of(match)]
    return max(strengths) - min(strengths)


def are_partners(one: Iterable[Participant], other: Iterable[Participant]) -> bool:
    """Whether one party is on both sides, as in a free-for-all. Neither can win from that."""
    parties = {each.party for each in one if each.party is not None}
    return bool(parties) and any(each.party in parties for each in other)


def share_address(one: Iterable[Participant], other: Iterable[Participant]) -> bool:
    households = {each.household for each in one if each.household is not None}
    return bool(households) and any(each.household in households for each in other)


def weight_of(match: MatchRecord, side: int, other: int) -> float:
    """How much the result between two sides counts for their ratings: under 1 in a rematch."""
    return weight_among(match.rematches, side, other) if match.terms.by_skill else 1.0


def score_against(match: MatchRecord, side: int, other: int) -> float:
    """A side scores 1 for a win, ½ for a draw, 0 for a loss, or its chance if resolved."""
    if match.chance is not None:
        return match.chance if side == 0 else 1 - match.chance
    own, theirs = match.placings[side], match.placings[other]
    return 0.5 if own == theirs else float(own < theirs)


def entries_for(match: MatchRecord) -> tuple[Entry, ...]:
    if not match.is_queued or verdict_for(match, 0) == "voided":
        return ()
    sides = sides_of(match)
    return tuple([entry for side in range(len(sides)) for entry in _entries(match, sides, side)])


def is_capped(match: MatchRecord, player: str, entries: Iterable[Entry] | None = None) -> bool:
    """Whether the player was paid less because new accounts have paid them enough.

    A caller who has the match's entries passes them, to save working them out again.
    """
    entries = entries_for(match) if entries is None else entries
    return any(it.player == player and it.withheld > 0 for it in entries)


def _entries(match: MatchRecord, sides: Sides, index: int) -> Iterator[Entry]:
    terms, side = match.terms, sides[index]
    rivals = [it for it in range(len(sides)) if it != index and not are_partners(side, sides[it])]
    if not rivals:
        return
    change = from_new = known_weight = 0.0
    for other in rivals if terms.rated else ():
        part = _change_against(match, sides, index, other) / (len(sides) - 1)
        change += part
        if terms.by_skill and windfalls.is_side_new(sides[other]):
            from_new += part
        else:
            known_weight += weight_of(match, index, other) / (len(sides) - 1)
    verdict, now, earlier = verdict_for(match, index), match.position, match.earlier or _NO_ATTEMPT
    for each in side:
        paid, windfall = change, windfalls.NO_WINDFALL
        if terms.rated and terms.by_skill:
            k_factor = 2 * rating_change(terms, lead=0, score=1) or 1.0  # A kit may set it to 0.
            windfall = windfalls.of_match(each, from_new / k_factor, known_weight)
            paid -= k_factor * windfall.withheld
        is_friendly_win = verdict == "won" and (
            match.one_address or any(share_address([each], sides[it]) for it in rivals)
        )
        yield Entry(
            each.player,
            paid * newcomer_factor(terms, each.experience) if terms.rated else None,
            *windfall,
            experience=terms.rounds_to_win if terms.rated else 0,
            wins=int(verdict == "won"),
            friendly_wins=int(is_friendly_win),
            losses=int(verdict == "lost"),
            draws=int(verdict == "drew"),
            kills=now.kills.get(each.player, 0) + earlier.kills.get(each.player, 0),
            deaths=now.deaths.get(each.player, 0) + earlier.deaths.get(each.player, 0),
        )


def _change_against(match: MatchRecord, sides: Sides, side: int, other: int) -> float:
    """One side's change for its result against another."""
    own, theirs = compared_by(match, side, other)
    lead = _measure(match.terms, sides[side], own) - _measure(match.terms, sides[other], theirs)
    score = score_against(match, side, other)
    return weight_of(match, side, other) * rating_change(match.terms, lead, score)


def _measure(terms: Terms, side: list[Participant], by: str) -> float:
    return mean_strength(terms, side) if by == "skill" else mean_rating(side)


def compared_by(match: MatchRecord, side: int, other: int) -> tuple[str, str]:
    """Which number of each side, `rating` or `skill`, says how likely the first's result was."""
    if not match.terms.by_skill:
        return "rating", "rating"
    if match.state == "resolved" or score_against(match, side, other) == 0.5:
        # Nobody won, so only a departure from what their skills predicted moves a rating.
        return "skill", "skill"
    if weight_of(match, side, other) <= REGULARS_WEIGHT:
        # One's gain is the other's loss, so that friends cannot make rating by trading wins.
        return "rating", "rating"
    # Even pairs win half their matches, and this moves each rating until it reaches the skill.
    return "rating", "skill"


def verdict_for(match: MatchRecord, side: int) -> str:
    """Returns `won`, `lost` or `drew` for a played match, and else `resolved` or `voided`."""
    if match.state != "finished":
        return "resolved" if match.state == "resolved" and match.chance is not None else "voided"
    best = min(match.placings)
    if match.placings[side] != best:
        return "lost"
    return "won" if match.placings.count(best) == 1 else "drew"
