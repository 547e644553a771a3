"""Public reads, beside Datasette serving the same exports. Each has two server processes.

`python -m tests.benchmarks.reads [COUNT] [SECONDS]` needs wrk. It makes an installation of its
own, on PostgreSQL if DATABASE_URL names a server.
"""

import json
import os
import re
import signal
import sqlite3
import statistics
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

import httpx

from records.domain.documents.examples import example
from tests.servers import Process, free_port, new_installation

ROUNDS = 3
CONNECTIONS = 16
PEER_RECORD = "/peer/blobs/{}.blob?_blob_column=export"
PEER_PAGE = "/peer/records.json?_size=50&_shape=arrays&_nocount=1&_nofacet=1&_nosuggest=1"

PEER_ROW = "/peer/records/{}"
PEER_TABLE = "/peer/records?_size=25&_nocount=1&_nofacet=1&_nosuggest=1"
# wrk ends such an address with a new number each time, so that no kept copy answers it.
FIRST_VISIT = "?visit="

# Each request is for one of the paths in a file, chosen at random.
WRK_SCRIPT = """
local paths, visit = {}, os.time() * 10000
function init(arguments)
  for path in io.lines(arguments[1]) do paths[#paths + 1] = path end
end
function request()
  local path = paths[math.random(#paths)]
  visit = visit + 1
  return wrk.format("GET", path:sub(-1) == "=" and path .. string.format("%d", visit) or path)
end
"""


def copy_for_peer(site, path):
    """Store every current export where Datasette can serve it, and give them by id."""
    lines = [
        line
        for basis in ("user_reported", "illustrative")
        for line in site.api().get(f"dataset.jsonl?input_basis={basis}").content.splitlines()
    ]
    exports = {json.loads(line)["id"]: line.decode() for line in lines}
    with closing(sqlite3.connect(path)) as database, database:
        # It serves one row fastest as a blob, and a page fastest as text.
        for table, kind in [("blobs", "BLOB"), ("records", "TEXT")]:
            database.execute(f"CREATE TABLE {table} (id TEXT PRIMARY KEY, export {kind})")
            insert = f"INSERT INTO {table} VALUES (?, CAST(? AS {kind}))"
            database.executemany(insert, exports.items())
    return exports


def requests_a_second(url, paths, folder, seconds):
    (folder / "paths").write_text("\n".join(paths))
    (folder / "wrk.lua").write_text(WRK_SCRIPT)
    command = f"wrk -t1 -c{CONNECTIONS} -d{seconds}s --timeout 30s -s wrk.lua {url} -- paths"
    report = subprocess.check_output(command.split(), cwd=folder, text=True)
    # wrk leaves its last requests running, and they must not be charged to the next turn.
    httpx.get(url + paths[0], timeout=30, trust_env=False)
    assert "Non-2xx" not in report and "Socket errors" not in report, report
    return float(re.search(r"Requests/sec:\s+([\d.]+)", report)[1])


def median_rates(targets, folder, seconds):
    """Taken in turns, so that all meet the same noise. The first turn is to warm up."""
    turns = [
        [requests_a_second(*target, folder, length) for target in targets]
        for length in [1] + [seconds] * ROUNDS
    ]
    return [statistics.median(rates) for rates in zip(*turns[1:], strict=True)]


def publish_kgw(site):
    reporter, editor = site.api("reporter"), site.api("editor")
    record = reporter.post("evaluations", json=example("kgw")).json()["id"]
    reporter.post(f"evaluations/{record}/submit", json={"revision": 1}).raise_for_status()
    editor.post(f"evaluations/{record}/approve", json={"revision": 1}).raise_for_status()
    return record


def comparisons(kgw, ids):
    """Datasette's paths, each with the reads that are held against them: name, paths and goal."""

    def visits(name, path):
        return [(name, [path], 2), (f"{name}, first visit", [path + FIRST_VISIT], "")]

    page = f"/records/{kgw}"
    return [
        (
            [PEER_ROW.format(kgw)],
            visits("The KGW record", page) + visits("Its card", f"{page}/embed"),
        ),
        ([PEER_TABLE], visits("The register", "/")),
        (
            [PEER_RECORD.format(id) for id in ids],
            [("API: one record", [f"/api/v1/records/{id}" for id in ids], 3)],
        ),
        ([PEER_PAGE], [("API: a page of 50", ["/api/v1/records"], 3)]),
    ]


def start_peer(stack, path):
    port = free_port()
    command = [sys.executable, "-m", "tests.benchmarks.reads_peer", path, port]
    peer = Process(command, log=path.with_suffix(".txt"))
    stack.callback(peer.popen.wait)
    stack.callback(os.killpg, peer.pid, signal.SIGKILL)
    peer.wait_until(lambda: peer.output.count("Listening") == 2)
    return f"http://127.0.0.1:{port}"


def main(count=10_000, seconds=3):
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        site = stack.enter_context(new_installation(folder, DNWM_WEB_PROCESSES="2"))
        fill = [sys.executable, "-m", "tests.benchmarks.register", str(count)]
        subprocess.run(fill, env=site.environment, check=True)
        site.serve().log.unlink()  # Or it would be printed after the table.
        kgw = publish_kgw(site)
        exports = copy_for_peer(site, folder / "peer.db")
        peer = start_peer(stack, folder / "peer.db")

        first = next(iter(exports))
        peers = site.client.get(peer + PEER_RECORD.format(first)).content
        assert site.api().get(f"records/{first}").content == peers
        assert len(site.client.get(peer + PEER_PAGE).json()["rows"]) == 50

        size = statistics.mean(map(len, exports.values())) / 1000
        print(f"| Read, among {count:,} of {size:.1f} KB | dnwm | Datasette | Ratio | Goal |")
        print("|---|--:|--:|--:|--:|")
        for peer_paths, reads in comparisons(kgw, exports):
            targets = [(site.url, paths) for _, paths, _ in reads] + [(peer, peer_paths)]
            *rates, theirs = median_rates(targets, folder, seconds)
            for (name, _, goal), ours in zip(reads, rates, strict=True):
                row = f"| {name} | {ours:,.0f} | {theirs:,.0f} | {ours / theirs:.2f} | {goal} |"
                print(row, flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
