"""Numbers such as -999, which older software writes where there is no score."""

import polars as pl

from records.tally.examples import Examples

_CODES = {-99, -999, -9999, -99999, 999, 9999, 99999}
# A code is at least this many times the size of every real score.
_FAR = 4


def refuse(examples: Examples, index: int) -> None:
    """Counted as a score, a code would become a miss or a detection that never happened."""
    series = examples.mapping.series[index]
    parts = [part for group in examples.groups.values() for part in group.parts.get(index, ())]
    frame = pl.concat(parts)
    scores = frame["score"]
    for code in sorted(_CODES & {scores.min(), scores.max()}):
        others = scores.filter(scores != code)
        rows = frame["row"].filter((scores == code) & ~frame["row"].is_in(series.keep_rows))
        if len(rows) and len(others) and (others.abs() * _FAR < abs(code)).all():
            detail = (
                f"{code:.0f} is far from every other score, and looks like a code for no score. "
                "Leave such cells blank, or list the row in 'keep_rows'."
            )
            source = examples.sources[index]
            raise source.refusal("invalid_cell", detail, row=rows.sort()[0], column=series.score)
