"""An admin's commands, from the API or from the game.

Each is committed together with its row in the audit log, and answered once. If the store fails
it, the answer says whether nothing happened, or whether it is in force and will be stored later.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from msgspec.structs import replace

from daemon.config import plain
from daemon.core.features.coins.requests import CoinsMoved, TransferCoins
from daemon.core.features.season.requests import SaveLock
from daemon.core.flows.cancelling import Cancelling
from daemon.core.flows.challenging import Challenging
from daemon.core.flows.coins import CoinTransfers
from daemon.core.flows.leaving import Leaving
from daemon.core.flows.locking import Locking
from daemon.core.flows.presence import Presence
from daemon.core.flows.profiles import Profiles
from daemon.core.flows.rotating import Rotating
from daemon.core.flows.settling import Settling
from daemon.core.flows.suspending import Suspending
from daemon.core.model import admin, storage
from daemon.core.model.events import AdminActed
from daemon.core.model.names import as_uuid
from daemon.core.model.phrases import Phrase, listing, no_single_fit, painted, phrase
from daemon.core.model.records import Change, Identity, MatchRecord, Shared, shown
from daemon.core.model.storage import SaveAudit
from daemon.core.state.claims import Claims
from daemon.core.state.clock import Clock
from daemon.core.state.cooldowns import Cooldowns
from daemon.core.state.matches import Matches
from daemon.core.state.outbox import Outbox
from daemon.core.state.players import Players
from daemon.core.state.seasons import Seasons
from daemon.core.state.servers import Server, Servers
from daemon.core.state.settings import LiveSettings
from daemon.core.state.store_client import Action, StoreClient
from plugin_protocol.messages import Ack, OrderMatch

_FOR_STRANGERS = admin.SetRating | admin.AdjustCoins | admin.Release
_MAX_RATING = 1_000_000
_MAX_AMOUNT = 10**12


@dataclass(frozen=True, slots=True)
class Caller:
    actor: str
    reply: Callable[[admin.AdminOutcome, Phrase], None]
    player: str | None = None

    def fail(self, outcome: admin.AdminOutcome, key: str, /, **values: object) -> None:
        self.reply(outcome, phrase(f"admin.{key}", **values))

    def not_stored(self) -> None:
        self.fail("unavailable", "not-stored")


@dataclass(frozen=True, slots=True)
class Administering:
    clock: Clock
    settings: LiveSettings
    out: Outbox
    store: StoreClient
    seasons: Seasons
    players: Players
    servers: Servers
    cooldowns: Cooldowns
    claims: Claims
    matches: Matches
    profiles: Profiles
    presence: Presence
    leaving: Leaving
    locking: Locking
    rotating: Rotating
    cancelling: Cancelling
    suspending: Suspending
    settling: Settling
    challenging: Challenging
    coins: CoinTransfers

    def run(self, caller: Caller, command: admin.AdminCommand) -> None:
        handlers: dict[type, Callable[[Caller, Any], None]] = {
            admin.Lock: self._lock,
            admin.Unlock: self._lock,
            admin.RotateSeason: self._rotate,
            admin.Drain: self._drain,
            admin.VoidMatch: self._void,
            admin.ResolveMatch: self._resolve,
            admin.StartMatch: self._start_match,
            admin.SetRating: partial(self._with_player, self._set_rating),
            admin.Release: partial(self._with_player, self._release),
            admin.Ban: partial(self._with_player, self._ban),
            admin.Erase: partial(self._with_player, self._erase),
            admin.AdjustCoins: partial(self._with_player, self._adjust_coins),
        }
        if self.store.is_up:
            handlers[type(command)](caller, command)
        else:
            caller.fail("unavailable", "store-down")

    def _audit(
        self, caller: Caller, action: str, player: str | None = None, /, **detail: object
    ) -> SaveAudit:
        texts = {name: str(value) for name, value in detail.items()}
        key, now = self.clock.new_id(), self.clock.now
        return SaveAudit(key, now, caller.actor, action, player, texts, caller.player)

    def _done(self, caller: Caller, audit: SaveAudit, key: str, /, **values: object) -> None:
        self.out.emit(AdminActed(self.clock.now, audit.actor, audit.action, audit.detail))
        caller.reply("done", phrase(f"admin.{key}", **values))

    def _answers(
        self, caller: Caller, audit: SaveAudit, key: str, /, **values: object
    ) -> tuple[Action, Action]:
        """For a deed that is in force whether its first write works, or fails."""
        done = partial(self._done, caller, audit)
        return partial(done, key, **values), partial(done, "not-stored-yet")

    # The network.

    def _lock(self, caller: Caller, command: admin.Lock | admin.Unlock) -> None:
        locked = isinstance(command, admin.Lock)
        action = "lock" if locked else "unlock"
        before, typed = self.seasons.shared.locked_kits, command.kit or ""
        kit_id = typed if typed in before else self.settings.lock_key(typed)
        if typed and not kit_id:
            caller.reply("unknown", self.settings.unknown_kit(typed))
            return

        def committed(shared: Shared) -> None:
            self.locking.adopt(shared)
            key = f"{action}ed-kit" if kit_id else f"{action}ed"
            queues = self.settings.config.queues_named(kit_id) if kit_id else []
            if not locked and self.seasons.is_locked():
                key = "still-rotating" if shared.rotation else "still-locked"
            elif not locked and any(map(self.seasons.is_locked, queues)):
                key = "partly-locked"
            elif not (locked or kit_id) and before:
                key = "unlocked-also"
            names = (kit_id,) if kit_id else sorted(before)
            self._done(caller, audit, key, kit=listing(map(self.settings.lock_label, names)))

        audit = self._audit(caller, action, kit=kit_id or "all")
        op = SaveLock(kit_id, locked)
        self.store.ask(op, committed, failed=caller.not_stored, also=(audit,))

    def _rotate(self, caller: Caller, command: admin.RotateSeason) -> None:
        season = self.seasons.number
        if command.keep is not None and not 0 <= command.keep <= 1:
            caller.fail("invalid", "bad-keep")
        elif command.season not in (None, season):
            caller.fail("conflict", "other-season", season=season)
        elif self.seasons.shared.rotation:
            caller.fail("conflict", "already-rotating", season=season)
        else:
            keep = self.settings.config.season.keep if command.keep is None else command.keep
            audit = self._audit(caller, "rotate", season=season, keep=f"{keep:g}")
            done = partial(self._done, caller, audit, "rotating", season=season)
            self.rotating.begin(command.keep, audit, done, caller.not_stored)

    def _drain(self, caller: Caller, command: admin.Drain) -> None:
        if server := self.servers.connected.get(command.server):
            action, count = "drain" if command.draining else "undrain", len(server.matches)
            audit = self._audit(caller, action, server=server.name)
            answers = self._answers(caller, audit, f"{action}ed", server=server.name, count=count)
            self.servers.drain(server, command.draining, *answers, also=(audit,))
        else:
            caller.fail("unknown", "unknown-server", server=command.server)

    # Matches.

    def order_match(self, server: Server, message: OrderMatch) -> None:
        def reply(outcome: admin.AdminOutcome, text: Phrase) -> None:
            if outcome == "done":
                self.servers.reply(server, Ack(id=message.id))
            else:
                problem = plain(text(self.settings.owners_voice))
                self.servers.reject(server, message.id, "match-refused", problem)

        if "admin" in server.scopes:
            command = admin.StartMatch(message.kit, tuple(map(tuple, message.sides)))
            self.run(Caller(f"server:{server.name}", reply), command)
        else:
            problem = f"Ordering a match needs the admin scope, under bridge.servers.{server.name}."
            self.servers.reject(server, message.id, "forbidden", problem)

    def _start_match(self, caller: Caller, command: admin.StartMatch) -> None:
        kit, find = self.challenging.kit_for(command.kit), self.players.find
        if kit is None:
            caller.reply("unknown", self.settings.unknown_kit(command.kit))
        elif absent := [name for side in command.sides for name in side if not find(name)]:
            caller.reply("unknown", phrase("command.not-online", player=absent[0]))
        else:
            sides = [[it for it in map(find, side) if it] for side in command.sides]
            match = self.challenging.start(kit, sides)
            if isinstance(match, MatchRecord):
                audit = self._audit(caller, "start-match", match=match.id, kit=kit.loadout)
                answers = self._answers(caller, audit, "match-ordered", match=match.id)
                self.store.write_behind(lambda: audit, *answers)
            else:
                caller.reply("conflict", match)

    def _resolve(self, caller: Caller, command: admin.ResolveMatch) -> None:
        if match := self.matches.live(command.match):
            audit = self._audit(caller, "resolve", match=command.match)
            key = "resolved" if len(match.record.position.score) == 2 else "resolved-void"
            answers = self._answers(caller, audit, key, match=command.match)
            self.suspending.resolve(match, *answers, also=(audit,))
        else:
            caller.fail("unknown", "no-open-match", match=command.match)

    def _void(self, caller: Caller, command: admin.VoidMatch) -> None:
        match_id, audit = command.match, self._audit(caller, "void", match=command.match)
        done, delayed = self._answers(caller, audit, "voided", match=match_id)

        def void(record: MatchRecord, failed: Action) -> None:
            voided = replace(record, state="voided", ended_at=record.ended_at or self.clock.now)
            self.settling.close(voided, done, failed, also=(audit,))

        def loaded(record: MatchRecord | None) -> None:
            if record is None:
                caller.fail("unknown", "unknown-match", match=match_id)
            elif record.state == "voided":
                caller.fail("conflict", "already-voided", match=match_id)
            elif record.state in ("finished", "resolved") and match_id not in self.matches.closing:
                void(record, caller.not_stored)
            else:
                caller.fail("conflict", "cannot-void", match=match_id)

        if match := self.matches.live(match_id):
            self.suspending.stop(match)
            void(match.record, delayed)
        else:
            self.store.load_match(match_id, loaded, failed=caller.not_stored)

    # Players.

    def _with_player(
        self, handler: Callable[[Caller, Any, Identity], None], caller: Caller, command: Any
    ) -> None:
        query: str = command.player

        def found(fits: tuple[Identity, ...]) -> None:
            # Coins and ratings may be given ahead of a first visit. A ban or an erasure of an
            # unknown id would only store it, and it may be one that was erased.
            if not fits and (uuid := as_uuid(query)) and isinstance(command, _FOR_STRANGERS):
                fits = (Identity(uuid, uuid),)
            if len(fits) == 1:
                handler(caller, command, fits[0])
            else:
                caller.reply("conflict" if fits else "unknown", no_single_fit(query, fits))

        if player := self.players.find_exactly(query):
            found((Identity(player.id, player.name),))
        else:
            self.store.ask(storage.FindPlayer(query), found, failed=caller.not_stored)

    def _set_rating(self, caller: Caller, command: admin.SetRating, who: Identity) -> None:
        kit, rating = self.settings.find_kit(command.kit), command.rating
        if kit is None:
            caller.reply("unknown", self.settings.unknown_kit(command.kit))
            return
        if not math.isfinite(rating) or abs(rating) > _MAX_RATING:
            caller.fail("invalid", "out-of-range", limit=_MAX_RATING)
            return

        def committed(change: Change) -> None:
            self.profiles.apply_change(kit.id, change)
            values = {"player": who.name, "kit": painted(kit.name), "rating": shown(rating)}
            self._done(caller, audit, "rating-set", **values)

        audit = self._audit(caller, "set-rating", who.player, kit=kit.id, rating=rating)
        key, start = self.clock.new_id(), kit.elo.starting_rating
        op = storage.SaveRating(key, who.player, kit.id, rating, start, self.clock.now, audit)
        self.store.ask(op, committed, failed=caller.not_stored)

    def _release(self, caller: Caller, _: admin.Release, who: Identity) -> None:
        """A running match is left unfinished, so that its real result still counts."""
        self.cooldowns.forgive(who.player)
        if player := self.players.get(who.player):
            self.leaving.leave_all(player)
            self.profiles.load(player)
            if claim := self.claims.of.get(player):
                self.cancelling.cancel(claim, "admin", [player])
        match = self.matches.playing.get(who.player)
        if match and self.matches.live(match.record.id):
            self.suspending.stop(match)
            self.suspending.suspend(match, match.record)
        audit = self._audit(caller, "release", who.player)
        answers = self._answers(caller, audit, "released", player=who.name)
        self.store.write_behind(lambda: audit, *answers)

    def _ban(self, caller: Caller, command: admin.Ban, who: Identity) -> None:
        def committed(_: None) -> None:
            self.profiles.apply_ban(who.player, command.banned)
            self._done(caller, audit, "banned" if command.banned else "unbanned", player=who.name)

        audit = self._audit(caller, "ban" if command.banned else "unban", who.player)
        op = storage.SaveBan(who.player, command.banned)
        self.store.ask(op, committed, failed=caller.not_stored, also=(audit,))

    def _erase(self, caller: Caller, _: admin.Erase, who: Identity) -> None:
        def committed(erased: bool) -> None:
            if erased:
                self.cooldowns.forgive(who.player)
                self._done(caller, audit, "erased", player=who.name)
            else:
                caller.fail("conflict", "erase-open-match", player=who.name)

        audit = self._audit(caller, "erase")
        for player in self.players.online([who.player]):
            self.presence.end_hop(player)
        if self.players.get(who.player):
            # Their next command or match would store them again.
            caller.fail("conflict", "erase-online", player=who.name)
        elif who.player in self.matches.playing or self.matches.left_by(who.player):
            committed(False)
        else:
            op = storage.ErasePlayer(who.player, self.clock.now, audit)
            self.store.ask(op, committed, failed=caller.not_stored)

    def _adjust_coins(self, caller: Caller, command: admin.AdjustCoins, who: Identity) -> None:
        def committed(moved: CoinsMoved) -> None:
            if moved.outcome == "moved":
                self._done(caller, audit, "balance", player=who.name, coins=moved.balance)
            else:
                caller.fail("conflict", moved.outcome, player=who.name, coins=moved.balance)

        amount, key = command.amount, command.key
        audit = self._audit(caller, "coins", who.player, amount=amount, key=key)
        if abs(amount) > _MAX_AMOUNT:
            caller.fail("invalid", "out-of-range", limit=_MAX_AMOUNT)
        else:
            op = TransferCoins(f"admin:{key}", who.player, amount, self.clock.now, audit)
            self.coins.move(op, committed, caller.not_stored)
