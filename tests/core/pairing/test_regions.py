import random

import pytest

from daemon.config import settings_from
from daemon.core.model.player import NO_REGION, Region
from daemon.core.pairing.regions import MAX_REGIONS, Atlas
from tests.core.pairing.harness import Queue

EU, NA, ASIA = Region("eu"), Region("na"), Region("asia")
DUELS = [{}, {"mode": "priority-score", "players": 2}, {"mode": "groups", "players": 2}]
DOUBLES = [
    {"mode": mode, "players": 4, "team_size": 2, "groups": {"min-players": 4}}
    for mode in ("mmr", "priority-score", "groups")
]


@pytest.mark.parametrize("kit", DUELS)
def test_players_meet_at_home_however_the_ratings_interleave(kit):
    queue = Queue(**kit)
    for step, (name, region) in enumerate(zip("ABCD", [EU, NA, EU, NA], strict=True)):
        queue.join(name, rating=1000 + step, level=step, region=region)
    assert sorted(queue.run(1)) == [(1, "A C"), (1, "B D")]


@pytest.mark.parametrize("kit", DUELS)
def test_two_regions_meet_once_both_have_waited(kit):
    queue = Queue(**kit)
    ann = queue.join("A", region=EU)
    assert queue.run(20) == []
    assert queue.why(ann).reason == "alone"
    bob = queue.join("B", region=NA)
    assert queue.why(ann)[:3] == ("region", bob, 45)
    assert queue.run(100) == [(65, "A B")]


@pytest.mark.parametrize("kit", DUELS)
def test_a_newcomer_at_home_goes_before_a_closer_player_abroad(kit):
    queue = Queue(**kit)
    queue.join("A", region=EU)
    queue.join("B", region=NA)
    queue.run(44)
    queue.join("C", rating=1090, level=10, region=EU)
    assert queue.run(45) == [(45, "A C")]


@pytest.mark.parametrize("kit", DOUBLES)
def test_parties_cross_together(kit):
    queue = Queue(**kit)
    queue.join("A", "B", region=EU)
    queue.join("C", "D", region=NA)
    assert queue.run(60) == [(45, "AB CD")]


@pytest.mark.parametrize("kit", DUELS)
@pytest.mark.parametrize("regions", [(NO_REGION, EU), (EU, NO_REGION)])
def test_a_player_with_no_region_meets_anyone_at_once(kit, regions):
    queue = Queue(**kit)
    for name, region in zip("AB", regions, strict=True):
        queue.join(name, region=region)
    assert queue.run(1) == [(1, "A B")]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kit", [*DUELS, *DOUBLES, {"elo": {"matchmaking-follow-traffic": True}}])
def test_nobody_crosses_early_among_random_comings_and_goings(kit, seed):
    rng, queue, crossed = random.Random(seed), Queue(**kit), 0
    queue.regions = [EU, NA, ASIA] * 6 + [NO_REGION] * (seed % 2)
    for _ in range(2000):
        if rng.random() < 0.15:
            queue.stir(rng, queue.kit.team_size, most_waiting=12)
        queue.has_room = rng.random() < 0.9
        for ticket in queue.waiting[: queue.now % 7 == 0]:
            assert queue.why(ticket).other in (None, *queue.waiting)
        for match in queue.tick():
            placed = [it for it in match.tickets if it.members[0].region is not NO_REGION]
            if len({it.members[0].region for it in placed}) > 1:
                crossed += 1
                assert all(queue.now - it.since >= 45 for it in placed)
    assert crossed


def test_a_ping_abroad_adds_the_distance_unless_a_bridge_reports_one():
    def rules(**keys):
        return settings_from({"regions": keys}).config.regions

    atlas = Atlas(rules(distances={"NA": {"eu": 90}}))
    home = atlas.place("lobby", "EU")
    for server, region in {"near": "eu", "us": "na", "tokyo": "asia", "plain": None}.items():
        atlas.place(server, region)
    player = Queue().player(ping=20, pings={"measured": 55}, region=home)
    atlas.place("measured", "na")
    servers = ("near", "us", "tokyo", "plain", "measured")
    assert [player.latency(server) for server in servers] == [20, 110, 120, 20, 55]
    atlas.reconfigure(rules(**{"distance-ms": 70}))
    atlas.place("tokyo", "eu")
    assert [player.latency(server) for server in servers] == [20, 90, 20, 20, 55]


def test_the_number_of_regions_is_bounded():
    atlas = Atlas(settings_from({}).config.regions)
    regions = [atlas.place(f"s{number}", f"r{number}") for number in range(MAX_REGIONS + 1)]
    assert regions.index(NO_REGION) == MAX_REGIONS
