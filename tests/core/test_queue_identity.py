"""No edit of the config moves a waiter, a /requeue or a rating to another queue or other stakes."""

from itertools import permutations

import pytest

from daemon.core import api
from daemon.core.features.queue.requests import RememberLadders
from daemon.core.model.storage import Request
from daemon.lab.network import Network
from daemon.store.ops.players import PLAYERS, PlayerRow
from tests.core.networks import NO_REMATCH_WAIT, config, fight, kits_of, queue, ratings, said

TYPES = {
    "unranked": {"rated": False},
    "ranked": {},
    "premium": {},
    "bet": {"rated": False, "stake": 10},
}


def offering(*types, **kit):
    kits = {"sumo": {"name": "Sumo", "types": list(types), **kit}}
    return config(kits, **{"queue-types": TYPES, "elo": NO_REMATCH_WAIT})


def addresses(net, player):
    return [net.core.settings.kits[kit].address for kit in kits_of(net, player)]


def edit(net, settings, while_down):
    if while_down:
        net.settings = settings
        net.restart()
    else:
        net.reload(settings)


either_way = pytest.mark.parametrize("while_down", [False, True])


@either_way
@pytest.mark.parametrize("types", list(permutations(["unranked", "ranked", "bet"])))
def test_an_unranked_waiter_and_their_requeue_stay_unranked(types, while_down):
    net = Network(offering("unranked"))
    ann, bob = net.join("Ann", coins=50), net.join("Bob", coins=50)
    fight(net, "sumo", ann, bob)
    net.win(ann)
    queue("sumo", ann)
    edit(net, offering(*types), while_down)
    bob.type("/rq")
    assert addresses(net, ann) == addresses(net, bob) == ["sumo:unranked"]


@either_way
@pytest.mark.parametrize(
    "riskier", [offering(), offering(rated=False, stake=5), offering("unranked", "ranked")]
)
def test_a_queue_that_puts_more_at_stake_must_be_chosen_again(riskier, while_down):
    net = Network(offering(rated=False))
    ann, bob = net.join("Ann", coins=50), net.join("Bob", coins=50)
    fight(net, "sumo", ann, bob)
    net.win(ann)
    queue("sumo", ann)
    edit(net, riskier, while_down)
    bob.type("/rq")
    for player in ann, bob:
        assert kits_of(net, player) == []
        assert "join it again" in said(player)
    queue("sumo", ann)
    assert len(kits_of(net, ann)) == 1


def test_places_held_for_a_match_that_is_called_off_do_not_return_to_higher_stakes():
    net = Network(offering(rated=False))
    ann, bob = net.join("Ann", coins=50), net.join("Bob", coins=50)
    queue("sumo", ann, bob)
    net.advance(1)
    net.reload(offering(rated=False, stake=5))
    bob.quit()
    assert kits_of(net, ann) == []
    assert "join it again" in said(ann)


def test_lowering_the_stakes_costs_nobody_their_place():
    net = Network(offering(stake=5))
    queue("sumo", ann := net.join("Ann", coins=50))
    net.reload(offering(rated=False))
    assert kits_of(net, ann) == ["sumo"]


@either_way
@pytest.mark.parametrize("later", [("premium", "ranked"), ("premium",)])
def test_each_ladder_keeps_its_ratings(later, while_down):
    net = Network(offering("ranked", "premium"))
    ann, bob = net.join("Ann"), net.join("Bob")
    fight(net, "sumo ranked", ann, bob)
    net.win(ann)
    edit(net, offering(*later), while_down)
    fight(net, "sumo premium", ann, bob)
    net.win(bob)
    assert ratings(net, ann) == {"sumo": 1016, "sumo:premium": 984}


def test_a_realm_follows_the_ladder_that_another_realm_stored_first():
    net = Network(offering("unranked"))
    net.store.apply([Request(0, RememberLadders({"sumo": "premium"}))])
    net.reload(offering("ranked", "premium"))
    assert {kit.queue_type: kit.id for kit in net.core.settings.kits.values()} == {
        "ranked": "sumo:ranked",
        "premium": "sumo",
    }


def test_a_requeue_list_of_format_2_finds_a_kit_with_only_unrated_types():
    net = Network(offering("unranked"))
    ann = net.add_player("Ann")
    net.store.write(lambda db: db.put(PLAYERS, [PlayerRow(ann.id, snapshot='["sumo"]')]))
    net.join("Ann").type("/rq")
    assert addresses(net, ann) == ["sumo:unranked"]


def test_a_waiter_for_a_duel_is_not_moved_into_a_team_type():
    net = Network(offering())
    queue("sumo", ann := net.join("Ann"))
    net.reload(config({"sumo": {"types": ["2v2"]}}, **{"queue-types": {"2v2": {"team-size": 2}}}))
    assert kits_of(net, ann) == []


@either_way
@pytest.mark.parametrize(
    ("lock", "holds"), [("sumo:ranked", True), ("ranked", True), ("sumo:unranked", False)]
)
def test_a_lock_follows_the_ratings_when_a_kit_loses_its_types(lock, holds, while_down):
    net = Network(offering("unranked", "ranked"))
    net.admin(api.Lock(lock))
    edit(net, config({"sumo": {}}), while_down)
    queue("sumo", ann := net.join("Ann"))
    assert kits_of(net, ann) == ([] if holds else ["sumo"])
    net.admin(api.Unlock(lock))
    queue("sumo", bob := net.join("Bob"))
    assert kits_of(net, bob) == ["sumo"]


def test_a_lock_on_a_kit_covers_a_type_that_is_added_later():
    net = Network(offering("ranked"))
    net.admin(api.Lock("sumo"))
    net.reload(offering("unranked", "ranked"))
    queue("sumo unranked", ann := net.join("Ann"))
    assert kits_of(net, ann) == []


@pytest.mark.parametrize("line", ["/queue sumo", "/qq", "/duel Bob sumo"])
def test_a_kit_alone_means_its_first_type_that_is_open(line):
    types = {"unranked": {"rated": False, "enabled": False}, "ranked": {}}
    net = Network(config({"sumo": {"types": list(types)}}, **{"queue-types": types}))
    ann, _ = net.join("Ann"), net.join("Bob")
    ann.type(line)
    assert said(ann).startswith(("You joined", "You challenged"))
