"""An admin's commands, from the API or from the game. Each is written to the audit log."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from msgspec.structs import replace

from daemon.core import api
from daemon.core.flows.coins import Coins
from daemon.core.flows.rotating import Seasons
from daemon.core.locks import Locks
from daemon.core.matches.section import MatchSection
from daemon.core.model.events import AdminActed
from daemon.core.model.phrases import Phrase, painted, phrase
from daemon.core.model.records import Change, Identity, MatchRecord, Shared, shown
from daemon.core.model.storage import (
    CoinsMoved,
    ErasePlayer,
    FindPlayer,
    SaveAudit,
    SaveBan,
    SaveLock,
    SaveRating,
)
from daemon.core.profiles import Profiles
from daemon.core.queues.section import QueueSection
from daemon.core.world import World

_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_MAX_RATING = 1_000_000
_MAX_AMOUNT = 10**12


@dataclass(frozen=True, slots=True)
class Caller:
    actor: str
    reply: Callable[[api.AdminOutcome, Phrase], None]

    def done(self, key: str, /, **values: object) -> None:
        self.reply("done", phrase(f"admin.{key}", **values))

    def fail(self, outcome: api.AdminOutcome, key: str, /, **values: object) -> None:
        self.reply(outcome, phrase(f"admin.{key}", **values))


class AdminDesk:
    def __init__(
        self,
        world: World,
        queues: QueueSection,
        matches: MatchSection,
        profiles: Profiles,
        locks: Locks,
        seasons: Seasons,
        coins: Coins,
    ) -> None:
        self._world = world
        self._queues = queues
        self._matches = matches
        self._profiles = profiles
        self._locks = locks
        self._seasons = seasons
        self._coins = coins
        self._handlers: dict[type, Callable[[Caller, Any], None]] = {
            api.Lock: self._lock,
            api.Unlock: self._lock,
            api.RotateSeason: self._rotate,
            api.Drain: self._drain,
            api.VoidMatch: self._void,
            api.ResolveMatch: self._resolve,
            api.SetRating: partial(self._with_player, self._set_rating),
            api.Release: partial(self._with_player, self._release),
            api.Ban: partial(self._with_player, self._ban),
            api.Erase: partial(self._with_player, self._erase),
            api.AdjustCoins: partial(self._with_player, self._adjust_coins),
        }

    def run(self, caller: Caller, command: api.AdminCommand) -> None:
        if self._world.store_up:
            self._handlers[type(command)](caller, command)
        else:
            caller.fail("unavailable", "store-down")

    def audit(
        self,
        caller: Caller,
        action: str,
        player: str | None = None,
        then: Callable[[], None] | None = None,
        **detail: object,
    ) -> None:
        """Asked for in the same step as the deed, it is committed with it."""
        world, texts = self._world, {name: str(value) for name, value in detail.items()}

        def committed(_: None) -> None:
            world.out.emit(AdminActed(world.now, caller.actor, action, texts))
            if then:
                then()

        entry = SaveAudit(world.new_id(), world.now, caller.actor, action, player, texts)
        world.out.ask(entry, committed)

    def _lock(self, caller: Caller, command: api.Lock | api.Unlock) -> None:
        world, locked = self._world, isinstance(command, api.Lock)
        action = "lock" if locked else "unlock"
        kit = world.kits.find(command.kit) if command.kit else None
        kit_id = kit.id if kit else command.kit
        if command.kit and not kit and kit_id not in world.shared.locked_kits:
            caller.reply("unknown", world.kits.unknown(command.kit))
            return

        def committed(shared: Shared) -> None:
            self._locks.adopt(shared)
            name = painted(world.kits.name(kit_id or ""))
            if not locked and world.is_locked():
                caller.done("still-rotating" if shared.rotation else "still-locked")
            else:
                caller.done(f"{action}ed-kit" if kit_id else f"{action}ed", kit=name)

        self.audit(caller, action, kit=kit_id or "all")
        world.out.ask(SaveLock(kit_id or None, locked), committed)

    def _rotate(self, caller: Caller, command: api.RotateSeason) -> None:
        season = self._world.shared.season.number
        if command.keep is not None and not 0 <= command.keep <= 1:
            caller.fail("invalid", "bad-keep")
        elif command.season not in (None, season):
            caller.fail("conflict", "other-season", season=season)
        elif self._world.shared.rotation:
            caller.fail("conflict", "already-rotating", season=season)
        else:
            self.audit(caller, "rotate", season=season)
            self._seasons.begin(command.keep, partial(caller.done, "rotating", season=season))

    def _drain(self, caller: Caller, command: api.Drain) -> None:
        server = self._world.servers.connected.get(command.server)
        if server is None:
            caller.fail("unknown", "unknown-server", server=command.server)
            return
        server.draining = command.draining
        action = "drain" if command.draining else "undrain"
        done = partial(caller.done, f"{action}ed", server=server.name, count=len(server.matches))
        self.audit(caller, action, then=done, server=server.name)

    def _resolve(self, caller: Caller, command: api.ResolveMatch) -> None:
        if match := self._matches.table.live(command.match):
            self.audit(caller, "resolve", match=command.match)
            done = partial(caller.done, "resolved", match=command.match)
            self._matches.unfinished.resolve(match, done)
        else:
            caller.fail("unknown", "no-open-match", match=command.match)

    def _void(self, caller: Caller, command: api.VoidMatch) -> None:
        world, matches, match_id = self._world, self._matches, command.match

        def void(record: MatchRecord) -> None:
            self.audit(caller, "void", match=match_id)
            voided = replace(record, state="voided", ended_at=record.ended_at or world.now)
            matches.settler.close(voided, partial(caller.done, "voided", match=match_id))

        def loaded(record: MatchRecord | None) -> None:
            if record is None:
                caller.fail("unknown", "unknown-match", match=match_id)
            elif record.state == "voided":
                caller.fail("conflict", "already-voided", match=match_id)
            elif record.state in ("finished", "resolved") and match_id not in matches.table.closing:
                void(record)
            else:
                caller.fail("conflict", "cannot-void", match=match_id)

        if match := matches.table.live(match_id):
            matches.unfinished.stop(match)
            void(match.record)
        else:
            matches.table.load(match_id, loaded)

    def _with_player(
        self, handler: Callable[[Caller, Any, Identity], None], caller: Caller, command: Any
    ) -> None:
        query: str = command.player

        def found(identity: Identity | None) -> None:
            if identity is None and _UUID.fullmatch(query.lower()):
                identity = Identity(query.lower(), query.lower())
            if identity is None:
                caller.reply("unknown", phrase("command.unknown-player", player=query))
            else:
                handler(caller, command, identity)

        if player := self._world.find(query):
            found(Identity(player.id, player.name))
        else:
            self._world.out.ask(FindPlayer(query), found)

    def _set_rating(self, caller: Caller, command: api.SetRating, who: Identity) -> None:
        world, kit = self._world, self._world.kits.find(command.kit)
        if kit is None:
            caller.reply("unknown", world.kits.unknown(command.kit))
            return
        if not math.isfinite(command.rating) or abs(command.rating) > _MAX_RATING:
            caller.fail("invalid", "out-of-range", limit=_MAX_RATING)
            return

        def committed(change: Change) -> None:
            self._profiles.apply_change(kit.id, change)
            rating = shown(command.rating)
            caller.done("rating-set", player=who.name, kit=painted(kit.name), rating=rating)

        self.audit(caller, "set-rating", who.player, kit=kit.id, rating=command.rating)
        start = kit.elo.starting_rating
        op = SaveRating(world.new_id(), who.player, kit.id, command.rating, start, world.now)
        world.out.ask(op, committed)

    def _release(self, caller: Caller, _: api.Release, who: Identity) -> None:
        """A running match is left unfinished, so that its real result still counts."""
        matches, player = self._matches, self._world.players.get(who.player)
        self._queues.cooldowns.forgive(who.player)
        if player:
            self._queues.joining.leave_all(player)
            self._profiles.load(player)
            if claim := matches.claims.of.get(player):
                matches.claims.cancel(claim, "admin", [player])
        match = matches.table.playing.get(who.player)
        if match and matches.table.live(match.record.id):
            matches.unfinished.stop(match)
            matches.unfinished.suspend(match, match.record.position)
        self.audit(caller, "release", who.player, partial(caller.done, "released", player=who.name))

    def _ban(self, caller: Caller, command: api.Ban, who: Identity) -> None:
        def committed(_: None) -> None:
            self._profiles.apply_ban(who.player, command.banned)
            caller.done("banned" if command.banned else "unbanned", player=who.name)

        self.audit(caller, "ban" if command.banned else "unban", who.player)
        self._world.out.ask(SaveBan(who.player, command.banned), committed)

    def _erase(self, caller: Caller, _: api.Erase, who: Identity) -> None:
        world = self._world

        def committed(erased: bool) -> None:
            if not erased:
                caller.fail("conflict", "erase-open-match", player=who.name)
                return
            self.audit(caller, "erase", then=partial(caller.done, "erased", player=who.name))

        if world.find(who.player):
            # Their next command or match would store them again.
            caller.fail("conflict", "erase-online", player=who.name)
        else:
            self._matches.table.erasures += 1
            world.out.ask(ErasePlayer(who.player, world.now), committed)

    def _adjust_coins(self, caller: Caller, command: api.AdjustCoins, who: Identity) -> None:
        def committed(moved: CoinsMoved) -> None:
            if moved.outcome != "moved":
                caller.fail("conflict", moved.outcome, player=who.name, coins=moved.balance)
                return
            done = partial(caller.done, "balance", player=who.name, coins=moved.balance)
            self.audit(caller, "coins", who.player, done, amount=command.amount, key=command.key)

        if abs(command.amount) > _MAX_AMOUNT:
            caller.fail("invalid", "out-of-range", limit=_MAX_AMOUNT)
        else:
            self._coins.move(f"admin:{command.key}", who.player, command.amount, committed)
