"""Publishing through the API of a real installation, remembering what it acknowledged."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx

from tests.newsroom import document
from tests.servers import wait_for

STATES = ["draft", "in_review", "published"]
REVIEW = {"reviewed_on": "2026-12-01", "finding": "unchanged"}
# Every export cites this source.
REVIEWS = "sources/nist-proportion-intervals/reviews"


def ledger(api):
    entries, url = [], "changes?limit=500"
    while (page := api.get(url).raise_for_status().json())["results"]:
        entries += page["results"]
        url = "changes?" + page["next"].partition("?")[2]
    return entries


class Publisher:
    def __init__(self, site):
        self.site = site
        self.reporter, self.editor = site.api("reporter"), site.api("editor")
        self.acknowledged = {}
        self.refusals = Counter()

    @property
    def published(self):
        return [key for key, state in self.acknowledged.copy().items() if state == "published"]

    def publish(self):
        draft = self._post(self.reporter, "evaluations", document())
        path = f"evaluations/{draft['id']}"
        submitted = self._post(self.reporter, f"{path}/submit", {"revision": draft["revision"]})
        return self._post(self.editor, f"{path}/approve", {"revision": submitted["revision"]})["id"]

    def wait_for_more(self, count=3):
        target = len(self.published) + count
        wait_for(lambda: len(self.published) >= target)

    @contextmanager
    def working(self, threads=4):
        """Keep publishing in the background, whatever happens to the site."""
        stop = threading.Event()

        def work():
            while not stop.is_set():
                try:
                    self.publish()
                except httpx.HTTPStatusError as error:
                    self.refusals[error.response.status_code] += 1
                    stop.wait(0.1)
                except httpx.TransportError:
                    self.refusals["no answer"] += 1
                    stop.wait(0.1)

        with ThreadPoolExecutor(threads) as pool:
            workers = [pool.submit(work) for _ in range(threads)]
            try:
                yield
            finally:
                stop.set()
        for worker in workers:
            worker.result()

    def assert_nothing_lost_or_half_written(self):
        entries = ledger(self.editor)
        assert [entry["index"] for entry in entries] == list(range(len(entries)))
        logged = Counter(entry["record"] for entry in entries if entry["action"] == "published")
        for key, acknowledged in self.acknowledged.items():
            state = self.editor.get(f"evaluations/{key}").raise_for_status().json()["state"]
            # It may be a step further on, if the answer to that step was lost.
            assert STATES.index(state) >= STATES.index(acknowledged)
            is_public = self.editor.get(f"records/{key}").status_code == 200
            assert is_public == logged[key] == (state == "published")
        self.site.run("verify")

    def _post(self, client, path, body):
        answer = client.post(path, json=body).raise_for_status().json()
        self.acknowledged[answer["id"]] = answer["state"]
        return answer
