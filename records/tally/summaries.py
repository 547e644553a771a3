"""Rows that summarise the others, found by arithmetic, which works in any format and language.

An example can equal the mean by luck, so each match comes with that chance. Several columns, or
several rows, that all match make it small quickly.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import takewhile

import numpy as np
import polars as pl

from records.tally.examples import Examples
from records.tally.statistics import Column, Fit, Scores

# As many rows as pandas' describe() adds, and a few more.
_FOOT_ROWS, _HEAD_ROWS = 10, 1
# A match that examples follow is much less like a summary than one at the very end.
_FOLLOWED = 100
_WEAK = 0.05


@dataclass(frozen=True)
class Match:
    """Consecutive rows whose every score is a statistic of the scores before them."""

    rows: list[int]
    series: list[int]
    # The luck is that of all the rows, and the kinds are those of the first.
    fit: Fit
    # Whether no row of these series comes after them.
    ends_table: bool


def matches(examples: Examples, indexes: list[int]) -> Iterator[Match]:
    """At either end of these series of one table, and of each cohort and condition in them."""
    if examples.mapping.operator == "verdict":
        return
    # The columns of a wide table have the same rows, and are judged together.
    alike = defaultdict[tuple[int, ...], dict[int, pl.DataFrame]](dict)
    last_rows = {}
    for index in indexes:
        runs = [
            pl.concat([part.select("row", "score") for part in group.parts[index]])
            for group in examples.groups.values()
            if index in group.parts
        ]
        last_rows[index] = max((run["row"][-1] for run in runs), default=0)
        if len(runs) > 1 and not examples.mapping.series[index].is_labelled:
            runs.append(pl.concat(runs).sort("row"))
        for run in runs:
            alike[len(run), run["row"][0], *run["row"].tail(_FOOT_ROWS)][index] = run
    for runs_by_series in alike.values():
        series = list(runs_by_series)
        rows = runs_by_series[series[0]]["row"]
        columns = [run["score"].to_numpy() for run in runs_by_series.values()]
        for order, depth in ((1, _FOOT_ROWS), (-1, _HEAD_ROWS)):
            for start, end, fit in _at_end([each[::order] for each in columns], depth):
                found = rows.to_numpy()[::order][start:end].tolist()
                yield Match(found, series, fit, found[-1] == last_rows[series[0]])


def _at_end(columns: list[Scores], depth: int) -> Iterator[tuple[int, int, Fit]]:
    """The start, end and fit of each stretch of matching rows among the last few."""
    size = len(columns[0])
    first = max(size - depth, 0)
    # Huge scores overflow when squared, and then simply match nothing.
    with np.errstate(all="ignore"):
        above = [Column(_finite(column[:first])) for column in columns]
    foot = list(zip(*(column[first:].tolist() for column in columns), strict=True))
    for place, scores in enumerate(foot):
        rows = foot[place:]
        fits = list(filter(None, takewhile(bool, (_fit(above, row) for row in rows))))
        if fits:
            luck = _together(dict(zip(rows, fits, strict=False)).values())
            luck *= 1 if len(fits) == len(rows) else _FOLLOWED
            yield first + place, first + place + len(fits), Fit(luck, fits[0].kinds)
        for column, score in zip(above, scores, strict=True):
            if math.isfinite(score):
                column.add(score)


def _finite(scores: Scores) -> Scores:
    is_finite = np.isfinite(scores)
    return scores if is_finite.all() else scores[is_finite]


def _fit(above: list[Column], scores: tuple[float, ...]) -> Fit | None:
    """None unless the row has a score, and each of its scores fits."""
    # By score, so that a column and its copy count once.
    fits: dict[float, Fit] = {}
    for column, score in zip(above, scores, strict=True):
        if not math.isnan(score):
            if math.isinf(score) or (fit := column.fit(score)) is None:
                return None
            fits[score] = fit
    if not fits:
        return None
    return Fit(_together(fits.values()), frozenset.intersection(*(f.kinds for f in fits.values())))


def _together(fits: Iterable[Fit]) -> float:
    """Weak fits do not add up, because among whole numbers they are everywhere."""
    lucks = [fit.luck for fit in fits]
    return min(*lucks, math.prod(luck for luck in lucks if luck < _WEAK))
