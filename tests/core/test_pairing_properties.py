"""Random commands against a plain, slow reading of the pairing rules."""

import math
import random
from collections import Counter
from itertools import combinations

import pytest

from daemon.core.model.events import MatchFound
from daemon.core.model.player import Activity
from daemon.core.pairing import arbiter
from plugin_protocol import messages as wire
from tests.core.networks import kits_of, matches, network, queue

LINES = [
    "/qq",
    "/lq",
    "/rq",
    "/queue why",
    "/queue duel",
    "/queue teams",
    "/queue sky",
    "/queue race",
]

DUELS = {"a": {}, "b": {}, "c": {"rated": False}}
EVERY_MODE = {
    "duel": {},
    "teams": {"players": 4, "team-size": 2},
    "score": {"mode": "priority-score", "players": 2},
    "sky": {"mode": "priority-score", "players": 4},
    "race": {"mode": "groups", "players": 3},
}


def populate(net, rng, kits):
    return [
        net.join(
            f"P{number}",
            rating=rng.choice([1000, 1000, 1150, round(rng.gauss(1000, 300))]),
            ip=f"192.0.2.{rng.randrange(6)}",
            level=rng.randrange(40),
        )
        for number in range(14)
    ]


def act(net, rng, players, kits, parties=False):
    player, roll = rng.choice(players), rng.random()
    if player.server is None:
        net.join(player.name)
    elif player.fight:
        net.win(player)
    elif roll < 0.62:
        player.type(f"/queue {rng.choice(list(kits))}")
    elif roll < 0.8:
        player.type(rng.choice(["/qq", "/rq", "/lq", "/queue why"]))
    elif roll < 0.86:
        player.set_state(rng.choice(["available", "available", "pvp-zone", "spectating"]))
    elif roll < 0.89:
        player.quit()
    elif parties and (other := rng.choice(players)).server:
        player.type(rng.choice([f"/party invite {other.name}", "/party leave"]))
        other.type(f"/party accept {player.name}")


def expected_pairs(net, now, last_met):
    """Sorts everything again after each match, and takes the best legal pair."""
    kits, waiting = net.settings.config.kits, list(net.core.queues.waiting)

    def refused(kit, one, other):
        a, b = one.members[0], other.members[0]
        recent = now - last_met.get(frozenset((a.id, b.id)), -math.inf) < 120
        return kit.rated and (a.address == b.address or recent)

    def legal_pairs(kit):
        tickets = [player.tickets[kit.id] for player in waiting if kit.id in player.tickets]
        tickets.sort(key=lambda ticket: (round(ticket.rating, 6), ticket.sequence))
        for low, high in combinations(range(len(tickets)), 2):
            pair, between = (tickets[low], tickets[high]), tickets[low + 1 : high]
            reached = any(all(refused(kit, end, each) for each in between) for end in pair)
            radii = [min(600, 150 + 50 * ((now - ticket.since) // 15)) for ticket in pair]
            radius = max(radii) if kit.elo.matchmaking_radius_rule == "wider" else min(radii)
            gap = round(round(pair[1].rating, 6) - round(pair[0].rating, 6), 6)
            near = len(between) <= kit.elo.matchmaking_look_past and reached
            if near and gap <= radius and not refused(kit, *pair):
                players = {ticket.members[0] for ticket in pair}
                yield gap, sorted(ticket.sequence for ticket in pair), kit.id, players

    pairs = []
    while best := min((pair for kit in kits.values() for pair in legal_pairs(kit)), default=None):
        pairs.append((best[2], {player.id for player in best[3]}))
        waiting = [player for player in waiting if player not in best[3]]
    return pairs


def assert_indexes_agree(core):
    board, players = core.queues, core.players.by_id.values()
    assert set(board.waiting) == {each for each in players if each.activity is Activity.QUEUED}
    for kit, kit_queue in board.by_kit.items():
        held = {player.tickets[kit] for player in players if kit in player.tickets}
        assert Counter(kit_queue.pool.tickets()) == Counter(held)
        assert kit_queue.players == sum(len(ticket.members) for ticket in held)
    for player in players:
        assert bool(player.tickets) == (player.activity is Activity.QUEUED)
        assert (player in core.claims.of) == (player.activity is Activity.CLAIMED)
        assert (player.id in core.matches.playing) == (player.activity is Activity.FIGHTING)


def assert_nobody_is_in_two_matches(core):
    records = [claim.record for claim in core.claims.by_match.values()]
    records += [match.record for match in core.matches.open.values()]
    busy = [
        p.player for each in records for p in each.participants if p.player not in each.position.out
    ]
    assert len(busy) == len(set(busy))


@pytest.mark.parametrize("seed", range(24))
def test_each_tick_forms_exactly_the_legal_pairs_closest_first(seed):
    rng = random.Random(seed)
    rule = ["wider", "narrower"][seed % 2]
    elo = {"matchmaking-look-past": seed % 3, "matchmaking-radius-rule": rule}
    with network(DUELS, elo=elo, queue={"dodge-cooldown-seconds": [0]}) as net:
        players, last_met, formed = populate(net, rng, DUELS), {}, 0

        def note_meeting(event):
            if getattr(event, "match", None) and event.match.state == "finished":
                last_met[frozenset(each.player for each in event.match.participants)] = event.at

        net.on_event.append(note_meeting)
        for _ in range(250):
            for _ in range(rng.choice([0, 0, 1, 2, 8])):
                act(net, rng, players, DUELS)
            expected = expected_pairs(net, net.now + 1, last_met)
            net.events.clear()
            net.advance(1)
            found = [event.match for event in net.events_of(MatchFound)]
            assert [(each.kit, {p.player for p in each.participants}) for each in found] == expected
            formed += len(found)
            assert_nobody_is_in_two_matches(net.core)
            if rng.random() < 0.2:
                assert_indexes_agree(net.core)
        assert formed > 20


@pytest.mark.parametrize("seed", range(12))
def test_across_modes_nobody_is_claimed_twice_and_no_party_is_split(seed):
    rng = random.Random(seed)
    with network(EVERY_MODE) as net:
        players, formed = populate(net, rng, EVERY_MODE), 0
        for _ in range(250):
            for _ in range(rng.choice([0, 1, 2, 12])):
                act(net, rng, players, EVERY_MODE, parties=True)
            net.events.clear()
            net.advance(1)
            for event in net.events_of(MatchFound):
                formed += 1
                sides = {each.player: each.side for each in event.match.participants}
                for player in sides:
                    party = net.core.parties.of(player)
                    mates = party.members if party else [player]
                    assert set(mates) <= set(sides)
                    if event.match.kit == "teams":
                        assert {sides[mate] for mate in mates} == {sides[player]}
            assert_nobody_is_in_two_matches(net.core)
            assert_indexes_agree(net.core)
        assert formed > 20


@pytest.mark.parametrize("seed", range(12))
def test_players_may_act_between_the_steps_of_a_tick(seed, monkeypatch):
    monkeypatch.setattr(arbiter, "_DECISIONS_PER_STEP", 1)
    rng = random.Random(seed)
    with network(EVERY_MODE) as net:
        players, steps = populate(net, rng, EVERY_MODE), 0
        for _ in range(150):
            for _ in range(rng.choice([0, 2, 20])):
                act(net, rng, players, EVERY_MODE, parties=True)
            net.now += 1
            for _ in net.core.tick(net.now):
                steps += 1
                for player in players:
                    if player.server and rng.random() < 0.1:
                        level = wire.PlayerUpdate(player=player.id, level=rng.randrange(40))
                        typed = wire.Command(player=player.id, line=rng.choice(LINES))
                        net.core.receive(player.host.name, rng.choice([level, typed]), net.now)
            net.advance(1)
            assert_nobody_is_in_two_matches(net.core)
            assert_indexes_agree(net.core)
        assert steps > 100


def test_a_join_during_a_tick_is_answered_at_once_and_paired_in_the_next():
    net = network(DUELS)
    ann, bob, cid = net.join("Ann"), net.join("Bob", rating=1100), net.join("Cid")
    queue("a", ann, bob)
    tick = net.core.tick(net.now)
    next(tick)
    queue("a", cid)
    assert cid.read_chat() == ["You joined the queue for a."]
    list(tick)
    net.advance(1)
    assert (matches(net), kits_of(net, cid)) == ([{"Ann", "Bob"}], ["a"])
