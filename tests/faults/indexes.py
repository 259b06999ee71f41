"""After each step: every index of the core is worked out again from its table, and compared."""

from collections import Counter

from daemon.core.features.queue.teaser import TeaserView
from daemon.core.model.player import Activity
from tests.faults.violation import require

_FREE = ("available", "pvp-zone")
_WATCHING = ("available", "pvp-zone", "editing-kit")


def check_indexes(core):
    busy = _check_matches(core)
    _check_players(core, busy)
    _check_queues(core)
    _check_parties(core)
    _check_screens(core)


def _check_matches(core):
    """Returns the activity that each player's match gives them."""
    table, claims = core.matches, core.claims
    busy, playing, hosted, fighting, unfinished = {}, {}, set(), Counter(), {}
    for match_id, match in table.open.items():
        record = match.record
        if record.state == "running":
            hosted.add((record.server, match_id))
        for player in [each.player for each in record.participants]:
            if record.state != "running" or player in record.position.out:
                unfinished.setdefault(player, set()).add(match)
            else:
                require(player not in busy, "nobody is in two matches", player)
                busy[player], playing[player] = Activity.FIGHTING, match
                fighting[record.kit] += 1
    claimed = {}
    for match_id, claim in claims.by_match.items():
        hosted.add((claim.server, match_id))
        require(claim.timer and claim.timer.action, "a claim expires", match_id)
        for player in claim.players:
            require(player.id not in busy, "nobody is in two matches", player.id)
            require(core.players.is_online(player), "a claimed player is online", player.name)
            busy[player.id], claimed[player] = Activity.CLAIMED, claim
    indexed = {player: set(matches) for player, matches in table._left.items()}
    places = {(name, match) for name, held in core.servers._hosting.items() for match in held}
    require(claimed == claims.of, "the claims are indexed")
    require(playing == table.playing and fighting == +table.fighting, "the fighters are indexed")
    require(unfinished == indexed, "the unfinished matches are indexed")
    unconfirmed = {key: match for key, match in table.open.items() if not match.record.confirmed}
    require(unconfirmed == table.unconfirmed, "the unconfirmed starts are indexed")
    require(hosted == places, "servers hold their matches and no others", hosted, places)
    return busy


def _check_players(core, busy):
    placed = 0
    for player in core.players.by_id.values():
        expected = busy.get(player.id, Activity.QUEUED if player.tickets else Activity.IDLE)
        require(player.activity is expected, "a row says what its player does", player.name)
        if player.tickets:
            free = player.id not in busy and player.state in _FREE
            require(free, "only the free wait", player.name)
            require(player.server, "nobody is paired between two servers", player.name)
        if player.server:
            placed += 1
            here = core.servers.connected[player.server].players
            require(here.get(player.id) is player, "a server lists its players", player.name)
    listed = sum([len(server.players) for server in core.servers.connected.values()])
    require(listed == placed, "a server lists only its players")
    # The names of two players are equal until the core hears that one has changed theirs.
    names = [player.name for player in core.players.by_id.values()]
    indexed = len(core.players.by_name) + len(core.players._namesakes)
    require(indexed == len(names), "the names are indexed", names)


def _check_queues(core):
    board = core.queues
    held, waiting = {}, set()
    for player in core.players.by_id.values():
        if not player.tickets:
            continue
        waiting.add(player)
        party = core.parties.of(player.id)
        roster = list(party.members) if party else [player.id]
        for kit, ticket in player.tickets.items():
            members = [member.id for member in ticket.members]
            require(members == roster, "no party is split", player.name, kit)
            held.setdefault(kit, []).append(ticket)
    require(waiting == board.waiting.keys(), "the queues table lists who waits")
    for kit, queue in board.by_kit.items():
        if queue.players or kit in held:
            _check_queue(core, queue, held.get(kit, []))
    require(held.keys() <= board.by_kit.keys(), "nobody waits for a kit that is gone")


def _check_queue(core, queue, held):
    """`held` has a party's ticket once for each member."""
    kit, shared, tickets = queue.kit, core.seasons.shared, set(held)
    seats = sum([len(ticket.members) for ticket in tickets])
    require(queue.players == len(held) == seats, "the queues table counts who waits", kit.id)
    if core.clock.backlog:
        return  # What a lock or a reload forbids is cleared by the next tick, before it pairs.
    locked = shared.locked or shared.rotation or kit.loadout in shared.locked_kits
    require(kit.enabled and kit.queue and not locked, "a closed queue is empty", kit.id)
    for ticket in tickets:
        rating = 0
        for member in ticket.members:
            profile = member.profile
            require(profile is not None, "nobody waits without their stats", member.name)
            require(profile.coins >= kit.stake or not kit.stake, "who waits has the stake")
            rating += core.queues.strength(member, kit) / len(ticket.members)
        require(abs(rating - ticket.rating) < 1e-6, "a ticket has today's rating", kit.id)


def check_pools(core):
    """Not for every step: looking makes a pool do the work that it had put off."""
    held = {ticket for player in core.players.by_id.values() for ticket in player.tickets.values()}
    queues = core.queues.by_kit.items()
    pooled = Counter((kit, ticket) for kit, queue in queues for ticket in queue.pool.tickets())
    due = Counter((each.kit, each) for each in held)
    is_refilling = bool(core.clock.backlog)  # A reload moves them over before the next pairing.
    require(pooled <= due if is_refilling else pooled == due, "the pools hold the tickets")


def _check_parties(core):
    parties, gatherings = core.parties, core.queues.pending
    for member, party in parties._of.items():
        whole = all(parties.of(each) is party for each in party.members)
        require(whole and member in party.members, "the parties are indexed", member)
        require(len(party.members) > 1, "a party has two members or more")
    for leader in gatherings:
        leads = leader in core.players.by_id and parties.leader_of(leader) == leader
        require(leads, "only a leader who is online awaits a join", leader)


def _check_screens(core):
    [teaser] = [view for view in core.lobby.screens.views if isinstance(view, TeaserView)]
    bars, viewers, with_bar = core.lobby.bars, {}, set()
    for player in core.players.by_id.values():
        if player.server is None:
            continue
        if player.activity in (Activity.IDLE, Activity.QUEUED) and player.state in _WATCHING:
            viewers[player] = player.server
        if player.activity in (Activity.QUEUED, Activity.CLAIMED):
            with_bar.add((player.server, player.id))
    viewing = {each: each.server for each in core.players.by_id.values() if each.teaser_voice}
    counted = sum([bar.viewers for bar in teaser._bars.values()])
    require(viewers == viewing and counted == len(viewers), "the teaser has its viewers")
    drawn = {(server, player) for server, lines in bars._lines.items() for player in lines}
    undrawn = {(player.server, player.id) for player in bars._stale}
    require(drawn <= with_bar <= drawn | undrawn, "those who wait have a bar, and no others")
    require(all(player.free for player in core.queue.menus.open), "only the free have a menu")
