"""The draft form, for a new evaluation and for an existing one."""

import secrets
from dataclasses import replace
from http import HTTPStatus
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from records.domain.documents import bases
from records.domain.documents.keys import unused_keys, with_keys
from records.domain.documents.validation import Need, examine, missing
from records.domain.problems import Invalid
from records.domain.refusals import Conflict, Stale
from records.models import Evaluation, Revision, Role, State, Transition
from records.models.lifecycle import is_final
from records.selectors import evaluations, revisions, sources
from records.services import drafting
from records.web.drafting import sharing, uncounted
from records.web.drafting.buttons import Outcome, has_pasted, press
from records.web.drafting.conflicts import EditConflict, by_condition_key, clashes_in, summary
from records.web.drafting.earlier import Earlier, borrow_context
from records.web.drafting.form import DocumentForm
from records.web.drafting.form_data import FormData, by_key, read, to_form_data
from records.web.drafting.merging import merge
from records.web.drafting.snapshot import EditSnapshot, documents_of, live_document
from records.web.once import Digests
from records.web.staff import actor, signed_in, staff


@staff(Role.REPORTER)
def new(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        # The calculator sends its form here too, and has no snapshot.
        signed = request.POST.get("opening")
        snapshot = (
            EditSnapshot.unsign(signed) if signed else EditSnapshot(nonce=Digests.of(request).form)
        )
        return _receive(request, None, snapshot)
    if not request.GET.keys() & {"basis", "form"}:
        return render(request, "drafting/start.html")
    # The form's nonce is in its address, so that Back finds the draft that it has become.
    nonce = request.GET.get("form", "")[:64]
    if not nonce:
        return redirect(
            f"{request.path}?{urlencode(request.GET.dict() | {'form': secrets.token_urlsafe(9)})}"
        )
    if first := _first_save(request, nonce):
        return redirect("edit_evaluation", first.evaluation_id)
    form = DocumentForm(uncounted.blank(request.GET.get("basis", "")), opened={})
    return _page(request, None, EditSnapshot(nonce=nonce), form)


@staff(Role.REPORTER)
def edit(request: HttpRequest, evaluation_id: str) -> HttpResponse:
    evaluation = evaluations.get(evaluation_id)
    if request.method == "POST":
        return _receive(request, evaluation, EditSnapshot.unsign(request.POST.get("opening", "")))
    snapshot = EditSnapshot.of(evaluation)
    form = DocumentForm(
        snapshot.answers, outcome=Outcome(request.GET.get("at", "")[:100]), opened=snapshot.answers
    )
    needed = sharing.asked_once(missing(evaluation.head.document), form.shared_paths)
    return _page(
        request,
        evaluation,
        snapshot,
        form,
        needed=form.links(needed),
        needed_count=len(needed),
    )


def _receive(
    request: HttpRequest, evaluation: Evaluation | None, snapshot: EditSnapshot
) -> HttpResponse:
    earlier = [snapshot.answers, *documents_of(evaluation)]
    answers = with_keys(read(request.POST, snapshot.answers), *earlier)
    action, shared = request.POST.get("action", "save"), sharing.read_shared(request.POST)
    filled, origins = sharing.spread(answers, shared)
    if action == "as_claim":
        claim = with_keys(uncounted.as_claim(filled), *earlier)
        outcome = Outcome(
            "/claims", "Your percentages are below. Give the source’s own words for each."
        )
        return _hand_back(request, evaluation, snapshot, _form(snapshot, claim, outcome=outcome))
    if action not in ("save", "check") or has_pasted(request.POST):
        if action.startswith("undisclosed:"):
            # What has been answered for all conditions is not blank.
            answers, shared = filled, {}
        if action == "borrow" and not has_pasted(request.POST):
            outcome = borrow_context(answers, request.POST.get("context_from", ""))
        else:
            outcome = press(request.POST, answers, unused_keys(answers, *earlier))
        form = _form(snapshot, answers, outcome=outcome, shared=shared)
        return _hand_back(request, evaluation, snapshot, form)
    if not bases.is_counted(answers):
        uncounted.prepare(answers, rest_is_undisclosed="rest_is_undisclosed" in request.POST)
        filled = answers
    draft, begun = evaluation, snapshot
    if evaluation is None and (first := _first_save(request, snapshot.nonce)):
        draft = evaluations.get(first.evaluation_id)
        begun = _as_first_saved(draft, first)
    try:
        saved = _save(request, draft, begun, filled)
    except Invalid as invalid:
        problems = sharing.at_origins(invalid.problems, origins)
        form = _form(snapshot, answers, problems=problems, shared=shared)
        return _hand_back(request, evaluation, snapshot, form, HTTPStatus.UNPROCESSABLE_ENTITY)
    except Stale, Conflict:
        assert draft is not None
        return _conflict_page(request, evaluations.get(draft.pk), begun, filled)
    return _move_on(request, saved, begun, filled)


def _hand_back(
    request: HttpRequest,
    evaluation: Evaluation | None,
    snapshot: EditSnapshot,
    form: DocumentForm,
    status: HTTPStatus = HTTPStatus.OK,
) -> HttpResponse:
    """Show what was typed, without saving it."""
    first = None if evaluation else _first_save(request, snapshot.nonce)
    if first is None:
        return _page(request, evaluation, snapshot, form, status)
    # Back and reload send an early state of a form that has since been saved. Its blanks are
    # merged as never filled in, because saving them would clear the later answers.
    answers, _ = sharing.spread(form.answers, form.shared)
    rows = [{"key": key} for key in by_key(answers) if key in by_key(first.document)]
    blank = EditSnapshot({bases.keyed_list(answers): rows}, first.number)
    return _conflict_page(request, evaluations.get(first.evaluation_id), blank, answers)


def _first_save(request: HttpRequest, nonce: str) -> Revision | None:
    digest = drafting.idempotency_digest(nonce)
    return evaluations.first_revision(signed_in(request), idempotency_digest=digest)


def _as_first_saved(evaluation: Evaluation, first: Revision) -> EditSnapshot:
    """For a new evaluation's form that is saved again. Anything done since then is a conflict."""
    if evaluation.head == first and evaluation.state == State.DRAFT and not first.last_redaction_id:
        return EditSnapshot.of(evaluation)
    return EditSnapshot(with_keys(to_form_data(first.document)), first.number)


def _save(
    request: HttpRequest, evaluation: Evaluation | None, snapshot: EditSnapshot, answers: FormData
) -> Evaluation:
    if evaluation:
        return drafting.save(
            evaluation_id=evaluation.pk,
            data=answers,
            versions=[snapshot.version],
            actor=actor(request),
        )
    return drafting.create(
        data=answers,
        actor=actor(request),
        idempotency_key=snapshot.nonce,
        edited_from=examine(snapshot.answers, need=Need.DRAFT)[0],
    )


def _move_on(
    request: HttpRequest, saved: Evaluation, snapshot: EditSnapshot, answers: FormData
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
    unchanged = saved.version == snapshot.version
    messages.success(request, "Nothing had changed." if unchanged else "Draft saved.")
    place = "" if dropped else request.POST.get("at", "")[:100]
    query = f"?{urlencode({'at': place}, safe='/')}" if place else ""
    return redirect(reverse("edit_evaluation", args=[saved.pk]) + query)


def _conflict_page(
    request: HttpRequest, evaluation: Evaluation, snapshot: EditSnapshot, answers: FormData
) -> HttpResponse:
    """Someone else acted first. Nothing is saved until this person has seen what they did."""
    is_saved_already = examine(answers, need=Need.DRAFT) == (evaluation.head.document, [])
    if is_saved_already and Transition.SAVE.applies_to(evaluation):
        return _move_on(request, evaluation, snapshot, answers)
    now = EditSnapshot.of(evaluation)
    merged, clashes = merge(
        opened=snapshot.answers, mine=answers, theirs=now.answers, live=live_document(evaluation)
    )
    began = evaluations.revision(evaluation.pk, snapshot.revision)
    is_redacted = began.last_redaction_id != snapshot.redaction
    earlier = snapshot.conflict or EditConflict(since=began.number, redacted=False, clashes={})
    conflict = EditConflict(
        since=earlier["since"],
        redacted=earlier["redacted"] or is_redacted,
        # An earlier clash quotes the other save, so it may hold what has now been redacted.
        clashes=({} if is_redacted else earlier["clashes"]) | by_condition_key(clashes, merged),
    )
    now = replace(now, conflict=conflict)
    return _page(
        request, evaluation, now, _form(now, merged), HTTPStatus.CONFLICT, is_new_conflict=True
    )


def _form(snapshot: EditSnapshot, answers: FormData, **options: Any) -> DocumentForm:
    clashes = clashes_in(answers, snapshot.conflict)
    return DocumentForm(answers, clashes=clashes, opened=snapshot.answers, **options)


def _page(
    request: HttpRequest,
    evaluation: Evaluation | None,
    snapshot: EditSnapshot,
    form: DocumentForm,
    status: HTTPStatus = HTTPStatus.OK,
    **context: Any,
) -> HttpResponse:
    if evaluation and snapshot.conflict:
        context["conflict"] = summary(evaluation, snapshot.conflict, until=snapshot.revision)
    context |= {
        "form": form,
        "evaluation": evaluation,
        "return": revisions.last_return(evaluation) if evaluation else [],
        "is_final": evaluation is not None and is_final(evaluation),
        "snapshot": snapshot.sign(),
        "address": _address(evaluation, snapshot, form.answers),
        "sources": _source_choices(form.answers.get("sources", [])),
        "earlier": Earlier(evaluation),
        "unsaved": request.method == "POST",
    }
    name = "draft" if bases.is_counted(form.answers) else form.answers["input_basis"]
    return render(request, f"drafting/{name}.html", context, status=status)


def _address(evaluation: Evaluation | None, snapshot: EditSnapshot, answers: FormData) -> str:
    """Where the form is sent. Opening it shows what the form last saved."""
    if evaluation and not is_final(evaluation):
        return reverse("edit_evaluation", args=[evaluation.pk])
    query = {"basis": answers.get("input_basis", ""), "form": snapshot.nonce}
    return reverse("new_evaluation", query=query)


def _source_choices(chosen: list[str]) -> list[tuple[str, str, bool]]:
    """The chosen come first, in their order, because the form sends them back in page order."""
    catalogue = sources.catalogue()
    titles = {slug: entry["title"] for slug, entry in catalogue.entries.items()}
    offered = dict.fromkeys([*chosen, *(slug for slug in titles if slug not in catalogue.method)])
    return [(slug, titles.get(slug, slug), slug in chosen) for slug in offered]
