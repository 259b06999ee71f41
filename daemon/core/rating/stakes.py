"""How a pot is shared. The payouts always add up to the stakes."""

from collections.abc import Mapping
from fractions import Fraction

from daemon.core.model.records import MatchRecord
from daemon.core.rating.outcomes import score_against, sides_of

_CHANCE_PRECISION = 10**9
"""The largest denominator of a chance, so that 0.7499999999999 is read as three quarters."""


def largest_remainder(shares: Mapping[str, Fraction]) -> dict[str, int]:
    """Rounds shares whose sum is whole. Equal remainders favour whoever is named first."""
    whole = {player: int(share) for player, share in shares.items()}
    spare = int(sum(shares.values())) - sum(whole.values())
    for player in sorted(shares, key=lambda each: whole[each] - shares[each])[:spare]:
        whole[player] += 1
    return whole


def payouts_for(match: MatchRecord) -> dict[str, int]:
    stake = match.terms.stake
    if not stake:
        return {}
    if match.state == "finished":
        return largest_remainder(_shares_by_placing(match))
    if match.state == "resolved" and match.chance is not None:
        return largest_remainder(_shares_by_chance(match))
    return {each.player: stake for each in match.participants}


def _shares_by_chance(match: MatchRecord) -> dict[str, Fraction]:
    pot = match.terms.stake * len(match.participants)
    first = Fraction(score_against(match, 0, 1)).limit_denominator(_CHANCE_PRECISION)
    one, other = sides_of(match)
    if one[0].party is not None and one[0].party == other[0].party:
        first = Fraction(len(one), len(match.participants))
    return {
        each.player: pot * chance / len(side)
        for side, chance in ((one, first), (other, 1 - first))
        for each in side
    }


def _shares_by_placing(match: MatchRecord) -> dict[str, Fraction]:
    """Each loser's stake goes to the winners who are not in their party, or else stays theirs."""
    stake, best = Fraction(match.terms.stake), min(match.placings)
    winners = [each for each in match.participants if match.placings[each.side] == best]
    shares = {each.player: stake for each in match.participants}
    for loser in match.participants:
        if match.placings[loser.side] != best:
            takers = [each for each in winners if each.party is None or each.party != loser.party]
            for taker in takers:
                shares[taker.player] += stake / len(takers)
                shares[loser.player] = Fraction(0)
    return shares
