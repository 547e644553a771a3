"""Numbers as people read them. Rounding never turns "nearly" into "all" or "none"."""

from decimal import ROUND_HALF_UP, Decimal

UNDEFINED = "undefined"


def percent(value: float | None) -> str:
    """A share as "96.77%" or "3.70%", and as "60%" only when that is exact."""
    if value is None:
        return UNDEFINED
    shown = _two_decimals(100 * value)
    if shown == 0 and value > 0:
        return "<0.01%"
    if shown == 100 and value < 1:
        return ">99.99%"
    return f"{shown}%"


def points(value: float | None) -> str:
    """A change in percentage points, as "-30 points" or "+6.21 points"."""
    if value is None:
        return UNDEFINED
    return f"{signed(value)} {'point' if abs(value) == 1 else 'points'}"


def signed(value: float) -> str:
    """A change in points without its unit. It takes more decimals rather than read 0 or 100."""
    if value == 0:
        return "0"
    shown, places = _two_decimals(value), 2
    while abs(shown) in (0, 100) and shown != Decimal(value):
        places += 1
        shown = round(Decimal(value), places)
    return f"{shown:+f}"


def count(n: float | None) -> str:
    """A count as "1,980". A median length, which need not be whole, has up to two decimals."""
    if n is None:
        return UNDEFINED
    shown = _two_decimals(n)
    return "<0.01" if shown == 0 and n > 0 else f"{shown.normalize():,f}"


def expected(n: float | None) -> str:
    """A projected number of texts. Texts are whole, so it is rounded, and says when it was."""
    if n is None:
        return UNDEFINED
    exact = Decimal(f"{n:.6f}")
    whole = exact.to_integral_value(ROUND_HALF_UP)
    if n > 0 and exact < 1:
        return "fewer than 1"
    return f"{'' if exact == whole else 'about '}{whole:,}"


def _two_decimals(value: float) -> Decimal:
    # Twelve decimals drop the binary noise that makes 100 * 0.07 more than 7.
    exact = Decimal(f"{value:.12f}")
    if exact == exact.to_integral_value():
        return exact.to_integral_value()
    return exact.quantize(Decimal("0.01"), ROUND_HALF_UP)
