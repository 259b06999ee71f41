"""A change of the rules reaches large leaderboards in several commits, whatever interrupts it."""

import pytest

from daemon.core import api
from daemon.core.features.season.requests import SaveRules
from daemon.core.model.records import Standing
from daemon.core.model.storage import ReadLeaderboard, TendBoards
from daemon.store.ops import paging
from tests.core.networks import config, fight, network

BEFORE, AFTER = {"sumo": {}}, {"sumo": {}, "boxing": {}}


@pytest.fixture
def net(monkeypatch):
    """Its reload has halved the share of sumo in the global rating, and reworked one player."""
    monkeypatch.setattr(paging, "SHARE_ROWS", 1)
    net = network(BEFORE)
    for number in range(4):
        net.add_player(f"P{number}", standings={"sumo": Standing(1200.0)})
    net.fails = lambda request: isinstance(request.op, TendBoards)
    net.reload(config(AFTER))
    net.fails = lambda _: False
    assert global_ratings(net) == [1200, 1200, 1200, 1100]
    return net


def global_ratings(net):
    return [row.rating for row in net.store.query(ReadLeaderboard(1, None, 0, 9)).rows]


def test_a_rework_that_failed_is_tried_again(net):
    net.advance(60)
    assert global_ratings(net) == [1100] * 4
    assert net.core.seasons.shared.rules.rework is None


def test_the_next_daemon_finishes_a_rework(net):
    net.restart()
    net.advance(1)
    assert global_ratings(net) == [1100] * 4


def test_a_season_ends_only_once_its_boards_are_reworked(net):
    net.fails = lambda request: isinstance(request.op, TendBoards)
    net.admin(api.RotateSeason(keep=0.5))
    net.advance(10)
    assert net.core.seasons.number == 1
    net.fails = lambda _: False
    net.advance(2)
    assert (net.core.seasons.number, global_ratings(net)) == (2, [1100] * 4)
    assert net.store.verify() == ()


def test_the_books_are_checked_as_far_as_a_rework_allows(net):
    assert net.store.verify() == ()
    for change in "wins = wins + {}", "rating = rating + {} * 0.1":
        sql = f"UPDATE ratings SET {change} WHERE kit = ''"
        net.store.write(lambda db, sql=sql: db.execute(sql.format(1)))
        assert "A global rating differs" in "".join(net.store.verify())
        net.store.write(lambda db, sql=sql: db.execute(sql.format(-1)))


def test_players_go_inactive_although_the_new_rules_were_stored_only_at_the_second_try():
    net = network(BEFORE)
    fight(net, "sumo", ann := net.join("Ann"), net.join("Bob"))
    net.win(ann)
    net.fails = lambda request: isinstance(request.op, SaveRules)
    net.reload(config(BEFORE, season={"inactive-days": 1}))
    net.fails = lambda _: False
    net.advance(86_000)
    assert len(global_ratings(net)) == 2
    net.advance(600)
    assert global_ratings(net) == []
