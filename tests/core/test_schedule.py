"""Each scheduled end of a season happens once, whatever the daemon, the zone and the clock do."""

from datetime import UTC, datetime
from random import Random
from zoneinfo import ZoneInfo

import pytest

from daemon.core import api
from daemon.core.model.events import SeasonBegan
from daemon.core.rating.calendar import Schedule
from tests.core.networks import config, network

HOUR, DAY = 3600, 86400
MONTHLY = {"every-months": 1}
ZONES = ("UTC", "Pacific/Kiritimati", "Pacific/Pago_Pago", "Europe/Berlin", "America/Los_Angeles")


def rotations(net):
    return [
        f"{datetime.fromtimestamp(it.at, UTC):%m-%d %H:%M}" for it in net.events_of(SeasonBegan)
    ]


def in_zone(zone, schedule=MONTHLY):
    return config(season=schedule | {"time-zone": zone})


@pytest.mark.parametrize(
    ("days", "expected"), [(33, ["02-03 00:00", "03-01 00:00"]), (100, ["04-11 00:00"])]
)
def test_one_late_rotation_makes_up_for_an_outage_of_any_length(days, expected):
    net = network(season=MONTHLY)
    net.restart(downtime=days * DAY)
    net.advance(10)
    net.restart()
    net.advance(27 * DAY if days == 33 else DAY)
    assert rotations(net) == expected


def test_an_end_that_was_postponed_during_the_outage_does_not_happen():
    net = network(season={"rotate-at": "2026-01-02 00:00"})
    net.settings = config(season={"rotate-at": "2026-01-09 00:00"})
    net.restart(downtime=3 * DAY)
    net.advance(10 * DAY)
    assert rotations(net) == ["01-09 00:00"]


def test_an_end_is_made_up_although_the_daemon_died_before_it_could_note_it():
    net = network(season=MONTHLY)
    net.fails = lambda request: type(request.op).__name__ == "SaveRules"
    net.advance(31 * DAY + 5)
    net.fails = lambda _: False
    net.restart(downtime=30 * DAY)
    net.advance(5)
    assert rotations(net) == ["02-01 00:00", "03-03 00:00"]


def test_a_zone_further_west_does_not_end_the_month_again():
    net = network(season=MONTHLY)
    net.advance(31 * DAY + HOUR)
    net.reload(in_zone("America/Los_Angeles"))
    net.restart()
    net.advance(30 * DAY)
    assert rotations(net) == ["02-01 00:00", "03-01 08:00"]


def test_a_zone_in_which_the_month_is_over_already_keeps_the_announced_end():
    net = network(season=MONTHLY)
    net.advance(31 * DAY - HOUR)
    net.reload(in_zone("Asia/Tokyo"))
    net.advance(30 * DAY)
    assert rotations(net) == ["02-01 00:00", "02-28 15:00"]


def test_a_rotation_by_hand_leaves_the_schedule_alone():
    net = network(season=MONTHLY)
    net.advance(10 * DAY)
    net.admin(api.RotateSeason())
    net.advance(25 * DAY)
    assert rotations(net) == ["01-11 00:00", "02-01 00:00"]


def test_the_end_follows_a_corrected_clock_both_ways_and_comes_once():
    net = network(season=MONTHLY)
    net.advance(31 * DAY - HOUR)
    net.handle(api.ClockCorrected(2 * HOUR))
    net.advance(5)
    assert net.core.seasons.number == 2
    net.handle(api.ClockCorrected(-2 * HOUR))
    net.advance(30 * DAY)
    assert rotations(net) == ["01-31 23:00", "03-01 02:00"]


@pytest.mark.parametrize("seed", range(20))
def test_each_month_ends_once_under_random_zones_and_outages(seed):
    random, net = Random(seed), network(season=MONTHLY)
    net.advance(2 * DAY)
    for month_end in (31, 59, 90, 120):
        net.run_until((month_end - 1) * DAY)
        for _ in range(6):
            net.advance(random.uniform(0, 8 * HOUR))
            if random.random() < 0.6:
                net.reload(in_zone(random.choice(ZONES)))
            else:
                net.restart(downtime=random.uniform(0, 2 * DAY))
        net.run_until((month_end + 15) * DAY)
    assert net.core.seasons.number == 5


def test_a_weekly_schedule_keeps_its_hour_in_summer_and_its_names_in_any_zone():
    def dates(name):
        zone = ZoneInfo(name)
        first = datetime(2026, 3, 21, 18, tzinfo=zone)
        start = first.timestamp() + HOUR
        return list(Schedule(zone, first, every_days=7).between(start, start + 15 * DAY))

    berlin = dates("Europe/Berlin")
    assert [it.name for it in berlin] == ["2026-03-28 18:00:00", "2026-04-04 18:00:00"]
    assert [datetime.fromtimestamp(it.at, UTC).hour for it in berlin] == [17, 16]
    assert [it.name for it in dates("Asia/Tokyo")] == [it.name for it in berlin]
