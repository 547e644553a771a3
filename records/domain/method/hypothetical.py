"""A prevalence that a reader tries for themselves. It is never part of a record."""

from records.domain.input import scalars
from records.domain.problems import invalid


def prevalence(percentage: str | None) -> float | None:
    """The share that "2" or "2%" stands for. None if nothing was typed."""
    if percentage is None or scalars.is_blank(percentage):
        return None
    try:
        return scalars.prevalence(percentage.strip().removesuffix("%") + "%")
    except ValueError:
        detail = "Give a percentage above 0 and below 100, such as 0.5 or 10."
        raise invalid("/prevalence", "invalid", detail) from None
