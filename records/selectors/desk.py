"""What waits for whom. Each list is bounded, and reads only the work that is open."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, F, IntegerField, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce
from django.db.models.lookups import Exact

from records.domain.documents.document import Document
from records.models import (
    Action,
    ChangeLogEntry,
    Evaluation,
    Job,
    ReaderReport,
    Revision,
    Source,
    State,
    Story,
    User,
)
from records.models.evaluations import UNPUBLISHED
from records.selectors import people, sources, threads
from records.selectors.paging import Page, page

SHOWN = 20
# Counting stops here: a source of the method is cited by the whole register.
MOST_COUNTED = 1000
MOST_WAITING = 99


@dataclass(frozen=True, slots=True)
class Unconfirmed:
    """A record, with the titles of the sources that changed since an editor answered for it."""

    evaluation: Evaluation
    sources: list[str]
    # The newest source review that this takes account of.
    as_of: int


class _Count(Subquery):
    template = "(SELECT COUNT(*) FROM (%(subquery)s) AS counted)"
    output_field: Any = IntegerField()


def drafts(user: User) -> Page[Evaluation]:
    """This person's drafts, other than the returned ones, last touched first."""
    rows = _drafts_of(user).exclude(_was_returned())
    return _first(rows.order_by("-updated_at"))


def returned(user: User) -> Page[ChangeLogEntry]:
    """The log entry that sent back each of this person's drafts, with the editor's comment."""
    sent_back = _drafts_of(user).filter(_was_returned())
    entries = ChangeLogEntry.objects.filter(
        pk__in=sent_back.values_list(Subquery(_steps(OuterRef("pk")).values("pk")[:1]))
    )
    rows = entries.select_related("user", "evaluation__revision").order_by("-pk")
    return page(rows, SHOWN, lambda entry: entry.pk)


def comments(user: User) -> Page[ChangeLogEntry]:
    """Where someone else's comment is the last word on open work that this person has a part in."""
    last = Subquery(threads.entries(OuterRef("pk")).order_by("-pk").values("pk")[:1])
    commented = Evaluation.objects.filter(_awaits_reply_from(user), state__in=UNPUBLISHED)
    entries = ChangeLogEntry.objects.filter(pk__in=commented.values_list(last))
    rows = entries.select_related("user", "evaluation__revision").order_by("-pk")
    return page(rows, SHOWN, lambda entry: entry.pk)


def waiting_count(user: User) -> int:
    """How many things on the desk need this person. It may stop counting above `MOST_WAITING`."""
    needs_them = _awaits_reply_from(user) | Q(
        _worked_on_by(user), _was_returned(), state=State.DRAFT
    )
    lists: list[QuerySet[Any]] = []
    if user.is_editor:
        needs_them |= Q(_open_to(user), state=State.IN_REVIEW) | Q(hold__stopped_by__gt="")
        lists = [ReaderReport.objects.filter(outcome=""), _unconfirmed(), _failed_jobs()]
    lists.append(Evaluation.objects.filter(needs_them, state__in=UNPUBLISHED))
    lists.append(Story.objects.filter(as_of__isnull=False))
    # One query, because every staff page makes it.
    counts = [_Count(rows.order_by().values("pk")[: MOST_WAITING + 1]) for rows in lists]
    return sum(User.objects.values_list(*counts).get(pk=user.pk))


def to_review(editor: User) -> Page[Evaluation]:
    """What this editor could publish, longest waiting first."""
    return _first(_in_review().filter(_open_to(editor)))


def submitted(user: User) -> Page[Evaluation]:
    """This person's work that waits for someone else."""
    rows = _in_review().filter(_worked_on_by(user))
    return _first(rows.exclude(_open_to(user)) if user.is_editor else rows)


def held(user: User) -> Page[Evaluation]:
    """Every hold for an editor, and a reporter's own. Stopped ones come first, then the soonest."""
    rows = Evaluation.objects.filter(state=State.HELD).select_related("hold__approved_by")
    if not user.is_editor:
        rows = rows.filter(_worked_on_by(user))
    soonest = F("hold__publish_at").asc(nulls_last=True)
    return _first(rows.order_by("-hold__stopped_by", soonest, "updated_at"))


def unconfirmed(*, cursor: int | None = None, limit: int = SHOWN) -> Page[Unconfirmed]:
    """Records that carry the caution about a changed source, newest first."""
    rows = _unconfirmed()
    if cursor is not None:
        rows = rows.filter(position__lt=cursor)
    rows = rows.select_related("edition__revision").defer("edition__results")
    found = page(rows.order_by("-position"), limit, lambda record: record.position)
    catalogue = sources.catalogue()
    items = [
        Unconfirmed(record, changed_sources(record, catalogue), catalogue.newest_review)
        for record in found.items
    ]
    return Page(items, found.cursor)


def changed_sources(record: Evaluation, catalogue: sources.Catalogue) -> list[str]:
    return catalogue.changed_since(record.confirmed_review, record.live.revision.document)


def failed_jobs() -> Page[Job]:
    rows = _failed_jobs()
    return page(rows.select_related("review", "source").order_by("pk"), SHOWN, lambda job: job.pk)


def regenerations(source: Source) -> list[Job]:
    """The job for this source's last review, and any earlier one that has not finished."""
    jobs = Job.objects.filter(source=source).select_related("review").order_by("-pk")
    return list(jobs.filter(Q(pk__in=jobs.values("pk")[:1]) | ~Q(state=Job.State.DONE))[:SHOWN])


def citations(slugs: list[str]) -> dict[str, int]:
    """How many published records cite each source, up to one more than `MOST_COUNTED`."""
    counts: dict[str, int] = {}
    # Each count is a column of one row, and databases limit how many columns a row has.
    for start in range(0, len(slugs), 200):
        batch = slugs[start : start + 200]
        columns = [_Count(sources.citing(slug).values("pk")[: MOST_COUNTED + 1]) for slug in batch]
        counts |= zip(batch, Source.objects.values_list(*columns).get(pk=batch[0]), strict=True)
    return counts


def documents(ids: list[str]) -> dict[str, Document]:
    """Each evaluation's document as it stands now."""
    rows = Evaluation.objects.filter(pk__in=ids).select_related("revision", "edition__revision")
    return {evaluation.pk: evaluation.document for evaluation in rows.defer("edition__results")}


def bylines() -> list[tuple[str, str]]:
    """Everyone who could be in the change log, as username and byline."""
    return list(User.objects.order_by("byline", "username").values_list("username", "byline"))


def _first(rows: QuerySet[Evaluation]) -> Page[Evaluation]:
    return page(rows.select_related("revision__author"), SHOWN, lambda evaluation: evaluation.pk)


def _unconfirmed() -> QuerySet[Evaluation]:
    return Evaluation.objects.filter(source_changed=True).exclude(state=State.WITHDRAWN)


def _failed_jobs() -> QuerySet[Job]:
    """Tallies are left out: their owners see the failure, and their files do not last."""
    return Job.objects.filter(state=Job.State.FAILED).exclude(kind=Job.Kind.TALLY)


def _awaits_reply_from(user: User) -> Q:
    last = threads.entries(OuterRef(OuterRef("pk"))).order_by("-pk").values("pk")[:1]
    comment = ChangeLogEntry.objects.filter(pk=Subquery(last), action=Action.COMMENTED)
    is_involved = Exists(threads.involvement(OuterRef("pk")).filter(user=user))
    return Q(Exists(comment.exclude(user=user)), is_involved)


def _steps(evaluation: Any) -> QuerySet[ChangeLogEntry]:
    """The entries that moved an evaluation into or out of review, newest first."""
    actions = [Action.SUBMITTED, Action.RETURNED, Action.DISCARDED]
    return ChangeLogEntry.objects.filter(evaluation=evaluation, action__in=actions).order_by("-pk")


def _drafts_of(user: User) -> QuerySet[Evaluation]:
    return Evaluation.objects.filter(_worked_on_by(user), state=State.DRAFT)


def _was_returned() -> Exact[Any]:
    last_step = Subquery(_steps(OuterRef("pk")).values("action")[:1])
    return Exact(Coalesce(last_step, Value("")), Action.RETURNED)


def _in_review() -> QuerySet[Evaluation]:
    return Evaluation.objects.filter(state=State.IN_REVIEW).order_by("updated_at")


def _worked_on_by(user: User) -> Exists:
    return Exists(
        Revision.objects.filter(
            evaluation=OuterRef("pk"), number__gt=OuterRef("settled_revision"), author=user
        )
    )


def _open_to(editor: User) -> Q:
    """The editor stayed out of the work, or else no editor did."""
    their_revisions = Revision.objects.filter(
        evaluation=OuterRef(OuterRef("pk")),
        number__gt=OuterRef(OuterRef("settled_revision")),
        author=OuterRef("pk"),
    )
    outsiders = people.editors().filter(~Exists(their_revisions))
    return Q(~_worked_on_by(editor)) | Q(~Exists(outsiders))
