"""Runs an admin's commands, whether they come from the API or from the game.

Each feature adds the handlers of its own commands. A command is committed together with its row in
the audit log, and answered once. If the store fails it, the answer says whether nothing happened,
or whether it is in force and will be stored later.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol, TypeVar

from daemon.core.model.admin import AdminCommand, AdminOutcome, Done, Preview
from daemon.core.model.events import AdminActed
from daemon.core.model.names import as_uuid
from daemon.core.model.phrases import Phrase, no_single_fit, phrase
from daemon.core.model.player import Player
from daemon.core.model.records import Identity
from daemon.core.model.storage import FindPlayer, SaveAudit
from daemon.core.state.env import Env
from daemon.core.state.players import Players
from daemon.core.state.servers import Servers
from daemon.core.state.store_client import Action
from plugin_protocol.messages import NOBODY


class _NamesAPlayer(Protocol):
    @property
    def player(self) -> str: ...


C = TypeVar("C", bound=AdminCommand)
P = TypeVar("P", bound=_NamesAPlayer)


_PREVIEW_OPTIONS = re.compile(r" --dry-run| --seal \S+", re.IGNORECASE)


class Reply(Protocol):
    def __call__(self, outcome: AdminOutcome, text: Phrase, answer: Done | None = None) -> None:
        """`answer` has the figures for a program. The text becomes its message."""


@dataclass(frozen=True, slots=True)
class Caller:
    """Who gave a command, and how to answer them."""

    env: Env
    actor: str
    reply: Reply
    typist: Player | None = None
    """The player or the server's console, if the command was typed in the game."""

    @property
    def player(self) -> str | None:
        return self.typist.id if self.typist and self.typist.id != NOBODY else None

    def audit(self, action: str, player: str | None = None, /, **detail: object) -> SaveAudit:
        """Makes the audit row, which is to be committed with what the command changes."""
        texts, clock = {name: str(value) for name, value in detail.items()}, self.env.clock
        return SaveAudit(clock.new_id(), clock.now, self.actor, action, player, texts, self.player)

    def done(self, audit: SaveAudit, key: str, /, **values: object) -> None:
        """Reports the action, and answers with the lang key `admin.<key>`."""
        self.report(audit)
        self.reply("done", phrase(f"admin.{key}", **values))

    def report(self, audit: SaveAudit) -> None:
        now = self.env.clock.now
        self.env.events.emit(AdminActed(now, audit.actor, audit.action, audit.detail))

    def answers(self, audit: SaveAudit, key: str, /, **values: object) -> tuple[Action, Action]:
        """The answers to an action that is in force anyway: if its write works, and if it fails."""
        return partial(self.done, audit, key, **values), partial(self.done, audit, "not-stored-yet")

    def fail(self, outcome: AdminOutcome, key: str, /, **values: object) -> None:
        self.reply(outcome, phrase(f"admin.{key}", **values))

    def not_stored(self) -> None:
        self.fail("unavailable", "not-stored")


class AdminDesk:
    def __init__(self, env: Env, players: Players, servers: Servers) -> None:
        self._env, self._players, self._servers = env, players, servers
        self._handlers: dict[type, Callable[[Caller, Any], None]] = {}

    def add(self, kind: type[C], handler: Callable[[Caller, C], None]) -> None:
        self._handlers[kind] = handler

    def add_for_player(
        self, kind: type[P], handler: Callable[[Caller, P, Identity], None], strangers: bool = False
    ) -> None:
        """Adds a handler that is given the player whom the command names.

        With `strangers`, a UUID that was never seen will do, as for coins ahead of a first visit.
        """

        def find_then_handle(caller: Caller, command: P) -> None:
            self.find(caller, command.player, partial(handler, caller, command), strangers)

        self._handlers[kind] = find_then_handle

    def find(
        self, caller: Caller, query: str, then: Callable[[Identity], None], strangers: bool = False
    ) -> None:
        """Finds a player who may be offline. The caller is told if nobody fits, or several do."""

        def found(fits: tuple[Identity, ...]) -> None:
            if not fits and strangers and (uuid := as_uuid(query)):
                fits = (Identity(uuid, uuid),)
            if len(fits) == 1:
                then(fits[0])
            else:
                caller.reply("conflict" if fits else "unknown", no_single_fit(query, fits))

        if player := self._players.find_exactly(query):
            then(Identity(player.id, player.name))
        else:
            self._env.store.ask(FindPlayer(query), found, failed=caller.not_stored)

    def run(self, caller: Caller, command: AdminCommand) -> None:
        if self._env.store.is_up or not command.declared.needs_store:
            self._handlers[type(command)](caller, command)
        else:
            caller.fail("unavailable", "store-down")

    def caller_for(self, player: Player, line: str) -> Caller | None:
        """The player's server vouches for their permissions, so it needs the admin scope."""
        out = self._env.out
        if "admin" not in self._servers.connected[player.server or ""].scopes:
            out.tell(player, "admin.no-scope")
            return None

        def reply(outcome: AdminOutcome, text: Phrase, answer: Done | None = None) -> None:
            out.chat(player, text)
            if isinstance(answer, Preview) and answer.seal and player.id != NOBODY:
                confirm = f"{_PREVIEW_OPTIONS.sub('', line)} --seal {answer.seal}"
                # Bedrock's chat cannot be clicked, so the command is shown too.
                typed = self._env.settings.lang.with_owners_commands(confirm)
                out.chat(player, phrase("preview.confirm", command=typed), command=confirm)

        actor = f"server:{player.server}" if player.id == NOBODY else f"player:{player.name}"
        return Caller(self._env, actor, reply, player)
