"""Each web process keeps its own copies of public pages, and none is told of a change."""

from concurrent.futures import ThreadPoolExecutor

import httpx

from tests.newsroom import document


def test_every_process_shows_a_change_on_its_next_request(installation):
    installation.serve()
    reporter, editor = installation.api("reporter"), installation.api("editor")
    record = reporter.post("evaluations", json=document(title="By Marchetti")).json()["id"]
    reporter.post(f"evaluations/{record}/submit", json={"revision": 1}).raise_for_status()
    editor.post(f"evaluations/{record}/approve", json={"revision": 1}).raise_for_status()
    paths = [f"/records/{record}", f"/records/{record}/embed"] * 12

    def pages_say(words):
        """On a new connection each time, so that every process answers some."""
        with httpx.Client(base_url=installation.url, timeout=60, trust_env=False) as client:

            def says(path):
                return words in client.get(path, headers={"Connection": "close"}).text

            with ThreadPoolExecutor(4) as readers:
                return set(readers.map(says, paths))

    assert pages_say("Marchetti") == {True}
    redaction = {"text": "Marchetti", "reason": "A private name."}
    editor.post(f"evaluations/{record}/redact", json=redaction).raise_for_status()
    assert pages_say("Marchetti") == {False}
    editor.post(f"evaluations/{record}/withdraw", json={"reason": "Wrong key."}).raise_for_status()
    assert pages_say("Wrong key.") == {True}
