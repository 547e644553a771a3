"""Regenerating every export after a source review, beside only serialising and hashing them.

`python -m tests.benchmarks.regeneration [COUNT]` uses the empty installation in the environment.
"""

import multiprocessing
import resource
import sys
import time
from hashlib import sha256

import rfc8785

from tests.benchmarks import register


def serialise_and_hash():
    from records.selectors import records

    seconds = 0
    for stored in records.every({}):
        export = stored.export
        start = time.perf_counter()
        sha256(rfc8785.dumps(export)).hexdigest()
        seconds += time.perf_counter() - start
    return seconds


def regenerate(newsroom):
    from records.services import regeneration

    job = newsroom.review_source("kirchenbauer-watermark").job
    start = time.perf_counter()
    regeneration.run(job)
    return time.perf_counter() - start


def approve_until(newsroom, finished, slowest):
    while not finished.wait(0.25):
        submitted = newsroom.submit(newsroom.draft())
        start = time.perf_counter()
        newsroom.approve(submitted)
        slowest.value = max(slowest.value, time.perf_counter() - start)


def peak_megabytes():
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (2**20 if sys.platform == "darwin" else 2**10)


def main(count):
    register.set_up()
    from django.db import connection

    from tests.newsroom import Newsroom

    processes = multiprocessing.get_context("fork")
    connection.close()
    filler = processes.Process(target=register.fill, args=[count])
    filler.start()
    filler.join()
    newsroom = Newsroom()
    peer = serialise_and_hash()
    before = peak_megabytes()
    ours = regenerate(newsroom)
    growth = peak_megabytes() - before

    finished, slowest = processes.Event(), processes.Value("d")
    connection.close()
    editor = processes.Process(target=approve_until, args=[newsroom, finished, slowest])
    editor.start()
    regenerate(newsroom)
    finished.set()
    editor.join()
    print(
        f"| {connection.display_name} | {count:,} | {ours:.1f} s | {peer:.1f} s | {ours / peer:.1f}"
        f" | {growth:.0f} MB | {slowest.value:.2f} s |"
    )


HEADER = (
    "| Database | Exports | Regenerating | Serialising and hashing | Times slower"
    " | Memory added | Slowest approval meanwhile |\n|---|---|---|---|---|---|---|"
)

if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10_000)
