import json
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.html import format_html
from django.utils.timesince import timeuntil
from django.views.decorators.http import require_POST, require_safe

from records.domain.documents.bases import is_counted
from records.domain.refusals import NotFound
from records.models import Interface, Role
from records.selectors import desk
from records.selectors import tallies as selectors
from records.selectors.tallies import Upload
from records.services import tallies
from records.tally import limits
from records.web.forms import PageForm
from records.web.outcomes import attempt, form_page, posted
from records.web.staff import View, actor, signed_in, staff
from records.web.tallies import advice, presenters
from records.web.tallies.columns import ColumnsForm
from records.web.tallies.forms import AcceptForm, UploadForm
from records.web.tallies.meanings import MeaningsForm
from records.web.tallies.rows import RowsForm, doubted_rows
from records.web.tallies.threshold import ThresholdForm

STEPS = {
    "columns": "Columns",
    "meanings": "Meanings",
    "threshold": "Threshold",
    "rows": "Rows",
    "preview": "Counts",
}

Page = Callable[[HttpRequest, Upload], HttpResponse]


@staff(Role.REPORTER)
def new(request: HttpRequest) -> HttpResponse:
    form = UploadForm(posted(request), request.FILES or None)

    def start() -> Upload:
        files = request.FILES.getlist("results")
        return tallies.start(files=files, mapping=form.saved_mapping(), actor=actor(request))

    if upload := attempt(form, start):
        return redirect("tally", upload.id)
    unfinished = selectors.unfinished(signed_in(request))
    return form_page(request, "tallies/new.html", form, unfinished=unfinished, limits=limits)


def of_upload(step: str | None = None) -> Callable[[Page], View]:
    """Give a page its owner's upload, unless that has gone or is not ready for this step."""

    def decorate(page: Page) -> View:
        @staff(Role.REPORTER)
        @wraps(page)
        def view(request: HttpRequest, tally_id: str) -> HttpResponse:
            try:
                upload = selectors.get(tally_id, signed_in(request), Interface.WEB)
                if step and step not in _open_steps(upload):
                    return redirect("tally", tally_id)
                return page(request, upload)
            except NotFound:
                return _gone(request, tally_id)

        return view

    return decorate


@of_upload()
@require_safe
def resume(request: HttpRequest, upload: Upload) -> HttpResponse:
    """The progress of the work, or else the step that it leads to."""
    if upload.is_busy and "HX-Request" not in request.headers:
        upload = selectors.wait_briefly(upload)
    if upload.is_busy:
        return render(request, "tallies/progress.html", {"upload": upload})
    steps = _open_steps(upload)
    if "HX-Request" in request.headers:
        return _reload()
    if not steps:
        return render(request, "tallies/unreadable.html", {"errors": _errors(upload)})
    wanted = [step for step in map(advice.step, upload.errors) if step in steps]
    last = [step for step in steps if step != "rows"][-1]
    return redirect(f"tally_{wanted[0] if wanted else last}", upload.id)


@of_upload("columns")
def columns(request: HttpRequest, upload: Upload) -> HttpResponse:
    form = ColumnsForm(posted(request), upload.work)

    def choose() -> Upload:
        if form.chosen_encoding != upload.work.encoding:
            return tallies.choose_encoding(
                tally_id=upload.id, encoding=form.chosen_encoding, actor=actor(request)
            )
        layouts = form.layouts()
        return tallies.choose_columns(tally_id=upload.id, layouts=layouts, actor=actor(request))

    if attempt(form, choose):
        return redirect("tally", upload.id)
    return _step_page(request, "columns", form, upload)


@of_upload("meanings")
def meanings(request: HttpRequest, upload: Upload) -> HttpResponse:
    form = MeaningsForm(posted(request), upload.work)

    def choose() -> Upload:
        series = form.series()
        return tallies.choose_series(
            tally_id=upload.id, series=series, conditions=form.conditions(), actor=actor(request)
        )

    if attempt(form, choose):
        return redirect("tally", upload.id)
    return _step_page(request, "meanings", form, upload)


@of_upload("threshold")
def threshold(request: HttpRequest, upload: Upload) -> HttpResponse:
    form = ThresholdForm(posted(request), upload.work)
    if attempt(
        form, lambda: tallies.count(tally_id=upload.id, rule=form.rule(), actor=actor(request))
    ):
        return redirect("tally", upload.id)
    return _step_page(request, "threshold", form, upload)


@of_upload("rows")
def rows(request: HttpRequest, upload: Upload) -> HttpResponse:
    form = RowsForm(posted(request), upload.work)

    def decide() -> Upload:
        skip, keep = form.decisions()
        job = request.POST.get("job")
        return tallies.decide_rows(
            tally_id=upload.id, job=job, skip=skip, keep=keep, actor=actor(request)
        )

    if attempt(form, decide):
        return redirect("tally", upload.id)
    return _step_page(request, "rows", form, upload)


@of_upload("preview")
def preview(request: HttpRequest, upload: Upload) -> HttpResponse:
    user = signed_in(request)
    returned = [entry.evaluation for entry in desk.returned(user).items if entry.evaluation]
    drafts = [each for each in returned + desk.drafts(user).items if is_counted(each.document)]
    form = AcceptForm(posted(request), upload, drafts)
    draft = attempt(
        form,
        lambda: tallies.accept(tally_id=upload.id, data=form.acceptance(), actor=actor(request)),
    )
    if draft:
        messages.success(request, _saved_message(upload, are_kept=form["keep_files"].data))
        return redirect("edit_evaluation", draft.pk)
    shown = presenters.preview(upload.work)
    return _step_page(request, "preview", form, upload, **shown)


@of_upload("preview")
@require_safe
def mapping(request: HttpRequest, upload: Upload) -> HttpResponse:
    content = json.dumps(upload.work.mapping, indent=2, ensure_ascii=False) + "\n"
    headers = {"Content-Disposition": 'attachment; filename="mapping.json"'}
    return HttpResponse(content, "application/json", headers=headers)


@of_upload()
@require_POST
def abandon(request: HttpRequest, upload: Upload) -> HttpResponse:
    tallies.abandon(tally_id=upload.id, actor=actor(request))
    messages.success(request, "The files have been deleted, with all that was read from them.")
    return redirect("new_tally")


def _open_steps(upload: Upload) -> list[str]:
    work = upload.work
    # A saved mapping's rows can be asked about before its conditions are known.
    has_rows = "operator" in work.mapping and (work.result or work.errors) and doubted_rows(work)
    ready = (work.tables, work.values, work.conditions, has_rows, work.result)
    return [step for step, has in zip(STEPS, ready, strict=True) if has and not upload.is_busy]


def _step_page(
    request: HttpRequest, step: str, form: PageForm, upload: Upload, **context: Any
) -> HttpResponse:
    are_open = _open_steps(upload)
    steps = [
        (f"tally_{name}", STEPS[name], name == step, name in are_open)
        for name in STEPS
        if name != "rows" or name in are_open
    ]
    errors = form.error_summary or _errors(upload)
    template = f"tallies/{step}.html"
    return form_page(request, template, form, upload=upload, steps=steps, errors=errors, **context)


def _errors(upload: Upload) -> list[tuple[str, str, str]]:
    """Doubted rows are left out, because they are questions and have a step of their own."""
    problems = [] if upload.work.doubts else upload.errors
    return [("", "", advice.message(problem)) for problem in problems]


def _saved_message(upload: Upload, *, are_kept: bool) -> str:
    if not are_kept:
        return "The counts are in this draft, and the files have been deleted."
    return format_html(
        'The counts are in this draft. For the next {}, you can <a href="{}">count the files '
        "again at another threshold</a>.",
        timeuntil(upload.expires_at),
        reverse("tally_threshold", args=[upload.id]),
    )


def _gone(request: HttpRequest, tally_id: str) -> HttpResponse:
    if "HX-Request" in request.headers:
        return _reload()
    if draft_id := selectors.accepted_into(tally_id, signed_in(request)):
        return redirect("edit_evaluation", draft_id)
    return render(request, "tallies/gone.html", {"detail": selectors.GONE}, status=404)


def _reload() -> HttpResponse:
    return HttpResponse(headers={"HX-Refresh": "true"})
