from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from records.models import Role
from records.selectors import status
from records.selectors.desk import SHOWN
from records.web.staff import staff


@staff(Role.ADMIN)
@require_safe
def site_status(request: HttpRequest) -> HttpResponse:
    context = {"findings": status.report(), "jobs": status.unfinished_jobs()[:SHOWN]}
    return render(request, "desk/status.html", context)
