"""The draft form, for a new evaluation and for an existing one."""

import json
from http import HTTPStatus
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from records.domain.keys import unused_keys, with_keys
from records.domain.problems import Invalid
from records.domain.refusals import Conflict, Stale
from records.domain.validation import Need, examine, missing
from records.models import Evaluation, Role, Transition
from records.selectors import evaluations, revisions, sources
from records.services import drafting
from records.web.editor.answers import Answers, by_key, read
from records.web.editor.buttons import Outcome, press
from records.web.editor.form import DocumentForm
from records.web.editor.merging import merge
from records.web.editor.opening import Opening, documents_of, live_document
from records.web.staff import actor, staff


@staff(Role.REPORTER)
def new(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return _page(request, None, Opening(), DocumentForm(with_keys({"conditions": [{}]})))
    # The calculator sends its form here too, and has no opening.
    sealed = request.POST.get("opening")
    return _receive(request, None, Opening.unseal(sealed) if sealed else Opening())


@staff(Role.REPORTER)
def edit(request: HttpRequest, evaluation_id: str) -> HttpResponse:
    evaluation = evaluations.get(evaluation_id)
    if request.method == "POST":
        return _receive(request, evaluation, Opening.unseal(request.POST.get("opening", "")))
    opening = Opening.of(evaluation)
    form = DocumentForm(
        opening.answers, outcome=Outcome(request.GET.get("at", "")[:100]), opened=opening.answers
    )
    needed = missing(evaluation.head.document)
    return _page(
        request,
        evaluation,
        opening,
        form,
        needed=form.links(needed),
        needed_count=len(needed),
    )


def _receive(request: HttpRequest, evaluation: Evaluation | None, opening: Opening) -> HttpResponse:
    earlier = [opening.answers, *documents_of(evaluation)]
    answers = with_keys(read(request.POST, opening.answers), *earlier)
    if request.POST.get("action", "save") not in ("save", "check"):
        outcome = press(request.POST, answers, unused_keys(answers, *earlier))
        form = DocumentForm(answers, outcome=outcome, opened=opening.answers)
        return _page(request, evaluation, opening, form)
    try:
        saved = _save(request, evaluation, opening, answers)
    except Invalid as invalid:
        form = DocumentForm(answers, problems=invalid.problems, opened=opening.answers)
        return _page(request, evaluation, opening, form, HTTPStatus.UNPROCESSABLE_ENTITY)
    except (Stale, Conflict):
        assert evaluation is not None
        return _overtaken(request, evaluations.get(evaluation.pk), opening, answers)
    return _move_on(request, saved, opening, answers)


def _save(
    request: HttpRequest, evaluation: Evaluation | None, opening: Opening, answers: Answers
) -> Evaluation:
    if evaluation:
        return drafting.save(
            evaluation_id=evaluation.pk,
            data=answers,
            versions=[opening.version],
            actor=actor(request),
        )
    return drafting.create(
        data=answers,
        actor=actor(request),
        idempotency_key=opening.nonce + json.dumps(answers),
        edited_from=examine(opening.answers, need=Need.DRAFT)[0],
    )


def _move_on(
    request: HttpRequest, saved: Evaluation, opening: Opening, answers: Answers
) -> HttpResponse:
    kept = by_key(saved.head.document)
    dropped = sum(
        "evidence" in each and "evidence" not in kept[key]
        for key, each in by_key(answers).items()
        if key in kept
    )
    if dropped:
        which = (
            "One condition no longer cites"
            if dropped == 1
            else f"{dropped} conditions no longer cite"
        )
        messages.warning(request, f"{which} result files, as a count or the threshold was edited.")
    if request.POST.get("action") == "check":
        return redirect("check_evaluation", saved.pk)
    unchanged = saved.version == opening.version
    messages.success(request, "Nothing had changed." if unchanged else "Draft saved.")
    place = "" if dropped else request.POST.get("at", "")[:100]
    query = f"?{urlencode({'at': place}, safe='/')}" if place else ""
    return redirect(reverse("edit_evaluation", args=[saved.pk]) + query)


def _overtaken(
    request: HttpRequest, evaluation: Evaluation, opening: Opening, answers: Answers
) -> HttpResponse:
    """Someone else acted first. Nothing is saved until this person has seen what they did."""
    is_saved_already = examine(answers, need=Need.DRAFT) == (evaluation.head.document, [])
    if is_saved_already and Transition.SAVE.applies_to(evaluation):
        return _move_on(request, evaluation, opening, answers)
    now = Opening.of(evaluation)
    merged, clashes = merge(
        opened=opening.answers, mine=answers, theirs=now.answers, live=live_document(evaluation)
    )
    since = evaluation.revisions.filter(number__gt=opening.revision).order_by("number")
    before = evaluations.revision(evaluation.pk, opening.revision)
    overtaken = {
        "authors": list(dict.fromkeys(since.values_list("author__byline", flat=True))),
        "before": before.document,
        "redacted": before.last_redaction_id != opening.redaction,
        "after": evaluation.head.document,
    }
    form = DocumentForm(merged, clashes=clashes, opened=now.answers)
    return _page(request, evaluation, now, form, HTTPStatus.CONFLICT, overtaken=overtaken)


def _page(
    request: HttpRequest,
    evaluation: Evaluation | None,
    opening: Opening,
    form: DocumentForm,
    status: HTTPStatus = HTTPStatus.OK,
    **context: Any,
) -> HttpResponse:
    context |= {
        "form": form,
        "evaluation": evaluation,
        "returns": revisions.returns(evaluation) if evaluation else [],
        "is_final": evaluation is not None and not Transition.SAVE.applies_to(evaluation),
        "opening": opening.seal(),
        "sources": _source_choices(form.answers.get("sources", [])),
        "unsaved": request.method == "POST",
    }
    return render(request, "editor/draft.html", context, status=status)


def _source_choices(chosen: list[str]) -> list[tuple[str, str, bool]]:
    """The chosen come first, in their order, because the form sends them back in page order."""
    catalogue = sources.catalogue()
    titles = {slug: entry["title"] for slug, entry in catalogue.entries.items()}
    offered = dict.fromkeys([*chosen, *(slug for slug in titles if slug not in catalogue.method)])
    return [(slug, titles.get(slug, slug), slug in chosen) for slug in offered]
