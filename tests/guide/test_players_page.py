"""The numbers that owners paste into their Discord are those of the practice preset."""

import pytest
from msgspec.structs import replace

from daemon.config import load_settings
from daemon.core.model.events import MatchClosed
from daemon.core.model.records import Belief
from daemon.core.rating.outcomes import entries_for
from daemon.lab.network import Network
from tests.guide.owner import PRESET, ROOT

PAGE = (ROOT / "docs/guide/players.md").read_text(encoding="utf-8")
SETTINGS = load_settings(PRESET)


def ranked_matches(count):
    """Returns the records of that many matches in a row between the same two players."""
    with Network(SETTINGS, draw=False) as net:
        players = net.join("Ann"), net.join("Bob")
        for _ in range(count):
            for player in players:
                player.type("/queue sumo ranked")
            net.advance(200)
            net.win(players[0])
        return [event.match for event in net.events_of(MatchClosed)]


def test_the_ranks_and_seasons():
    config = SETTINGS.config
    for rank in config.ranks[1:]:
        assert f"**{rank.name}**: from {rank.lowest:.0f}\n" in PAGE
    assert f"starts at {config.elo.starting_rating:.0f}." in PAGE
    assert f"by up to {config.elo.k_factor:.0f} points" in PAGE
    assert f"Play {config.season.placement_matches} ranked matches" in PAGE
    assert f"for {config.season.inactive_days:.0f} days" in PAGE
    assert config.model_dump(by_alias=True)["elo"]["global"] == "mean"
    assert (config.season.every_months, config.season.keep) == (1, 0)


@pytest.mark.parametrize(
    ("rating", "skill", "sentence"),
    [
        (1100, 1000, "the loser drops {loss}, and the winner gains only {gain}."),
        (1000, 1100, "the winner gains {gain}, and the loser drops only {loss}."),
    ],
)
def test_a_gain_and_a_loss_that_differ(rating, skill, sentence):
    [match] = ranked_matches(1)
    belief = Belief(skill - 1000, 1.0, 0.0, 1.0)
    both = tuple(replace(each, rating=rating, skill=belief) for each in match.participants)
    loss, gain = sorted(round(it.delta) for it in entries_for(replace(match, participants=both)))
    assert sentence.format(loss=-loss, gain=gain) in PAGE


def test_what_a_rematch_counts_for():
    matches = ranked_matches(3)
    assert sum(it.delta for it in entries_for(matches[2])) == pytest.approx(0)
    weights = [weight for match in matches for *_, weight in match.rematches]
    assert weights == pytest.approx([1 / 2, 1 / 9])
    assert "counts half, and a third counts a ninth" in PAGE
