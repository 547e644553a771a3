"""Every page, endpoint and command, on a small register and on a large one.

`python -m tests.benchmarks.scale [SMALL] [LARGE] [ROUNDS]` makes installations of its own, on
PostgreSQL if DATABASE_URL names a server. Each figure is the median for one client of a real
`dnwm serve`. Public pages are timed on a first visit.
"""

import json
import statistics
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from tests.benchmarks.visits import Visitor
from tests.servers import new_installation


def prepare(site, count):
    command = [sys.executable, "-m", "tests.benchmarks.register", str(count), "--lived-in"]
    return json.loads(subprocess.check_output(command, env=site.environment))


def measure(visitors, rounds):
    few = min(rounds, 3)  # For the steps that take seconds.

    def in_turns(times, step, *arguments):
        """So that both registers meet the same noise."""
        for visitor in visitors * times:
            step(visitor, *arguments)

    in_turns(rounds, Visitor.reads)
    for conditions in (2, 200):
        in_turns(rounds, Visitor.life_by_api, conditions)
        in_turns(rounds if conditions == 2 else few, Visitor.life_by_forms, conditions)
    in_turns(rounds, Visitor.other_writes)
    in_turns(few, Visitor.redaction)
    in_turns(1, Visitor.whole_register)
    in_turns(1, Visitor.flag_a_third)
    in_turns(rounds, Visitor.reads_while_flagged)


def main(small=1000, large=100_000, rounds=9):
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        visitors = []
        for count in (small, large):
            site = stack.enter_context(new_installation(folder / str(count)))
            visitors.append(Visitor(site, prepare(site, count)))
            site.serve().log.unlink()
        measure(visitors, rounds)
        print(f"| Request or command | Times | At {small:,} (ms) | At {large:,} (ms) | Ratio |")
        print("|---|--:|--:|--:|--:|")
        for name, samples in visitors[0].seconds.items():
            few, many = (statistics.median(each.seconds[name]) * 1000 for each in visitors)
            print(f"| `{name}` | {len(samples)} | {few:,.1f} | {many:,.1f} | {many / few:.1f} |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
