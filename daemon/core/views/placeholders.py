"""Figures for other plugins' scoreboards and chat formats. Counts span all seasons."""

from daemon.config import plain
from daemon.core.matches.table import MatchTable
from daemon.core.model.phrases import clock, listing
from daemon.core.model.player import Player
from daemon.core.model.records import shown
from daemon.core.queues.board import Board
from daemon.core.rating.ranks import global_rating
from daemon.core.world import World


def placeholders(world: World, board: Board, matches: MatchTable, player: Player) -> dict[str, str]:
    voice = player.voice
    first = next(iter(player.tickets.values()), None)
    values: dict[str, object] = {
        "activity": player.activity.value,
        "season": world.shared.season.number,
        "kits": plain(listing(voice.paint(world.kits.name(kit)) for kit in player.tickets)(voice)),
        "wait": clock(int(world.now - first.since)) if first else "",
        "waiting": len(board.waiting),
        "fighting": len(matches.playing),
    }
    for kit in world.kits.enabled:
        values[f"waiting_{kit.id}"] = board.queues[kit.id].players
        values[f"fighting_{kit.id}"] = matches.fighting[kit.id]
    if player.profile:
        ratings = {"": global_rating(player.profile, world.config.elo.starting_rating)}
        values["coins"] = player.profile.coins
        for kit in world.kits.enabled:
            ratings[f"_{kit.id}"] = player.rating(kit)
            values[f"wins_{kit.id}"] = player.standing(kit.id).wins
            values[f"losses_{kit.id}"] = player.standing(kit.id).losses
        for suffix, rating in ratings.items():
            values[f"rating{suffix}"] = shown(rating)
            values[f"rank{suffix}"] = voice.paint(world.ladder.division(rating).label)
    return {name: str(value) for name, value in values.items()}
