"""Who is on a board, the global rating, the calendar and placeholders."""

from datetime import UTC, datetime

import pytest

from daemon.config import plain
from daemon.core import api
from daemon.core.model.events import SeasonBegan
from daemon.core.model.records import Standing
from daemon.core.model.storage import ReadLeaderboard
from daemon.lab.network import EPOCH
from plugin_protocol import messages as wire
from tests.core.networks import NO_REMATCH_WAIT, config, fight, network, said

DAY = 86400


def board(net, kit=None):
    rows = net.store.query(ReadLeaderboard(net.core.seasons.number, kit, 0, 10)).rows
    return {row.name: round(row.rating) for row in rows}


def play(net, winner, loser, kit="sumo"):
    fight(net, kit, winner, loser)
    net.win(winner)


def rotate(net):
    net.admin(api.RotateSeason())
    net.advance(2)


def test_a_board_lists_the_placed_and_the_vouched_for_but_not_the_banned():
    net = network(season={"placement-matches": 2, "keep": 1}, elo=NO_REMATCH_WAIT)
    ann, bob, _ = net.join("Ann"), net.join("Bob"), net.join("Cat")
    net.admin(api.SetRating("Cat", "sumo", 1500))
    play(net, ann, bob)
    assert list(board(net, "sumo")) == list(board(net)) == ["Cat"]
    play(net, ann, bob)
    net.admin(api.Ban("Cat"))
    assert list(board(net, "sumo")) == list(board(net)) == ["Ann", "Bob"]
    rotate(net)
    assert board(net, "sumo") == board(net) == {}
    assert net.store.verify() == ()


def test_a_first_win_in_a_new_kit_never_lowers_the_total():
    net = network(elo={"global": "total"})
    ann, bob = net.join("Ann", standings={"boxing": Standing(1900)}), net.join("Bob")
    play(net, ann, bob)
    assert board(net)["Ann"] == 1916
    net.reload(config(elo={"global": "mean"}))
    assert (board(net)["Ann"], net.store.verify()) == (1458, ())


def test_months_end_at_midnight_in_the_owners_zone():
    net = network(season={"every-months": 1, "time-zone": "Europe/Berlin"})
    net.advance(125 * DAY)
    times = [datetime.fromtimestamp(it.at, UTC) for it in net.events_of(SeasonBegan)]
    assert [f"{it:%m-%d %H}" for it in times] == ["01-31 23", "02-28 23", "03-31 22", "04-30 22"]


@pytest.mark.parametrize("restart", [False, True])
def test_a_date_that_was_past_when_it_was_set_ends_no_season(restart):
    net = network()
    net.advance(3 * DAY)
    net.reload(config(season={"rotate-at": "2026-01-03 20:00"}))
    if restart:
        net.restart()
    net.advance(DAY)
    assert net.core.seasons.number == 1


def test_a_date_that_passes_in_an_outage_still_ends_the_season():
    net = network(season={"rotate-at": "2026-01-02 00:00"})
    net.restart(downtime=DAY + 3600)
    net.advance(2)
    assert (net.core.seasons.number, net.now > EPOCH + DAY) == (2, True)


def test_placeholders_agree_with_stats_before_and_after_a_rotation():
    net = network(elo=NO_REMATCH_WAIT, season={"rotate-at": "2026-01-03 00:00"})
    ann, bob = net.join("Ann"), net.join("Bob")

    def values(*names, player=ann.id):
        found = net.request(ann.host, wire.GetPlaceholders, player=player).values
        return [plain(found[name]) for name in names]

    play(net, ann, bob)
    fight(net, "sumo", ann, bob)
    assert values("opponent", "season_left") == ["Bob", "1d 23h"]
    net.win(ann)
    assert values("wins_sumo", "streak", "position_sumo") == ["2", "2", "1"]
    assert values("top_sumo_1_name", "top_sumo_3_name", player=wire.NOBODY) == ["Ann", "-"]
    rotate(net)
    assert values("wins_sumo", "streak", "position_sumo", "top_sumo_1_name") == ["0", "0", "-", "-"]


def test_an_exchange_goes_to_a_server_that_has_an_economy():
    net = network()
    ann, asked = net.join("Ann"), []
    net.on_message.append(lambda _, it: isinstance(it, wire.Exchange) and asked.append(it.amount))
    ann.type("/coins deposit 50")
    assert "cannot be exchanged" in said(ann)
    ann.host.set_status(has_economy=True)
    for line in "deposit 50", "withdraw 20", "withdraw -5", "deposit 1.5":
        ann.type(f"/coins {line}")
    ann.host.send(wire.Exchanged(player=ann.id, amount=-20, outcome="insufficient"))
    assert (asked, ann.read_chat()[-1]) == ([50, -20], "You do not have 20 coins.")
