"""The text to destroy travels only in the body of a POST and of its answer."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.debug import sensitive_post_parameters

from records.domain import labels
from records.models import (
    ChangeLogEntry,
    Correction,
    Evaluation,
    Note,
    ReaderReport,
    Revision,
    Role,
    Withdrawal,
)
from records.selectors import desk, evaluations, sources
from records.services import redaction
from records.web.desk import remnants
from records.web.desk.forms import RedactForm
from records.web.outcomes import attempt, form_page, posted
from records.web.staff import actor, staff

DONE = (
    "The text is destroyed here. Backups, mirrors and anyone who has read it may still hold it."
    " If it is a key, replace the key."
)
ELSEWHERE = "It is still in at least one other evaluation. Choose “Redact text” and search again."


@staff(Role.EDITOR)
@sensitive_post_parameters()
def redact_evaluation(request: HttpRequest, evaluation_id: str) -> HttpResponse:
    evaluation = evaluations.get(evaluation_id)
    form = RedactForm(posted(request))
    text, editor = request.POST.get("text"), actor(request)
    preview = attempt(
        form,
        lambda: redaction.preview(evaluation_id=evaluation_id, data={"text": text}, actor=editor),
    )
    if preview is None:
        return form_page(request, "desk/redact.html", form, evaluation=evaluation)

    if "destroy" not in request.POST:
        return _preview_page(request, form, evaluation, preview)
    if request.POST.get("previewed") != text:
        form.add_error("text", "You changed the text. See where it occurs now, then try again.")
    if attempt(
        form,
        lambda: redaction.redact_evaluation(
            evaluation_id=evaluation_id, data=form.answers(), actor=editor
        ),
    ):
        messages.success(request, DONE)
        remnants.remind(request)
        if preview.elsewhere:
            messages.warning(request, ELSEWHERE)
        return redirect("evaluation", evaluation_id)
    return _preview_page(request, form, evaluation, preview)


@staff(Role.EDITOR)
@sensitive_post_parameters()
def redact_source(request: HttpRequest, slug: str) -> HttpResponse:
    source = sources.get(slug)
    form = RedactForm(posted(request))
    if attempt(
        form, lambda: redaction.redact_source(slug=slug, data=form.answers(), actor=actor(request))
    ):
        messages.success(request, DONE)
        remnants.remind(request)
        return redirect("source", slug)
    return form_page(
        request, "desk/redact_source.html", form, source=source, remnants=remnants.warning()
    )


def _preview_page(
    request: HttpRequest, form: RedactForm, evaluation: Evaluation, preview: redaction.Preview
) -> HttpResponse:
    return form_page(
        request,
        "desk/redact.html",
        form,
        evaluation=evaluation,
        preview=preview,
        remnants=remnants.warning(),
        erasable=_places([place for place in preview.occurrences if place.erasable]),
        fixed=_places([place for place in preview.occurrences if not place.erasable]),
        elsewhere=desk.documents(preview.elsewhere[: desk.SHOWN]),
    )


def _places(occurrences: list[redaction.Occurrence]) -> dict[str, list[str]]:
    """Each kind of place that holds the text, with which of its kind do."""
    places: dict[str, dict[str, None]] = {}
    for occurrence in occurrences:
        what, which = _name(occurrence)
        places.setdefault(what, {})[which] = None
    return {what: list(which) for what, which in places.items()}


def _name(place: redaction.Occurrence) -> tuple[str, str]:
    match row := place.row:
        case Revision() if place.field == "document":
            return labels.describe(place.pointer, row.document), f"revision {row.number}"
        case Revision():
            return "Submitted notice", f"revision {row.number}"
        case Correction():
            return "Published notice or its changes", f"edition {row.edition.number}"
        case ChangeLogEntry():
            return "Change log", labels.in_sentence(row.get_action_display())
        case ReaderReport():
            return "Reader report", row.reference
        case Note():
            return "Public note", f"by {row.by}"
        case Withdrawal():
            return "Withdrawal", "its reason"
    return "Earlier redaction", "its reason"
