"""What a printed figure can stand for, and how many controls a low rate takes.

All of it is exact: a float would miss a count that lies on the edge of a rounding interval.
"""

import re
from fractions import Fraction
from math import ceil, floor

from records.domain.input import scalars
from records.domain.method.intervals import Z
from records.domain.problems import refusal

# Bounded throughout, since 1e-999999 would be a fraction with a million digits.
FIGURE = r"(?=\.?[0-9])([0-9]{0,3})(?:\.([0-9]{1,30}))?(?:[eE]([+-]?[0-9]{1,3}))?\s?(%?)"


def read(value: object) -> str:
    """A figure stays text, because its trailing zeros say how finely it was rounded."""
    if not isinstance(value, str):
        raise refusal(
            "invalid", 'Give the figure as text, so that its trailing zeros are kept: "0.060".'
        )
    figure = scalars.matching(
        # A comma is a decimal mark, except that 1,000 could be a thousand.
        re.sub(r"^(\s*(?![1-9][0-9]*,[0-9]{3}\b)[0-9]+),", r"\1.", value.replace("−", "-")),
        FIGURE,
        "Give one figure as it is printed, such as 98.4%, 0.060 or 1e-5. In a claim, “about”, "
        "< or > is the qualifier, and any other words or kind of figure belong in the quotation.",
    )
    if share(figure) > 1:
        raise refusal(
            "out_of_range",
            "Give a figure from 0 to 1, or from 0% to 100%. A percentage needs its % sign.",
        )
    return " ".join(figure.split())


def share(figure: str) -> Fraction:
    digits, unit = _digits_and_unit(figure)
    return digits * unit


def possible_counts(figure: str, total: int) -> list[int]:
    """The least and greatest count out of `total` that rounds to the figure, or [] if none does.

    This is the GRIM test (Brown and Heathers, 2017). A tie may round either way.
    """
    digits, unit = _digits_and_unit(figure)
    half = Fraction(1, 2)
    low = max(ceil((digits - half) * unit * total), 0)
    high = min(floor((digits + half) * unit * total), total)
    return [low, high] if low <= high else []


def controls_needed(rate: Fraction) -> int:
    """The fewest controls whose 95% Wilson limit is below `rate` when none is flagged.

    With none of n flagged, that limit is Z² / (n + Z²).
    """
    return floor(Fraction(Z) ** 2 * (1 - rate) / rate) + 1


def _digits_and_unit(figure: str) -> tuple[int, Fraction]:
    """For 98.4%, that is 984 and a thousandth."""
    [(whole, decimals, exponent, percent)] = re.findall(f"^{FIGURE}$", figure)
    power = int(exponent or 0) - len(decimals) - (2 if percent else 0)
    return int(whole + decimals), Fraction(10) ** power
