"""The step that asks whether some rows are examples. It shows no cell of them."""

from django.http import QueryDict

from records.selectors.tallies import Work
from records.tally.feedback import Doubt
from records.web.forms import Radios
from records.web.tallies.questions import Questions

CHOICES = {
    "skip_rows": "Skip it: it is not a text’s result",
    "keep_rows": "Count it: it is a text’s result",
}
# The reason shown for a row that the mapping has already decided.
_DECIDED = {
    "skip_rows": "This row is skipped at present.",
    "keep_rows": "This row is counted at present.",
}


def doubted_rows(work: Work) -> list[tuple[Doubt, str | None]]:
    """Each row in question with its present answer, so that an answer can be changed."""
    decided: dict[tuple[str, str | None, int, str], list[int]] = {}
    for index, series in enumerate(work.mapping.get("series", ())):
        for answer in CHOICES:
            for row in series.get(answer, ()):
                place = series.get("file") or work.names[0], series.get("rows"), row, answer
                decided.setdefault(place, []).append(index)
    return [
        *((doubt, None) for doubt in work.doubts),
        *(
            (Doubt(file, row, _DECIDED[answer], indexes), answer)
            for (file, _, row, answer), indexes in decided.items()
        ),
    ]


class RowsForm(Questions):
    def __init__(self, data: QueryDict | None, work: Work) -> None:
        super().__init__(data, work)
        self._asked = []
        for doubt, answer in doubted_rows(work):
            table = work.mapping["series"][doubt.series[0]].get("rows")
            place = ", ".join(filter(None, (doubt.file, table, f"row {doubt.row}")))
            radios = Radios(place, CHOICES, hint=doubt.why)
            self._asked.append((doubt, self.ask("row", (doubt.row, doubt.series), radios, answer)))

    def decisions(self) -> tuple[list[Doubt], list[Doubt]]:
        """The rows to skip, and those to keep."""
        for _, field in self._asked:
            self.insist(field, field.data in CHOICES, "Say whether this row is a text’s result.")
        self.require_answers()
        skip, keep = ([d for d, field in self._asked if field.data == each] for each in CHOICES)
        return skip, keep
