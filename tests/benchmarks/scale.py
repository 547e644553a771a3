"""Every page, endpoint and command, on a small register and on a large one.

`python -m tests.benchmarks.scale [SMALL] [LARGE]` makes installations of its own, on PostgreSQL if
DATABASE_URL names a server. Each figure is the median for one client of a real `dnwm serve`.
"""

import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path

from tests.benchmarks.register import WORDS, varied_document
from tests.servers import new_installation

ROUNDS = 9
PUBLIC = f"""
/ /?q={WORDS[0]} /?q={WORDS[-1]} /?q={WORDS[30]}+{WORDS[60]} /?scheme=Unigram&language=Welsh
/?status=withdrawn /calculator /calculator?scenario /method /api /corrections /corrections.atom
/sitemap.xml /healthz /records/RECORD /records/RECORD/history /records/RECORD/editions/1
/records/RECORD/report /records/BIG /records/BIG/history
"""
STAFF = """
/desk /desk/evaluations /desk/evaluations?state=draft /desk/evaluations/new /desk/log
/desk/log?action=approved /desk/log?person=editor /desk/log?since=2020-01-01 /desk/sources
/desk/sources/synthid-toolkit /desk/sources/kirchenbauer-watermark /desk/reports /desk/tallies
/desk/people /account /desk/evaluations/RECORD /desk/evaluations/RECORD/edit
/desk/evaluations/RECORD/log /desk/evaluations/DRAFT/check /desk/evaluations/WAITING/review
/desk/evaluations/BIG /desk/evaluations/BIG/edit
"""
API = f"""
records records?q={WORDS[0]} records?q={WORDS[30]}+{WORDS[60]} records?kind=summary&language=Welsh
records?source=synthid-toolkit records/RECORD records/RECORD/editions/1 records/RECORD.csv
records/BIG records/BIG.csv changes changes/500/export ledger/checkpoint ledger/key
ledger/inclusion?index=500&size=SIZE ledger/consistency?from=500&to=SIZE sources
sources/synthid-toolkit schema export.schema.json evaluations evaluations/RECORD evaluations/BIG
evaluations/RECORD/revisions/1 evaluations/RECORD/log log reports jobs
"""
NOTICE = {"kind": "clarification", "reason": "A clearer title."}


def prepare(site, count):
    command = [sys.executable, "-m", "tests.benchmarks.register", str(count), "--lived-in"]
    return json.loads(subprocess.check_output(command, env=site.environment))


class Timer:
    def __init__(self, site, known):
        self.site, self.known, self.seconds = site, known, defaultdict(list)
        self.rng = random.Random(2)

    def request(self, method, path, name=None, who="admin", **options):
        name = name or f"{method} {path}"
        for word, value in self.known["words"].items():
            path = path.replace(word, str(value))
        headers = options.pop("headers", {}) | (self.known["headers"][who] if who else {})
        start = time.perf_counter()
        response = self.site.client.request(method, path, headers=headers, **options)
        self.seconds[name].append(time.perf_counter() - start)
        return response.raise_for_status()

    def reads(self):
        for path in PUBLIC.split():
            self.request("GET", path, who=None)
        for path in [*STAFF.split(), *(f"/api/v1/{path}" for path in API.split())]:
            self.request("GET", path)

    def writes(self, conditions):
        """The life of one record, through the API."""
        document = varied_document(self.rng, conditions)
        suffix = f" ({conditions} conditions)"

        def post(path, who, **body):
            name = f"POST /api/v1/{path.rpartition('/')[2]}{suffix}"
            return self.request("POST", f"/api/v1/{path}", name, who, json=body)

        post("calculate", None, **document)
        path = f"evaluations/{post('evaluations', 'reporter', **document).json()['id']}"
        post(f"{path}/submit", "reporter", revision=1)
        etag = post(f"{path}/approve", "admin", revision=1).headers["ETag"]
        changed = {"json": document | {"title": "A secret"}, "headers": {"If-Match": etag}}
        self.request("PUT", f"/api/v1/{path}", f"PUT an evaluation{suffix}", "reporter", **changed)
        post(f"{path}/submit", "reporter", revision=2, correction=NOTICE)
        post(f"{path}/approve", "admin", revision=3)
        post(f"{path}/notes", "admin", text="A note")
        post(f"{path}/withdraw", "admin", reason="A reason")
        return path

    def once(self, path):
        """The work that grows with the register, or that leaves a job behind."""
        for name in ("dataset.jsonl", "dataset.csv"):
            self.request("GET", f"/api/v1/{name}")
        archive = self.site.folder / "backup.zip"
        self.command(self.site, "adduser", "timed", "--role", "reporter")
        self.command(self.site, "verify")
        self.command(self.site, "backup", archive)
        with new_installation(self.site.folder / "restored") as restored:
            self.command(restored, "restore", archive)
        redaction = {"text": "secret", "reason": "Private"}
        self.request("POST", f"/api/v1/{path}/redact", "POST /api/v1/redact", json=redaction)

    def command(self, site, *arguments):
        start = time.perf_counter()
        command = [*site.program, *arguments]
        subprocess.run(command, env=site.environment, check=True, capture_output=True)
        self.seconds[f"dnwm {arguments[0]}"].append(time.perf_counter() - start)


def measure(timers, whole=True):
    """Both registers take turns, so that they meet the same noise."""
    paths = {}
    for _ in range(ROUNDS):
        for timer in timers:
            timer.reads()
    for conditions in [2] * ROUNDS + [200] * 2:
        paths = {timer: timer.writes(conditions) for timer in timers}
    if whole:
        for timer in timers:
            timer.once(paths[timer])
    for name in timers[0].seconds:
        small, large = (statistics.median(timer.seconds[name]) * 1000 for timer in timers)
        print(f"| `{name}` | {small:,.1f} | {large:,.1f} | {large / small:.1f} |")


def main(small=1000, large=100_000):
    print(f"| Request or command | At {small:,} (ms) | At {large:,} (ms) | Ratio |")
    print("|---|--:|--:|--:|", flush=True)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        timers = []
        for count in (small, large):
            site = stack.enter_context(new_installation(folder / str(count)))
            timers.append(Timer(site, prepare(site, count)))
            site.serve().log.unlink()
        measure(timers)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
