"""Builds the parts that show standings, and connects them to the commands and events."""

from daemon.core.features.host import FeatureHost
from daemon.core.features.queue.state import Queues
from daemon.core.features.standings.cache import BoardCache
from daemon.core.features.standings.commands import StandingsCommands
from daemon.core.features.standings.pages import PageView
from daemon.core.features.standings.placeholders import PlaceholderView
from daemon.core.features.standings.scoreboards import Scoreboards
from daemon.core.model.events import SeasonBegan
from daemon.core.model.signals import PlayerErased, PlayerGone, ProfileChanged, Reconfigured
from plugin_protocol.messages import GetPlaceholders


def install(host: FeatureHost, queues: Queues) -> StandingsCommands:
    env, lobby, seasons = host.env, host.lobby, host.lobby.seasons
    boards = BoardCache(env.clock)
    view = PlaceholderView(env.clock, env.settings, seasons, queues, host.lifecycle.matches, boards)
    scoreboards = Scoreboards(env, seasons, lobby.players, lobby.servers, boards, view)
    pages = PageView(env.clock, env.settings, seasons)
    commands = StandingsCommands(env, seasons, lobby.lookups, pages)

    lobby.commands.add(*commands.verbs())
    lobby.routes.from_server(GetPlaceholders, scoreboards.answer)
    env.events.on(ProfileChanged, lambda event: boards.expire(event.player.id))
    env.events.on(PlayerGone, lambda event: boards.forget(event.player.id))
    for kind in Reconfigured, SeasonBegan, PlayerErased:
        env.events.on(kind, lambda _: boards.clear())
    return commands
