"""Other records of the same scores, such as a count at another threshold."""

from typing import Any

from records.domain.documents.document import only
from records.domain.exports.export import timestamp
from records.domain.exports.formats import Export
from records.domain.text import search
from records.domain.wording import sentences
from records.models import Evaluation, SearchTerm, State

MOST = 12


def records(export: Export) -> list[dict[str, Any]]:
    """Those that share a `reported_in` or an evidence file. Newest first, and never by score."""
    if not (terms := search.link_terms(export["document"])):
        return []
    sharing = SearchTerm.objects.filter(term__in=terms).values("record")
    others = Evaluation.objects.filter(position__in=sharing).exclude(pk=export["id"])
    newest = others.order_by("-position").select_related("edition__revision")[:MOST]
    return [_described(other, terms) for other in newest]


def _described(other: Evaluation, terms: set[str]) -> dict[str, Any]:
    document = other.live.revision.document
    shared = terms & search.link_terms(document)
    first = other.editions.values_list("published_at", flat=True).get(number=1)
    return {
        "id": other.pk,
        "document": only(document, ("title", "input_basis")),
        "threshold": sentences.threshold(document),
        "published_at": timestamp(first),
        "withdrawn": other.state == State.WITHDRAWN,
        "shares_a_file": any(term.startswith("evidence:") for term in shared),
    }
