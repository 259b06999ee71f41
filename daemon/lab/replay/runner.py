"""Runs a scenario on a virtual network."""

from collections.abc import Callable, Iterator

from daemon.config import ConfigError, plain
from daemon.core import api
from daemon.core.model.events import MatchFound
from daemon.core.model.records import COUNTS, Standing
from daemon.lab.network import EPOCH, Network, fight_of
from daemon.lab.network.player import ImpossibleError
from daemon.lab.replay.events import Happening, Recorder
from daemon.lab.replay.scenario import Cue, Scenario
from daemon.lab.replay.scenario_format import HERE, Link, PlayerSpec, State, Step


def replay(scenario: Scenario, render: Callable[[str], str] = plain) -> Iterator[Happening]:
    """Yields each event as it happens. `render` is given each text with its § codes.

    Raises ConfigError, naming the line, at a step that cannot be taken.
    """
    start = EPOCH if scenario.start is None else scenario.start
    with Network(scenario.settings, seed=scenario.seed, start=start) as net:
        recorder = Recorder(net, render)

        def run_until(time: float) -> Iterator[Happening]:
            yield from recorder.take()
            while net.tick_towards(time):
                yield from recorder.take()

        _populate(net, scenario)
        for cue in scenario.cues:
            if cue.step.at > scenario.until:
                break
            yield from run_until(cue.step.at)
            try:
                _take(net, cue)
            except ImpossibleError as error:
                fix = "The events so far show where everyone is."
                raise ConfigError([cue.place.problem(f"at {cue.step.at}, {error}", fix)]) from None
        yield from run_until(scenario.until)


def _populate(net: Network, scenario: Scenario) -> None:
    for name, given in scenario.servers.items():
        server = net.add_server(
            name,
            kits=None if given.kits is None else [kit.lower() for kit in given.kits],
            **given.model_dump(exclude={"kits", "arena", "transfers"}),
        )
        server.arena, server.transfers = given.arena, given.transfers
        server.reports_quits_late = scenario.reports_quits_late
    with net.at_once():
        for name, spec in scenario.players.items():
            _add_player(net, name, spec)
            _set_state(net, name, spec.state, spec.server)


def _add_player(net: Network, name: str, spec: PlayerSpec) -> None:
    kits = net.core.settings.kits
    ids = {kit.address: kit.id for kit in kits.values()}
    ratings = {ids.get(kit.lower(), kit.lower()): rating for kit, rating in spec.ratings.items()}
    # A kit's counts go to its rated queues or, if it has none, to its first queue.
    rated = {kit.loadout for kit in kits.values() if kit.rated}
    firsts = {kit.loadout: kit.id for kit in reversed(kits.values()) if kit.loadout not in rated}
    counts = spec.model_dump(include=set(COUNTS))
    standings = {
        kit: Standing(rating=ratings.get(kit, spec.rating), **counts)
        for kit in {**kits, **ratings}
        if kit in ratings or kit in firsts.values() or kits[kit].rated
    }
    setup = next(iter(net.servers.values())).setup
    everyones = [node for node, default in (setup.permissions if setup else {}).items() if default]
    player = net.add_player(
        name,
        standings={kit: each for kit, each in standings.items() if each != Standing()},
        coins=spec.coins,
        platform=spec.platform,
        locale=spec.locale,
        permissions=[*everyones, *spec.permissions] if spec.permissions else None,
        level=spec.level,
        ping=spec.ping.get(HERE, 0),
        pings={server: ping for server, ping in spec.ping.items() if server != HERE},
    )
    if "ip" in spec.model_fields_set:
        player.ip = spec.ip


def _take(net: Network, cue: Cue) -> None:
    step = cue.step
    if step.admin:
        net.admin(_admin_command(net, step))
    elif step.player:
        _act(net, step.player, step)
    elif step.server:
        server = net.servers[step.server]
        server.arena = step.arena or server.arena
        server.transfers = step.transfers or server.transfers
        if step.console:
            server.type_in_console(step.console)
        if step.load is not None:
            server.set_status(load=step.load)
        if step.link:
            _set_link(net, step.server, step.link)
    elif step.winner:
        net.win(net.players[step.winner])
    elif step.draw:
        fight = fight_of(net.players[step.draw])
        fight.server.finish(fight, [1] * len(fight.sides))
    elif step.interrupt:
        net.interrupt(
            net.players[step.interrupt],
            score={net.players[name]: rounds for name, rounds in step.score.items()},
            health={net.players[name]: left for name, left in step.health.items()},
            chance=step.chance,
        )
    elif step.clock is not None:
        net.set_clock(step.clock)
    elif step.restart is not None:
        net.restart(step.restart)
    else:
        net.reload(cue.settings)


def _act(net: Network, name: str, step: Step) -> None:
    player = net.players[name]
    if step.type:
        player.type(step.type)
    elif step.click:
        player.click(step.click)
    elif step.use:
        player.use_hotbar(step.use)
    elif step.rename:
        net.rename(player, step.rename)
    elif step.state:
        _set_state(net, name, step.state, step.server)


def _set_state(net: Network, name: str, state: State, server: str | None) -> None:
    player = net.players[name]
    current = player.server.name if player.server else None
    if current and server and server != current and state not in ("offline", "loading"):
        net.finish_loading(player)
        player.host.move(player, net.servers[server])
        if state != "available":
            player.set_state(state)
        return
    # Stats load at login, so that is the only way back to `loading`.
    if current and state in ("offline", "loading"):
        player.quit()
    if state == "offline":
        return
    if state != "loading" and player.server:
        net.finish_loading(player)
        player.set_state(state)
    else:
        player.state = "available" if state == "loading" else state
        net.join(name, server or current, loading=state == "loading")


def _set_link(net: Network, name: str, link: Link) -> None:
    change = {"up": net.connect, "down": net.disconnect}.get(link, net.crash)
    change(net.servers[name])


def _admin_command(net: Network, step: Step) -> api.AdminCommand:
    kit = step.kit and step.kit.lower()
    player = net.players[step.player].id if step.player else ""
    match step.admin:
        case "lock":
            return api.Lock(kit)
        case "unlock":
            return api.Unlock(kit)
        case "drain" | "undrain":
            return api.Drain(str(step.server), undo=step.admin == "undrain")
        case "release":
            return api.Release(player)
        case "ban":
            return api.Ban(player, step.duration, step.reason, step.all_queues, step.refund)
        case "refund":
            return api.Refund(player, str(step.duration))
        case "undo-refund":
            return api.UndoRefund(player)
        case "reset":
            return api.Reset(player)
        case "unban":
            return api.Unban(player)
        case "resolve":
            return api.ResolveMatch(_last_match(net, player))
        case "void":
            return api.VoidMatch(_last_match(net, player))
        case "set-rating":
            return api.SetRating(player, str(kit), step.rating or 0)
        case "adjust-coins":
            payment = api.Withdraw if (step.coins or 0) < 0 else api.Deposit
            return payment(player, abs(step.coins or 0), key=f"step-{net.next_admin_id()}")
    return api.RotateSeason(step.keep)


def _last_match(net: Network, player: str) -> str:
    for found in reversed(net.events_of(MatchFound)):
        if any(each.player == player for each in found.match.participants):
            return found.match.id
    raise ImpossibleError("that player has had no match")
