"""Matches that an admin or a bridge orders among named players."""

from dataclasses import dataclass

from daemon.config import plain
from daemon.core.features.challenge.actions import StartMatch
from daemon.core.features.challenge.arranging import Arranging
from daemon.core.lobby.admin import AdminDesk, Caller
from daemon.core.model.admin import AdminOutcome, Done
from daemon.core.model.phrases import Phrase, phrase
from daemon.core.model.records import MatchRecord
from daemon.core.state.env import Env
from daemon.core.state.players import Players
from daemon.core.state.servers import Server, Servers
from plugin_protocol.messages import Ack, OrderMatch


@dataclass(frozen=True, slots=True)
class Orders:
    env: Env
    players: Players
    servers: Servers
    admin: AdminDesk
    arranging: Arranging

    def from_admin(self, caller: Caller, command: StartMatch) -> None:
        kit, find = self.env.settings.friendly_kit(command.kit), self.players.find
        if kit is None:
            caller.reply("unknown", self.env.settings.unknown_kit(command.kit))
        elif absent := [name for side in command.sides for name in side if not find(name)]:
            caller.reply("unknown", phrase("command.not-online", player=absent[0]))
        else:
            sides = [[it for it in map(find, side) if it] for side in command.sides]
            match = self.arranging.start(kit, sides)
            if isinstance(match, MatchRecord):
                audit = caller.audit("start-match", match=match.id, kit=kit.loadout)
                answers = caller.answers(audit, "match-ordered", match=match.id)
                self.env.store.write_behind(lambda: audit, *answers)
            else:
                caller.reply("conflict", match)

    def from_server(self, server: Server, message: OrderMatch) -> None:
        def reply(outcome: AdminOutcome, text: Phrase, answer: Done | None = None) -> None:
            if outcome == "done":
                self.servers.reply(server, Ack(id=message.id))
            else:
                problem = plain(text(self.env.settings.owners_voice))
                self.servers.reject(server, message.id, "match-refused", problem)

        if "admin" in server.scopes:
            command = StartMatch(message.kit, tuple(map(tuple, message.sides)))
            self.admin.run(Caller(self.env, f"server:{server.name}", reply), command)
        else:
            problem = f"Ordering a match needs the admin scope, under bridge.servers.{server.name}."
            self.servers.reject(server, message.id, "forbidden", problem)
