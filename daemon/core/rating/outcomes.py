"""What a closed match adds to its players' journals."""

from collections.abc import Iterable

from daemon.core.model.records import Entry, MatchRecord, Participant, Position, Terms
from daemon.core.rating.models import newcomer_factor, points_per_skill, rating_change, strength


def sides_of(match: MatchRecord) -> list[list[Participant]]:
    sides: list[list[Participant]] = [[] for _ in match.position.score]
    for participant in match.participants:
        sides[participant.side].append(participant)
    return sides


def mean_rating(side: list[Participant]) -> float:
    return sum([participant.rating for participant in side]) / len(side)


def mean_strength(terms: Terms, side: list[Participant]) -> float:
    """What a side was paired by, as a rating."""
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
    """Between the best and the worst side, in what they were paired by."""
    strengths = [mean_strength(match.terms, side) for side in sides_of(match)]
    return max(strengths) - min(strengths)


def are_partners(one: Iterable[Participant], other: Iterable[Participant]) -> bool:
    """Whether one party is on both sides, as in a free-for-all. Nothing may pass between them."""
    parties = {each.party for each in one if each.party is not None}
    return bool(parties) and any(each.party in parties for each in other)


def score_against(match: MatchRecord, side: int, other: int) -> float:
    """1 for a win, ½ for a draw, 0 for a loss; or the chance by which it was resolved."""
    if match.chance is not None:
        return match.chance if side == 0 else 1 - match.chance
    own, theirs = match.placings[side], match.placings[other]
    return 0.5 if own == theirs else float(own < theirs)


def entries_for(match: MatchRecord) -> tuple[Entry, ...]:
    if match.challenge or verdict_for(match, 0) == "voided":
        return ()
    terms, sides = match.terms, sides_of(match)
    ratings = [mean_rating(side) for side in sides]
    # Paired by skill, everyone wins half. Only against the opponent's skill does that sort them.
    faced = [mean_strength(terms, side) for side in sides] if terms.by_skill else ratings
    attempts = [match.position, match.earlier or Position(())]
    entries = []
    for index, side in enumerate(sides):
        rivals = [
            other
            for other in range(len(sides))
            if other != index and not are_partners(side, sides[other])
        ]
        if not rivals:
            continue
        scores = [score_against(match, index, other) for other in rivals]
        change = sum(
            rating_change(terms, ratings[index] - faced[other], score)
            for other, score in zip(rivals, scores, strict=True)
        ) / (len(sides) - 1)
        verdict = verdict_for(match, index)
        for each in side:
            entry = Entry(
                each.player,
                change * newcomer_factor(terms, each.experience) if terms.rated else None,
                experience=terms.rounds_to_win if terms.rated else 0,
                wins=int(verdict == "won"),
                friendly_wins=int(verdict == "won" and match.one_address),
                losses=int(verdict == "lost"),
                draws=int(verdict == "drew"),
                kills=sum(attempt.kills.get(each.player, 0) for attempt in attempts),
                deaths=sum(attempt.deaths.get(each.player, 0) for attempt in attempts),
            )
            entries.append(entry)
    return tuple(entries)


def verdict_for(match: MatchRecord, side: int) -> str:
    """`won`, `lost` or `drew` if it was played out; else `resolved` or `voided`."""
    if match.state != "finished":
        return "resolved" if match.state == "resolved" and match.chance is not None else "voided"
    best = min(match.placings)
    if match.placings[side] != best:
        return "lost"
    return "won" if match.placings.count(best) == 1 else "drew"
