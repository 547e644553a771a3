from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_safe

from records.models import Job, Role, Source
from records.selectors import desk, records
from records.selectors import sources as registered
from records.services import sources
from records.web.desk.forms import SourceCorrectionForm, SourceForm, SourceReviewForm
from records.web.outcomes import attempt, form_page, posted
from records.web.staff import actor, signed_in, staff


@staff(Role.REPORTER)
@require_safe
def source_list(request: HttpRequest) -> HttpResponse:
    return render(
        request, "desk/sources.html", {"rows": _described(list(registered.every(private=True)))}
    )


@staff(Role.REPORTER)
def add_source(request: HttpRequest) -> HttpResponse:
    form = SourceForm(posted(request))
    if not signed_in(request).is_editor:
        del form.fields["private"]
    if source := attempt(form, lambda: sources.add(data=form.answers(), actor=actor(request))):
        messages.success(request, "The source is added, and drafts can cite it.")
        return redirect("source", source.slug)
    return form_page(request, "desk/add_source.html", form)


@staff(Role.EDITOR)
def correct_source(request: HttpRequest, slug: str) -> HttpResponse:
    source = registered.get(slug)
    form = SourceCorrectionForm(posted(request), initial={"title": source.title, "url": source.url})
    # A blank address is sent as null, which clears it.
    data = {"url": None} | form.answers()
    if saved := attempt(form, lambda: sources.correct(slug=slug, data=data, actor=actor(request))):
        changed = (saved.title, saved.url) != (source.title, source.url)
        messages.success(request, "The source is corrected." if changed else "Nothing had changed.")
        return redirect("source", slug)
    return form_page(request, "desk/correct_source.html", form, source=source)


@staff(Role.REPORTER)
def source_detail(request: HttpRequest, slug: str) -> HttpResponse:
    source = registered.get(slug)
    if request.method == "POST":
        actor(request).require(Role.EDITOR)
    today = timezone.localdate().isoformat()
    form = SourceReviewForm(posted(request), initial={"reviewed_on": today})
    if attempt(
        form, lambda: sources.log_review(slug=slug, data=form.answers(), actor=actor(request))
    ):
        messages.success(request, "The review is logged.")
        return redirect("source", slug)
    citing = [stored.export for stored in records.newest_first({"source": slug}, limit=5).items]
    context = {"row": _described([source])[0], "citing": citing, **_progress(source)}
    return form_page(request, "desk/source.html", form, **context)


@staff(Role.REPORTER)
@require_safe
def progress(request: HttpRequest, slug: str) -> HttpResponse:
    return render(request, "desk/parts/progress.html", _progress(registered.get(slug)))


def _progress(source: Source) -> dict[str, object]:
    jobs = desk.regenerations(source)
    running = any(job.state == Job.State.OWED for job in jobs)
    return {"source": source, "jobs": jobs, "running": running}


def _described(found: list[Source]) -> list[dict[str, object]]:
    counts = desk.citations([source.slug for source in found])
    due = set(registered.due().values_list("slug", flat=True))
    today = timezone.localdate()
    rows: list[dict[str, object]] = []
    for source in found:
        latest = next(iter(source.reviews.all()), None)
        rows.append(
            {
                "source": source,
                "latest": latest,
                "age": latest and (today - latest.reviewed_on).days,
                "due": source.slug in due,
                "cited": min(counts[source.slug], desk.MOST_COUNTED),
                "cited_by_more": counts[source.slug] > desk.MOST_COUNTED,
            }
        )
    return rows
