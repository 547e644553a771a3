"""`make bench`: every speed goal, with its peer in the same run. ARGS can name some of them."""

import os
import subprocess
import sys
import tempfile

from tests.benchmarks import regeneration
from tests.servers import Postgres, new_database

NAMES = ["large_records", "reads", "regeneration", "scale", "tally"]


def run(name, database=""):
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"DNWM_DATA_DIR": folder, "DATABASE_URL": database}
        command = [sys.executable, "-m", f"tests.benchmarks.{name}"]
        subprocess.run(command, env=environment, check=True)


def main(names):
    if not set(names) <= set(NAMES):
        sys.exit(f"Choose from: {', '.join(NAMES)}.")
    for name in names:
        print(f"\n## {name}\n", flush=True)
        if name == "regeneration":
            print(regeneration.HEADER, flush=True)
        run(name)
        if name != "tally":
            if name != "regeneration":
                print("\nOn PostgreSQL:\n", flush=True)
            with Postgres() as server, new_database(server.url) as database:
                run(name, database)


main(sys.argv[1:] or NAMES)
