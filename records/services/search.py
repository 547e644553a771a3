from django.db.models import Exists, OuterRef

from records.domain import search
from records.models import Evaluation, FilterValue, SearchTerm
from records.selectors import sources


def index(evaluation: Evaluation, catalogue: sources.Catalogue | None = None) -> None:
    """Make the register find this record by its live edition, and by nothing else."""
    document = evaluation.live.revision.document
    cited = [source["slug"] for source in (catalogue or sources.catalogue()).cited_by(document)]
    wanted = search.record_terms(document, status=str(evaluation.status), sources=cited)
    held = SearchTerm.objects.filter(record=evaluation)
    present = set(held.values_list("term", flat=True))
    SearchTerm.objects.bulk_create(
        SearchTerm(term=term, record=evaluation) for term in wanted - present
    )
    if dropped := present - wanted:
        held.filter(term__in=dropped).delete()
        in_use = Exists(SearchTerm.objects.filter(term=OuterRef("term")))
        FilterValue.objects.filter(~in_use, term__in=dropped).delete()
    FilterValue.objects.bulk_create(
        [
            FilterValue(term=search.term(field, label), field=field, label=label)
            for field, label in search.filter_labels(document).items()
        ],
        ignore_conflicts=True,
    )
