"""Reading each table once, for all of the series that use it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field

import polars as pl

from records.domain.problems import Invalid, invalid
from records.tally import missing_codes, readers
from records.tally.doubts import Doubts
from records.tally.examples import Examples
from records.tally.feedback import Doubt, Doubtful
from records.tally.labels import fold
from records.tally.mapping import Mapping, Series, TruthColumn
from records.tally.overlap import ahead
from records.tally.readers.source import Block, Request, Source, listed
from records.tally.truth import TruthFile, read_labels


@dataclass
class Reading:
    examples: Examples
    # How many rows were read from each file.
    rows: Counter[str] = field(default_factory=Counter)
    # Each last row that equals a statistic, quite possibly by luck.
    possible_summaries: list[Doubt] = field(default_factory=list)


def read(sources: dict[str, Source], mapping: Mapping, report: Callable[[float], None]) -> Reading:
    reading = Reading(Examples(mapping))
    examples = reading.examples
    plan, truth_files = _plan(mapping, list(sources))
    _read_truth_files(examples, {index: sources[name] for index, name in truth_files.items()})
    doubted: list[Doubt] = []
    for done, ((name, _), indexes) in enumerate(plan.items()):
        source = sources[name]
        doubts = Doubts(examples, name, indexes)
        for count in _read_table(examples, source, indexes, doubts):
            reading.rows[name] += count
            source.budget.spend(rows=count)
            report((done + source.share_read) / len(plan))
        found, possible = doubts.find(tables=len(plan))
        doubted += found
        reading.possible_summaries += possible
    if doubted:
        raise Doubtful(doubted)
    for index in examples.sources:
        missing_codes.refuse(examples, index)
    for index, truth_file in examples.truth_files.items():
        truth_file.finish(examples.sources[index])
        reading.rows.setdefault(truth_file.source.name, len(truth_file.labels))
    return reading


def _plan(
    mapping: Mapping, names: list[str]
) -> tuple[dict[tuple[str, str], list[int]], dict[int, str]]:
    """The series that read each table of each file, and the file that has each series' truth."""
    plan, truth_files = defaultdict(list), {}
    for index, series in enumerate(mapping.series):
        if series.truth_file:
            truth_files[index] = _file(series.truth_file, names, f"/series/{index}/truth/file")
        own = [name for name in names if series.file or name != truth_files.get(index)] or names
        plan[_file(series.file, own, f"/series/{index}/file"), fold(series.rows or "")].append(
            index
        )
    used = {*(name for name, _ in plan), *truth_files.values()}
    if unused := [name for name in names if name not in used]:
        detail = f"No series reads {listed(unused)}. Add a series for it, or leave the file out."
        raise invalid("/files", "unused_file", detail)
    return plan, truth_files


def _file(wanted: str | None, names: list[str], pointer: str) -> str:
    matches = [name for name in names if name == wanted] or [
        name for name in names if wanted is None or fold(name) == fold(wanted)
    ]
    if len(matches) != 1:
        fault = "Say which file this series reads" if wanted is None else "Name one of the files"
        detail = f"{fault}: {listed(names)}."
        raise invalid(pointer, "unknown_file", detail)
    return matches[0]


def _read_truth_files(examples: Examples, sources: dict[int, Source]) -> None:
    labels: dict[str, pl.DataFrame] = {}
    for index, source in sources.items():
        series = examples.mapping.series[index]
        assert isinstance(series.truth, TruthColumn)
        ids = series.id if isinstance(series.id, list) else []
        if (key := series.model_dump_json(include={"truth", "id"})) not in labels:
            labels[key] = read_labels(source, series.truth, ids)
        examples.truth_files[index] = TruthFile(source, labels[key], ids)


def _read_table(
    examples: Examples, source: Source, indexes: list[int], doubts: Doubts
) -> Iterator[int]:
    """Give each block to its series, yielding how many more rows have been read."""
    series = {index: examples.mapping.series[index] for index in indexes}
    seen, total = dict.fromkeys(indexes, 0), 0
    unskipped = {index: set(each.skip_rows) for index, each in series.items()}
    source.share_read = 0
    with closing(ahead(readers.read(source, _request(list(series.values()))))) as blocks:
        for block in blocks:
            # Lists of different lengths come in different blocks.
            present = [index for index in indexes if series[index].score in block.columns]
            doubts.signs.see(block, [series[index] for index in present])
            try:
                _add(examples, source, block, present)
            except Invalid as error:
                # A summary with no id or a row of units is the true cause of its bad cells.
                is_cell = error.problems[0].code == "invalid_cell"
                if is_cell and doubts.by_looks() and (block.doubts or next(blocks, None) is None):
                    raise Doubtful(doubts.by_looks()) from None
                raise
            for index in present:
                seen[index] += len(block.rows)
                if rows := unskipped[index]:
                    rows -= set(block.rows.filter(block.rows.is_in(list(rows))))
            yield max(seen.values()) - total
            total = max(seen.values())
    if not total:
        raise source.refusal("empty_file", "There are no rows of results.")
    for index, each in series.items():
        if unskipped[index]:
            detail = f"{source.name} has no row {min(unskipped[index])} to skip."
            raise invalid(f"/series/{index}/skip_rows", "unknown_row", detail)
        if index not in examples.sources:
            wanted = " and ".join(f"{listed(v)} in '{name}'" for name, v in each.where.items())
            detail = f"No row of {source.name} {f'has {wanted}' if wanted else 'is left'}."
            raise invalid(f"/series/{index}/where", "no_rows", detail)


def _request(series: list[Series]) -> Request:
    scores = [each.score for each in series]
    return Request(
        series[0].rows,
        list(dict.fromkeys([*scores, *(name for each in series for name in each.columns)])),
        frozenset(scores),
        frozenset(each.reason for each in series if each.reason),
        unlabelled=not all(each.is_labelled for each in series),
    )


def _add(examples: Examples, source: Source, block: Block, indexes: list[int]) -> None:
    taken = [examples.add(index, source, block) for index in indexes]
    if taken and max(map(len, taken)) < len(block.rows):
        # Skipped rows have a note of their own.
        skipped = [row for index in indexes for row in examples.mapping.series[index].skip_rows]
        taken.append(block.rows.filter(block.rows.is_in(skipped)))
        examples.left_out[source.name] += len(block.rows) - pl.concat(taken).n_unique()
