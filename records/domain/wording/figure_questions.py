"""The calculator's two questions about a figure, answered in words."""

from fractions import Fraction

from records.domain.documents.uncounted import Figure, Size
from records.domain.input.fields import Shape
from records.domain.input.parsing import parse
from records.domain.method import figures
from records.domain.method.claims import INNOCENT_REASONS
from records.domain.problems import invalid
from records.domain.wording.formatting import count
from records.domain.wording.sentences import prevalence_in_words
from records.domain.wording.uncounted_sentences import counts_behind


class WhichCounts(Shape):
    figure: Figure
    total: Size


class HowManyControls(Shape):
    rate: Figure


def which_counts(data: object) -> str:
    asked = parse(WhichCounts, data)
    possible = figures.possible_counts(asked.figure, asked.total)
    after = "A count that fits is not a count that was reported." if possible else INNOCENT_REASONS
    return f"{counts_behind(possible, asked.total, asked.figure)} {after}"


def how_many_controls(data: object) -> str:
    rate = figures.share(parse(HowManyControls, data).rate)
    if not Fraction(1, 10**8) <= rate < 1:
        raise invalid(
            "/rate", "out_of_range", "Give a rate from 0.000001% to below 100%, such as 1%."
        )
    needed = figures.controls_needed(rate)
    return (
        f"It takes {count(needed)} control{'' if needed == 1 else 's'}, with none flagged, for the "
        f"95% Wilson limit to fall below {prevalence_in_words(float(rate))}, if trials are "
        "independent."
    )
