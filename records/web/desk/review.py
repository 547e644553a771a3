"""From draft to edition: submitting, then approving, releasing or returning; or discarding."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from records.domain.documents import bases, diff
from records.domain.documents.document import CONTEXT_GROUPS
from records.domain.documents.validation import Need
from records.domain.exports.formats import Export
from records.domain.problems import Invalid
from records.domain.wording import labels
from records.models import Evaluation, Role, Transition
from records.selectors import evaluations, revisions, sources
from records.services import documents, drafting, holds, review
from records.services.actors import Actor
from records.web.desk.decision import HOLDING, PUBLISHING, DecisionForm
from records.web.desk.forms import NoticeForm, RevisionForm, SubmitForm
from records.web.outcomes import attempt, form_page, posted
from records.web.staff import actor, signed_in, staff

PROBLEMS_SHOWN = 60


@staff(Transition.SUBMIT.role)
def check(request: HttpRequest, evaluation_id: str) -> HttpResponse:
    evaluation = evaluations.get(evaluation_id)
    form_class = NoticeForm if evaluation.edition else SubmitForm
    form = form_class(posted(request), initial=revisions.unpublished_notice(evaluation))
    if attempt(
        form,
        lambda: drafting.submit(
            evaluation_id=evaluation_id, data=form.answers(), actor=actor(request)
        ),
    ):
        messages.success(request, "It is submitted for review.")
        return redirect("evaluation", evaluation_id)
    if not Transition.SUBMIT.applies_to(evaluation) and not form.is_bound:
        return redirect("evaluation", evaluation_id)
    document = evaluation.head.document
    live = evaluation.edition.revision.document if evaluation.edition else None
    parts = [f"/{name}" for name in ("title", *CONTEXT_GROUPS)]
    items = bases.keyed_list(document)
    parts += [f"/{items}/{index}" for index in range(len([*bases.keyed_items(document)]))]
    return form_page(
        request,
        "desk/check.html",
        form,
        parts={pointer: labels.describe(pointer, document) for pointer in parts},
        unchanged=live == document,
        must_be_correction=live and diff.must_be_correction(live, document),
        **_reading(request, evaluation),
    )


@staff(Role.REPORTER)
def read(request: HttpRequest, evaluation_id: str) -> HttpResponse:
    evaluation = evaluations.get(evaluation_id)
    form = DecisionForm(posted(request), hold=getattr(evaluation, "hold", None))
    if form.is_bound:
        actor(request).require(Transition.APPROVE.role)
    if done := attempt(form, lambda: _decide(form, evaluation_id, actor(request))):
        messages.success(request, done)
        return redirect("evaluation", evaluation_id)

    if form.is_bound:
        evaluation = evaluations.get(evaluation_id)  # What refused the form may have changed it.
    elif not evaluation.is_submitted:
        messages.info(request, "This is not waiting for a review.")
        return redirect("evaluation", evaluation_id)
    contributors = evaluations.contributors(evaluation)
    reading = _reading(request, evaluation)
    return form_page(
        request,
        "desk/review.html",
        form,
        contributors=contributors,
        contributed=signed_in(request) in contributors,
        has_second_editor=evaluations.has_second_editor(contributors),
        cautions=_named_cautions(reading["export"]) if reading["export"] else [],
        **reading,
    )


@staff(Transition.RELEASE.role)
def release(request: HttpRequest, evaluation_id: str) -> HttpResponse:
    form = RevisionForm(posted(request))
    if attempt(
        form,
        lambda: holds.release(
            evaluation_id=evaluation_id, data=form.answers(), actor=actor(request)
        ),
    ):
        messages.success(request, "It is published.")
        return redirect("evaluation", evaluation_id)
    evaluation = evaluations.get(evaluation_id)
    if not Transition.RELEASE.applies_to(evaluation):
        messages.info(request, "This is not held, so there is nothing to release.")
        return redirect("evaluation", evaluation_id)
    return form_page(request, "desk/release.html", form, evaluation=evaluation)


@staff(Transition.DISCARD.role)
def discard(request: HttpRequest, evaluation_id: str) -> HttpResponse:
    form = RevisionForm(posted(request))
    if attempt(
        form,
        lambda: drafting.discard(
            evaluation_id=evaluation_id, data=form.answers(), actor=actor(request)
        ),
    ):
        messages.success(request, "The unpublished work is discarded.")
        return redirect("evaluation", evaluation_id)
    evaluation = evaluations.get(evaluation_id)
    if not Transition.DISCARD.applies_to(evaluation):
        messages.info(request, "There is no unpublished work to discard.")
        return redirect("evaluation", evaluation_id)
    return form_page(request, "desk/discard.html", form, evaluation=evaluation)


def _decide(form: DecisionForm, evaluation_id: str, editor: Actor) -> str:
    """Do what the button says, and return a message for the editor."""
    if form.decision in PUBLISHING:
        review.approve(evaluation_id=evaluation_id, data=form.approval(), actor=editor)
        return "It is published."
    if form.decision in HOLDING:
        if form.decision.startswith("renew"):
            review.renew_hold(evaluation_id=evaluation_id, data=form.approval(), actor=editor)
        else:
            data = form.approval() | {"hold": True}
            review.approve(evaluation_id=evaluation_id, data=data, actor=editor)
        return "It is approved and held."
    data = {name: form.cleaned_data[name] for name in ("revision", "comment")}
    review.send_back(evaluation_id=evaluation_id, data=data, actor=editor)
    return "It is returned, with your comment."


def _reading(request: HttpRequest, evaluation: Evaluation) -> dict[str, Any]:
    """The newest revision as it would be published, and whatever stands in the way."""
    document, newest = evaluation.head.document, str(evaluation.head.number)
    problems = []
    try:
        documents.accept(document, need=Need.PUBLISH, evaluation=evaluation)
    except Invalid as error:
        problems = error.problems
    by_advice: dict[str, list[tuple[str, str]]] = {}
    for problem in problems[:PROBLEMS_SHOWN]:
        field = problem.pointer, labels.describe(problem.pointer, document)
        by_advice.setdefault(problem.detail, []).append(field)
    catalogue = sources.catalogue()
    return {
        "evaluation": evaluation,
        "export": revisions.preview(evaluation, catalogue),
        "return": revisions.last_return(evaluation),
        "source_changes": revisions.source_changes(evaluation, catalogue),
        "as_of": catalogue.newest_review,
        "problems": by_advice,
        "more_problems": len(problems[PROBLEMS_SHOWN:]),
        # A form that comes back for any reason must not pass off a newer revision as the one read.
        "overtaken": request.POST.get("revision", newest) != newest,
    }


def _named_cautions(export: Export) -> list[tuple[str | None, str]]:
    names = {
        each["key"]: each.get("name") or each.get("quote")
        for each in bases.keyed_items(export["document"])
    }
    return [(names.get(each["condition"]), each["message"]) for each in export["cautions"]]
