"""Each cohort's scores around the threshold, so that a wrong column or direction shows at once."""

import numpy as np

from records.tally.examples import Examples
from records.tally.feedback import Histogram, Preview
from records.tally.statistics import Scores
from records.tally.threshold import Threshold
from records.tally.truth import CONTROL, POSITIVE

BINS_EACH_SIDE = 12
_SAMPLE = 1000
# The share of scores that the axis covers, so that a few outliers do not flatten the rest.
_COVERED = 0.95
_SMALL_P_VALUE = 0.1
_MOST_DECADES = 12


def preview(examples: Examples, conditions: list[int], threshold: Threshold) -> Preview:
    if threshold.value is None:
        return Preview()
    columns = {
        (number, cohort): examples.group(number, cohort).column("score").drop_nulls()
        for number in conditions
        for cohort in (POSITIVE, CONTROL)
    }
    sample = np.concatenate(
        [each.gather_every(len(each) // _SAMPLE + 1).to_numpy() for each in columns.values()]
    )
    # p-values spread over many powers of ten.
    is_logarithmic = bool(
        0 < threshold.value < _SMALL_P_VALUE and ((sample >= 0) & (sample <= 1)).all()
    )

    def distances(scores: Scores) -> Scores:
        with np.errstate(divide="ignore"):
            return np.abs(np.log10(scores / value) if is_logarithmic else scores - value)

    value = threshold.value
    finite = (found := distances(sample))[np.isfinite(found)]
    reach = float(np.quantile(finite, _COVERED, method="higher")) if len(finite) else 0
    reach = (min(reach, _MOST_DECADES) if is_logarithmic else reach) or 1
    histograms = {}
    for key, scores in columns.items():
        steps = np.minimum(
            distances(scores.to_numpy()) / reach * BINS_EACH_SIDE, BINS_EACH_SIDE - 1
        )
        # The side comes from the rule itself, so that ties fall where they were counted.
        is_right = threshold.detects(scores).to_numpy() == (">" in threshold.operator)
        bins = np.where(
            is_right, BINS_EACH_SIDE + steps.astype(int), BINS_EACH_SIDE - 1 - steps.astype(int)
        )
        histograms[key] = np.bincount(bins, minlength=2 * BINS_EACH_SIDE).tolist()
    return Preview(
        low=value / 10**reach if is_logarithmic else value - reach,
        high=value * 10**reach if is_logarithmic else value + reach,
        is_logarithmic=is_logarithmic,
        histograms=[
            Histogram(examples.conditions[n], histograms[n, POSITIVE], histograms[n, CONTROL])
            for n in conditions
        ],
    )
