"""Public reads, beside Datasette serving the same bytes. Each has two server processes.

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

from tests.servers import Process, free_port, new_installation

ROUNDS = 3
CONNECTIONS = 16
PEER_RECORD = "/peer/blobs/{}.blob?_blob_column=export"
PEER_PAGE = "/peer/records.json?_size=50&_shape=arrays&_nocount=1&_nofacet=1&_nosuggest=1"

# Each request is for one of the paths in a file, chosen at random.
WRK_SCRIPT = """
local requests = {}
function init(arguments)
  for path in io.lines(arguments[1]) do requests[#requests + 1] = wrk.format("GET", path) end
end
function request() return requests[math.random(#requests)] end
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
    assert "Non-2xx" not in report and "Socket errors" not in report, report
    return float(re.search(r"Requests/sec:\s+([\d.]+)", report)[1])


def compare(ours, peer, folder, seconds):
    """Median rates, taken in turns so that both meet the same noise, after a turn to warm up."""
    turns = [
        [requests_a_second(*server, folder, length) for server in (ours, peer)]
        for length in [1] + [seconds] * ROUNDS
    ]
    return [statistics.median(rates) for rates in zip(*turns[1:], strict=True)]


def start_peer(stack, path):
    port = free_port()
    command = [sys.executable, "-m", "tests.benchmarks.reads_peer", path, port]
    peer = Process(command, log=path.with_suffix(".txt"))
    stack.callback(peer.popen.wait)
    stack.callback(os.killpg, peer.pid, signal.SIGKILL)
    peer.wait_until(lambda: peer.output.count("Listening") == 2)
    return f"http://127.0.0.1:{port}"


def main(count=10_000, seconds=5):
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        site = stack.enter_context(new_installation(folder, DNWM_WEB_PROCESSES="2"))
        fill = [sys.executable, "-m", "tests.benchmarks.register", str(count)]
        subprocess.run(fill, env=site.environment, check=True)
        site.serve().log.unlink()  # Or it would be printed after the table.
        exports = copy_for_peer(site, folder / "peer.db")
        peer = start_peer(stack, folder / "peer.db")

        first = next(iter(exports))
        peers = site.client.get(peer + PEER_RECORD.format(first)).content
        assert site.api().get(f"records/{first}").content == peers
        assert len(site.client.get(peer + PEER_PAGE).json()["rows"]) == 50

        size = statistics.mean(map(len, exports.values())) / 1000
        print(f"| Read, among {count:,} of {size:.1f} KB | dnwm | Datasette | Ratio | Goal |")
        print("|---|---|---|---|---|")
        for name, goal, paths, peer_paths in [
            (
                "One record",
                2,
                [f"/api/v1/records/{id}" for id in exports],
                [PEER_RECORD.format(id) for id in exports],
            ),
            ("A page of 50", 3, ["/api/v1/records"], [PEER_PAGE]),
        ]:
            ours, theirs = compare((site.url, paths), (peer, peer_paths), folder, seconds)
            print(f"| {name} | {ours:,.0f}/s | {theirs:,.0f}/s | {ours / theirs:.1f} | {goal} |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
