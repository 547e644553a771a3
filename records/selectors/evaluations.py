"""Evaluations as staff see them. Nothing here may reach the public."""

from datetime import datetime

from django.db.models import Q, QuerySet, Subquery

from records.domain.refusals import NotFound
from records.models import Evaluation, Revision, User
from records.selectors import people
from records.selectors.paging import Page, page


def find(evaluation_id: str) -> Evaluation | None:
    if not evaluation_id.isalnum():
        return None
    return _evaluations().filter(pk=evaluation_id).first()


def get(evaluation_id: str) -> Evaluation:
    evaluation = find(evaluation_id)
    if evaluation is None:
        raise NotFound("There is no such evaluation.")
    return evaluation


def latest_started_by(user: User | None) -> Evaluation | None:
    return _evaluations().filter(created_by=user).order_by("created_at").last()


def newest_first(*, state: str = "", cursor: str = "", limit: int = 50) -> Page[Evaluation]:
    rows = _evaluations().order_by("-created_at", "-id")
    if state:
        rows = rows.filter(state=state)
    if cursor:
        time = Subquery(Evaluation.objects.filter(pk=cursor).values("created_at"))
        rows = rows.filter(Q(created_at__lt=time) | Q(pk__lt=cursor), created_at__lte=time)
    return page(rows, limit, lambda evaluation: evaluation.pk)


def revision(evaluation_id: str, number: int) -> Revision:
    found = get(evaluation_id).revisions.select_related("author").filter(number=number).first()
    if found is None:
        raise NotFound("There is no such revision.")
    return found


def first_revision(user: User, *, idempotency_digest: str) -> Revision | None:
    made = Evaluation.objects.exclude(idempotency_digest="").filter(
        created_by=user, idempotency_digest=idempotency_digest
    )
    return Revision.objects.filter(evaluation__in=made, number=1).first()


def contributors(evaluation: Evaluation) -> list[User]:
    """Who saved a revision since the last edition or discard, in the order that they joined in."""
    unpublished = evaluation.revisions.filter(number__gt=evaluation.settled_revision)
    revisions = unpublished.select_related("author").defer("document").order_by("number")
    return list(dict.fromkeys(revision.author for revision in revisions))


def has_second_editor(contributors: list[User]) -> bool:
    """Whether an active editor stayed out of this work, and so could approve it."""
    return people.editors().exclude(pk__in=[person.pk for person in contributors]).exists()


def corrected_or_withdrawn(record_id: str, *, since: datetime) -> bool:
    changed = Q(edition__published_at__gt=since) | Q(withdrawal__withdrawn_at__gt=since)
    return Evaluation.objects.filter(changed, pk=record_id).exists()


def _evaluations() -> QuerySet[Evaluation]:
    return Evaluation.objects.select_related("revision", "edition__revision", "hold__approved_by")
