"""Two-sided 95% intervals."""

from math import sqrt

# The 97.5th percentile of the standard normal distribution.
Z = 1.959963984540054


def wilson(k: int, n: int) -> list[float]:
    """The two-sided 95% Wilson interval for `k` of `n`."""
    centre = (k + Z * Z / 2) / (n + Z * Z)
    reach = Z * sqrt(k * (n - k) / n + Z * Z / 4) / (n + Z * Z)
    # Rounding error would put these two ends just outside 0 to 1.
    return [0.0 if k == 0 else centre - reach, 1.0 if k == n else centre + reach]


def change_interval(*, both: int, lost: int, gained: int, neither: int) -> list[float]:
    """Newcombe's (1998) method 10 for a difference of paired proportions, in points."""
    size, before, after = both + lost + gained + neither, both + lost, both + gained
    association: float = both * neither - lost * gained
    if association > 0:
        association = max(association - size / 2, 0)
    margins = before * (size - before) * after * (size - after)
    correlation = association / sqrt(margins) if margins else 0

    def reach(one: float, other: float) -> float:
        return sqrt(max(one * one - 2 * correlation * one * other + other * other, 0))

    before_low, before_high = wilson(before, size)
    after_low, after_high = wilson(after, size)
    change = (after - before) / size
    low = change - reach(after / size - after_low, before_high - before / size)
    high = change + reach(after_high - after / size, before / size - before_low)
    return [100 * max(low, -1.0), 100 * min(high, 1.0)]
