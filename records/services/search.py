from django.db.models import Exists, OuterRef

from records.domain.text import search
from records.models import Evaluation, FilterValue, SearchTerm


def index(evaluation: Evaluation) -> None:
    """Make the register find this record by its live edition, and by nothing else."""
    edition = evaluation.live
    document = edition.revision.document
    wanted = search.word_terms(evaluation.pk, document) | search.filter_terms(
        document,
        status=str(evaluation.status),
        # A claim or a plan has no Condition rows.
        kinds=edition.conditions.values_list("kind", flat=True) or search.kinds_in(document),
        sources=edition.citations.values_list("source", flat=True),
    )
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
