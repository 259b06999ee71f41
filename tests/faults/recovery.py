"""What must hold once the faults stop and nothing is in flight."""

import gc
from collections import deque
from functools import partial
from types import CellType, FunctionType, MethodType

import pytest
from msgspec.structs import asdict

from daemon.core import api
from daemon.core.features.queue.state import places_of
from daemon.core.model.storage import LoadShared
from daemon.store.reads import ReadProfile
from tests.faults.configs import Edition
from tests.faults.indexes import check_pools
from tests.faults.seasons import GRACE_SECONDS
from tests.faults.violation import require

_LONGEST_TIMER = 11 * 86400
_MOST_ROUNDS = 200
_STATEFUL = ("daemon.core", "sortedcontainers")
_CONTAINERS = (dict, list, set, frozenset, tuple, deque, partial, MethodType, CellType)


def check_at_rest(sim):
    """The core agrees with the servers, with what players see, and with the store."""
    check_pools(sim.shell.core)
    for person in sim.crowd.players:
        player = sim.shell.core.players.get(person.id)
        believed = (player.server, player.state) if player and player.server else None
        actual = (person.server.name, person.state) if person.server else None
        require(believed == actual, "the core knows who is where", person.name, believed, actual)
        is_held = player in sim.shell.core.queues.held and not player.in_match
        require(not is_held, "no place is held for a match that is off", person.name)
        if actual:
            _check_screen(person, player)
            _check_profile(player, sim.store.query(ReadProfile(person.id)))
    for match in sim.shell.core.matches.open.values():
        if match.record.state == "running":
            is_played = match.record.id in sim.servers[match.record.server].fights
            require(is_played, "a running match is being played", match.record)


def _check_screen(person, player):
    watches = person.state in ("available", "pvp-zone", "editing-kit") and not player.in_match
    sees = any(person.id in bar.viewers for bar in person.server.bars.values())
    require(sees == watches, "the lobby sees the teaser", person.name)
    digest = None if person.memo is None else hash(person.memo)
    require(digest == player.memo_hash, "a server has the latest memo", person.name)


def _check_profile(player, stored):
    require(player.profile is not None, "stats are loaded", player.name)
    cached, kept = _figures(player.profile), _figures(stored)
    is_equal = cached == pytest.approx(kept, abs=1e-9)
    require(is_equal, "a profile equals the store's", player.name, cached, kept)
    require(not stored.notices, "kept messages reach whoever is online", player.name)


def _figures(profile):
    """A rating that SQLite has read from text may differ in its last bit."""
    figures = {"coins": profile.coins, "banned": profile.banned, "kits": str(profile.snapshot)}
    for kit, standing in profile.standings.items():
        figures |= {(kit, name): value for name, value in asdict(standing).items()}
    return figures


def check_that_places_survive(sim):
    """Kills the daemon, or cuts one link, at a quiet moment. Nobody may be the worse for it."""
    before = _places(sim)
    # A new daemon starts from the wall clock. If that was set, waits and cooldowns shift with it.
    if sim.random.random() < 0.6 and abs(sim.shell.clock.now() - sim.clock.wall) < 1:
        _check_that_restrictions_survive_a_crash(sim)
    else:
        sim.random.choice(list(sim.servers.values())).connection.cut()
        sim.clock.run()
    after = _places(sim)
    for name, (waits, party) in before.items():
        waits_now, party_now = after[name]
        require(party == party_now, "a party survives a restart", name, party, party_now)
        if waits_now is not None and waits:
            kept = [wait for wait in waits_now if wait in waits]
            require(kept == waits, "a wait survives a restart", name, waits, waits_now)
            sim.count("waits restored", len(waits))


def _check_that_restrictions_survive_a_crash(sim):
    def restrictions(core):
        cooldowns = core.cooldowns.of
        ends = {player: (it.dodges, round(it.ends_at, 3)) for player, it in cooldowns.items()}
        return ends, {name for name, server in core.servers.connected.items() if server.draining}

    if sim.random.random() < 0.3:
        sim.order(api.Drain(sim.random.choice(list(sim.servers))))
        sim.clock.run()
    cooldowns, drains = restrictions(sim.shell.core)
    sim.crash_daemon()
    sim.clock.run()
    cooldowns_now, drains_now = restrictions(sim.shell.core)
    require(cooldowns_now == cooldowns, "a cooldown survives a restart", cooldowns, cooldowns_now)
    require(drains_now == drains, "a drain survives a restart", drains, drains_now)


def _places(sim):
    core, places = sim.shell.core, {}
    for player in core.players.by_id.values():
        party = core.parties.of(player.id)
        if player.server:
            places[player.name] = _waits(sim, player), list(party.members) if party else []
    return places


def _waits(sim, player):
    """None for a fighter. A match that was only found is lost, so it must cost no place either."""
    core, places = sim.shell.core, places_of(player.tickets.values())
    if player.id in core.matches.playing:
        return None
    members = core.parties.present(player)
    claim = core.claims.of.get(player)
    if claim and player.id not in sim.promises.regrouped:
        held = (core.queues.held.get(each) for each in claim.players)
        places = next((each.places for each in held if each and player.id in each.members), {})
    if not all(member.server for member in members):
        return []  # No server keeps the memo of a member who is between two.
    return [(kit, it.since) for kit, it in places.items() if _is_allowed(core, members, kit, it)]


def _is_allowed(core, members, kit, place):
    refuse = core.lobby.gates.refusal_to_wait
    return core.queues.has_same_terms(kit, place.sequence) and not any(
        refuse(member, core.settings.kits[kit]) for member in members
    )


def lift_restrictions(sim):
    for person in sim.crowd.players:
        sim.order(api.Unban(person.id))
    sim.order(api.Unlock())
    for name, server in sim.servers.items():
        if server.status.lobby_spawn:
            sim.order(api.Undrain(name))
    sim.clock.run()


def check_that_each_period_ends_once(sim):
    """Checks soon after the storm, and again once a clock that was set back has caught up."""
    for seconds in (GRACE_SECONDS + 1, 7 * 86400) if sim.edition.first_end else ():
        sim.tick_at(sim.now)
        _run_timers(sim, until := sim.now + seconds)
        sim.clock.run(until)
        sim.seasons.check_periods()


def check_that_a_restore_pays_nobody_twice(sim):
    """Goes back to a backup from the storm, and ends again every season that has ended since."""
    sim.note("the backup is restored")
    sim.crash_daemon()
    sim.store.restore()
    sim.is_restored = True
    sim.clock.run()
    lift_restrictions(sim)
    for player in sim.crowd.players:
        sim.crowd.log_in(player)
    _let_timers_run_out(sim)
    for season in range(sim.store.query(LoadShared()).season.number, sim.seasons.number):
        sim.order(api.RotateSeason())
        _let_timers_run_out(sim)
        require(sim.store.query(LoadShared()).season.number == season + 1, "a rotation finishes")
        sim.count("seasons ended again")
    problems = sim.store.verify()
    require(not problems, "a restored store verifies", problems)


def check_that_nobody_is_stuck(sim):
    """Without any further help from an admin, everyone can queue again."""
    sim.reload(Edition(sim.edition.ready_check))
    _let_timers_run_out(sim)
    check_at_rest(sim)
    online = [person for person in sim.crowd.players if person.server]
    for person in online:
        stranded = not person.server.status.lobby_spawn and person.id in person.server.fought
        require(not stranded, "nobody is left on an arena server", person.name)
    for person in online:
        person.type("/party leave")
    sim.clock.run()
    for person in online:
        person.type("/queue casual")
    sim.clock.run()
    for person in online:
        player = sim.shell.core.players.by_id[person.id]
        if person.server.status.lobby_spawn:
            require(player.tickets, "nobody is stuck", person.name, person.read_chat()[-1:])


def _let_timers_run_out(sim):
    _run_timers(sim, sim.now + 2 * _LONGEST_TIMER)
    require(sim.next_wake is None, "the core comes to rest", sim.next_wake)
    require(not sim.store.query(LoadShared()).rules.rework, "the boards follow the rules")


def _run_timers(sim, until):
    """Ticks only when the core asks to, with everyone leaving whatever they are in."""
    core = sim.shell.core
    for _ in range(_MOST_ROUNDS):
        for server in sim.servers.values():
            for fight in list(server.fights.values()):
                server.finish(fight, fight.placings(fight.standing()[:1]))
            for person in server.players.values():
                person.close_menu()
                if (player := core.players.by_id.get(person.id)) and player.tickets:
                    person.type("/lq")
        sim.clock.run()
        if (wake := sim.next_wake) is None or wake > until:
            return
        sim.tick_at(wake)
        sim.clock.run()
    require(False, "the core comes to rest", sim.next_wake)


def check_that_nothing_is_left(sim):
    for person in sim.crowd.players:
        if person.server:
            person.quit()
    _let_timers_run_out(sim)
    sim.tick_at(sim.now + 3600)
    sim.clock.run()
    ids = {*(person.id for person in sim.crowd.players), *sim.promises.found}
    for item, path in reachable(sim.shell.core):
        require(not (type(item) is str and item in ids), "nothing is left behind", path)
    require(not sim.shell.core.env.store.unanswered, "every request is answered")


def reachable(core):
    """All that the core holds, but for the config, each with the types on the way to it."""
    seen, stack = {id(core)}, [(core, ())]
    while stack:
        item, path = stack.pop()
        yield item, path
        if type(item) is FunctionType:
            parts = item.__closure__ or ()
        elif isinstance(item, dict):
            parts = [*item, *item.values()]
        elif isinstance(item, _CONTAINERS) or type(item).__module__.startswith(_STATEFUL):
            parts = gc.get_referents(item)
        else:
            continue
        path = (*path, type(item).__name__)
        for part in parts:
            if id(part) not in seen:
                seen.add(id(part))
                stack.append((part, path))
