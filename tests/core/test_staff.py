"""Bans, refunds, resets and previews, as a moderator uses them in the game."""

import pytest

from daemon.core import api
from daemon.core.features.staff.actions import ExplainMatch, ListBans
from daemon.core.features.staff.events import BanChanged, Refunded
from daemon.core.features.staff.requests import AdvanceRefund, BeginRefund, CorrectRefunded
from daemon.core.model.events import MatchClosed
from daemon.core.model.storage import Request, SaveAudit, Settle
from daemon.core.rating.skill import unpack
from daemon.store.errors import OvertakenError
from daemon.store.reads import ReadAudit, ReadProfile
from plugin_protocol.messages import Chat
from tests.core.networks import (
    NO_REMATCH_WAIT,
    coins,
    fight,
    kits_of,
    network,
    party,
    queue,
    ratings,
    refusals,
    said,
)

KITS = {
    "sumo": {"name": "Sumo"},
    "wager": {"name": "Wager", "stake": 100},
    "casual": {"name": "Casual", "rated": False},
    "duos": {"name": "Duos", "players": 4, "team-size": 2},
}
POWERS = [
    f"kitqueue.admin.{it}"
    for it in ("ban", "unban", "bans", "refund", "undo-refund", "reset", "match")
]


@pytest.fixture
def net():
    with network(KITS, elo=NO_REMATCH_WAIT, season={"keep": 0.5}) as net:
        yield net
        assert net.store.verify() == ()


def cast(net, *names):
    for name in names:
        net.add_player(name, coins=300)
    net.add_player("Mod", permissions=POWERS)
    return [net.join(name) for name in ("Mod", *names)]


def beat(net, winner, loser, kit="sumo"):
    match = fight(net, kit, winner, loser).order.match
    net.win(winner)
    net.advance(10)
    winner.read_chat()
    loser.read_chat()
    return match


def skill(net, player):
    return unpack(net.store.query(ReadProfile(player.id)).skill).general


def audit(net, **filters):
    return [(it.action, it.name, it.detail) for it in net.store.query(ReadAudit(0, 99, **filters))]


def test_one_command_bans_and_makes_every_victim_whole_and_tells_them(net):
    mod, hax, vic, away, pro = cast(net, "Hax", "Vic", "Away", "Pro")
    beat(net, hax, vic, "wager")
    beat(net, hax, away)
    beat(net, pro, hax)
    pros = ratings(net, pro)
    away.quit()
    net.advance(60)

    mod.type("/kitqueue ban Hax 30d reach hacks --refund 1d")
    assert (ratings(net, vic), coins(net, vic)) == ({"wager": 1000}, 300)
    assert (ratings(net, away), ratings(net, pro)) == ({"sumo": 1000}, pros)
    assert skill(net, vic) == pytest.approx(0, abs=0.02)
    assert "Vic, Wager: rating +16, coins +100" in said(mod)
    assert "The ban ends in 30d. Reason: reach hacks" in said(hax)
    assert all(it in said_to_vic for said_to_vic in [said(vic)] for it in ("1000 (+16)", "+100"))
    assert "Sumo rating changed by +16" in said(net.join("Away"))
    [(action, _, detail)] = audit(net, player=vic.id)
    assert (action, detail["rating"], detail["coins"]) == ("refunded", "+16", "+100")
    [refunded] = net.events_of(Refunded)
    assert (refunded.matches, refunded.victims, refunded.actor) == (2, 2, "player:Mod")

    mod.type("/kitqueue refund Hax 1d")
    assert ("no wins" in said(mod), coins(net, vic), said(vic)) == (True, 300, "")


def test_a_refund_can_be_undone_and_done_again_any_number_of_times(net):
    mod, hax, vic = cast(net, "Hax", "Vic")
    for _ in range(3):
        beat(net, hax, vic, "wager")
    before = [net.store.query(ReadProfile(it.id)) for it in (hax, vic)]
    skills = skill(net, hax), skill(net, vic)
    for _ in range(3):
        mod.type("/kitqueue refund Hax 1d")
        assert coins(net, vic) == 300
        mod.type("/kitqueue undo-refund Hax")
        for was, player in zip(before, (hax, vic), strict=True):
            now = net.store.query(ReadProfile(player.id))
            assert now.coins == was.coins
            assert now.standings["wager"].counts() == was.standings["wager"].counts()
            assert now.standings["wager"].rating == pytest.approx(was.standings["wager"].rating)
    assert (skill(net, hax), skill(net, vic)) == pytest.approx(skills, abs=0.1)
    assert "count again: 3" in said(vic)
    mod.type("/kitqueue undo-refund Hax")
    assert "is left to undo" in said(mod)


def resolved_for_hax_but_won_by(net, winner, hax, vic):
    """Their server is out of reach while it has the result, which comes when it connects again."""
    running = fight(net, "wager", hax, vic)
    running.health[vic.id] = 0.2
    running.server.progress(running)
    net.disconnect(running.server)
    running.server.win(running, winner.id)
    net.advance(900)
    assert [it.match.state for it in net.events_of(MatchClosed)] == ["resolved"]
    return running


def books(net, player):
    profile = net.store.query(ReadProfile(player.id))
    return ratings(net, player)["wager"], profile.coins, profile.standings["wager"].wins


@pytest.mark.parametrize("fails_first", [False, True])
def test_a_victim_gets_the_win_that_arrives_after_the_refund(net, fails_first):
    _, hax, vic = cast(net, "Hax", "Vic")
    server = resolved_for_hax_but_won_by(net, vic, hax, vic).server
    net.admin(api.Refund("Hax", "1d"))
    net.fails = lambda request: fails_first and isinstance(request.op, CorrectRefunded)
    net.connect(server)
    net.fails = lambda _: False
    net.restart()
    net.advance(30)
    assert (books(net, vic), books(net, hax)) == ((1016, 400, 1), (984, 200, 0))
    assert said(vic).count("The real result") == 1
    assert net.admin(api.UndoRefund("Hax")).outcome == "conflict"


def test_a_cheaters_win_that_arrives_after_the_refund_counts_only_after_an_undo(net):
    _, hax, vic = cast(net, "Hax", "Vic")
    server = resolved_for_hax_but_won_by(net, hax, hax, vic).server
    net.admin(api.Refund("Hax", "1d"))
    net.connect(server)
    assert books(net, vic) == books(net, hax) == (1000, 300, 0)
    assert "Vic, Wager: rating -16, coins -100" in net.admin(api.UndoRefund("Hax")).message
    assert (books(net, hax), books(net, vic)) == ((1016, 400, 1), (984, 200, 0))


def test_a_victim_gets_the_win_that_arrives_just_as_the_refund_voids_it(net):
    _, hax, vic = cast(net, "Hax", "Vic")
    server = resolved_for_hax_but_won_by(net, vic, hax, vic).server
    [match] = [it.match.id for it in net.events_of(MatchClosed)]

    def refund_just_before_the_result(request):
        if isinstance(request.op, Settle):
            net.fails = lambda _: False
            audit = SaveAudit("a", net.core.env.clock.now, "Mod", "refund", hax.id, {})
            steps = BeginRefund("r", hax.id, (match,), audit), AdvanceRefund("r", audit.at, {})
            net.store.apply([Request(0, step) for step in steps])
            with pytest.raises(OvertakenError):
                net.store.apply([request])
        return isinstance(request.op, Settle)

    net.fails = refund_just_before_the_result
    net.connect(server)
    net.restart()
    net.advance(30)
    assert (books(net, vic), books(net, hax)) == ((1016, 400, 1), (984, 200, 0))
    assert said(vic).count("The real result") == 1


@pytest.mark.parametrize("seconds", [70, 900], ids=["unfinished", "resolved"])
@pytest.mark.parametrize("cheater_wins", [True, False])
def test_a_win_that_arrives_after_its_winners_ban_is_taken_back(net, seconds, cheater_wins):
    _, hax, vic = cast(net, "Hax", "Vic")
    running = fight(net, "wager", hax, vic)
    net.disconnect(running.server)
    net.advance(65)
    net.admin(api.Ban("Hax"))
    running.server.win(running, (hax if cheater_wins else vic).id)
    net.advance(seconds)
    net.connect(running.server)
    net.advance(5)
    assert books(net, vic) == ((1000, 300, 0) if cheater_wins else (1016, 400, 1))


def test_a_refund_takes_back_an_unfinished_match_that_the_cheater_leads(net):
    _, hax, vic, pal = cast(net, "Hax", "Vic", "Pal")
    for rival, hurt in (vic, vic), (pal, hax):
        running = fight(net, "wager", hax, rival)
        running.health[hurt.id] = 0.2
        running.server.progress(running)
        net.interrupt(hax)
        net.advance(10)
    assert "taken back: 1." in net.admin(api.Refund("Hax", "1d", dry_run=True)).message
    assert len(net.core.matches.open) == 2
    net.admin(api.Ban("Hax", refund="1d"))
    net.advance(900)
    assert books(net, vic) == (1000, 300, 0)
    assert books(net, pal)[1] > 300
    net.admin(api.UndoRefund("Hax"))
    assert books(net, vic)[1] < 300


def test_a_result_that_arrives_after_a_void_changes_nothing(net):
    _, hax, vic = cast(net, "Hax", "Vic")
    running = resolved_for_hax_but_won_by(net, vic, hax, vic)
    net.admin(api.VoidMatch(running.order.match))
    net.connect(running.server)
    assert books(net, vic) == books(net, hax) == (1000, 300, 0)


def test_a_refund_reaches_only_as_far_back_as_asked(net):
    mod, hax, vic, old = cast(net, "Hax", "Vic", "Old")
    beat(net, hax, old)
    net.advance(7200)
    beat(net, hax, vic)
    mod.type("/kitqueue refund Hax 1h")
    assert (ratings(net, old), ratings(net, vic)) == ({"sumo": 984}, {"sumo": 1000})


def after_a_win_in_duos(net):
    mod, hax, mate, vic, pal = cast(net, "Hax", "Mate", "Vic", "Pal")
    party(hax, mate)
    party(vic, pal)
    queue("duos", hax, vic)
    net.advance(3)
    net.win(hax)
    return mod, hax, mate, vic, pal


def test_a_refund_voids_a_teams_win_for_both_teams(net):
    mod, _, mate, vic, pal = after_a_win_in_duos(net)
    mod.type("/kitqueue refund Hax 1d")
    assert [ratings(net, it) for it in (mate, vic, pal)] == [{"duos": 1000}] * 3
    assert "took back some of your wins" in said(mate)
    assert net.events_of(Refunded)[0].victims == 2


@pytest.mark.parametrize("cleared", [("Hax", "Mate"), ("Mate", "Hax")])
def test_a_win_of_two_refunded_teammates_stays_void_until_both_are_cleared(net, cleared):
    mod, _, _, vic, _ = after_a_win_in_duos(net)
    for name in ("Hax", "Mate", "Hax", "Mate"):
        mod.type(f"/kitqueue ban {name} --refund 1d")
    vic.read_chat()

    first, second = cleared
    assert net.admin(api.UndoRefund(first)).answer.players == ()
    assert (ratings(net, vic), said(vic)) == ({"duos": 1000}, "")
    assert "Vic, Duos: rating -16" in net.admin(api.UndoRefund(second)).message
    assert (ratings(net, vic), "count again: 1" in said(vic)) == ({"duos": 984}, True)
    assert [net.admin(api.UndoRefund(it)).outcome for it in cleared] == ["conflict"] * 2


@pytest.mark.parametrize("by_refund", [True, False])
def test_what_was_carried_over_two_seasons_is_corrected_and_told(net, by_refund):
    _, hax, vic = cast(net, "Hax", "Vic")
    match = beat(net, hax, vic)
    for _ in range(2):
        net.admin(api.RotateSeason())
        net.advance(5)
    assert ratings(net, vic, 3) == {"sumo": 996}
    vic.read_chat()

    reply = net.admin(api.Refund("Hax", "1d") if by_refund else api.VoidMatch(match))
    assert [ratings(net, vic, season) for season in (1, 2, 3)] == [{"sumo": 1000}] * 3
    assert "Vic, Sumo: rating +4, +16 in past seasons" in reply.message
    assert "season 1" in reply.answer.summary
    assert "Your Sumo rating: 1000 (+4)" in said(vic)


@pytest.mark.parametrize("reset_first", [True, False])
def test_a_reset_and_a_refund_in_either_order_leave_a_newcomer(net, reset_first):
    _, hax, vic = cast(net, "Hax", "Vic")
    beat(net, hax, vic)
    commands = [api.Reset("Hax"), api.Refund("Hax", "1d")]
    for command in commands if reset_first else reversed(commands):
        assert net.admin(command).outcome == "done"
    assert (ratings(net, hax), ratings(net, vic)) == ({"sumo": 1000}, {"sumo": 1000})
    assert skill(net, hax) == 0
    assert net.store.query(ReadProfile(hax.id)).standings["sumo"].rated_matches == 0


def test_a_reset_keeps_the_history_and_waits_for_an_open_match(net):
    _, hax, vic = cast(net, "Hax", "Vic")
    beat(net, hax, vic)
    fight(net, "sumo", hax, vic)
    assert net.admin(api.Reset("Hax")).outcome == "conflict"
    net.win(hax)
    assert net.admin(api.Reset("Hax")).outcome == "done"
    standing = net.core.players.by_id[hax.id].profile.standings["sumo"]
    assert (standing.rating, standing.wins) == (pytest.approx(1000), 2)


def test_a_resets_preview_refuses_an_unfinished_match_as_the_reset_would(net):
    _, hax, vic = cast(net, "Hax", "Vic")
    fight(net, "sumo", hax, vic)
    net.interrupt(hax)
    assert "has an open match" in net.admin(api.Reset("Hax", dry_run=True)).message


def test_a_reset_in_the_game_waits_to_be_confirmed(net):
    mod, hax, vic = cast(net, "Hax", "Vic")
    beat(net, hax, vic)
    mod.type("/kitqueue reset Hax")
    assert ratings(net, hax) == {"sumo": 1016}
    mod.type(mod.chat[-1].command)
    assert ratings(net, hax) == {"sumo": 1000}


def test_a_preview_changes_nothing_and_its_button_confirms_only_what_it_showed(net):
    mod, hax, vic = cast(net, "Hax", "Vic")
    buttons = []
    net.on_message.append(
        lambda _, it: isinstance(it, Chat) and it.player == mod.id and buttons.append(it.command)
    )
    beat(net, hax, vic)
    mod.type("/kitqueue ban Hax --dry-run --refund 1d")
    assert "Vic, Sumo: rating +16" in said(mod)
    assert audit(net) == []

    beat(net, hax, vic)
    mod.type(buttons[-1])
    assert "nothing was done" in said(mod)
    assert audit(net) == []
    mod.type(buttons[-1])
    assert ratings(net, vic) == {"sumo": pytest.approx(1000)}


def test_a_moderator_who_cannot_click_confirms_by_typing_what_is_shown(net):
    mod, hax, vic = cast(net, "Hax", "Vic")
    beat(net, hax, vic)
    mod.type("/kitqueue reset Hax")
    assert ratings(net, hax) == {"sumo": 1016}
    mod.type(said(mod).rpartition("or type ")[2])
    assert ratings(net, hax) == {"sumo": 1000}


def test_a_resolution_that_would_pay_otherwise_than_shown_is_refused(net):
    _, ann, bob = cast(net, "Ann", "Bob")
    running = fight(net, "wager", ann, bob)
    match = running.order.match
    shown = net.admin(api.ResolveMatch(match, dry_run=True)).answer
    running.health[ann.id] = 0.2
    running.server.progress(running)

    refused = net.admin(api.ResolveMatch(match, seal=shown.seal))
    assert (refused.outcome, net.events_of(MatchClosed)) == ("stale", [])
    assert net.admin(api.ResolveMatch(match, seal=refused.answer.seal)).outcome == "done"
    paid = {it.name: 200 + it.coins for it in refused.answer.players}
    assert {"Ann": coins(net, ann), "Bob": coins(net, bob)} == paid != {"Ann": 300, "Bob": 300}


def test_a_voids_preview_names_a_debt_and_its_audit_names_players_and_amounts(net):
    _, hax, vic = cast(net, "Hax", "Vic")
    match = beat(net, hax, vic, "wager")
    seal = net.admin(api.VoidMatch(match, dry_run=True)).answer.seal
    net.admin(api.Withdraw("Hax", 370, "shop"))
    refused = net.admin(api.VoidMatch(match, seal=seal))
    assert (refused.outcome, "leaves a debt of 70" in refused.message) == ("stale", True)
    net.admin(api.VoidMatch(match))
    amounts = {name: (it["rating"], it["coins"]) for _, name, it in audit(net, match=match)}
    assert (amounts, coins(net, hax)) == ({"Hax": ("-16", "-100"), "Vic": ("+16", "+100")}, -70)


def test_a_refund_gives_back_the_match_of_the_day():
    with network(queue={"rated-matches-a-day": 1}) as net:
        mod, hax, vic = cast(net, "Hax", "Vic")
        beat(net, hax, vic)
        queue("sumo", vic)
        mod.type("/kitqueue refund Hax 1d")
        queue("sumo", vic)
        assert (refusals(net), kits_of(net, vic)) == (["daily-limit"], ["sumo"])


def test_a_ban_voids_the_running_match_but_leaves_an_unfinished_or_unrated_one(net):
    mod, hax, vic, pal = cast(net, "Hax", "Vic", "Pal")
    unfinished = fight(net, "sumo", hax, pal).order.match
    net.interrupt(hax)
    net.advance(10)
    fight(net, "wager", hax, vic)
    mod.type("/kitqueue ban Hax")
    assert (vic.fight, coins(net, vic), ratings(net, vic)) == (None, 300, {})
    assert list(net.core.matches.open) == [unfinished]

    net.advance(10)
    fight(net, "casual", hax, vic)
    mod.type("/kitqueue ban Hax 1h")
    assert hax.fight
    mod.type("/kitqueue ban Hax 1h --all-queues")
    net.advance(10)
    queue("casual", hax)
    assert (hax.fight, refusals(net)) == (None, ["banned"])


def test_a_ban_ends_by_itself_through_a_restart_for_one_who_is_offline(net):
    mod, hax, other = cast(net, "Hax", "Other")
    mod.type("/kitqueue ban Other 2h")
    mod.type("/kitqueue ban Hax 1h")
    hax.quit()
    net.restart(5)
    net.advance(3600)
    assert [it.name for it in net.admin(ListBans()).answer.items] == ["Other"]
    net.advance(3600)
    ends = [(it.name, it.actor) for it in net.events_of(BanChanged) if it.ban is None]
    assert (ends, "Your ban is over." in said(other)) == ([("Hax", ""), ("Other", "")], True)


def test_a_ban_outlasts_an_erasure_and_keeps_no_name(net):
    mod, hax = cast(net, "Hax")
    mod.type("/kitqueue ban Hax Hax flies")
    hax.quit()
    net.advance(60)
    assert "stays in force" in net.admin(api.Erase("Hax")).message
    listed = net.admin(ListBans())
    assert "Hax" not in listed.message
    assert listed.answer.items[0].player != hax.id

    queue("sumo", net.join("Hax"))
    assert refusals(net) == ["banned"]
    assert net.admin(ListBans()).answer.items[0].name == "Hax"
    mod.type("/kitqueue unban Hax")
    queue("sumo", hax)
    assert kits_of(net, hax) == ["sumo"]


def test_an_anticheat_can_ban_from_the_console_but_not_shorten_a_ban(net):
    mod, hax = cast(net, "Hax")
    hax.server.type_in_console("kitqueue ban Hax 1h fly")
    [ban] = net.admin(ListBans()).answer.items
    assert (ban.actor, ban.reason) == (f"server:{hax.server.name}", "fly")
    mod.type("/kitqueue ban Hax")
    hax.server.type_in_console("kitqueue ban Hax 1h fly")
    assert net.admin(ListBans()).answer.items[0].ends_at is None


def test_an_anticheat_can_widen_an_endless_ban_but_not_narrow_or_reword_it(net):
    mod, hax = cast(net, "Hax")
    mod.type("/kitqueue ban Hax reach")
    for line, expected in [
        ("fly", ("reach", False)),
        ("speed --all-queues", ("speed", True)),
        ("fly", ("speed", True)),
    ]:
        hax.server.type_in_console(f"kitqueue ban Hax {line}")
        [ban] = net.admin(ListBans()).answer.items
        assert (ban.reason, ban.all_queues) == expected


def test_a_duration_may_be_in_capitals(net):
    mod, _ = cast(net, "Hax")
    mod.type("/kitqueue ban Hax 7D")
    [ban] = net.admin(ListBans()).answer.items
    assert ban.ends_at - ban.at == 7 * 86400


def test_a_mistyped_staff_command_gets_a_guess(net):
    net.add_player("Mod", permissions=[*POWERS, "kitqueue.help"])
    mod = net.join("Mod")
    mod.type("/kitqueue refnd Hax 7d")
    assert "Did you mean /kitqueue refund?" in said(mod)


@pytest.mark.parametrize(
    "rest",
    [
        "",
        "Hax 1M",
        "Hax 7days",
        "Hax 7 days",
        "Hax 0d",
        "Hax --dryrun",
        "Hax --refund",
        "Hax reach 7d",
        "Hax reach 7D hacks",
    ],
)
def test_a_mistyped_ban_bans_nobody_and_shows_its_usage(net, rest):
    mod, _ = cast(net, "Hax")
    mod.type(f"/kitqueue ban {rest}")
    assert "Usage: /kitqueue ban <player> [duration] [reason...]" in said(mod)
    assert audit(net) == []


def test_a_match_is_explained_with_the_figures_that_rated_it():
    with network(elo=NO_REMATCH_WAIT | {"pair-by": "skill"}) as net:
        _, ann, bob, cat = cast(net, "Ann", "Bob", "Cat")
        beat(net, ann, cat, "boxing")
        story = net.admin(ExplainMatch(beat(net, bob, ann)))
        seats = {it.name: it for it in story.answer.players}
        assert seats["Ann"].skill > seats["Bob"].skill == seats["Ann"].rating == 1000
        assert seats["Bob"].rating_change == pytest.approx(ratings(net, bob)["sumo"] - 1000)
        chance = round(100 * (1 - seats["Bob"].rating_change / 32))
        assert f"a skill of {round(seats['Ann'].skill)} gave a {chance}% chance" in story.message
        assert net.admin(ExplainMatch("nothing")).outcome == "unknown"
