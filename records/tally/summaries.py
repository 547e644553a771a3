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
from numpy.typing import NDArray

from records.tally.examples import Examples
from records.tally.statistics import COMMON, Column, Fit, Scores

# As many rows as pandas' describe() adds, and a few more.
_FOOT_ROWS, _HEAD_ROWS = 10, 1
# A match that examples follow is much less like a summary than one at the very end.
_FOLLOWED = 100
_WEAK = 0.05
# How far a subtotal is sought, and how many rows that look like one are judged on the way.
_LONGEST_BATCH, _MOST_TRIED = 100_000, 20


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
            pl.concat(group.parts[index]).select("row", "score")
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
        # A lone one among the last rows has been judged above.
        subtotals = dict(_subtotals(columns))
        if (subtotals and min(subtotals) < len(rows) - _FOOT_ROWS) or len(subtotals) > 1:
            luck = math.prod(fit.luck for fit in subtotals.values())
            yield Match(rows.gather(list(subtotals)).to_list(), series, Fit(luck, COMMON), False)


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


def _subtotals(columns: list[Scores]) -> Iterator[tuple[int, Fit]]:
    """The place and fit of each row that is the mean or sum of those since the last such row."""
    start = 0
    while found := _first_subtotal([each[start : start + _LONGEST_BATCH] for each in columns]):
        place, fit = found
        yield start + place, fit
        start += place + 1


@np.errstate(all="ignore")
def _first_subtotal(columns: list[Scores]) -> tuple[int, Fit] | None:
    alike = np.logical_and.reduce([_is_like_a_subtotal(column) for column in columns])
    for place in np.flatnonzero(alike)[:_MOST_TRIED].tolist():
        above = [Column(_finite(column[:place])) for column in columns]
        fit = _fit(above, tuple(float(column[place]) for column in columns))
        # Every row above had the same chance to match.
        if fit and fit.kinds & COMMON and fit.luck * place < _WEAK:
            return place, Fit(fit.luck * place, fit.kinds)
    return None


def _is_like_a_subtotal(scores: Scores) -> NDArray[np.bool_]:
    """A quick test of each score against the mean and sum above it, rounded or not."""
    known = np.isfinite(scores)
    values = np.where(known, scores, 0)
    sums, counts = np.cumsum(values) - values, np.cumsum(known) - known
    alike = np.zeros_like(known)
    for statistic in (sums, sums / counts):
        near = np.flatnonzero(np.abs(statistic - scores) <= 0.05 + 1e-6 * np.abs(scores))
        for decimals in (*range(1, 7), 15):
            alike[near] |= np.isclose(statistic[near].round(decimals), scores[near], 1e-6, 0)
    return alike & (counts > 2)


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
