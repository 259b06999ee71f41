"""A request that the store refuses, or a restart at a bad moment, leaves nobody stuck."""

import pytest

from daemon.core import api
from daemon.core.features.season.requests import SaveLock
from daemon.core.model.events import MatchClosed, MatchSuspended
from daemon.core.model.records import Cooldown
from daemon.core.model.storage import (
    LoadProfile,
    Request,
    ReserveStakes,
    SaveCooldown,
    SaveMatch,
    Settle,
)
from plugin_protocol import messages as wire
from tests.core.networks import (
    RESULT_IS_KEPT,
    coins,
    fight,
    kits_of,
    network,
    queue,
    ratings,
    refusals,
    said,
)

STAKED = {"sumo": {"name": "Sumo", "stake": 30}, "boxing": {"name": "Boxing"}}


def refuse(net, kind):
    net.fails = lambda request: any(isinstance(op, kind) for op in (request.op, *request.also))


def mend(net):
    net.fails = lambda _: False


def waiting_pair(net):
    ann, bob = net.join("Ann", coins=100), net.join("Bob", coins=100)
    queue("sumo", ann, bob)
    return ann, bob


def since(net, player):
    return net.core.players.by_id[player.id].tickets["sumo"].since


@pytest.mark.parametrize("kind", [ReserveStakes, SaveMatch])
def test_a_match_that_cannot_be_stored_gives_back_stakes_and_places(kind):
    with network(STAKED, queue={"no-clone-extra-delay": 0}) as net:
        ann, bob = waiting_pair(net)
        refuse(net, kind)
        net.advance(1)
        assert not net.fights
        assert [(coins(net, it), since(net, it)) for it in (ann, bob)] == [(100, net.start)] * 2
        mend(net)
        net.advance(1)
        assert ann.fight is bob.fight is not None


def test_a_result_that_cannot_be_stored_is_not_told_and_never_left_to_chance():
    with network() as net:
        ann, bob = net.join("Ann"), net.join("Bob")
        fight(net, "sumo", ann, bob)
        refuse(net, Settle)
        net.win(ann)
        net.advance(30)
        assert (said(ann), ratings(net, ann)) == (RESULT_IS_KEPT, {})
        assert net.errors[0].retry
        queue("boxing", ann)
        assert kits_of(net, ann) == ["boxing"]
        mend(net)
        net.advance(10)
        assert ratings(net, ann) == {"sumo": 1016}
        assert [each.match.state for each in net.events_of(MatchClosed)] == ["finished"]


def test_stats_that_fail_to_load_are_tried_again_and_a_bridge_hears_when():
    with network() as net:
        refuse(net, LoadProfile)
        ann, acks = net.join("Ann"), []
        net.on_message.append(lambda _, it: isinstance(it, wire.Ack) and acks.append(it))
        assert net.request(ann.host, wire.AwaitLoaded, player=ann.id) is None
        mend(net)
        net.advance(10)
        assert len(acks) == 1
        queue("sumo", ann)
        assert kits_of(net, ann) == ["sumo"]


def test_an_admin_is_told_when_nothing_was_stored():
    with network() as net:
        refuse(net, SaveLock)
        assert net.admin(api.Lock()).outcome == "unavailable"
        assert not net.core.seasons.is_locked()


def test_a_start_that_no_server_heard_of_is_undone_after_a_restart():
    with network(STAKED) as net:
        ann, bob = waiting_pair(net)
        hear = ann.host.receive
        ann.host.receive = lambda it: isinstance(it, wire.MatchStart) or hear(it)
        net.advance(3)
        assert coins(net, ann) == 70
        net.restart()
        assert not net.events_of(MatchSuspended)
        assert [(coins(net, it), since(net, it)) for it in (ann, bob)] == [(100, net.start)] * 2


def test_a_dodge_cooldown_outlasts_a_restart():
    with network(queue={"ready-check-seconds": 10, "dodge-cooldown-seconds": [60]}) as net:
        ann, _ = waiting_pair(net)
        net.advance(1)
        ann.type("/queue decline")
        net.restart()
        queue("boxing", ann)
        net.advance(60)
        queue("boxing", ann)
        assert (refusals(net), kits_of(net, ann)) == (["cooldown"], ["boxing"])


def test_a_dodge_in_another_realm_counts_here_until_it_is_forgiven_there():
    with network() as net:
        ann = net.join("Ann")
        for serial, cooldown in enumerate([Cooldown(1, net.now + 60, net.now + 600), None]):
            net.store.apply([Request(-1 - serial, SaveCooldown(ann.id, cooldown, net.now))])
            net.handle(api.Refresh(frozenset([ann.id])))
            queue("sumo", ann)
        assert (refusals(net), kits_of(net, ann)) == (["cooldown"], ["sumo"])


def test_a_drain_outlasts_a_restart_of_the_daemon():
    with network() as net:
        ann, _ = waiting_pair(net)
        net.admin(api.Drain("lobby"))
        net.restart()
        net.advance(5)
        assert not net.fights
        net.admin(api.Undrain("lobby"))
        net.advance(3)
        assert ann.fight
