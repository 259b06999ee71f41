"""Reads a player's profile for their skill in one kit, and for whom they have met lately."""

from collections.abc import Mapping, Sequence

from daemon.config import Kit
from daemon.core.model.records import Belief, Profile
from daemon.core.rating.meetings import Rematches, rematches
from daemon.core.rating.models import points_per_skill, strength
from daemon.core.rating.skill import NEWCOMER, Skill, from_ratings, unpack


def skill_of(profile: Profile, kits: Mapping[str, Kit]) -> Skill:
    """Their stored skill or, until a match has taught one, an estimate from their ratings."""
    if profile.skill:
        return unpack(profile.skill)
    past, evidence = profile.past_ratings or {}, []
    for key, standing in profile.standings.items():
        rating = past.get(key) if standing.rating is None else standing.rating
        if rating is not None and key in kits:
            evidence.append((_lead(kits[key], rating), standing.wins + standing.losses))
    return from_ratings(evidence)


def belief_in(kit: Kit, profile: Profile | None, kits: Mapping[str, Kit], now: float) -> Belief:
    if profile is None:
        return NEWCOMER
    standing = profile.standings.get(kit.loadout)
    lead = None
    if standing and standing.rating is not None and kit.loadout in kits:
        lead = _lead(kits[kit.loadout], standing.rating)
    return skill_of(profile, kits).belief(kit.loadout, now, lead)


def rematches_of(sides: Sequence[Sequence[tuple[str, Profile | None]]], now: float) -> Rematches:
    """Gives `MatchRecord.rematches`, from the UUID and the profile of each side's players."""
    return rematches(
        [
            {player: unpack(it.skill).meetings_at(now) if it else () for player, it in side}
            for side in sides
        ]
    )


def as_rating(kit: Kit, belief: Belief, rating: float | None = None) -> float:
    points = points_per_skill(kit.elo.model, kit.rounds_to_win)
    return strength(kit.elo.starting_rating, points, belief, rating if kit.rated else None)


def _lead(kit: Kit, rating: float) -> float:
    return (rating - kit.elo.starting_rating) / points_per_skill(kit.elo.model, kit.rounds_to_win)
