from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from records.domain.refusals import NotFound
from records.models import Transition
from records.selectors import evaluations, previews
from records.services import previews as sharing
from records.web.desk.forms import RevisionForm
from records.web.once import acted
from records.web.outcomes import attempt, form_page, posted, refusal_page
from records.web.staff import actor, staff


@staff(Transition.SHARE.role)
def share(request: HttpRequest, evaluation_id: str) -> HttpResponse:
    form = RevisionForm(posted(request))
    made = attempt(
        form,
        lambda: sharing.share(
            evaluation_id=evaluation_id, data=form.answers(), actor=actor(request)
        ),
    )
    evaluation = evaluations.get(evaluation_id)
    context = {"links": previews.of(evaluation), "made": made, "days": sharing.LIFE.days}
    page = form_page(request, "desk/previews.html", form, evaluation=evaluation, **context)
    # No redirect, because the link is shown once and must not be kept in the session.
    return acted(page, result_path=request.path) if made else page


@staff(Transition.UNSHARE.role)
@require_POST
def end_all(request: HttpRequest, evaluation_id: str) -> HttpResponse:
    sharing.end_all(evaluation_id=evaluation_id, actor=actor(request))
    messages.success(request, "No preview link to this evaluation works now.")
    return redirect("evaluation_previews", evaluation_id)


@never_cache
@require_safe
def preview(request: HttpRequest, secret: str) -> HttpResponse:
    """For whoever holds the link."""
    try:
        link = previews.get(secret)
    except NotFound as error:
        response = refusal_page(request, error)
    else:
        if edition := getattr(link.revision, "published_as", None):
            response = redirect("record", edition.evaluation_id)
        else:
            context = {"export": previews.export(link.revision), "expires_at": link.expires_at}
            response = render(request, "public/preview.html", context)
    response["X-Robots-Tag"] = "noindex, nofollow"
    response["Referrer-Policy"] = "no-referrer"
    return response
