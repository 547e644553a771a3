from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from records.domain.refusals import Conflict
from records.models import Role
from records.selectors import desk as waiting
from records.selectors import plans, publisher, reports, sources, status, stories
from records.services import jobs
from records.web.staff import actor, signed_in, staff


@staff(Role.REPORTER)
@require_safe
def desk(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    context: dict[str, object] = {
        "problems": status.problems(),
        "returned": waiting.returned(user),
        "comments": waiting.comments(user),
        "held": waiting.held(user),
        "drafts": waiting.drafts(user),
        "unchecked": stories.unchecked(),
        "submitted": waiting.submitted(user),
        "overdue": plans.overdue(),
    }
    if user.is_editor:
        context |= {
            "to_review": waiting.to_review(user),
            "unconfirmed": waiting.unconfirmed(limit=5),
            "reports": reports.queue(closed=False, limit=5),
            "due": list(sources.due()[: waiting.SHOWN]),
            "failed": waiting.failed_jobs(),
        }
    if user.is_admin:
        context["needs_publisher"] = publisher.needs_details()
        context["has_outdated_exports"] = publisher.should_ask_to_regenerate()
    return render(request, "desk/desk.html", context)


@staff(Role.EDITOR)
@require_POST
def retry_job(request: HttpRequest, job_id: int) -> HttpResponse:
    try:
        jobs.retry(job_id=job_id, actor=actor(request))
        messages.success(request, "The job will run again. If it fails, it comes back here.")
    except Conflict as conflict:
        messages.info(request, str(conflict))
    return redirect("desk")
