"""How often honest random tables are refused as having a summary row, and real summaries are not.

Usage: python -m tests.benchmarks.summary_rows [TABLES]
"""

import json
import random
import statistics
import sys
import tempfile
from pathlib import Path

from records.tally.feedback import Doubtful
from tests.tally.files import TWO_COLUMNS, run
from tests.tally.test_summaries import HONEST


def outcome(path, scores):
    path.write_text(json.dumps(scores))
    try:
        notes = run(path, series=TWO_COLUMNS)["notes"]
    except Doubtful:
        return "asked"
    return (
        "noted" if any(each["code"] == "last_row_may_be_summary" for each in notes) else "counted"
    )


def main(tables):
    chance = random.Random(1)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "r.json")
        for name, score in HONEST.items():
            found = {"honest table": [], "honest lists": [], "table with a row of means": []}
            for _ in range(tables):
                size = chance.choice([5, 10, 30, 100, 300])
                marked, plain = ([score(chance) for _ in range(size)] for _ in range(2))
                means = [round(statistics.fmean(each), 4) for each in (marked, plain)]
                # Lists of different lengths are judged one by one, on half the evidence.
                pairs = (
                    (marked, plain),
                    (marked, plain[1:]),
                    (marked + means[:1], plain + means[1:]),
                )
                for outcomes, (a, b) in zip(found.values(), pairs, strict=True):
                    outcomes.append(outcome(path, {"marked": a, "plain": b}))
            for kind, outcomes in found.items():
                asked, noted = outcomes.count("asked"), outcomes.count("noted")
                print(f"{name}, {kind}: {asked} asked and {noted} noted of {tables}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
