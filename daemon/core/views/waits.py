"""Why a player is still waiting, in sentences. They never hold an address."""

from daemon.core.model.phrases import Phrase, duration, listing, painted, phrase
from daemon.core.model.player import Player
from daemon.core.pairing.pool import Wait
from daemon.core.queues.section import QueueSection
from daemon.core.world import World


def wait_text(wait: Wait) -> Phrase:
    timed = wait.reason == "need-players" and wait.seconds is not None
    key = "why.need-players-or-time" if timed else f"why.{wait.reason}"
    return phrase(key, count=wait.needed, time=duration(wait.seconds or 0))


def why_waiting(world: World, queues: QueueSection, player: Player) -> list[Phrase]:
    if player.in_match:
        return [phrase("why.in-match")]
    lines = []
    for ticket in player.tickets.values():
        reason = wait_text(queues.board.explain(ticket)) if world.store_up else phrase("why.paused")
        lines.append(phrase("why.line", kit=painted(world.kits.name(ticket.kit)), reason=reason))
    leader = world.players.get(queues.parties.leader_of(player.id))
    if leader and leader.id in queues.entrance.gatherings:
        lines.append(phrase("why.party", players=listing(queues.entrance.awaited(leader))))
    if lines:
        return lines
    refusal = queues.rules.against_joining(player)
    return [phrase("why.not-queued"), *([refusal.text] if refusal else [])]
