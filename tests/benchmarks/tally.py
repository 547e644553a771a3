"""Time `dnwm tally` against pandas with scikit-learn, as whole processes on the same files.

Usage: python -m tests.benchmarks.tally [--rows N] [--formats csv,parquet] [--cpu]

--cpu compares processor time, which is steadier on a busy machine but gives no credit for threads.
"""

import argparse
import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CONDITIONS = ["baseline", "house_format", "shorten", "copy_edit", "paraphrase"]
# The share of --rows that keeps each file within its limit, and a sheet within Excel's rows.
FORMATS = {
    "csv": 1,
    "quoted.csv": 1,
    "texts.csv": 0.1,
    "csv.gz": 1,
    "tsv": 1,
    "parquet": 1,
    "jsonl": 0.5,
    "jsonl.gz": 0.5,
    "json": 0.1,
    "npz": 0.4,
    "xlsx": 0.05,
}
# The format that has a goal is timed in turns, and the median is given.
TURNS = {"csv": 5}
MAPPING = {
    "operator": ">",
    "value": 3,
    "baseline": "baseline",
    "series": [
        {
            "id": ["example_id"],
            "truth": {"column": "label", "positive": ["watermarked"], "control": ["unwatermarked"]},
            "condition": {"column": "condition"},
            "score": "z_score",
            "tokens": "tokens",
        }
    ],
}


def write(path, rows):
    """A long file in no particular order, in which one score in a hundred is missing."""
    import numpy as np
    import polars as pl

    random = np.random.default_rng(1)
    example, condition = np.divmod(random.permutation(rows), len(CONDITIONS))
    marked = example % 2
    scores = random.normal(marked * (6 - condition))
    scores[random.random(rows) < 0.01] = np.nan
    frame = pl.DataFrame(
        {
            "example_id": "text-" + pl.Series(example).cast(pl.String),
            "label": pl.Series(["unwatermarked", "watermarked"]).gather(marked),
            "condition": pl.Series(CONDITIONS).gather(condition),
            "z_score": pl.Series(scores).fill_nan(None),
            "p_value": random.random(rows),
            "tokens": random.integers(1, 400, rows),
        }
    )
    match path.name.removeprefix("results."):
        case "csv":
            frame.write_csv(path)
        case "quoted.csv":
            frame.write_csv(path, quote_style="non_numeric")
        case "texts.csv":
            text = 'A "quoted" sentence, of the kind that a model writes.\n' * 8
            frame.with_columns(text=pl.lit(text)).write_csv(path)
        case "csv.gz":
            frame.write_csv(path, compression="gzip", compression_level=1)
        case "jsonl.gz":
            frame.write_ndjson(path, compression="gzip", compression_level=1)
        case "npz":
            arrays = {cells.name: cells.to_numpy() for cells in frame}
            np.savez(
                path, **{n: a.astype(str) if a.dtype == object else a for n, a in arrays.items()}
            )
        case "tsv":
            frame.write_csv(path, separator="\t")
        case "parquet":
            frame.write_parquet(path)
        case "jsonl":
            frame.write_ndjson(path)
        case "json":
            frame.write_json(path)
        case "xlsx":
            frame.to_pandas().to_excel(path, index=False)


def measure(command, *, cpu):
    """Time in seconds, peak memory in MB, and the parsed output."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    seconds = usage.ru_utime + usage.ru_stime if cpu else time.perf_counter() - start
    if status:
        sys.exit(f"{command} failed")
    unit = 1 if sys.platform == "darwin" else 1024
    return seconds, usage.ru_maxrss * unit / 1e6, json.loads(output)


def compare(folder, name, rows, *, cpu):
    path, mapping = folder / f"results.{name}", folder / "mapping.json"
    mapping.write_text(json.dumps(MAPPING))
    # A child's peak memory starts at its parent's, so this process must stay small.
    writer = multiprocessing.get_context("spawn").Process(target=write, args=(path, rows))
    writer.start()
    writer.join()
    dnwm, peer = Path(sys.executable).with_name("dnwm"), Path(__file__).with_name("tally_peer.py")
    commands = [dnwm, "tally", path, "--mapping", mapping], [sys.executable, "-P", peer, path]
    turns = [[measure(command, cpu=cpu) for command in commands] for _ in range(TURNS.get(name, 1))]
    (seconds, memory, result), (peer_seconds, peer_memory, expected) = (
        sorted(runs, key=lambda run: run[0])[len(runs) // 2] for runs in zip(*turns, strict=True)
    )
    for condition in result["conditions"]:
        figures = condition["counts"] | condition.get("paired", {}) | condition["token_lengths"]
        if not expected.pop(condition["key"]).items() <= figures.items():
            sys.exit(f"The two disagree on {condition['key']} in {name}")
    size = path.stat().st_size / 1e6
    path.unlink()
    return (
        f"| {name} | {rows:,} | {size:,.0f} | {seconds:.2f} | {peer_seconds:.2f} "
        f"| {peer_seconds / seconds:.1f} | {memory:,.0f} | {peer_memory:,.0f} "
        f"| {memory / peer_memory:.2f} |"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--formats", default=",".join(FORMATS))
    parser.add_argument("--cpu", action="store_true")
    options = parser.parse_args()
    print(
        "| Format | Rows | File (MB) | dnwm (s) | pandas (s) | Times as fast "
        "| dnwm (MB) | pandas (MB) | Share of memory |"
    )
    print("|---" + "|--:" * 8 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for name in options.formats.split(","):
            rows = int(options.rows * FORMATS[name])
            print(compare(Path(folder), name, rows, cpu=options.cpu), flush=True)


if __name__ == "__main__":
    main()
