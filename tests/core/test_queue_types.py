"""One kit as ranked, unranked and 2v2, and the gates and limits around queues."""

from daemon.config import plain
from daemon.core import api
from daemon.core.model.events import MatchFound
from daemon.core.model.records import Standing
from tests.core.networks import (
    NO_REMATCH_WAIT,
    fight,
    kits_of,
    matches,
    network,
    party,
    queue,
    ratings,
    refusals,
    said,
)

TYPES = {
    "unranked": {"name": "Unranked", "rated": False},
    "ranked": {"name": "Ranked"},
    "2v2": {"players": 4, "team-size": 2},
}


def typed(ranked=None, **sections):
    types = TYPES | {"ranked": TYPES["ranked"] | (ranked or {})}
    kits = {"sumo": {"name": "Sumo", "types": list(TYPES)}, "boxing": {"name": "Boxing"}}
    defaults = {"kit-defaults": {"types": ["unranked", "ranked"]}}
    return network(kits, **{"queue-types": types, **defaults, **sections})


def test_a_kit_alone_is_its_first_type_and_either_order_names_another():
    net = typed()
    ann = net.join("Ann")
    for line in "/queue sumo", "/queue Ranked sumo", "/queue sumo 2v2", "/queue boxing ranked":
        ann.type(line)
    assert kits_of(net, ann) == ["sumo:unranked", "sumo", "sumo:2v2", "boxing"]
    assert "Sumo (Ranked)" in said(ann)
    assert net.complete(ann, "/queue boxing ") == ["unranked", "ranked"]


def test_the_menu_shows_the_types_and_then_their_kits():
    net = typed()
    ann = net.join("Ann")
    ann.type("/queue")
    assert [plain(item.name) for item in ann.menu.items] == ["Unranked", "Ranked", "2v2"]
    ann.click("Ranked")
    ann.click("Boxing")
    assert kits_of(net, ann) == ["boxing"]


def test_quickqueue_enters_ranked_only_when_asked():
    net = typed()
    ann, bob = net.join("Ann"), net.join("Bob")
    queue("sumo ranked", bob)
    for _ in range(3):
        ann.type("/qq")
    assert sorted(kits_of(net, ann)) == ["boxing:unranked", "sumo:unranked"]
    ann.type("/qq ranked")
    assert kits_of(net, ann)[-1] == "sumo"


def test_the_rated_type_is_taken_and_its_rating_is_the_kits():
    net = typed()
    ann, bob = net.join("Ann"), net.join("Bob")
    queue("sumo unranked", ann, bob)
    order = fight(net, "sumo ranked", ann, bob).order
    assert (order.kit, order.queue_type, order.rated) == ("sumo", "ranked", True)
    net.win(ann)
    assert ratings(net, ann) == {"sumo": 1016}
    ann.type("/lb sumo")
    assert "Ann" in said(ann)
    ann.type("/rq")
    assert kits_of(net, ann) == ["sumo:unranked", "sumo"]


def test_a_lock_takes_a_kit_a_type_or_one_queue():
    for key, left in {
        "sumo": ["boxing"],
        "ranked": ["sumo:unranked"],
        "sumo:ranked": ["sumo:unranked", "boxing"],
    }.items():
        net = typed()
        ann = net.join("Ann")
        for line in "sumo", "sumo ranked", "boxing ranked":
            queue(line, ann)
        net.admin(api.Lock(key))
        assert kits_of(net, ann) == left
        assert "Sumo" in net.admin(api.Unlock()).message or key == "ranked"


def test_only_wins_against_strangers_in_a_queue_open_ranked():
    net = typed({"wins-for-rated": 1})
    ann, twin, bob = (
        net.join("Ann", ip="10.9.9.9"),
        net.join("Twin", ip="10.9.9.9"),
        net.join("Bob"),
    )
    fight(net, "sumo", ann, twin)
    net.win(ann)
    net.admin(api.StartMatch("sumo", (("Ann",), ("Bob",))))
    net.advance(3)
    net.win(ann)
    queue("sumo ranked", ann)
    assert refusals(net) == ["not-enough-wins"]
    fight(net, "sumo", ann, bob)
    net.win(ann)
    queue("sumo ranked", ann)
    assert kits_of(net, ann) == ["sumo"]


def test_a_ping_difference_widens_with_the_wait():
    net = network(queue={"max-ping-difference": 60})
    queue(
        "sumo",
        net.join("Ann", ping=20),
        net.join("Bob", ping=120),
        net.join("Far", ping=900, rating=1001),
    )
    net.advance(60)
    [found] = net.events_of(MatchFound)
    assert (matches(net), found.waits) == ([{"Ann", "Bob"}], (30, 30))


def test_a_perk_raises_its_holders_limits():
    perks = {"vip": {"max-kits": 2, "party-size": 3, "rated-matches-a-day": 2}}
    limits = {"max-kits": 1, "rated-matches-a-day": 1}
    net = network(queue=limits, party={"max-size": 2}, perks=perks, elo=NO_REMATCH_WAIT)
    vip = net.join("Vip", permissions=["vip", "kitqueue.queue", "kitqueue.party", "kitqueue.help"])
    bob, cat = net.join("Bob"), net.join("Cat")
    fight(net, "sumo", vip, bob)
    net.win(vip)
    net.restart()
    for player in vip, bob:
        queue("sumo", player)
        queue("boxing", player)
    assert (kits_of(net, vip), refusals(net)) == (["sumo", "boxing"], ["daily-limit"] * 2)
    party(vip, bob, cat)
    assert net.core.parties.size_of(vip.id) == 3
    bob.type("/party leave")
    net.advance(86400)
    queue("sumo", bob)
    queue("boxing", bob)
    assert refusals(net)[2:] == ["too-many-kits"]


def test_a_command_can_be_renamed_or_switched_off_and_texts_follow():
    net = network(commands={"party": "off", "leavequeue": ["exit"]})
    ann = net.join("Ann", standings={"sumo": Standing(1100)})
    names = {spec.name for spec in ann.host.setup.commands}
    assert "exit" in names
    assert not names & {"party", "leavequeue"}
    queue("sumo", ann)
    net.advance()
    assert "/exit" in plain(ann.action_bar)
    ann.type("/exit")
    assert kits_of(net, ann) == []
