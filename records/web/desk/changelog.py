from collections.abc import Iterator

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from records.domain.exports import spreadsheet
from records.models import ChangeLogEntry, Evaluation, Role
from records.selectors import changelog, desk, evaluations
from records.web.desk.forms import LogFilter
from records.web.outcomes import form_page
from records.web.paging import cursor
from records.web.staff import staff

COLUMNS = (
    "time",
    "username",
    "byline",
    "interface",
    "action",
    "evaluation",
    "revision",
    "edition",
    "subject",
    "comment",
)


@staff(Role.REPORTER)
@require_safe
def change_log(request: HttpRequest, evaluation_id: str | None = None) -> HttpResponse:
    evaluation = evaluations.get(evaluation_id) if evaluation_id else None
    form = LogFilter(request.GET, people=desk.bylines())
    page = changelog.page_of(_entries(form, evaluation), cursor=cursor(request))
    documents = desk.documents([entry.evaluation_id for entry in page.items if entry.evaluation_id])
    rows = [(entry, documents.get(entry.evaluation_id or "")) for entry in page.items]
    context = {"evaluation": evaluation, "page": page, "rows": rows}
    return form_page(request, "desk/change_log.html", form, **context)


@staff(Role.REPORTER)
@require_safe
def download(request: HttpRequest, evaluation_id: str | None = None) -> HttpResponseBase:
    evaluation = evaluations.get(evaluation_id) if evaluation_id else None
    form = LogFilter(request.GET, people=desk.bylines())
    if not form.is_valid():
        return form_page(request, "desk/change_log.html", form, evaluation=evaluation)
    name = f"change-log-{evaluation.pk}.csv" if evaluation else "change-log.csv"
    return StreamingHttpResponse(
        spreadsheet.stream(COLUMNS, _cells(_entries(form, evaluation))),
        content_type=spreadsheet.CONTENT_TYPE,
        headers={"Content-Disposition": content_disposition_header(True, name)},
    )


def _entries(form: LogFilter, evaluation: Evaluation | None) -> QuerySet[ChangeLogEntry]:
    if not form.is_valid():
        return changelog.entries().none()
    wanted = form.cleaned_data
    return changelog.entries(
        evaluation_id=evaluation.pk if evaluation else None,
        username=wanted["person"],
        action=wanted["action"],
        since=wanted["since"],
        until=wanted["until"],
    )


def _cells(entries: QuerySet[ChangeLogEntry]) -> Iterator[list[spreadsheet.Cell]]:
    for entry in changelog.every(entries):
        yield [
            timezone.localtime(entry.time).isoformat(timespec="seconds"),
            entry.user.username if entry.user else None,
            entry.user.byline if entry.user else None,
            entry.interface,
            entry.action,
            entry.evaluation_id,
            entry.revision,
            entry.edition,
            entry.subject,
            entry.comment,
        ]
