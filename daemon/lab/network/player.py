"""A simulated player types, clicks and quits, and keeps what would be on their screen."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeVar
from uuid import UUID

from daemon.config import plain
from daemon.errors import KitqueueError
from plugin_protocol import messages as wire

if TYPE_CHECKING:
    from daemon.lab.network.server import Fight, GameServer

MAX_CHAT_LINES = 200
MODERN_CLIENT = 769

T = TypeVar("T")


class ImpossibleError(KitqueueError):
    """A simulated player or server was asked to do what a real one could not."""


def player_id(name: str) -> str:
    """Returns the UUID that a server in offline mode gives that name."""
    digest = hashlib.md5(f"OfflinePlayer:{name}".encode(), usedforsecurity=False).digest()
    return str(UUID(bytes=digest, version=3))


def _named(wanted: str, items: Mapping[str, T], where: str) -> T:
    """Prefers an item with exactly that name to one whose name only contains it."""
    found = [item for name, item in items.items() if name.lower() == wanted.lower()]
    found += [item for name, item in items.items() if wanted.lower() in name.lower()]
    if not found:
        raise ImpossibleError(f"{where} has no {wanted}, only {', '.join(items)}")
    return found[0]


@dataclass(eq=False)
class FakePlayer:
    name: str
    ip: str | None = None
    locale: str = ""
    client_version: int | None = MODERN_CLIENT
    platform: wire.Platform = "pc"
    state: wire.PlayerState = "available"
    level: int = 0
    ping: int = 0
    pings: dict[str, int] = field(default_factory=dict)
    permissions: list[str] | None = None

    id: str = field(init=False)
    server: "GameServer | None" = field(init=False, default=None, repr=False)
    """This is None while they are offline."""
    fight: "Fight | None" = field(init=False, default=None, repr=False)
    memo: bytes | None = field(init=False, default=None, repr=False)
    chat: list[wire.Chat] = field(init=False, default_factory=list, repr=False)
    title: wire.Title | None = field(init=False, default=None, repr=False)
    menu: wire.Menu | None = field(init=False, default=None, repr=False)
    hotbar: wire.Hotbar | None = field(init=False, default=None, repr=False)
    action_bar: str = field(init=False, default="", repr=False)
    """This is the last one sent, with its § codes. Unlike a real one it does not fade."""

    def __post_init__(self) -> None:
        self.id = player_id(self.name)

    @property
    def host(self) -> "GameServer":
        if self.server is None:
            raise ImpossibleError(f"{self.name} is offline")
        return self.server

    @property
    def teaser(self) -> str | None:
        """This is the boss bar that they see, with its § codes."""
        return self.server.teaser_for(self) if self.server else None

    def read_chat(self) -> list[str]:
        """Returns the chat lines since the last call, without colours."""
        lines, self.chat = self.chat, []
        return [plain(line.text) for line in lines]

    def type(self, line: str) -> None:
        self.host.send(wire.Command(player=self.id, line=line))

    def set_state(self, state: wire.PlayerState) -> None:
        self.state = state
        self.host.send(wire.PlayerUpdate(player=self.id, state=state))

    def click(self, target: int | str) -> None:
        """Clicks a slot of the open menu, or the item with that name."""
        if self.menu is None:
            raise ImpossibleError(f"{self.name} has no menu open")
        if isinstance(target, str):
            names = {plain(item.name): item.slot for item in self.menu.items}
            target = _named(target, names, "the menu")
        self.host.send(wire.MenuClick(player=self.id, menu=self.menu.menu, slot=target))

    def close_menu(self) -> None:
        if menu := self.menu:
            self.menu = None
            self.host.send(wire.MenuClosed(player=self.id, menu=menu.menu))

    @property
    def lobby_items(self) -> dict[str, str]:
        """Maps the name of each lobby item that they hold to its command."""
        if not (self.hotbar and self.state == "available"):
            return {}
        held: list[wire.Hotbar | wire.HotbarExtra] = [self.hotbar, *self.hotbar.extras]
        return {plain(each.item.name): each.command for each in held if each.item}

    def use_hotbar(self, name: str = "") -> None:
        """Uses the lobby item with that name, or the first one."""
        if not (items := self.lobby_items):
            raise ImpossibleError(f"{self.name} does not hold the lobby item")
        self.type(_named(name, items, "the hotbar"))

    def quit(self) -> None:
        self.host.remove(self)

    def see(self, message: wire.FromDaemon) -> None:
        match message:
            case wire.Chat():
                self.chat.append(message)
                del self.chat[:-MAX_CHAT_LINES]
            case wire.Title():
                self.title = message
            case wire.Menu():
                if not message.refresh or (self.menu and self.menu.menu == message.menu):
                    self.menu = message
            case wire.CloseMenu():
                self.menu = None
            case wire.Hotbar():
                self.hotbar = message
            case wire.Remember():
                self.memo = message.memo

    def leave_server(self) -> None:
        self.server = self.fight = self.memo = self.menu = self.hotbar = None
        self.state, self.action_bar = "available", ""

    def join_message(self) -> wire.PlayerJoin:
        return wire.PlayerJoin(
            player=self.id,
            name=self.name,
            ip=self.ip,
            locale=self.locale,
            client_version=self.client_version,
            platform=self.platform,
            state=self.state,
            level=self.level,
            ping=self.pings.get(self.host.name, self.ping),
            pings=dict(self.pings),
            permissions=self.permissions,
            memo=self.memo,
        )
