from daemon.core.features.health.requests import LoadLatestMatches, LoadOutages, Outage, SaveOutage
from daemon.core.features.season.requests import SaveLock


async def test_an_outage_is_kept_until_it_is_forgotten(db):
    outage = Outage(5.5, ("m1", "m2"))
    await db.all(SaveOutage("eu", outage), SaveOutage("na", outage), SaveOutage("na", None))
    assert await db.do(LoadOutages()) == {"eu": outage}
    assert await db.do(LoadLatestMatches(0.0, 10)) == []


async def test_a_lock_says_whether_it_changed_anything(db):
    asked = [("sumo", True), ("sumo", True), ("boxing", False), (None, False), (None, False)]
    changes = await db.all(*(SaveLock(*each) for each in asked))
    assert [change.is_made for change in changes] == [True, False, False, True, False]
