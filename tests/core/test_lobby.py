"""The hotbar, the teaser's switch, the console, and what players are told of their standing."""

import pytest

from daemon.config import plain
from daemon.core import api
from plugin_protocol.messages import GetPlaceholders
from tests.core.networks import NO_REMATCH_WAIT, fight, kits_of, network, queue, said


def test_the_hotbar_offers_to_leave_only_while_a_player_waits():
    net = network()
    ann, bob = net.join("Ann"), net.join("Bob")
    queue("sumo", ann)
    net.advance(1)
    assert list(ann.lobby_items.values()) == ["/queue", "/leavequeue"]
    ann.use_hotbar("Leave the queue (right-click)")
    assert (kits_of(net, ann), list(ann.lobby_items.values())) == ([], ["/queue"])
    fight(net, "sumo", ann, bob)
    net.win(ann)
    assert list(ann.lobby_items.values()) == ["/queue"]


def test_the_teaser_never_names_a_queue_that_has_it_off():
    net = network({"sumo": {"name": "Sumo", "teaser": False}, "boxing": {"name": "Boxing"}})
    ann, bob = net.join("Ann"), net.join("Bob")
    queue("sumo", ann)
    net.advance(6)
    assert bob.teaser is None
    queue("boxing", ann)
    assert plain(bob.teaser) == "Ann is waiting in ▲ Boxing"
    queue("boxing", ann)
    assert bob.teaser is None


def test_the_console_runs_staff_commands_and_cannot_play():
    net = network()
    server = net.add_server("lobby")
    for line in "/kitqueue lock", "/queue sumo":
        server.type_in_console(line)
    assert [plain(line.text) for line in server.console_chat] == [
        "All queues are locked.",
        "Only a player can do that.",
    ]
    net.disconnect(server)
    net.connect(server, scopes=())
    server.type_in_console("/kitqueue unlock")
    assert net.core.seasons.is_locked()


def test_a_player_is_told_their_progress_and_no_rank_until_they_are_placed():
    net = network(
        season={"placement-matches": 3},
        elo={"k-factor": 100, "matchmaking-ignore-elo": True, **NO_REMATCH_WAIT},
    )
    ann, bob = net.join("Ann"), net.join("Bob")
    last_lines = []
    for _ in range(3):
        assert net.request(ann.host, GetPlaceholders, player=ann.id).values["rank"] == "§7Unranked"
        fight(net, "sumo", ann, bob)
        net.win(ann)
        last_lines.append(ann.read_chat()[-1])
        if len(last_lines) == 2:
            ann.type("/stats")
            ann.type("/lb sumo")
            assert "(placement 2 of 3)" in (told := said(ann))
            assert "Nobody has played the 3 placement matches yet." in told
    assert last_lines == [
        "Placement match 1 of 3 in Sumo.",
        "Placement match 2 of 3 in Sumo.",
        "You are placed! You are Gold III in Sumo.",
    ]


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("/lb global", "1. Ann"),
        ("/lb sumo 7", "The last page is 1."),
        ("/lb sumo 1 9", "There is no season 9 yet."),
        ("/lb casual", "casual is not rated"),
        ("/lb boxing", "Nobody has played a rated match here this season."),
        ("/history Ann", "Won Sumo against Bob"),
        ("/history Ann 2", "page 2 of the history of Ann"),
        ("/history", "no matches on page 1 of your history"),
    ],
)
def test_a_lookup_gives_what_was_asked_for_or_says_why_not(line, answer):
    net = network({"sumo": {"name": "Sumo"}, "boxing": {}, "casual": {"rated": False}})
    ann, bob, cat = map(net.join, ["Ann", "Bob", "Cat"])
    fight(net, "sumo", ann, bob)
    net.win(ann)
    cat.type(line)
    assert answer in said(cat)


def test_no_rating_can_be_set_for_an_erased_player():
    net = network()
    ann = net.join("Ann")
    ann.quit()
    net.admin(api.Erase("Ann"))
    assert net.admin(api.SetRating(ann.id, "sumo", 2000)).outcome == "unknown"


@pytest.mark.parametrize(
    ("sections", "is_shown"),
    [
        ({}, False),
        ({"kit-defaults": {"stake": 5}}, True),
        ({"tournament": {"rewards": [{"places": 1, "coins": 5}]}}, True),
        ({"commands": {"coins": "coins"}}, True),
    ],
)
def test_coins_are_out_of_sight_on_a_network_that_uses_none(sections, is_shown):
    net = network(**sections)
    ann = net.join("Ann")
    ann.type("/kitqueue")
    registered = [command.name for command in ann.server.setup.commands]
    seen = "/coins" in said(ann), "coins" in registered, "coins" in net.complete(ann, "/co")
    assert seen == (is_shown,) * 3
