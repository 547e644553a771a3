"""What pages add to an export. None of it is stored or served as JSON."""

from typing import Any, cast

from records.domain.documents.document import Document
from records.domain.exports.formats import Export


class Shown(Export, total=False):
    latest_edition: int | None
    first_edition: dict[str, Any]
    related: list[dict[str, Any]]
    # For a plan: its results, and any due date that it has missed.
    followed_by: list[dict[str, Any]]
    overdue: str | None
    # What the reader asked for. `whole` is the document before conditions were chosen from it.
    bands_page: str | None
    tried_prevalence: float | None
    whole: Document


def as_shown(export: Export) -> Shown:
    """Every addition is optional, so any export can be shown."""
    return cast(Shown, export)
