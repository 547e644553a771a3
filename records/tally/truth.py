"""Which cohort each row belongs to: by the mapping, by a column, or by a column of another file."""

import polars as pl

from records.tally import readers
from records.tally.cells import Cells, Unclear
from records.tally.labels import label
from records.tally.mapping import TruthColumn
from records.tally.readers.source import Block, Request, Source

POSITIVE, CONTROL = 0, 1
COHORTS = ("positive", "control")

_UNLISTED = "is listed as neither positive nor control. List it, or correct the row."


def cohorts_of(truth: str | TruthColumn, cells: Cells) -> pl.Series:
    if isinstance(truth, str):
        return pl.repeat(COHORTS.index(truth), len(cells.block.rows), dtype=pl.UInt16, eager=True)
    cohorts = {label(value): POSITIVE for value in truth.positive}
    cohorts |= {label(value): CONTROL for value in truth.control}

    def cohort(value: object) -> int:
        if label(value) not in cohorts:
            raise Unclear(_UNLISTED)
        return cohorts[label(value)]

    return cells.translate(truth.column, cohort, pl.UInt16)


def read_labels(source: Source, truth: TruthColumn, ids: list[str]) -> pl.DataFrame:
    """Each row's cohort. With id columns, the rows are sorted by id."""
    frames = []
    for block in readers.read(source, Request(None, list(dict.fromkeys([truth.column, *ids])))):
        if block.columns.keys() != {truth.column, *ids}:
            detail = "This list does not line up with the ids, so they cannot form rows."
            raise source.refusal("ragged_row", detail, column=truth.column)
        source.budget.spend(rows=len(block.rows))
        cells = Cells(source, block)
        frame = {"row": block.rows, "cohort": cohorts_of(truth, cells)}
        frames.append(pl.DataFrame(frame | ({"id": cells.ids(ids)} if ids else {})))
    if not sum(map(len, frames)):
        raise source.refusal("empty_file", "There are no rows of labels.")
    labels = pl.concat(frames)
    if not ids:
        return labels
    if len(repeats := labels.filter(~pl.col("id").is_first_distinct())):
        detail = "This id has a label in an earlier row too. Give each text one label."
        raise source.refusal("repeated_label", detail, row=repeats["row"][0], column=ids[0])
    return labels.sort("id")


class TruthFile:
    """The labels of one series, matched to its scores by id or, with no id columns, by position."""

    def __init__(self, source: Source, labels: pl.DataFrame, ids: list[str]) -> None:
        self.source, self.labels, self._ids = source, labels, ids
        self._rows = pl.Series(dtype=pl.UInt32)
        self._rows_before = 0

    def expect(self, block: Block) -> None:
        """Note the positions of a block's rows, before any are filtered out."""
        self._rows_before += len(self._rows)
        self._rows = block.rows

    def cohorts_of(self, cells: Cells) -> pl.Series:
        if self._ids:
            ids = cells.ids(self._ids)
            places = self.labels["id"].search_sorted(ids).clip(upper_bound=len(self.labels) - 1)
            if (absent := self.labels["id"].gather(places) != ids).any():
                fault = f"is an id that {self.source.name} has no label for. Add it there."
                raise cells.refusal(self._ids[0], absent.arg_true()[0], fault)
        else:
            places = self._rows.search_sorted(cells.block.rows) + self._rows_before
            # Too few labels are refused by `finish`, which knows both totals.
            places = places.clip(upper_bound=len(self.labels) - 1)
        return self.labels["cohort"].gather(places)

    def finish(self, scores: Source) -> None:
        total = self._rows_before + len(self._rows)
        if not self._ids and total != len(self.labels):
            detail = (
                f"These {len(self.labels):,} labels cannot be matched by row to the {total:,} "
                f"scores in {scores.name}. Use an id column."
            )
            raise self.source.refusal("row_counts_differ", detail)
