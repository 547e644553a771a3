"""What the scale benchmark does to one register, and how long each step takes."""

import json
import random
import re
import subprocess
import time
from collections import defaultdict
from urllib.parse import urlencode

from tests.benchmarks.register import WORDS, varied_document
from tests.servers import new_installation, wait_for
from tests.tally.files import CSV, SERIES
from tests.web.drafting.tab import Page

# Each of these characters is a search term of its own.
JAPANESE = "".join(map(chr, range(0x4E00, 0x4E00 + 30)))
PUBLIC = f"""
/ /?q={WORDS[0]} /?q={WORDS[-1]} /?q={WORDS[30]}+{WORDS[60]} /?q={JAPANESE}
/?scheme=Unigram&language=Welsh /?status=withdrawn /calculator /calculator?scenario /method /api
/corrections /corrections.atom /sitemap.xml /sitemap-pages.xml /sitemap-0.xml /robots.txt /healthz
/sign-in /sign-in/forgotten /records/RECORD /records/RECORD/history /records/RECORD/editions/1
/records/RECORD/editions/1/rates.svg /records/RECORD/report /records/BIG /records/BIG/history
/records/RECORD/embed /records/RECORD/editions/1/rates.png /records/CLAIM /records/PLAN
"""
STAFF = """
/desk /desk/evaluations /desk/evaluations?state=draft /desk/evaluations/new?form=1 /desk/log
/desk/log?action=approved /desk/log?person=editor /desk/log?since=2020-01-01 /desk/sources
/desk/sources/synthid-toolkit /desk/sources/kirchenbauer-watermark /desk/changed-sources
/desk/sources/synthid-toolkit/progress /desk/sources/synthid-toolkit/redact /desk/reports
/desk/reports/REPORT /desk/tallies /desk/people /account /desk/evaluations/RECORD
/desk/evaluations/RECORD/edit /desk/evaluations/RECORD/log /desk/evaluations/RECORD/log.csv
/desk/evaluations/RECORD/redact /desk/evaluations/DRAFT/check /desk/evaluations/WAITING/review
/desk/evaluations/BIG /desk/evaluations/BIG/edit /desk/status /desk/publisher
"""
API = f"""
records records?q={WORDS[0]} records?q={WORDS[30]}+{WORDS[60]} records?kind=summary&language=Welsh
records?source=synthid-toolkit records/RECORD records/RECORD/editions/1 records/RECORD.csv
records/BIG records/BIG.csv changes changes/50/export ledger/checkpoint ledger/key
ledger/inclusion?index=50&size=SIZE ledger/consistency?from=50&to=SIZE sources
sources/synthid-toolkit schema document.schema.json export.schema.json evaluations
evaluations/RECORD evaluations/BIG evaluations/RECORD/revisions/1 evaluations/RECORD/log log
reports reports/REPORT jobs unconfirmed
"""
FLAGGED = "/desk /desk/changed-sources /api/v1/unconfirmed"
NOTICE = {"kind": "clarification", "reason": "A clearer title."}
REPORT = {"formula": "Retention", "evidence": "A table"}
REVIEW = {"reviewed_on": "2026-12-01", "finding": "changed"}
NEW_ID = re.compile(r"(?<=evaluations/)(?!new|import)[a-z\d]+|new-\d+|R-[\w-]+")
CSRF = "a" * 32


class Visitor:
    def __init__(self, site, known):
        self.site, self.known, self.seconds = site, known, defaultdict(list)
        self.rng, self.suffix = random.Random(2), ""

    def reads(self):
        for path in PUBLIC.split():
            # Any session's cookie, even a dead one, is enough to be given no kept copy.
            self.request("GET", path, who=None, headers={"Cookie": "sessionid=none"})
        for path in [*STAFF.split(), *(f"/api/v1/{path}" for path in API.split())]:
            self.request("GET", path)

    def life_by_api(self, conditions):
        self.suffix = f" ({conditions} conditions)"
        document = varied_document(self.rng, conditions)
        self.post("calculate", None, **document)
        path = self.draft(document)
        self.post(f"{path}/submit", "reporter", revision=1)
        etag = self.post(f"{path}/approve", revision=1).headers["ETag"]
        changed = {"json": document | {"title": "A secret"}, "headers": {"If-Match": etag}}
        self.request("PUT", f"/api/v1/{path}", "reporter", **changed)
        self.post(f"{path}/submit", "reporter", revision=2, correction=NOTICE)
        self.post(f"{path}/approve", revision=3)
        self.post(f"{path}/notes", text="A note")
        self.post(f"{path}/withdraw", reason="A reason")
        self.suffix = ""
        return path

    def life_by_forms(self, conditions):
        self.suffix = f" ({conditions} conditions)"
        text = json.dumps(varied_document(self.rng, conditions))
        edit = self.form("/desk/evaluations/import", "reporter", text=text).headers["Location"]
        path = edit.removesuffix("/edit")
        self.form(edit, "reporter", **{"/title": "Another title", "action": "save"})
        self.form(f"{path}/check", "reporter")
        self.form(f"{path}/review", decision="return", comment="Check the counts")
        self.form(f"{path}/check", "reporter")
        self.form(f"{path}/review", decision="approve")
        self.form(f"{path}/note", text="A note")
        copy = self.form(f"{path}/copy", "reporter").headers["Location"]
        self.form(copy.replace("/edit", "/discard"), "reporter")
        self.form(f"{path}/withdraw", reason="A reason")
        self.suffix = ""

    def other_writes(self):
        """Reports, a tally, and a change in a source that one record cites."""
        self.form("/calculator?scenario", None, action="calculate")
        self.form("/desk/reports/new", record=self.known["words"]["RECORD"], **REPORT)
        report = self.post("evaluations/RECORD/reports", **REPORT).json()["reference"]
        self.post(f"reports/{report}/close", outcome="no_change", note="It stands")
        mapping = json.dumps({"operator": ">", "value": 4, "series": [SERIES]})
        upload = {"files": {"files": ("r.csv", CSV)}, "data": {"mapping": mapping}}
        self.request("POST", "/api/v1/tallies", **upload)

        slug = f"new-{self.rng.randrange(10**9)}"
        self.post("sources", slug=slug, title="A source")
        path = self.draft(varied_document(self.rng, 2) | {"sources": [slug]})
        self.post(f"{path}/submit", "reporter", revision=1)
        self.post(f"{path}/return", revision=1, comment="Check the counts")
        self.post(f"{path}/submit", "reporter", revision=1)
        self.post(f"{path}/approve", revision=1)
        self.post(f"sources/{slug}/reviews", **REVIEW)
        self.settle()
        self.post(f"{path}/confirm", note="It stands")
        self.form(f"/desk/sources/{slug}", **REVIEW)
        self.settle()
        self.form(f"/desk/{path}/confirm", note="It stands")

    def redaction(self):
        path = self.life_by_api(2)
        self.post(f"{path}/redact/preview", text="secret")
        self.post(f"{path}/redact", text="secret", reason="Private")
        self.timed("Clearing the database's files after a redaction", self.settle)

    def flag_a_third(self):
        self.post("sources/synthid-toolkit/reviews", **REVIEW)
        self.timed("Regenerating a third of the exports", self.settle)

    def reads_while_flagged(self):
        self.suffix = " (a third flagged)"
        for path in FLAGGED.split():
            self.request("GET", path)
        self.suffix = ""

    def whole_register(self):
        for path in ("/api/v1/dataset.jsonl", "/api/v1/dataset.csv", "/desk/log.csv"):
            self.request("GET", path)
        archive = self.site.folder / "backup.zip"
        self.command(self.site, "adduser", "timed", "--role", "reporter")
        self.command(self.site, "verify")
        self.command(self.site, "backup", archive)
        with new_installation(self.site.folder / "restored") as restored:
            self.command(restored, "restore", archive)

    def timed(self, name, call, *arguments, **options):
        start = time.perf_counter()
        result = call(*arguments, **options)
        self.seconds[name].append(time.perf_counter() - start)
        return result

    def request(self, method, path, who="admin", *, headers=(), name="", **options):
        name = f"{method} {NEW_ID.sub('…', path)}{name}{self.suffix}"
        for word, value in self.known["words"].items():
            path = path.replace(word, str(value))
        headers = {**(self.known["headers"][who] if who else {}), **dict(headers)}
        if who:
            headers["Cookie"] += f"; csrftoken={CSRF}"
        send = self.site.client.request
        response = self.timed(name, send, method, path, headers=headers, **options)
        assert response.status_code < (400 if method == "POST" else 300), (name, response.text)
        return response

    def post(self, path, who="admin", **body):
        return self.request("POST", f"/api/v1/{path}", who, json=body)

    def draft(self, document):
        return f"evaluations/{self.post('evaluations', 'reporter', **document).json()['id']}"

    def form(self, path, who="admin", **typed):
        """Open a page, and send its form."""
        sent = Page().read(self.request("GET", path, who).text).sent()
        body = urlencode([*(pair for pair in sent if pair[0] not in typed), *typed.items()])
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        decision = f", {typed['decision']}" if "decision" in typed else ""
        return self.request("POST", path, who, headers=headers, name=decision, content=body)

    def command(self, site, *arguments):
        options = {"env": site.environment, "check": True, "capture_output": True}
        self.timed(f"dnwm {arguments[0]}", subprocess.run, [*site.program, *arguments], **options)

    def settle(self):
        """Wait for the worker, so that its work is not timed as another's."""
        request = {"url": "/api/v1/jobs?state=owed", "headers": self.known["headers"]["admin"]}
        wait_for(lambda: not self.site.client.get(**request).json()["results"], seconds=900)
