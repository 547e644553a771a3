"""What an editor says about a published record: a note, a withdrawal or a confirmation."""

from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize

from records.models import Evaluation, Transition
from records.selectors import desk, evaluations, sources
from records.services import notices
from records.web.desk.forms import ConfirmForm, ConfirmManyForm, NoteForm, WithdrawForm
from records.web.forms import PageForm
from records.web.outcomes import attempt, form_page, posted
from records.web.paging import cursor
from records.web.staff import actor, staff

AT_ONCE = 100


@staff(Transition.NOTE.role)
def add_note(request: HttpRequest, evaluation_id: str) -> HttpResponse:
    done = "The note is on the public record."
    evaluation = evaluations.get(evaluation_id)
    return _act(request, evaluation, NoteForm, notices.add_note, "desk/note.html", done)


@staff(Transition.WITHDRAW.role)
def withdraw(request: HttpRequest, evaluation_id: str) -> HttpResponse:
    done = "The record is withdrawn. It stays readable under your notice."
    evaluation = evaluations.get(evaluation_id)
    return _act(request, evaluation, WithdrawForm, notices.withdraw, "desk/withdraw.html", done)


@staff(Transition.CONFIRM.role)
def confirm(request: HttpRequest, evaluation_id: str) -> HttpResponse:
    done = "The record is confirmed, and its caution is gone."
    evaluation = evaluations.get(evaluation_id)
    catalogue = sources.catalogue()
    return _act(
        request,
        evaluation,
        ConfirmForm,
        notices.confirm,
        "desk/confirm.html",
        done,
        changed=evaluation.edition and desk.changed_sources(evaluation, catalogue),
        as_of=catalogue.newest_review,
    )


@staff(Transition.CONFIRM.role)
def confirm_many(request: HttpRequest) -> HttpResponse:
    form = ConfirmManyForm(posted(request))
    # The button for all names the records that the page listed, and none that came since.
    chosen = (request.POST.get("all", "").split() or request.POST.getlist("records"))[:AT_ONCE]
    if form.is_bound and not chosen:
        form.add_error("records", "Tick the records that still stand.")
    data = {name: request.POST.get(name) for name in ("note", "as_of")}
    count = attempt(
        form, lambda: notices.confirm_many(evaluation_ids=chosen, data=data, actor=actor(request))
    )
    if count is not None:
        messages.success(request, f"You confirmed {count} record{pluralize(count)}.")
        return redirect(request.get_full_path())
    page = desk.unconfirmed(cursor=cursor(request), limit=AT_ONCE)
    return form_page(request, "desk/confirm_many.html", form, page=page, chosen=chosen)


def _act(
    request: HttpRequest,
    evaluation: Evaluation,
    form_class: type[PageForm],
    service: Callable[..., Evaluation],
    template: str,
    done: str,
    **context: object,
) -> HttpResponse:
    form = form_class(posted(request))
    if attempt(
        form,
        lambda: service(evaluation_id=evaluation.pk, data=form.answers(), actor=actor(request)),
    ):
        messages.success(request, done)
        return redirect("evaluation", evaluation.pk)
    return form_page(request, template, form, evaluation=evaluation, **context)
