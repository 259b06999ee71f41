"""One message of every type, with every field in use. Floats are never whole: see vectors.json."""

from plugin_protocol import messages as m

ALEX = "069a79f4-44e9-4726-a5be-fca90e38aaf5"
BEDROCK = "00000000-0000-0000-0009-01f64f65c7c3"
ATTEMPT = {"match": "m-7f3a", "attempt": 1}
TALLY = {**ATTEMPT, "score": [2, 1], "kills": {ALEX: 2, BEDROCK: 1}, "deaths": {ALEX: 1}}
POSITION = {**TALLY, "health": {ALEX: 0.75, BEDROCK: 0.1}, "chance": 0.8}
SWORD = m.Item(slot=4, icon="iron_sword", name="§aSumo", lore=["§73 waiting"], count=3, glow=True)
LEAVE = m.HotbarExtra(item=m.Item(slot=8, icon="barrier", name="§cLeave"), command="/leavequeue")

FROM_BRIDGE = [
    m.Hello(versions=[1], server="lobby-1", nonce=bytes(range(32)), software="example/1.0"),
    m.Auth(proof=bytes(range(64, 96))),
    m.Ping(),
    m.ServerStatus(
        lobby_spawn=True,
        load=0.25,
        capacity=300,
        kits=["sumo", "boxing"],
        runs_commands=True,
        has_economy=True,
        region="eu",
    ),
    m.Sync(matches=[m.Attempt(**ATTEMPT)]),
    m.PlayerJoin(
        player=BEDROCK,
        name=".Bed_Rock",
        ip="2001:db8::1",
        locale="pt_br",
        client_version=767,
        platform="mobile",
        state="pvp-zone",
        level=70000,
        ping=130,
        pings={"arena-1": 35},
        permissions=["kitqueue.queue"],
        memo=b"\x00\xff\xc1",
    ),
    m.PlayerUpdate(player=ALEX, state="editing-kit", ping=20),
    m.PlayerQuit(player=ALEX),
    m.AwaitLoaded(id=7, player=ALEX),
    m.Command(player=ALEX, line="/queue sumo"),
    m.Complete(id=1, player=ALEX, line="/queue su"),
    m.MenuClick(player=ALEX, menu=2**32, slot=13),
    m.MenuClosed(player=ALEX, menu=2**32),
    m.SetParty(leader=ALEX, members=[BEDROCK]),
    m.GetPlaceholders(id=2**53 - 1, player=ALEX, boards=False),
    m.MoveCoins(id=3, key="shop-1842", player=ALEX, amount=-(10**12)),
    m.Exchanged(player=ALEX, amount=-200, outcome="insufficient"),
    m.CommandDone(key="000003-00000-9f2c-0"),
    m.OrderMatch(id=8, kit="sumo", sides=[[ALEX], [BEDROCK]]),
    m.ArenaReady(**ATTEMPT, cloned=True),
    m.ArenaFailed(**ATTEMPT, reason="The arena has only 2 spawns.", unfit=True),
    m.MatchProgress(**POSITION, out=[BEDROCK]),
    m.MatchInterrupted(**POSITION, id=4),
    m.MatchResult(**TALLY, id=5, placings=[1, 2]),
]

FROM_DAEMON = [
    m.Challenge(version=1, nonce=bytes(range(32, 64))),
    m.Welcome(proof=bytes(range(96, 128)), scopes=["admin", "coins"], heartbeat_seconds=1.5),
    m.Pong(),
    m.Error(code="internal", message="Try again.", id=5, retry=True),
    m.Ack(id=5),
    m.Completions(id=1, options=["sumo"]),
    m.Placeholders(id=2, values={"rank": "§6Gold I"}),
    m.Balance(id=3, coins=-250),
    m.Setup(
        commands=[
            m.CommandSpec(
                name="queue", aliases=["q"], permission="kitqueue.queue", description="Find a match"
            )
        ],
        permissions={"kitqueue.queue": True, "kitqueue.admin.lock": False},
        kits=["sumo"],
    ),
    m.Chat(player=ALEX, text="§eRules 🏆", link="https://example.com/rules"),
    m.Title(player=ALEX, title="§x§f§f§8§8§0§0Match found", subtitle="Sumo"),
    m.ActionBars(bars={ALEX: "In queue - Sumo - ⌚ 01:23 | Copper II ~ Titanium IV", BEDROCK: ""}),
    m.Teaser(bar="en/rgb", text="Alex waits", featured=ALEX, add=[BEDROCK], remove=[ALEX]),
    m.Menu(player=ALEX, menu=7, title="Duels", rows=3, items=[SWORD], refresh=True),
    m.CloseMenu(player=ALEX),
    m.Hotbar(player=ALEX, item=SWORD, command="/queue", extras=[LEAVE]),
    m.Remember(player=ALEX, memo=b"\x00\xff\xc1"),
    m.RunCommand(key="000003-00000-9f2c-0", line="give Alex diamond 3"),
    m.Exchange(player=ALEX, amount=-200),
    m.ArenaOrder(
        **ATTEMPT,
        kit="sumo",
        sides=[
            [m.Fighter(player=ALEX, name="Alex", home="lobby-1")],
            [m.Fighter(player=BEDROCK, name=".Bed_Rock")],
        ],
        rounds_to_win=3,
        score=[0, 0],
        on_quit="suspend",
        lease_seconds=42.5,
        queue_type="ranked",
        rated=True,
    ),
    m.Transfer(player=ALEX, server="arena-1"),
    m.MatchStart(**ATTEMPT, countdown={ALEX: ["2", "1", "Fight!"], BEDROCK: ["2", "1", "Lute!"]}),
    m.MatchCancel(**ATTEMPT),
]
