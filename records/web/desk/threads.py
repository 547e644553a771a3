from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from records.models import Transition
from records.selectors import evaluations, threads
from records.services import comments
from records.web.desk.forms import CommentForm
from records.web.outcomes import attempt, form_page, posted
from records.web.paging import cursor
from records.web.staff import actor, staff

SHOWN = 20


@staff(Transition.COMMENT.role)
def thread(request: HttpRequest, evaluation_id: str) -> HttpResponse:
    """Other pages post here with htmx and take only the thread, so their own forms stay intact."""
    evaluation = evaluations.get(evaluation_id)
    form = CommentForm(posted(request))
    if attempt(
        form,
        lambda: comments.add(
            evaluation_id=evaluation_id, data=form.answers(), actor=actor(request)
        ),
    ):
        return redirect("evaluation_thread", evaluation_id)
    page = threads.latest(evaluation.pk, cursor=cursor(request), limit=SHOWN)
    return form_page(request, "desk/thread.html", form, evaluation=evaluation, page=page)
