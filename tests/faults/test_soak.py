from daemon.core.state.players import Players
from tests.faults.recovery import reachable
from tests.faults.soak import Passage

PLAYERS = 1000


def objects_gained():
    """By the core, while that many players pass through, once its timers have begun to expire."""
    passage, counts = Passage(per_second=10), []
    with passage.net as net:
        for passed in (PLAYERS, 2 * PLAYERS):
            passage.run_until(passed)
            counts.append(sum(1 for _ in reachable(net.core)))
    return counts[1] - counts[0]


def test_players_who_have_left_leave_nothing_behind():
    assert objects_gained() < PLAYERS / 2


def test_a_leak_would_show(monkeypatch):
    monkeypatch.setattr(Players, "_drop_name", lambda *_: None)
    assert objects_gained() > PLAYERS
