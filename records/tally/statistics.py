"""Whether a score is the mean, sum or the like of other scores, and how likely that is by luck."""

import math
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float64]

# How many scores are looked at to judge their precision and spread.
_SAMPLE = 200
# Quartiles take sorting, so in a longer column only the median is tried, and only if it is near.
_SORTED_UP_TO = 100_000
# The relative error of arithmetic in each precision.
_SINGLE_ERROR, _DOUBLE_ERROR = 3e-7, 1e-13
# Other statistics are rarer than a mean or a sum, so a match with one is weaker evidence.
_RARER = 10
# Scores pile up at the ends of a scale.
_ENDS_OF_SCALES = (0, 1, 100)
# Two or three scores show too little of their column for any match to be strong evidence.
_FEW, _FEW_LUCK = 3, 0.02
# Past this many decimal places, a score was not rounded for printing.
_UNROUNDED = 6

COMMON = frozenset({"mean", "sum"})


@dataclass(frozen=True)
class Fit:
    # The chance that an example would fit as well.
    luck: float
    # Which of mean, sum, min, max and other it equals, to the precision of the scores.
    kinds: frozenset[str]


class Column:
    """The finite scores of some examples, to which more can be added one at a time."""

    def __init__(self, scores: Scores) -> None:
        self._scores, self._added = scores, list[float]()
        self._sample = scores[:: len(scores) // _SAMPLE + 1].tolist()
        self._decimals = list(map(_decimals, self._sample))
        self._statistics: list[tuple[str, float]] = []
        self._count, self._sum = len(scores), float(scores.sum())
        self._squares = float(np.einsum("i,i", scores, scores))
        self._min = float(scores.min(initial=math.inf))
        self._max = float(scores.max(initial=-math.inf))

    def add(self, score: float) -> None:
        self._statistics = []
        self._added.append(score)
        self._sample.append(score)
        self._decimals.append(_decimals(score))
        self._count += 1
        self._sum += score
        self._squares += score * score
        self._min, self._max = min(self._min, score), max(self._max, score)

    def fit(self, score: float) -> Fit | None:
        """None unless this is a statistic of the column, to its printed precision."""
        if self._count < 2:
            return None
        self._statistics = self._statistics or self._work_out()
        statistics = self._statistics + self._long_median(score)
        printed = _decimals(score)
        matched = [each for each in statistics if _rounds_to(each[1], score, printed)]
        if not matched:
            return None
        # Rounding more coarsely than the scores do is rarer, too.
        usual = max(printed, min(max(self._decimals), 2))
        kinds = frozenset(kind for kind, value in matched if _rounds_to(value, score, usual))
        weight = min(
            (1 if kind in COMMON else _RARER) * (1 if kind in kinds else _RARER)
            for kind, _ in matched
        )
        if score in _ENDS_OF_SCALES:
            return Fit(1, kinds)
        floor = _FEW_LUCK if self._count <= _FEW else 0
        return Fit(min(1, weight * max(floor, self._chance_of(score))), kinds)

    def _work_out(self) -> list[tuple[str, float]]:
        count, mean = self._count, self._sum / self._count
        spread = max(0, self._squares - self._sum * mean)
        variances = spread / (count - 1), spread / count
        others = [*variances, *map(math.sqrt, variances), math.sqrt(variances[0] / count), count]
        if count <= _SORTED_UP_TO:
            others += self._quantiles([0.25, 0.5, 0.75])
        named = {"mean": mean, "sum": self._sum, "min": self._min, "max": self._max}
        return [*named.items(), *(("other", each) for each in others)]

    def _long_median(self, near: float) -> list[tuple[str, float]]:
        is_worth_sorting = self._count > _SORTED_UP_TO and self._is_median(near)
        return [("other", self._quantiles([0.5])[0])] if is_worth_sorting else []

    @cached_property
    def _sorted(self) -> Scores:
        return np.sort(self._scores)

    def _quantiles(self, shares: list[float]) -> list[float]:
        # This runs after each added score, and a stable sort is quick on what is nearly in order.
        ordered = np.sort(np.append(self._sorted, self._added), kind="stable")
        places = np.multiply(shares, self._count - 1)
        return list(map(float, np.interp(places, np.arange(self._count), ordered)))

    def _is_median(self, score: float) -> bool:
        """Roughly, and cheaply: first by the sample, then by one pass over the column."""
        if abs(sum(each < score for each in self._sample) / len(self._sample) - 0.5) > 0.15:
            return False
        return bool(abs(np.count_nonzero(self._scores < score) / self._count - 0.5) < 0.002)

    def _chance_of(self, score: float) -> float:
        """How often an example would have this very score."""
        size, printed = len(self._sample), _decimals(score)
        step = max(10.0**-printed, 2 * _error(score), self._spacing(score))
        # The density of scores there, from the distance to the nearest few.
        near = math.ceil(math.sqrt(size))
        distances = (abs(each - score) for each in self._sample)
        nearest = sorted(zip(distances, self._decimals, strict=True))[:near]
        reach = nearest[-1][0] + step / 2
        # These shares allow for one more case than was seen, as the sample may be tiny.
        # A number that is rounder than its neighbours, or longer than any score, is unusual.
        as_short = (1 + sum(decimals <= printed for _, decimals in nearest)) / (1 + near)
        as_long = 1 if printed <= max(self._decimals) else 1 / (1 + size)
        density = as_short * as_long * near / (2 * size * reach)
        # Long scores can still repeat, as those worked out from a count of tokens do.
        repeating = (1 + size - len(set(self._sample))) / (1 + size)
        same = sum(math.isclose(each, score, rel_tol=_SINGLE_ERROR) for each in self._sample)
        same = same or score in (self._min, self._max)
        return float(max(step * density, repeating * same / size))

    def _spacing(self, score: float) -> float:
        """The step of any grid that every score is on, as the z-scores of one length are."""
        distinct = sorted({float(f"{each:.9g}") for each in self._sample})
        if len(distinct) < 2 or max(self._decimals) <= _UNROUNDED:
            return 0
        gap = min(after - before for before, after in pairwise(distinct))
        for parts in range(1, 7):
            steps = ((each - score) / gap * parts for each in distinct)
            if all(abs(each) < 1e4 and abs(each - round(each)) < 1e-4 for each in steps):
                return gap / parts
        return 0


def _rounds_to(statistic: float, score: float, decimals: int) -> bool:
    return abs(statistic - score) <= 10.0**-decimals / 2 + _error(score)


def _error(score: float) -> float:
    """How far off a statistic that was written as this could be, before any rounding."""
    is_single = float(f"{score:.9g}") == score or (
        abs(score) < 1e38 and float(np.float32(score)) == score
    )
    return abs(score) * (_SINGLE_ERROR if is_single else _DOUBLE_ERROR)


def _decimals(score: float) -> int:
    """How many decimal places it takes to write this."""
    return 0 if score.is_integer() else min(300, -int(Decimal(repr(score)).as_tuple().exponent))
