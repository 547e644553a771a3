import json
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from django.db import connection

from records.domain.refusals import Conflict
from records.selectors import ledger
from records.services import notices, redaction, regeneration
from records.services.verification import inside
from tests.newsroom import document


def together(calls):
    """Start every call at once, each on its own connection, and return results or refusals."""
    barrier = threading.Barrier(len(calls))

    def run(call):
        barrier.wait()
        try:
            return call()
        except Conflict as refusal:
            return refusal
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))


def test_one_of_many_simultaneous_approvals_publishes(transactional_db, newsroom):
    submitted = newsroom.submit(newsroom.draft())
    answers = together([partial(newsroom.approve, submitted)] * 8)
    assert sum(isinstance(answer, Conflict) for answer in answers) == 7
    assert len(newsroom.entries()) == 1


def test_mixed_writers_leave_no_gap_and_a_poller_misses_nothing(transactional_db, newsroom):
    live = [newsroom.publish(document(summary="A secret")) for _ in range(6)]
    waiting = [newsroom.submit(newsroom.draft(document(supersedes=r.pk))) for r in live]
    job = newsroom.review_source("kirchenbauer-watermark", "changed").job
    redact = partial(newsroom.act, redaction.redact_evaluation, text="secret", reason="Private")
    writers = [
        *(partial(newsroom.approve, submitted) for submitted in waiting),
        *(partial(newsroom.act, notices.withdraw, record, reason="Wrong") for record in live[::2]),
        *(partial(redact, record) for record in live),
        *[partial(regeneration.run, job)] * 2,
    ]
    seen, finished = [], threading.Event()

    def poll():
        while True:
            last_look = finished.is_set()
            after = seen[-1]["index"] if seen else -1
            seen.extend(json.loads(leaf) for _, leaf in ledger.leaves(after=after, limit=500))
            if last_look:
                return connection.close()

    poller = threading.Thread(target=poll)
    poller.start()
    try:
        answers = together(writers)
    finally:
        finished.set()
        poller.join()

    assert not any(isinstance(answer, Conflict) for answer in answers)
    assert seen == newsroom.entries()
    assert [entry["index"] for entry in seen] == list(range(len(seen)))
    assert {newsroom.export(record)["document"]["summary"] for record in live} == {"A [redacted]"}
    assert inside.verify().faults == []
