"""The demo's simulated players enter a tournament."""

import pytest

from tests.lab.test_demo import enter, until
from tests.lab.test_demo import start as start

pytestmark = pytest.mark.timeout(90)


@pytest.mark.parametrize(("kit", "teams"), [("sumo", 26), ("sumo 2v2", 13)])
def test_all_regulars_enter_alone_or_in_teams(start, kit, teams):
    demo = start("--preset", "practice", "--tournament", kit)
    until(demo, "Its bracket: http://127.0.0.1")
    line = ""
    while f" {teams} " not in line:
        enter(demo, "/tournament")
        line = until(demo, "Sumo tournament:")
    enter(demo, "/quit")
