from msgspec.structs import replace

from daemon.core.model.records import Belief
from daemon.core.reports import KitStatus
from daemon.web.queue_health import judge
from daemon.web.trends import Trends
from tests.web.records import found

NOW = 6000


def kit(name, wait):
    return KitStatus(name, name, "mmr", True, True, False, 0, 0, wait)


def play(trends, name, leads):
    """Adds a match for each lead in skill that its first side had."""
    for lead in leads:
        event = found(NOW, kit=name)
        players = [
            replace(each, skill=Belief(0 if each.side else lead, 100, 0, 100))
            for each in event.match.participants
        ]
        trends.add(replace(event, match=replace(event.match, participants=tuple(players))))


def test_the_worst_queue_comes_first_whether_it_is_slow_or_lopsided():
    trends = Trends()
    play(trends, "even", [0] * 23 + [900])
    play(trends, "unlucky", [900] * 2)
    play(trends, "lopsided", [900, -900] * 12)
    waits = {"even": 5, "unlucky": 1, "slow": 90, "lopsided": 2, "stuck": 600, "new": None}
    kits = [kit(*each) for each in waits.items()]

    queues = judge(kits, trends, NOW).queues
    assert [(it.kit, it.is_slow, it.is_lopsided) for it in queues[:4]] == [
        ("stuck", True, False),
        ("lopsided", False, True),
        ("slow", True, False),
        ("even", False, False),
    ]
    assert (queues[1].lopsided, queues[1].matches) == (24, 24)
    assert not any(it.is_lopsided for it in judge(kits, trends, NOW + 3600).queues)
