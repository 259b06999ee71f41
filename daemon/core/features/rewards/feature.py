"""Builds the parts that deliver rewards, and connects them to the events that they wait for."""

from collections.abc import Iterator
from functools import partial

from daemon.core.features.host import FeatureHost
from daemon.core.features.rewards import actions
from daemon.core.features.rewards.collector import Collector
from daemon.core.features.rewards.courier import Courier, ServerIdle
from daemon.core.features.rewards.oversight import Oversight
from daemon.core.features.rewards.requests import GrantRewards, RewardsChanged
from daemon.core.model import signals
from daemon.core.model.events import ClaimCancelled, MatchClosed, MatchSuspended
from daemon.core.state.servers import Servers
from daemon.core.state.settings import LiveSettings
from plugin_protocol.messages import CommandDone

_RECONNECT_SECONDS = 20
"""Every bridge that is running has reconnected within this time of the daemon's start."""


def _without_a_server(settings: LiveSettings, servers: Servers) -> Iterator[tuple[str, str]]:
    """Warns ahead of time that no server could run the commands in the config."""
    rewards = [reward for reward in settings.config.all_rewards if reward.commands]
    synced = servers.synced_servers() if rewards else []
    able = [server for server in synced if server.runs_commands]
    if synced and not able:
        message = (
            "No connected server runs rewards' commands, so they would wait. One needs the "
            "rewards scope, and a bridge that runs them."
        )
        yield "no-reward-server", message
    elif (
        any(reward.wait_for_login for reward in rewards)
        and any(server.lobby_spawn for server in synced)
        and not any(server.lobby_spawn for server in able)
    ):
        message = (
            "No lobby runs rewards' commands, so those that wait for a login would never run. "
            "Give the lobbies the rewards scope."
        )
        yield "no-reward-server", message


def install(host: FeatureHost) -> None:
    env, lobby, players = host.env, host.lobby, host.lobby.players
    courier = Courier(env, players, lobby.servers, lobby.profiles)
    collector = Collector(env, courier)
    if (left := lobby.seasons.seconds_left()) is not None and left <= 0:
        # The store may come from a backup, so that the overdue season has been paid before.
        courier.hold_commands(_RECONNECT_SECONDS)
        env.clock.after(_RECONNECT_SECONDS, collector.review)

    def rewards_changed(event: RewardsChanged) -> None:
        env.clock.for_each(players.online(event.players), lambda it: courier.deliver([it.id]))
        collector.review()

    def granted(write: GrantRewards) -> None:
        rewards_changed(RewardsChanged(tuple({it.player: None for it in write.grants})))

    def server_reported(event: signals.ServerReported) -> None:
        server = lobby.servers.connected.get(event.server)
        if server and courier.note_server(server):
            collector.review()

    def match_over(event: MatchClosed | MatchSuspended | ClaimCancelled) -> None:
        if courier.has_waiting:
            for player in players.online(each.player for each in event.match.participants):
                courier.retry_delivery(player)

    oversight = Oversight(env, lobby.admin)
    lobby.admin.add(actions.ListGrantedRewards, oversight.show)
    lobby.admin.add(actions.WithholdReward, oversight.change)
    lobby.admin.add(actions.RepeatReward, oversight.change)
    lobby.routes.from_server(CommandDone, courier.confirmed)
    lobby.alerts.add_check(collector.alerts)
    lobby.alerts.add_check(partial(_without_a_server, env.settings, lobby.servers))
    on = env.events.on
    on(GrantRewards, granted)
    on(RewardsChanged, rewards_changed)
    on(ServerIdle, lambda _: collector.carry_on())
    # Another realm may have granted some. Online winners hear of that through their profiles.
    on(signals.StoreRefreshed, lambda _: collector.review_later())
    on(signals.ServerReported, server_reported)
    on(signals.ServerDisconnected, lambda event: courier.forget_server(event.server))
    on(signals.ProfileLoaded, lambda event: courier.profile_loaded(event.player))
    on(signals.PlayerArrived, lambda event: courier.retry_delivery(event.player))
    on(signals.PlayerChanged, lambda event: courier.retry_delivery(event.player))
    on(signals.PlayerGone, lambda event: courier.forget_player(event.player))
    on(MatchClosed, match_over)
    on(MatchSuspended, match_over)
    on(ClaimCancelled, match_over)
    collector.review()
