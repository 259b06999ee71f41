"""What a player is told when a match closes, now or through their inbox."""

from collections.abc import Iterator

from daemon.config import owner_plain
from daemon.core.model.phrases import Phrase, listing, say, signed
from daemon.core.model.player import Player
from daemon.core.model.records import Change, MatchRecord, Notice, Participant, shown
from daemon.core.model.storage import Settle
from daemon.core.rating.outcomes import score_against, verdict_for
from daemon.core.world import World
from plugin_protocol.messages import Title

_MAX_NAMED = 3


def opponents_of(match: MatchRecord, player: str) -> Phrase:
    side = next(each.side for each in match.participants if each.player == player)
    return listing((each.name for each in match.participants if each.side != side), _MAX_NAMED)


def _summary(
    op: Settle, participant: Participant, corrected: bool
) -> Iterator[tuple[str, dict[str, object]]]:
    match = op.match
    verdict = verdict_for(match, participant.side)
    values: dict[str, object] = {"opponents": opponents_of(match, participant.player)}
    if corrected:
        yield "result.corrected", {}
    if verdict == "resolved":
        values["chance"] = round(100 * score_against(match, participant.side, 1 - participant.side))
    elif verdict == "lost" and len(match.placings) > 2:
        verdict = "placed"
        values = {"place": match.placings[participant.side], "sides": len(match.placings)}
    yield f"result.{verdict}", values
    if op.payouts:
        yield "result.coins", {"coins": op.payouts[participant.player], "stake": match.terms.stake}


def notices_for(
    world: World, op: Settle, participant: Participant, corrected: bool
) -> Iterator[Notice]:
    match, player = op.match, participant.player
    lines = list(_summary(op, participant, corrected))
    for entry in op.entries:
        if entry.player == player and entry.delta is not None:
            lines.append(("result.rating-while-away", {"change": signed(entry.delta)}))
    voice = world.lang.voice("", rgb=False)
    for index, (key, values) in enumerate(lines):
        texts = {
            name: str(each(voice) if callable(each) else each) for name, each in values.items()
        }
        texts["kit"] = owner_plain(world.kits.name(match.kit))
        yield Notice(f"{match.id}:{match.state}:{player}:{index}", player, world.now, key, texts)


def announce(
    world: World,
    player: Player,
    op: Settle,
    participant: Participant,
    change: Change | None,
    corrected: bool,
) -> None:
    out, voice, match = world.out, player.voice, op.match
    kit = voice.paint(world.kits.name(match.kit))
    for key, values in _summary(op, participant, corrected):
        out.tell(player, key, kit=kit, **values)
    if match.state == "finished" and not corrected and player.id not in match.position.out:
        title = say(voice, f"result.title.{verdict_for(match, participant.side)}")
        out.send(player.server, Title(player=player.id, title=title, subtitle=kit))
    if change is None or change.after is None:
        return
    before = match.terms.starting_rating if change.before is None else change.before
    delta = signed(change.after - before)
    out.tell(player, "result.rating", kit=kit, rating=shown(change.after), change=delta)
    was, now = world.ladder.division(before), world.ladder.division(change.after)
    if now != was:
        key = "result.rank-up" if now.lowest > was.lowest else "result.rank-down"
        out.tell(player, key, kit=kit, rank=voice.paint(now.label))
