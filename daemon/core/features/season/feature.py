"""Builds the parts that run seasons and locks, and connects them to the commands and events."""

from daemon.core.features.host import FeatureHost
from daemon.core.features.rewards.requests import RewardsChanged
from daemon.core.features.season import actions
from daemon.core.features.season.commands import SeasonCommands
from daemon.core.features.season.following import BoardsBehind, Following
from daemon.core.features.season.locking import Locking
from daemon.core.features.season.rotating import Rotating
from daemon.core.features.season.schedule import Scheduling
from daemon.core.features.season.upkeep import BoardUpkeep
from daemon.core.features.standings.commands import StandingsCommands
from daemon.core.model import events, signals
from daemon.core.model.phrases import phrase

_MOVE_A_ROTATION_ON = (
    *(events.RotationBegan, events.MatchClosed, events.MatchSuspended, events.ClaimCancelled),
    *(signals.StoreRecovered, signals.Reconfigured, signals.WallClockChanged),
)


def install(host: FeatureHost, standings: StandingsCommands) -> None:
    env, lobby, life, seasons = host.env, host.lobby, host.lifecycle, host.lobby.seasons
    following = Following(env, seasons)
    rotating = Rotating(
        env, seasons, following, life.claims, life.matches, life.cancelling, life.suspending
    )
    scheduling = Scheduling(env, seasons, lobby.screens, following, rotating)
    upkeep = BoardUpkeep(env, seasons, following)
    commands = SeasonCommands(env, seasons, lobby.lookups, standings, rotating)
    locking = Locking(env, seasons, following)

    def follow_rules() -> None:
        scheduling.plan()
        upkeep.follow_config()

    def season_began(event: events.SeasonBegan) -> None:
        lobby.screens.broadcast(phrase("season.began", season=event.season))
        env.clock.for_each(lobby.players.by_id.values(), lobby.loader.load_afresh)
        env.events.emit(RewardsChanged())
        follow_rules()

    lobby.commands.add(commands.verb(), under="kitqueue")
    lobby.admin.add(actions.Lock, locking.lock)
    lobby.admin.add(actions.Unlock, locking.lock)
    lobby.admin.add(actions.RotateSeason, commands.rotate)
    on = env.events.on
    on(events.SeasonBegan, season_began)
    on(BoardsBehind, lambda _: upkeep.catch_up())
    on(signals.Reconfigured, lambda _: follow_rules())
    on(signals.WallClockChanged, lambda _: scheduling.plan())
    on(signals.StoreRefreshed, lambda _: following.refresh())
    for kind in _MOVE_A_ROTATION_ON:
        on(kind, lambda _: rotating.wake())
    follow_rules()
    rotating.wake()
