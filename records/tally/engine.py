"""Result files and a mapping in, conditions out."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Any

import polars as pl

from records.domain.problems import invalid
from records.tally import conditions, notes, readers
from records.tally.examples import Examples
from records.tally.labels import fold
from records.tally.mapping import Mapping
from records.tally.overlap import ahead
from records.tally.readers.source import Request, Source, listed

# The share of the work that is done once the files are read.
_READING = 0.9


def tally(
    files: dict[str, Path], mapping: Mapping, progress: Callable[[float], None] | None = None
) -> dict[str, Any]:
    """Return `{conditions, notes}`, or raise `Invalid`.

    `files` is keyed by the names that the mapping and the evidence use. `progress` is called on
    this thread, often, with the share that is done.
    """
    report = progress or (lambda share: None)
    sources = readers.open_all(files)
    plan = _plan(mapping, list(files))
    examples = Examples(mapping)
    rows = dict.fromkeys(files, 0)
    with ThreadPoolExecutor(1) as hasher:
        digests = {name: hasher.submit(_sha256, path) for name, path in files.items()}
        for done, ((name, _), indexes) in enumerate(plan.items()):
            source = sources[name]
            for count in _read_table(examples, source, indexes):
                rows[name] += count
                source.budget.spend(rows=count)
                report(_READING * (done + source.share_read) / len(plan))
    evidence = {
        name: {"name": name, "sha256": digest.result(), "rows": rows[name]}
        for name, digest in digests.items()
    }
    described = list(conditions.describe(examples, evidence))
    report(1.0)
    return {
        "conditions": [condition for condition, _ in described],
        "notes": [
            *notes.on_files(examples.left_out),
            *(note for _, found in described for note in found),
        ],
    }


def _plan(mapping: Mapping, names: list[str]) -> dict[tuple[str, str], list[int]]:
    """The series that read each table of each file, so that a wide file is read once."""
    plan = defaultdict(list)
    for index, series in enumerate(mapping.series):
        matches = [name for name in names if name == series.file] or [
            name for name in names if series.file is None or fold(name) == fold(series.file)
        ]
        if len(matches) != 1:
            detail = f"Say which file this series reads: {listed(names)}."
            raise invalid(f"/series/{index}/file", "unknown_file", detail)
        plan[matches[0], fold(series.rows or "")].append(index)
    if unused := [name for name in names if not any(name == used for used, _ in plan)]:
        detail = f"No series reads {listed(unused)}. Add a series for it, or leave the file out."
        raise invalid("/files", "unused_file", detail)
    return plan


def _read_table(examples: Examples, source: Source, indexes: list[int]) -> Iterator[int]:
    """Give each block to its series, yielding how many more rows have been read."""
    series = {index: examples.mapping.series[index] for index in indexes}
    scores = [each.score for each in series.values()]
    columns = [*scores, *(name for each in series.values() for name in each.columns)]
    request = Request(
        series[indexes[0]].rows,
        list(dict.fromkeys(columns)),
        frozenset(scores),
        frozenset(each.reason for each in series.values() if each.reason),
        unlabelled=any(isinstance(each.truth, str) and not each.where for each in series.values()),
    )
    seen, total = dict.fromkeys(indexes, 0), 0
    source.share_read = 0
    with closing(ahead(readers.read(source, request))) as blocks:
        for block in blocks:
            taken = []
            for index, each in series.items():
                # Lists of different lengths come in different blocks.
                if each.score in block.columns:
                    taken.append(examples.add(index, source, block))
                    seen[index] += len(block.rows)
            if taken and max(map(len, taken)) < len(block.rows):
                examples.left_out[source.name] += len(block.rows) - pl.concat(taken).n_unique()
            yield max(seen.values()) - total
            total = max(seen.values())
    if not total:
        raise source.refusal("empty_file", "There are no rows of results.")
    for index in indexes:
        if index not in examples.sources:
            detail = f"No row of {source.name} has these values."
            raise invalid(f"/series/{index}/where", "no_rows", detail)


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
