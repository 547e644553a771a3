"""From uploaded result files to the conditions of a draft."""

from records.services.tallies.accepting import accept
from records.services.tallies.isolation import run_in_child
from records.services.tallies.reading import run
from records.services.tallies.steps import (
    abandon,
    choose_columns,
    choose_encoding,
    choose_series,
    count,
    decide_rows,
    start,
)
from records.services.tallies.storage import forget_expired

__all__ = [
    "abandon",
    "accept",
    "choose_columns",
    "choose_encoding",
    "choose_series",
    "count",
    "decide_rows",
    "forget_expired",
    "run",
    "run_in_child",
    "start",
]
