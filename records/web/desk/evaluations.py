from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from records.models import Role, State, Status
from records.selectors import changelog, evaluations, previews, revisions, sources
from records.web.paging import cursor
from records.web.staff import staff


@staff(Role.REPORTER)
@require_safe
def evaluation_list(request: HttpRequest) -> HttpResponse:
    state, after = request.GET.get("state", ""), request.GET.get("cursor", "")
    state = state if state in State.values else ""
    page = evaluations.newest_first(state=state, cursor=after if after.isalnum() else "")
    context = {"page": page, "state": state, "states": State.choices}
    return render(request, "desk/evaluations.html", context)


@staff(Role.REPORTER)
@require_safe
def evaluation_detail(request: HttpRequest, evaluation_id: str) -> HttpResponse:
    evaluation = evaluations.get(evaluation_id)
    log = changelog.page_of(changelog.entries(evaluation_id=evaluation.pk), limit=10)
    context = {
        "evaluation": evaluation,
        "return": revisions.last_return(evaluation),
        "preview_links": previews.of(evaluation).count(),
        "unconfirmed": evaluation.status == Status.PUBLISHED
        and sources.catalogue().needs_confirming(evaluation),
        "page": revisions.history(evaluation, cursor=cursor(request)),
        "rows": [(entry, None) for entry in log.items],
    }
    return render(request, "desk/evaluation.html", context)
