import json

from daemon.lab.simulation.cheats import STRATEGIES

TYPES = """
queue-types: {unranked: {rated: false}, ranked: {}}
kits: {a: {types: [unranked, ranked]}, b: {types: [unranked, ranked]}}
"""


def learn(kitqueue, options, config):
    runs = json.loads(kitqueue(f"simulate --learn --json {options}", config))
    return runs["rating"], runs["skill"]


def test_skill_makes_fewer_lopsided_matches_and_the_ladder_still_sorts(kitqueue):
    config = "kits: {a: {}, b: {}, c: {}, teams: {players: 4, team-size: 2}}"
    options = "--online 50 --players 100 --matches 3000 --kits-each 2"
    by_rating, by_skill = learn(kitqueue, options, config)
    assert by_skill["lopsided"] < 0.7 * by_rating["lopsided"]
    assert by_skill["ladder"] > by_rating["ladder"] - 0.02 > 0.4
    assert by_skill["mean_wait"] == by_skill["everyone"]["wait"]["mean"] > 1


def test_following_the_traffic_buys_evener_matches_with_a_short_wait_at_peak(kitqueue):
    options = "--online 80 --players 100 --matches 1500 --kits-each 1"
    config = "kits: {a: {}, b: {}}\nelo: {matchmaking-follow-traffic: %s}"
    given, following = (learn(kitqueue, options, config % on)[1] for on in ("false", "true"))
    assert following["lopsided"] < 0.9 * given["lopsided"]
    assert following["everyone"]["gap"]["mean"] < 0.7 * given["everyone"]["gap"]["mean"]
    assert given["mean_wait"] < following["mean_wait"] < 10


def test_no_cheat_gains_fifty_points_by_skill_though_plain_elo_pays_more(kitqueue):
    by_rating, by_skill = learn(
        kitqueue, "--cheats --online 60 --players 200 --matches 1200", TYPES
    )
    assert by_skill["gains"].keys() == {"thrower", *STRATEGIES}
    assert max(by_skill["gains"].values()) <= 50 < by_rating["gains"]["booster"]
    assert by_rating["gains"]["ring-of-20"] > 150


def test_the_table_has_both_ways_of_pairing_and_the_seed_alone_decides_it(kitqueue):
    line = "simulate --learn --online 10 --players 20 --matches 60 --regions 2"
    printed = kitqueue(line, TYPES)
    assert all(text in printed for text in ("Paired by skill", "Mean wait", "Across regions"))
    assert kitqueue(line, jobs=2) == printed
