"""What staff can do to one player: set a rating, or erase them."""

import math
from dataclasses import dataclass

from daemon.core.features.staff import actions
from daemon.core.features.staff.requests import ListedBan, ReadBans
from daemon.core.lobby.admin import Caller
from daemon.core.lobby.presence import Presence
from daemon.core.match.matches import Matches
from daemon.core.model import storage
from daemon.core.model.phrases import no_single_fit, painted
from daemon.core.model.records import Change, Identity, shown
from daemon.core.model.signals import PlayerErased
from daemon.core.state.env import Env
from daemon.core.state.players import Players
from daemon.core.state.profiles import Profiles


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

    def erase(self, caller: Caller, _: actions.Erase, who: Identity) -> None:
        def done(bans: tuple[ListedBan, ...] = ()) -> None:
            caller.done(audit, "erased-still-banned" if bans else "erased", player=who.name)

        def committed(erased: bool) -> None:
            if erased:
                self.env.events.emit(PlayerErased(who.player))
                self.env.store.ask(ReadBans(0, 1, who.player), done, failed=done)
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
