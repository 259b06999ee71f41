"""The rules of several realms in one season."""

from daemon.core.features.season.requests import BeginRotation, FinishRotation, SaveRules
from daemon.core.model.records import Prize, RealmRules
from daemon.core.model.storage import Request, SaveRating
from daemon.store import SyncStore
from daemon.store.reads import ReadProfile
from tests.store.records import ANN, claim, uuid, win


def first_place(kit, coins):
    return Prize(kit, kit.title(), (1, 1), (None, None), coins, None, ())


def realm(*kits, season=1, coins=500):
    return RealmRules(
        season=season,
        total_from=None,
        unrated=(),
        starts=dict.fromkeys(kits, 1000.0),
        placement_matches=1,
        inactive_days=None,
        prizes=tuple(first_place(kit, coins) for kit in kits),
        end=None,
    )


async def rotate(db, season, own):
    await db.do(BeginRotation(season, 10.0 * season, 0.5, own.starts, own.prizes))
    return await db.do(FinishRotation(season, 10.0 * season, False))


async def test_a_rotation_keeps_and_rewards_the_kits_of_every_realm_once(db):
    eu = realm("sumo", coins=7)
    await db.all(SaveRules("us", realm("sumo", "boxing")), SaveRules("eu", eu))
    await db.all(*(SaveRating(kit, ANN, kit, 1800.0, 1000.0, 1.0) for kit in ("sumo", "boxing")))
    await rotate(db, 1, eu)
    profile = await db.query(ReadProfile(ANN))
    ratings = {kit: standing.rating for kit, standing in profile.standings.items()}
    assert (profile.coins, ratings) == (507, {"sumo": 1400, "boxing": 1400})


async def test_a_realm_that_misses_a_whole_season_is_forgotten(db):
    await db.all(SaveRules("us", realm("boxing")), SaveRules("eu", realm("sumo")))
    second = await rotate(db, 1, realm("sumo"))
    late, _ = await db.all(
        SaveRules("us", realm("archer")), SaveRules("eu", realm("sumo", season=2))
    )
    third = await rotate(db, 2, realm("sumo"))
    assert set(second.rules.starts) == set(late.rules.starts) == {"boxing", "sumo"}
    assert (set(third.rules.starts), set(third.rules.realms)) == ({"sumo"}, {"eu"})


def test_the_work_of_a_rotation_does_not_grow_with_the_number_of_kits():
    def steps(kits):
        starts, taken = {f"kit{number}": 1000.0 for number in range(kits)}, []
        with SyncStore() as store:
            store.boot(0.0)
            wins = (win(claim(f"m{n}", (uuid(n), uuid(n + 1)), "kit0")) for n in range(300))
            ops = SaveRules("main", realm(*starts)), *wins, BeginRotation(1, 90.0, 0.5, starts)
            store.apply([Request(number, op) for number, op in enumerate(ops)])
            store._connection.set_progress_handler(lambda: taken.append(None), 100)
            [answer] = store.apply([Request(-1, FinishRotation(1, 99.0, True))])
        assert answer.value.season.number == 2
        return len(taken)

    assert steps(40) < 1.2 * steps(2)
