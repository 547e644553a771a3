from django.db.models import QuerySet
from django.utils import timezone

from records.domain.exports import formats
from records.domain.refusals import NotFound
from records.models import Evaluation, PreviewLink, Revision
from records.selectors import people, revisions, sources


def get(secret: str) -> PreviewLink:
    rows = _working().select_related("revision__evaluation")
    link = rows.filter(digest=people.digest(secret)).first()
    if link is None:
        raise NotFound("This preview has expired or was ended. Ask its sender for another link.")
    return link


def of(evaluation: Evaluation) -> QuerySet[PreviewLink]:
    """The links that still work, newest first."""
    rows = _working().filter(revision__evaluation=evaluation)
    return rows.select_related("revision", "made_by").defer("revision__document").order_by("-pk")


def export(revision: Revision) -> formats.Export | None:
    """The revision with its own notice, but nothing of who worked on it or of what came before."""
    unsaved = revisions.preview(revision.evaluation, sources.catalogue(), revision)
    if unsaved is None:
        return None
    unsaved["corrections"] = [revision.notice] if revision.notice else []
    unsaved["notes"], unsaved["redactions"], unsaved["review"] = [], [], None
    return unsaved


def _working() -> QuerySet[PreviewLink]:
    return PreviewLink.objects.filter(expires_at__gt=timezone.now())
