"""How much one tally takes on."""

from records.domain.documents import declaration, document
from records.domain.problems import invalid

MAX_BYTES = 2**30
MAX_ROWS = 20_000_000
# A wide row holds a score for each series, and memory goes by scores.
MAX_SCORES = 100_000_000
MAX_CONDITIONS = document.MAX_CONDITIONS
MAX_FILES = MAX_SERIES = 2 * MAX_CONDITIONS
# One place in the document's list is kept for controls of no stated kind.
MAX_CONTROL_KINDS = declaration.MAX_ITEMS - 1
MAX_COLUMNS = 16_384
MAX_ROW_BYTES = 16 * 2**20
# A JSON document is parsed whole, into several times its size.
MAX_DOCUMENT_BYTES = 200 * 2**20


class Budget:
    """What the files of one tally have used of the limits that they share."""

    def __init__(self) -> None:
        self._size = self._rows = self._scores = 0

    def spend(self, *, size: int = 0, rows: int = 0, scores: int = 0) -> None:
        self._size += size
        self._rows += rows
        self._scores += scores
        if self._size > MAX_BYTES:
            detail = (
                "The files hold more than 1 GB of data, after any decompression. "
                "Remove the columns that you do not need, such as the texts."
            )
        elif self._rows > MAX_ROWS:
            detail = f"The files hold more than {MAX_ROWS:,} rows. Tally fewer conditions at once."
        elif self._scores > MAX_SCORES:
            detail = f"The series read more than {MAX_SCORES:,} scores. Tally fewer at once."
        else:
            return
        raise invalid("/files", "too_large", detail)
