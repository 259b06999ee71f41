"""What staff can do to one player: set a rating, free them, ban them or erase them."""

import math
from dataclasses import dataclass

from daemon.config import Kit
from daemon.core.features.staff import actions
from daemon.core.lobby.admin import Caller
from daemon.core.lobby.gates import Refusal, about_kit
from daemon.core.lobby.presence import Presence
from daemon.core.match.matches import Matches
from daemon.core.model import storage
from daemon.core.model.phrases import no_single_fit, painted
from daemon.core.model.player import Player
from daemon.core.model.records import Change, Identity, shown
from daemon.core.model.signals import PlayerErased
from daemon.core.state.env import Env
from daemon.core.state.players import Players
from daemon.core.state.profiles import Profiles


def against_banned(player: Player, kit: Kit) -> Refusal | None:
    is_banned = player.profile and player.profile.banned and (kit.rated or kit.stake)
    return about_kit(kit, "banned") if is_banned else None


@dataclass(frozen=True, slots=True)
class PlayerActions:
    env: Env
    players: Players
    profiles: Profiles
    presence: Presence
    matches: Matches

    def set_rating(self, caller: Caller, command: actions.SetRating, who: Identity) -> None:
        env, rating = self.env, command.rating
        kit = env.settings.find_kit(command.kit)
        if kit is None:
            caller.reply("unknown", env.settings.unknown_kit(command.kit))
            return
        if not math.isfinite(rating) or abs(rating) > actions.MAX_RATING:
            caller.fail("invalid", "out-of-range", limit=actions.MAX_RATING)
            return

        def committed(change: Change) -> None:
            if change.after is None:  # That UUID was erased, so nothing was stored.
                caller.reply("unknown", no_single_fit(command.player, ()))
                return
            self.profiles.apply_change(kit.id, change)
            values = {"player": who.name, "kit": painted(kit.name), "rating": shown(rating)}
            caller.done(audit, "rating-set", **values)

        audit = caller.audit("set-rating", who.player, kit=kit.id, rating=rating)
        key, start = env.clock.new_id(), kit.elo.starting_rating
        op = storage.SaveRating(key, who.player, kit.id, rating, start, env.clock.now, audit)
        env.store.ask(op, committed, failed=caller.not_stored)

    def ban(self, caller: Caller, command: actions.Ban | actions.Unban, who: Identity) -> None:
        banned = isinstance(command, actions.Ban)

        def committed(_: None) -> None:
            for player in self.players.online([who.player]):
                self.profiles.set_fields(player, banned=banned)
            caller.done(audit, "banned" if banned else "unbanned", player=who.name)

        audit = caller.audit("ban" if banned else "unban", who.player)
        op = storage.SaveBan(who.player, banned)
        self.env.store.ask(op, committed, failed=caller.not_stored, also=(audit,))

    def erase(self, caller: Caller, _: actions.Erase, who: Identity) -> None:
        def committed(erased: bool) -> None:
            if erased:
                self.env.events.emit(PlayerErased(who.player))
                caller.done(audit, "erased", player=who.name)
            else:
                caller.fail("conflict", "erase-open-match", player=who.name)

        audit = caller.audit("erase")
        for player in self.players.online([who.player]):
            self.presence.end_hop(player)
        if self.players.get(who.player):
            # Their next command or match would store them again.
            caller.fail("conflict", "erase-online", player=who.name)
        elif who.player in self.matches.playing or self.matches.left_by(who.player):
            committed(False)
        else:
            op = storage.ErasePlayer(who.player, self.env.clock.now, audit)
            self.env.store.ask(op, committed, failed=caller.not_stored)
