"""What a tally has to ask or show a person, in forms that the web process can load."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from records.domain.problems import Invalid, Problem

_MOST_DOUBTS = 50
_ADVICE = "List it in the series' 'skip_rows' or, if it is an example, in 'keep_rows'."


@dataclass(frozen=True)
class Doubt:
    """A row that may not be an example, and the series that would count it."""

    file: str
    row: int
    why: str
    series: list[int]


class Doubtful(Invalid):
    def __init__(self, doubts: Iterable[Doubt]) -> None:
        by_row: dict[tuple[str, int], list[Doubt]] = {}
        for doubt in doubts:
            same_row = by_row.setdefault((doubt.file, doubt.row), [])
            # Another table of the file has other series, and is asked about by itself.
            for place, other in enumerate(same_row):
                if set(other.series) & set(doubt.series):
                    same_row[place] = replace(other, series=sorted({*other.series, *doubt.series}))
                    break
            else:
                same_row.append(doubt)
        self.doubts = [doubt for key in sorted(by_row) for doubt in by_row[key]][:_MOST_DOUBTS]
        super().__init__(
            Problem("/files", "ambiguous_row", f"{each.file}, row {each.row}: {each.why} {_ADVICE}")
            for each in self.doubts
        )

    def __reduce__(self) -> tuple[type[Doubtful], tuple[list[Doubt]]]:
        return Doubtful, (self.doubts,)


@dataclass(frozen=True)
class Histogram:
    """One condition's scores in equal bins. The threshold is the edge between the middle two."""

    name: str
    positives: list[int]
    controls: list[int]


@dataclass(frozen=True)
class Preview:
    """What only the uploader sees. None of it is in the output or reaches the database."""

    # The scores at the outer edges of the bins. Those beyond are in the outermost bins.
    low: float = 0
    high: float = 0
    is_logarithmic: bool = False
    histograms: list[Histogram] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # Rows that were counted, but that the uploader may want to skip.
    doubts: list[Doubt] = field(default_factory=list)
