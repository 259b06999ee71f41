"""What new accounts and repeated, drawn or untouched matches can do to ratings and skill."""

from itertools import cycle

import pytest

from daemon.core import api
from daemon.core.model.events import MatchClosed
from daemon.core.model.records import Standing
from daemon.core.rating import meetings, skill
from daemon.store.reads import ReadProfile
from tests.core.networks import NO_REMATCH_WAIT, fight, network, party, queue, ratings, said

BY_SKILL = NO_REMATCH_WAIT | {"pair-by": "skill", "matchmaking-ignore-elo": True}
KITS = {
    "sumo": {},
    "boxing": {},
    "casual": {"rated": False},
    "brawl": {"rated": False, "players": 3},
    "doubles": {"players": 4, "team-size": 2},
}
STRONG = {"boxing": Standing(1600, wins=200)}


def beat(net, winner, *losers, kit="sumo"):
    """Plays one match, and returns each player's change in rating."""
    fight(net, kit, winner, *losers)
    net.win(winner)
    changes = net.events_of(MatchClosed)[-1].changes
    return {it.player: it.after - it.before for it in changes if it.after is not None}


def skill_of(net, player):
    return skill.unpack(net.store.query(ReadProfile(player.id)).skill)


def test_one_spare_account_pays_and_teaches_a_bounded_amount():
    net = network(KITS, elo=BY_SKILL)
    ann, spare = net.join("Ann"), net.join("Spare")
    gains = [beat(net, ann, spare, kit=kit)[ann.id] for kit in ["sumo", "boxing"] * 20]
    assert gains[0] == 16 > 2 * gains[1]
    assert gains[::2] == sorted(gains[::2], reverse=True)
    assert gains[-1] > 0
    assert sum(gains) < 35
    assert skill_of(net, ann).general < 110


def test_paired_by_rating_a_rematch_is_plain_elo():
    net = network(KITS, elo=NO_REMATCH_WAIT)
    ann, bob = net.join("Ann"), net.join("Bob")
    assert [beat(net, ann, bob, kit=kit)[ann.id] for kit in ("sumo", "boxing")] == [16, 16]


def test_between_regulars_one_s_gain_is_the_other_s_loss():
    net = network(KITS, elo=BY_SKILL)
    ann, bob = (net.join(name, standings=STRONG) for name in ("Ann", "Bob"))
    assert sum(beat(net, ann, bob).values()) > 20
    beat(net, ann, bob)
    for pair in [(bob, ann), (ann, bob)] * 3:
        assert sum(beat(net, *pair).values()) == pytest.approx(0)


def test_regular_teams_are_discounted_too():
    net = network(KITS, elo=BY_SKILL)
    ann, bob, cid, dee = (net.join(name) for name in ("Ann", "Bob", "Cid", "Dee"))
    party(ann, bob)
    party(cid, dee)
    for _ in range(12):
        queue("doubles", ann, cid)
        net.advance(3)
        net.win(ann)
    assert 1020 < ratings(net, bob)["doubles"] < 1035


def test_meetings_outlast_a_restart_a_season_and_a_rename_but_not_a_void():
    net = network(KITS, elo=BY_SKILL)
    ann, bob = net.join("Ann"), net.join("Bob")
    beat(net, ann, bob, kit="casual")
    net.admin(api.VoidMatch(net.events_of(MatchClosed)[-1].match.id))
    assert beat(net, ann, bob)[ann.id] == 16
    net.admin(api.RotateSeason())
    net.advance(2)
    net.restart()
    net.rename(bob, "Robert")
    assert 4 < beat(net, ann, bob)[ann.id] <= 8


@pytest.mark.parametrize("health", [None, 1.0])
def test_an_untouched_match_moves_no_rating_and_teaches_nothing(health):
    net = network(KITS, elo=BY_SKILL)
    ann = net.join("Ann", standings=STRONG)
    bob = net.join("Bob", standings={"boxing": Standing(1500)})
    played = fight(net, "sumo", ann, bob)
    net.interrupt(ann, health=health and {ann: health, bob: health})
    net.admin(api.ResolveMatch(played.order.match))
    assert [ratings(net, it)["sumo"] for it in (ann, bob)] == pytest.approx([1000, 1000])
    assert net.store.query(ReadProfile(ann.id)).skill == ""


def test_neither_a_scratch_nor_a_draw_makes_rating_from_nothing():
    net = network(KITS, elo=BY_SKILL)
    ann, bob, cid, dee = (net.join(name, standings=STRONG) for name in ("A", "B", "C", "D"))
    scratched = fight(net, "sumo", ann, bob)
    net.interrupt(ann, health={ann: 1.0, bob: 0.9})
    net.admin(api.ResolveMatch(scratched.order.match))
    drawn = fight(net, "sumo", cid, dee)
    drawn.server.finish(drawn, [1, 1])
    gains = [ratings(net, it)["sumo"] - 1000 for it in (ann, bob, cid, dee)]
    assert 0 < gains[0] < 2
    assert gains[1:] == pytest.approx([-gains[0], 0, 0])


def test_a_stranger_who_beats_two_siblings_is_learnt_from():
    net = network(KITS)
    ann, twins = net.join("Ann"), [net.join(name, ip="192.0.2.7") for name in ("Bob", "Cid")]
    beat(net, ann, *twins, kit="brawl")
    assert skill_of(net, ann).general > 0
    assert [len(skill_of(net, it).opponents) for it in (ann, *twins)] == [2, 1, 1]


def beat_new_accounts(net, winner, count, kits=("sumo",)):
    """Returns the gain from each win."""
    spares = [net.join(f"Spare{len(net.players)}") for _ in range(count)]
    return [beat(net, winner, it, kit=kit)[winner.id] for it, kit in zip(spares, cycle(kits))]


@pytest.mark.parametrize("k_factor", [0, 10, 32])
@pytest.mark.parametrize("rating", [700, 1000])
def test_any_number_of_new_accounts_pays_one_and_a_half_k_over_all_kits(rating, k_factor):
    net = network(KITS, elo=BY_SKILL | {"k-factor": k_factor})
    ann = net.join("Ann", standings={"sumo": Standing(rating)})
    gains = beat_new_accounts(net, ann, 20, ["sumo", "boxing"])
    assert sum(gains) == pytest.approx(1.5 * k_factor, abs=0.01)


def test_a_fresh_server_s_first_wins_are_paid_in_full_and_a_capped_one_is_explained():
    net = network(KITS, elo=BY_SKILL)
    ann = net.join("Ann")
    assert beat_new_accounts(net, ann, 3) == pytest.approx([16, 15.3, 14.6], abs=0.1)
    assert "limit" not in said(ann)
    beat_new_accounts(net, ann, 1)
    assert "limit on rating won from new players" in said(ann)


def test_the_limit_outlasts_a_restart_but_a_void_gives_its_part_back():
    net = network(KITS, elo=BY_SKILL)
    ann = net.join("Ann")
    beat_new_accounts(net, ann, 5)
    net.restart()
    assert beat_new_accounts(net, ann, 1) == pytest.approx([0], abs=0.01)
    net.admin(api.VoidMatch(net.events_of(MatchClosed)[0].match.id))
    assert sum(beat_new_accounts(net, ann, 3)) == pytest.approx(16, abs=0.01)


def test_a_loss_to_a_new_account_makes_room_only_where_it_undoes_a_gain():
    net = network(KITS, elo=BY_SKILL)
    ann = net.join("Ann")
    beat_new_accounts(net, ann, 5)
    beat(net, net.join("Bob"), ann, kit="boxing")
    assert beat_new_accounts(net, ann, 1) == pytest.approx([0], abs=0.01)
    beat(net, net.join("Cid"), ann)
    beat_new_accounts(net, ann, 3)
    assert ratings(net, ann)["sumo"] == pytest.approx(1048, abs=0.01)


def test_a_known_player_pays_in_full_and_makes_room_again():
    net = network(KITS, elo=BY_SKILL)
    ann, bob = net.join("Ann"), net.join("Bob", standings={"sumo": Standing(1048, wins=50)})
    beat_new_accounts(net, ann, 5)
    assert beat(net, ann, bob)[ann.id] == pytest.approx(16, abs=0.01)
    assert sum(beat_new_accounts(net, ann, 2)) == pytest.approx(0.04 * 48, abs=0.01)


def test_paired_by_rating_new_accounts_pay_plain_elo():
    net = network(KITS, elo=NO_REMATCH_WAIT)
    assert sum(beat_new_accounts(net, net.join("Ann"), 5)) > 70


def crowd(net, count, prefix, **options):
    return [net.join(f"{prefix}{number}", **options) for number in range(count)]


def mingle(net, players, rounds):
    """Each plays twice a round in unrated, against new opponents while there are any."""
    for step in range(1, rounds + 1):
        for one, other in zip(players, players[step:] + players[:step], strict=True):
            beat(net, one, other, kit="casual")


def is_known(net, player):
    return skill_of(net, player).references is None


def established_network():
    net = network(KITS, elo=BY_SKILL)
    regulars = crowd(net, 100, "Regular", standings={"sumo": Standing(1000, wins=50)})
    mingle(net, regulars, 1)
    return net, regulars


def take_turns(net, player, opponents):
    """Wins and loses in turn in unrated. Returns whether the player is known after each match."""
    known = []
    for number, opponent in enumerate(opponents):
        beat(net, *[player, opponent][:: (-1) ** number], kit="casual")
        known.append(is_known(net, player))
    return known


@pytest.mark.parametrize("size", [3, 8, 40])
@pytest.mark.parametrize("is_cheat_new", [False, True])
def test_a_ring_that_first_plays_among_itself_pays_no_more(size, is_cheat_new):
    net, regulars = established_network()
    cheat, ring = net.join("Cheat") if is_cheat_new else regulars[0], crowd(net, size, "Spare")
    mingle(net, ring, min(size - 1, 5))
    net.restart()
    net.admin(api.RotateSeason())
    net.advance(2)
    assert sum(beat(net, cheat, it)[cheat.id] for it in ring * 3) <= 48.01
    assert not any(is_known(net, it) for it in ring)


def test_a_newcomer_is_known_after_five_different_known_players_and_then_pays_in_full():
    net, regulars = established_network()
    ann, bob = net.join("Ann"), net.join("Bob")
    beat_new_accounts(net, ann, 5)
    assert not any(take_turns(net, bob, regulars[:4] * 3))
    net.restart()
    net.rename(regulars[0], "Renamed")
    assert take_turns(net, bob, [regulars[0], regulars[4]]) == [False, True]
    assert beat(net, ann, bob)[ann.id] > 10


@pytest.mark.parametrize("is_ann_new", [False, True])
def test_spare_accounts_do_not_make_two_friends_strangers_again(is_ann_new):
    net, (ann, bob, *_) = established_network()
    if is_ann_new:
        beat(net, ann := net.join("Ann"), bob)
    for spare in crowd(net, 9, "Spare"):
        beat(net, ann, spare, kit="casual")
        beat(net, bob, spare, kit="casual")
    beat(net, ann, bob)
    assert net.events_of(MatchClosed)[-1].match.rematches == ((0, 1, 0.5),)


def test_a_reference_outlasts_the_erasing_of_who_gave_it():
    net, regulars = established_network()
    bob = net.join("Bob")
    take_turns(net, bob, regulars[:4])
    regulars[0].quit()
    assert net.admin(api.Erase(regulars[0].name)).outcome == "done"
    assert take_turns(net, bob, regulars[4:5]) == [True]


def test_a_voided_match_is_no_reference():
    net, regulars = established_network()
    bob = net.join("Bob")
    take_turns(net, bob, regulars[:4])
    net.admin(api.VoidMatch(net.events_of(MatchClosed)[-1].match.id))
    assert take_turns(net, bob, regulars[4:6]) == [False, True]


@pytest.mark.parametrize("size", [4, 8, 30])
def test_a_fresh_server_s_players_become_known_among_themselves(size):
    net = network(KITS, elo=BY_SKILL)
    players = crowd(net, size, "Founder")
    for _ in range(4 if size == 4 else 1):
        mingle(net, players, min(size - 1, 7))
        net.now += 60 * 86400
    assert all(is_known(net, it) for it in players)


def test_a_crowd_of_newcomers_needs_no_known_players_but_those_who_left_are_no_crowd():
    net, _ = established_network()
    mingle(net, crowd(net, 30, "Left"), 1)
    net.now += 2 * 86400
    stayers = crowd(net, 30, "Stayer")
    mingle(net, stayers, 4)
    assert not any(is_known(net, it) for it in stayers)
    mingle(net, crowd(net, 30, "Comer"), 1)
    assert take_turns(net, stayers[0], stayers[10:11]) == [True]


def test_a_known_friend_cannot_escort_new_accounts_in_doubles():
    net = network(KITS, elo=BY_SKILL)
    ann, bob, friend = crowd(net, 3, "Friend", standings={"sumo": Standing(1000, wins=50)})
    party(ann, bob)
    for spare in crowd(net, 15, "Spare"):
        queue("doubles", ann, friend, spare)
        net.advance(3)
        net.win(ann)
    assert ratings(net, ann)["doubles"] == pytest.approx(1048, abs=0.01)


def weight_after(opponents, days=0):
    """How much a match against "friend" counts for someone who has met these, in order."""
    met = ()
    for opponent in opponents:
        met = meetings.with_match(met, [opponent])
    assert len(met) <= meetings.REMEMBERED
    known = meetings.rematches([{"own": meetings.aged(met, days)}, {"friend": ()}])
    return meetings.weight_among(known, 1, 0)


def test_an_opponent_is_forgotten_through_others_or_with_time():
    assert [weight_after(["friend"] * count) for count in range(4)] == pytest.approx(
        [1, 1 / 2, 1 / 9, 1 / 28]
    )
    assert weight_after(["friend", "filler"] * 3) == pytest.approx(1 / 28)
    weights = [weight_after(["friend", *map(str, range(others))]) for others in range(1, 7)]
    assert weights == sorted(set(weights))
    assert weights[-1] == 1
    assert weight_after(["friend"] * 2, days=14) == 0.5


def test_players_who_left_long_ago_keep_no_newcomer_new():
    net, regulars = established_network()
    net.now += 61 * 86400
    net.restart()
    newcomers = crowd(net, 8, "Newcomer")
    mingle(net, newcomers, 7)
    assert all(is_known(net, it) for it in [*newcomers, *regulars])


def test_new_bedrock_players_do_not_fill_the_sample_of_a_large_server(monkeypatch):
    monkeypatch.setattr("daemon.store.ops.skills._SAMPLE", 30)
    net, _ = established_network()
    monkeypatch.setattr(
        "daemon.lab.network.player.player_id",
        lambda name: f"00000000-0000-0000-0009-{int(name.removeprefix('Bedrock')):012x}",
    )
    ring = crowd(net, 30, "Bedrock")
    mingle(net, ring, 5)
    assert all(it.id.startswith("00000000") for it in ring)
    assert not any(is_known(net, it) for it in ring)
