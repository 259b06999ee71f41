"""A small network with stakes, a void, an erasure and two seasons."""

from msgspec.structs import replace

from daemon.core.features.coins.requests import TransferCoins
from daemon.core.features.season.requests import BeginRotation, FinishRotation, SaveLock
from daemon.core.features.staff.requests import SaveBan
from daemon.core.model import storage
from daemon.core.model.records import BanRecord, Notice, Position
from tests.store.records import ANN, BOB, CAT, DAN, NAMES, claim, void, win

STARTS = {"sumo": 1000.0, "archer": 1000.0}
UNFINISHED = replace(
    claim("open", (BOB, CAT), stake=25, season=2, at=210.0),
    state="unfinished",
    position=Position((1, 0), {BOB: 0.5, CAT: 1.0}, 0.625, {BOB: 1}, {CAT: 1}),
    earlier=Position((0, 0), kills={CAT: 2}),
    server="eu",
    attempt=2,
    started_at=212.0,
    ended_at=230.0,
    deadline=830.0,
)
_CASUAL = claim("casual", kit="classic", snapshot=("classic", "archer"))
BATCHES = [
    [storage.LoadProfile(player, name, 1.0) for player, name in NAMES.items()],
    [TransferCoins(f"gift-{n}", player, 100, 2.0) for n, player in enumerate(NAMES)],
    [storage.ReserveStakes(claim("staked", stake=40)), win(claim("staked", stake=40), delta=15.1)],
    [win(claim("voided", (ANN, CAT)), at=70.0), void(claim("voided", (ANN, CAT)), at=80.0)],
    [win(claim("erased", (DAN, BOB), "archer"), delta=1 / 3, at=90.0)],
    [win(_CASUAL, delta=None, at=95.0), storage.ErasePlayer(DAN, 96.0)],
    [BeginRotation(1, 100.0, 0.5, STARTS), FinishRotation(1, 200.0, False)],
    [
        storage.ReserveStakes(replace(UNFINISHED, state="claimed")),
        storage.SaveMatch(UNFINISHED),
        storage.NoteOpponents(((ANN, BOB),), 95.0, 0.0),
        storage.SaveRating("set", CAT, "archer", 1500.0, 1000.0, 240.0),
        SaveBan(BanRecord(CAT, 0.0)),
        storage.SaveNotice(Notice("notice", BOB, 230.0, "unfinished.saved", {"kit": "Sumo ⌚"})),
        storage.SaveAudit("audit", 240.0, "console", "ban", CAT, {"name": "Catrin"}),
        SaveLock("archer", True),
        BeginRotation(2, 250.0, 0.0, STARTS),
    ],
]


async def fill(daemon):
    for batch in BATCHES:
        await daemon.all(*batch)
