"""Tournaments, as their entrants and hosts use them."""

from datetime import UTC, datetime

import pytest

from daemon.config import plain
from daemon.core import api
from daemon.core.features.rewards.requests import ReadRewards
from daemon.core.features.tournament import actions
from daemon.core.features.tournament.bracket import Bracket
from daemon.core.features.tournament.events import TournamentEnded, TournamentOpened
from daemon.core.features.tournament.requests import ReadTournament, SaveTeam
from daemon.core.model.events import Alert
from daemon.lab.network import EPOCH
from tests.core.networks import (
    KITS,
    coins,
    config,
    kits_of,
    matches,
    network,
    party,
    queue,
    ratings,
    refusals,
    said,
)

NAMES = ["Ann", "Bob", "Cyd", "Dee", "Eve", "Fay", "Gus", "Hal"]
PRIZES = [{"places": 1, "coins": 100}, {"places": "2-3", "coins": 10}]


def begun(count, kits=KITS, **rules):
    """A tournament in Sumo that has just begun, with its entrants from the best to the worst."""
    net = network(kits, tournament=rules)
    players = [net.join(name, rating=1500 - 50 * seed) for seed, name in enumerate(NAMES[:count])]
    assert net.admin(actions.HostTournament("sumo")).outcome == "done"
    for player in reversed(players):
        player.type("/tournament join")
    assert net.admin(actions.StartTournament()).outcome == "done"
    return net, players


def play(net, *winners):
    for winner in winners:
        while winner.fight is None:
            assert net.elapsed < 600
            net.advance(1)
        net.win(winner)


def outcome(net):
    [ended] = net.events_of(TournamentEnded)
    return ended.tournament.reason or [each.name for each in ended.winners]


def test_the_best_meet_the_worst_and_get_the_byes():
    bracket = Bracket(range(6))
    assert [bracket.pairing(position) for position in bracket.due()] == [(3, 4), (2, 5)]
    assert (bracket.sides(2), bracket.sides(3)) == ((0, None), (1, None))


def test_nobody_waits_for_a_round_and_prizes_go_by_place():
    net, (ann, bob, cyd, dee, eve) = begun(5, rewards=PRIZES, **{"final-rounds-to-win": 3})
    net.advance(13)
    assert matches(net) == [{"Dee", "Eve"}, {"Bob", "Cyd"}]
    assert plain(ann.action_bar) == "Tournament - you await the winner of Dee and Eve"
    play(net, cyd, eve)
    assert plain(ann.action_bar).endswith("semi-finals is Eve")
    assert plain(cyd.action_bar).endswith("winner of Ann and Eve")
    play(net, ann)
    net.advance(13)
    assert (ann.fight.order.rounds_to_win, ann.fight.order.rated) == (3, False)
    play(net, cyd)
    net.advance(1)
    assert outcome(net) == ["Cyd"]
    assert [coins(net, it) for it in (cyd, ann, bob, eve, dee)] == [100, 10, 10, 10, 0]
    assert "Cyd won the Sumo tournament!" in said(dee)
    assert (ratings(net, cyd)["sumo"], cyd.action_bar) == (1400, "")


def test_entrants_play_on_until_it_begins_and_are_free_once_they_are_out():
    net = network()
    ann, bob, cyd = map(net.join, NAMES[:3])
    net.admin(actions.HostTournament("sumo"))
    net.advance(1)
    for player in ann, bob:
        player.type(player.chat[-1].command)
    cyd.type("/queue")
    cyd.click("Sumo tournament")
    queue("boxing", ann)
    assert kits_of(net, ann) == ["boxing"]
    net.advance(120)
    assert kits_of(net, ann) == []
    queue("boxing", ann)
    ann.type("/duel Bob")
    assert (refusals(net), said(bob).count("challenges you")) == (["in-tournament"], 0)
    play(net, bob)
    queue("boxing", cyd)
    assert kits_of(net, cyd) == ["boxing"]


def test_the_console_can_look_at_the_bracket_and_at_players_but_not_enter():
    net, (ann, *_) = begun(4)
    play(net, ann)

    def answer(line):
        ann.server.console_chat.clear()
        ann.server.type_in_console(line)
        return plain("\n".join(each.text for each in ann.server.console_chat))

    assert "Bob" in answer("tournament")
    assert "Dee" in answer("history Ann")
    assert "1500" in answer("stats Ann")
    assert "Ann" in answer("leaderboard sumo")
    assert answer("tournament join") == "Only a player can do that."


def test_a_party_enters_a_team_kit_together():
    net = network({"duo": {"team-size": 2}})
    ann, bob, cyd, dee, eve = map(net.join, NAMES[:5])
    party(ann, bob)
    party(cyd, dee)
    net.admin(actions.HostTournament("duo"))
    for player in eve, bob, ann, cyd:
        player.type("/tournament join")
    assert "parties of 2" in said(eve)
    net.admin(actions.StartTournament())
    play(net, dee)
    assert outcome(net) == ["Cyd", "Dee"]


@pytest.mark.parametrize("mishap", ["draw", "interruption", "dead arena"])
def test_a_match_without_a_winner_is_played_again(mishap):
    net, (ann, bob) = begun(2)
    net.advance(13)
    server = ann.server
    if mishap == "draw":
        server.finish(ann.fight, [1, 1])
    elif mishap == "interruption":
        net.interrupt(ann)
    else:
        net.crash(server)
        net.connect(server)
        net.join("Ann"), net.join("Bob")
    assert net.core.matches.open == {}
    assert "/resume" not in said(ann)
    play(net, bob)
    assert (len(matches(net)), outcome(net)) == (2, ["Bob"])


def test_after_five_draws_the_better_seed_goes_on():
    net, (ann, _) = begun(2)
    for _ in range(5):
        net.advance(13)
        ann.server.finish(ann.fight, [1, 1])
    assert outcome(net) == ["Ann"]


def test_a_match_that_never_ends_goes_to_the_side_that_leads():
    net, (_, bob) = begun(2, {"sumo": {"rounds-to-win": 9}})
    net.advance(13)
    bob.fight.score[bob.fight.side_of(bob.id)] = 8
    bob.server.progress(bob.fight)
    net.advance(1800)
    assert outcome(net) == ["Bob"]


def test_whoever_is_not_free_for_a_minute_in_all_forfeits_and_wins_no_prize():
    net, (ann, bob) = begun(2, rewards=PRIZES)
    ann.set_state("editing-kit")
    net.advance(69)
    assert net.events_of(TournamentEnded) == []
    net.advance(1)
    assert (outcome(net), coins(net, ann), coins(net, bob)) == (["Bob"], 0, 100)


@pytest.mark.parametrize(
    ("mishap", "reason"),
    [
        (lambda net, players: [player.quit() for player in players], "nobody-left"),
        (lambda net, _: net.admin(api.Drain("lobby")), "no-arena"),
        (lambda net, _: net.reload(config({"boxing": {}})), "kit-closed"),
        (lambda net, _: net.admin(actions.CancelTournament()), "staff"),
    ],
)
def test_a_tournament_that_cannot_go_on_is_cancelled_with_its_reason(mishap, reason):
    net, players = begun(4, rewards=PRIZES)
    mishap(net, players)
    net.advance(700)
    assert outcome(net) == reason
    assert net.store.query(ReadRewards(0, 10)).total == 0


def test_a_ban_stops_the_cheaters_match_and_their_opponent_goes_on():
    net, (_, bob) = begun(2)
    net.advance(13)
    net.admin(api.Ban("Ann"))
    assert (bob.fight, outcome(net)) == (None, ["Bob"])


def test_a_corrected_result_has_the_later_match_played_again():
    net, (ann, bob, cyd, dee) = begun(4)
    play(net, dee, bob)
    net.advance(13)
    assert dee.fight is bob.fight is not None
    queue("boxing", ann)
    assert net.admin(actions.AdvanceEntrant("Ann")).outcome == "done"
    assert (bob.fight, kits_of(net, ann)) == (None, [])
    net.restart()
    play(net, ann)
    assert (matches(net)[-1], outcome(net)) == ({"Ann", "Bob"}, ["Ann"])
    assert net.admin(actions.AdvanceEntrant(cyd.name)).outcome == "conflict"


def test_a_result_from_while_the_daemon_was_down_counts_and_prizes_are_paid_once():
    net, (ann, _) = begun(2, rewards=PRIZES)
    net.advance(13)
    net.disconnect(server := ann.server)
    net.win(ann)
    net.restart()
    net.connect(server)
    net.restart()
    assert (outcome(net), len(matches(net)), coins(net, ann)) == (["Ann"], 1, 100)


def test_a_season_can_end_and_entrants_be_renamed_or_erased_in_the_middle():
    net, (ann, bob, cyd, dee) = begun(4)
    play(net, ann)
    dee.quit()
    assert net.admin(api.Erase("Dee")).outcome == "done"
    net.admin(api.RotateSeason())
    net.advance(2)
    play(net, bob)
    net.rename(bob, "Rob")
    net.restart()
    play(net, bob)
    teams = net.store.query(ReadTournament()).teams.values()
    assert sorted(each.name for team in teams for each in team) == ["?", "Ann", cyd.name, "Rob"]
    assert (net.core.seasons.number, outcome(net)) == (2, ["Rob"])


def test_a_scheduled_tournament_opens_once_for_each_date_that_is_not_long_past():
    first = datetime.fromtimestamp(EPOCH + 3600, UTC).strftime("%Y-%m-%d %H:%M:%S")
    net = network(tournament={"schedule": [{"kit": "sumo", "at": first, "every-days": 1}]})
    net.add_server("lobby")
    net.advance(3800)
    net.restart()
    net.set_clock(-1000)
    net.advance(2000)
    assert len(net.events_of(TournamentOpened)) == 1
    net.restart(downtime=2 * 86400 - net.elapsed + 3600 + 1300)
    net.advance(1)
    opened = [each.tournament.occasion for each in net.events_of(TournamentOpened)]
    assert len(set(opened)) == len(opened) == 2


@pytest.mark.parametrize(("downtime", "skipped"), [(4400, 0), (4600, 1)])
def test_the_owner_is_told_of_a_scheduled_tournament_that_was_skipped(downtime, skipped):
    first = datetime.fromtimestamp(EPOCH + 3600, UTC).strftime("%Y-%m-%d %H:%M:%S")
    net = network(tournament={"schedule": [{"kit": "sumo", "at": first, "every-days": 1}]})
    net.restart(downtime)
    net.advance(3000)
    told = [it.message for it in net.events_of(Alert) if it.code == "tournament-skipped"]
    assert [first in message for message in told] == [True] * skipped
    assert len(net.events_of(TournamentOpened)) == 1 - skipped


@pytest.mark.parametrize(("hours_ago", "is_reload"), [(2, True), (72, False)])
def test_a_new_entry_has_skipped_none_of_its_earlier_dates(hours_ago, is_reload):
    first = datetime.fromtimestamp(EPOCH - 3600 * hours_ago, UTC).strftime("%Y-%m-%d %H:%M:%S")
    weekly = {"schedule": [{"kit": "sumo", "at": first, "every-days": 7}]}
    net = network() if is_reload else network(tournament=weekly)
    for _ in range(2):
        net.reload(config(KITS, tournament=weekly))
        net.advance(5)
    assert [it for it in net.events_of(Alert) if it.code == "tournament-skipped"] == []


def test_only_a_host_may_host():
    net = network()
    ann = net.join("Ann")
    ann.type("/tournament host sumo")
    assert (net.events_of(TournamentOpened), "permission" in said(ann)) == ([], True)
    ann.server.type_in_console("/tournament host sumo")
    assert len(net.events_of(TournamentOpened)) == 1


@pytest.mark.parametrize("restart", [False, True])
def test_a_servers_outage_knocks_nobody_out(restart):
    net, (ann, _) = begun(2)
    net.disconnect(server := ann.server)
    if restart:
        net.restart()
    net.advance(200)
    net.connect(server)
    play(net, ann)
    assert (len(matches(net)), outcome(net)) == (1, ["Ann"])


def test_an_arena_that_turns_both_sides_away_knocks_neither_out():
    net, (ann, bob) = begun(2)
    lobby = ann.server
    lobby.set_status(capacity=0)
    net.add_server("arena", lobby_spawn=False)
    lobby.transfers = "lost"
    for _ in range(200):
        net.advance(1)
        for player in ann, bob:
            if player.id not in net.core.players.by_id:
                net.join(player.name)
    assert len(matches(net)) > 2
    assert net.events_of(TournamentEnded) == []


def test_someone_who_keeps_a_match_waiting_is_warned_once():
    net, (ann, _) = begun(2)
    for state in "editing-kit", "spectating":
        ann.set_state(state)
        net.advance(15)
    assert said(ann).count("Be free within 1m, or you forfeit") == 1


def test_whoever_is_disqualified_during_sign_up_cannot_enter_again():
    net = network()
    ann, bob, cyd = map(net.join, NAMES[:3])
    net.admin(actions.HostTournament("sumo"))
    ann.type("/tournament join")
    net.admin(actions.Disqualify("Ann"))
    net.restart()
    for player in ann, bob, cyd:
        player.type("/tournament leave")
        player.type("/tournament join")
    net.admin(actions.StartTournament())
    play(net, bob)
    assert (matches(net), outcome(net)) == ([{"Bob", "Cyd"}], ["Bob"])


def test_an_entry_that_the_store_refused_is_stored_with_the_start():
    net = network()
    ann, bob = net.join("Ann"), net.join("Bob")
    net.admin(actions.HostTournament("sumo"))
    net.fails = lambda request: isinstance(request.op, SaveTeam)
    for player in ann, bob:
        player.type("/tournament join")
    net.admin(actions.StartTournament())
    net.restart()
    play(net, bob)
    assert outcome(net) == ["Bob"]


def test_correcting_a_result_twice_does_not_give_the_next_match_away():
    net, (_, bob, _, dee) = begun(4)
    play(net, net.players["Ann"], bob)
    replies = [net.admin(actions.AdvanceEntrant(dee.name)).outcome for _ in range(2)]
    assert (replies, net.events_of(TournamentEnded)) == (["done", "conflict"], [])


def test_a_result_from_a_server_that_was_silent_for_minutes_still_counts():
    net, (_, bob) = begun(2)
    net.advance(13)
    net.disconnect(server := bob.server)
    net.win(bob)
    net.advance(200)
    net.connect(server)
    assert (len(matches(net)), outcome(net)) == (1, ["Bob"])
