"""Draws for a terminal what the demo's user would see in the game."""

import math

from rich.console import Console, Group, RenderableType
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from daemon.config import plain, to_rich
from daemon.lab.demo.lobby import DemoLobby
from daemon.lab.network.server import Fight
from plugin_protocol import messages as wire

HEARTS = 10
BOSS_BAR_WIDTH = 46


def menu_panel(menu: wire.Menu) -> Panel:
    table = Table.grid(padding=(0, 2), expand=True)
    table.add_column(justify="right", style="bold #ffff55", width=3)
    table.add_column(no_wrap=True)
    table.add_column(ratio=1)
    for number, item in enumerate(menu.items, 1):
        name = Text.assemble(to_rich(item.name), (" ✔" if item.glow else "", "#55ff55"))
        lore = [to_rich(line) for line in item.lore if plain(line).strip()]
        table.add_row(str(number), name, Text(" · ", "#555555").join(lore))
    hint = "type a number to click · Enter alone closes"
    return Panel(table, title=Text(plain(menu.title), "bold white"), subtitle=hint, style="#aaaaaa")


def fight_panel(fight: Fight, user: str) -> Panel:
    table = Table.grid(padding=(0, 2))
    for score, side in zip(fight.score, fight.order.sides, strict=True):
        is_users = any(fighter.player == user for fighter in side)
        for fighter in side:
            hearts = math.ceil(fight.health.get(fighter.player, 1) * HEARTS)
            table.add_row(
                Text(fighter.name, "bold #55ff55" if is_users else "bold #ff5555"),
                Text.assemble(("♥" * hearts, "#ff5555"), ("♡" * (HEARTS - hearts), "#555555")),
                f"{score} of {fight.order.rounds_to_win}" if fight.order.rounds_to_win > 1 else "",
            )
    title = Text(fight.order.kit, "bold white")
    return Panel(table, title=title, subtitle="press Enter to hit", style="#aaaaaa")


def screen(lobby: DemoLobby, console: Console) -> str:
    """Returns ANSI text of exactly the console's height. Chat takes the rows that are left."""

    def rows(*parts: RenderableType) -> list[str]:
        with console.capture() as captured:
            console.print(Group(*parts))
        return captured.get().splitlines()

    user, teaser = lobby.user, lobby.user.teaser
    top = [
        _status(lobby),
        _centred(to_rich(teaser or "")),
        _centred(Text("▀" * BOSS_BAR_WIDTH if teaser else "", "#aa00aa")),
    ]
    stage: list[RenderableType] = []
    if title := lobby.title:
        stage += [Text(), _centred(to_rich(title[0]), "bold"), _centred(to_rich(title[1]))]
    if user.fight:
        stage.append(fight_panel(user.fight, user.id))
    elif user.menu:
        stage.append(menu_panel(user.menu))
    below = rows(Text(), _centred(to_rich(lobby.action_bar)))
    above = rows(*top, *stage)[: max(0, console.height - len(below))]
    room = max(0, console.height - len(above) - len(below))
    chat = [""] * room + rows(*(to_rich(line.text) for line in user.chat[-console.height :]))
    return "\n".join([*above, *chat[len(chat) - room :], *below])


def _status(lobby: DemoLobby) -> Text:
    players = lobby.server.players.values()
    fighting = sum(player.fight is not None for player in players)
    counts = f"{len(players)} online · {fighting} fighting"
    keys = "Tab completes · /quit leaves"
    return _centred(Text(f"kitqueue demo · {counts} · {keys}", "#777777"))


def _centred(text: Text, style: str = "") -> Text:
    text.stylize(style)
    text.justify, text.no_wrap, text.overflow = "center", True, "ellipsis"
    return text
