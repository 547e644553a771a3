"""`make bench`: every speed goal, with its peer in the same run. ARGS can name some of them."""

import argparse
import os
import subprocess
import sys
import tempfile
import time

from tests.benchmarks import regeneration
from tests.servers import Postgres, new_database

# Each part, and the arguments that make it quick.
PARTS = {
    "reads": "1000 1",
    "pages": "100",
    "large_records": "5",
    "regeneration": "2000",
    "scale": "100 1000 1",
    "tally": "--rows 1000000 --formats csv,parquet",
}


def run(name, arguments, database=""):
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"DNWM_DATA_DIR": folder, "DATABASE_URL": database}
        command = [sys.executable, "-m", f"tests.benchmarks.{name}", *arguments]
        subprocess.run(command, env=environment, check=True)


def main():
    parser = argparse.ArgumentParser(prog="make bench ARGS=", description=__doc__)
    parser.add_argument("parts", nargs="*", help=", ".join(PARTS))
    parser.add_argument("--quick", action="store_true", help="smaller registers, shorter turns")
    parser.add_argument("--only", choices=["sqlite", "postgresql"])
    options = parser.parse_args()
    if not set(options.parts) <= set(PARTS):
        parser.error(f"Choose from: {', '.join(PARTS)}.")
    for name in options.parts or PARTS:
        start, arguments = time.monotonic(), PARTS[name].split() if options.quick else []
        print(f"\n## {name}\n", flush=True)
        if name == "regeneration":
            print(regeneration.HEADER, flush=True)
        if name == "tally" or options.only != "postgresql":
            run(name, arguments)
        if name != "tally" and options.only != "sqlite":
            if name != "regeneration":
                print("\nOn PostgreSQL:\n", flush=True)
            with Postgres() as server, new_database(server.url) as database:
                run(name, arguments, database)
        print(f"\nThat took {time.monotonic() - start:.0f} s.", flush=True)


main()
