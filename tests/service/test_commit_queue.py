from daemon.core.api import Committed, Failed, StoreHealth
from daemon.core.features.staff.requests import SaveBan
from daemon.core.model.records import BanRecord
from daemon.core.model.storage import Answer, LoadShared, Request
from daemon.service.commit_queue import CommitQueue
from daemon.service.counters import Counters
from daemon.store import StoreUnavailable

REQUESTS = [Request(n, LoadShared(), (SaveBan(BanRecord(str(n), 0.0)),)) for n in range(9)]


def drive(apply):
    """What the core is told, and the batches that were tried."""
    told, tried = [], []
    queue = CommitQueue(told.append, 100, Counters())
    queue.submit(REQUESTS)
    while queue.uncommitted:
        tried.append(batch := queue.next_batch())
        queue.finish(apply(batch, len(tried)) or [Answer(each.id, None) for each in batch])
    return told, tried


def test_a_refused_request_fails_alone_and_the_order_holds():
    told, tried = drive(lambda batch, _: REQUESTS[5] in batch and ValueError("refused"))
    assert told == [Failed(n) if n == 5 else Committed([Answer(n, None)]) for n in range(9)]
    assert all(request in REQUESTS for batch in tried for request in batch)


def test_an_outage_fails_nothing_and_is_told_once():
    told, tried = drive(lambda _, attempt: attempt < 4 and StoreUnavailable("down"))
    assert tried == [REQUESTS] * 4
    assert told[:2] == [StoreHealth(up=False), StoreHealth(up=True)]
    assert all(isinstance(each, Committed) for each in told[2:])


def test_only_a_batch_of_several_writes_delays_the_next():
    def pause_after(*ops):
        queue = CommitQueue(lambda _: None, 100, Counters())
        queue.submit(map(Request, range(9), ops))
        return queue.finish([Answer(each.id, None) for each in queue.next_batch()])

    write = SaveBan(BanRecord("someone", 0.0))
    assert pause_after(write, write, *[LoadShared()] * 7) == 0
    assert pause_after(write, write, write) > 0
