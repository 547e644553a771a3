"""Fill a register through the API of a released dnwm, and keep it in each form that users do.

    python -m tests.data.registers.fill PATH_TO_THAT_DNWM tests/data/registers/VERSION

Run it once for each release. The results are never rewritten.
"""

import gzip
import json
import sqlite3
import subprocess
import sys
import tempfile
from pathlib import Path

from records.domain.documents.examples import example
from tests.domain.documents import edited
from tests.servers import Installation, Postgres, wait_for
from tests.snapshots import served

NAME = "Zelda Quillfeather"
NOTICE = {"kind": "correction", "reason": "A count was mistyped.", "evidence": "The run's log."}


def document(name="illustrative", changes=None, **fields):
    return edited(changes or {}, example(name) | fields)


def fill(site):
    reporter, editor = site.api("reporter"), site.api("editor")

    def post(client, path, **body):
        return client.post(path, json=body).raise_for_status().json()

    def draft(data):
        return f"evaluations/{post(reporter, 'evaluations', **data)['id']}"

    def newest(client, path, action, **body):
        revision = reporter.get(path).json()["revision"]
        return post(client, f"{path}/{action}", revision=revision, **body)

    def save(path, data):
        headers = {"If-Match": reporter.get(path).headers["ETag"]}
        reporter.put(path, json=data, headers=headers).raise_for_status()

    def publish(path, **body):
        newest(reporter, path, "submit", **body)
        newest(editor, path, "approve")
        return path

    post(editor, "sources", slug="tip", title=f"A tip from {NAME}", url="https://example.org/t")
    named = {"/conditions/0/key": "edit-by-zelda-quillfeather", "/conditions/0/name": f"By {NAME}"}
    corrected = publish(draft(document(title="Corrected", changes=named, sources=["tip"])))
    save(corrected, document(title="Corrected", changes=named | {"/conditions/0/counts/tn": 198}))
    newest(reporter, corrected, "submit", correction=NOTICE)
    newest(editor, corrected, "return", comment="Say which log.")
    publish(corrected, correction=NOTICE | {"evidence": "The log of the second run."})
    post(editor, f"{corrected}/notes", text="The vendor disputes this.")
    post(editor, f"{corrected}/reports", formula="The rate", evidence="A recount", contact="x@y.z")

    redacted = publish(draft(document("kgw", title="Redacted", summary="It named a secretword.")))
    post(editor, f"{redacted}/redact", text="secretword", reason="Private text.")
    withdrawn = publish(draft(document(title="Withdrawn", sources=["tip"])))
    post(editor, f"{withdrawn}/withdraw", reason="The wrong key was used.")

    [condition] = document()["conditions"]
    before = {"key": "before", "kind": "none", "counts": {"tp": 104, "fn": 16, "fp": 1, "tn": 99}}
    after = {
        "counts": {"tp": 50, "fn": 170, "fp": 1, "tn": 99},
        "paired": {"same_examples": True, "baseline": "before", "detected_before": 104},
    }
    conditions = [condition | before | {"paired": None}, condition | after]
    publish(draft(document(title="Impossible pairing", conditions=conditions)))
    draft(document(title="Impossible draft", conditions=conditions))

    runs = [None]
    for number in (1, 2, 3):
        earlier = runs[-1] and runs[-1].removeprefix("evaluations/")
        runs.append(publish(draft(document(title=f"Run {number}", supersedes=earlier))))
    post(editor, f"{runs[2]}/withdraw", reason="The run was cut short.")

    draft({"title": "Unfinished"})
    newest(reporter, draft(document(title="In review")), "submit")
    newest(reporter, draft(document(title="Discarded")), "discard")
    post(editor, "sources/tip/reviews", reviewed_on="2026-12-01", finding="changed", note="Moved.")
    post(editor, "sources/synthid-toolkit/reviews", reviewed_on="0027-01-01", finding="unchanged")
    wait_for(lambda: not editor.get("jobs?state=owed").json()["results"])


def main(program, out):
    out.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, Postgres() as postgres:
        with Installation(Path(folder, "sqlite"), program=[program]) as site:
            site.serve()
            fill(site)
            (out / "served.json").write_text(json.dumps(served(site), indent=1) + "\n")
            site.server.stop()
            site.run("backup", out / "archive.zip")
            dump = "\n".join(sqlite3.connect(site.data / "dnwm.sqlite3").iterdump())
            (out / "sqlite.sql.gz").write_bytes(gzip.compress(dump.encode()))
        with Installation(Path(folder, "pg"), program=[program], DATABASE_URL=postgres.url) as site:
            site.run("restore", out / "archive.zip")
        command = [postgres.programs / "pg_dump", "--inserts", "--no-owner", postgres.url]
        lines = subprocess.check_output(command).splitlines(keepends=True)
        sql = b"".join(line for line in lines if not line.startswith((b"\\restr", b"\\unrestr")))
        (out / "postgresql.sql.gz").write_bytes(gzip.compress(sql))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]).resolve())
