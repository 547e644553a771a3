"""The text to destroy travels only in the body of a POST and of its answer."""

import unicodedata
from collections.abc import Callable
from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.debug import sensitive_post_parameters

from records.domain.wording import labels
from records.models import (
    ChangeLogEntry,
    Correction,
    Note,
    ReaderReport,
    Revision,
    Role,
    Source,
    SourceCorrection,
    SourceReview,
    Story,
    Withdrawal,
)
from records.selectors import desk, evaluations, sources
from records.selectors.texts import Occurrence
from records.services import redaction
from records.web.desk import vacuum_warning
from records.web.forms import LongText, PageForm
from records.web.outcomes import attempt, form_page, posted
from records.web.staff import actor, staff

COPIES = "Backups, mirrors and anyone who read it may still hold it. If it is a key, replace it."


class RedactForm(PageForm):
    # Some browsers send text away to check its spelling.
    text = LongText(
        "Text to destroy",
        hint="At least 4 characters. Capital letters, accents and spacing make no difference. "
        "The order of words does, so search for a surname on its own too.",
        autocomplete="off",
        spellcheck="false",
    )
    reason = LongText(
        "Why is it being redacted?",
        hint="Readers see this if the text was ever public. Say what kind of thing it was, "
        "without repeating it.",
        autocomplete="off",
    )


@staff(Role.EDITOR)
@sensitive_post_parameters()
def redact_evaluation(request: HttpRequest, evaluation_id: str) -> HttpResponse:
    return _redact(
        request,
        find=partial(redaction.preview, evaluation_id=evaluation_id),
        destroy=partial(redaction.redact_evaluation, evaluation_id=evaluation_id),
        back=reverse("evaluation", args=[evaluation_id]),
        evaluation=evaluations.get(evaluation_id),
    )


@staff(Role.EDITOR)
@sensitive_post_parameters()
def redact_source(request: HttpRequest, slug: str) -> HttpResponse:
    return _redact(
        request,
        find=partial(redaction.preview_source, slug=slug),
        destroy=partial(redaction.redact_source, slug=slug),
        back=reverse("source", args=[slug]),
        source=sources.get(slug),
    )


def _redact(
    request: HttpRequest,
    *,
    find: Callable[..., redaction.Preview],
    destroy: Callable[..., object],
    back: str,
    **context: object,
) -> HttpResponse:
    """Ask for the text, show where it is, and destroy it only once that has been seen."""
    form = RedactForm(posted(request))
    text, editor = request.POST.get("text"), actor(request)
    preview = attempt(form, lambda: find(data={"text": text}, actor=editor))
    if preview and "destroy" in request.POST:
        if request.POST.get("previewed") != text:
            form.add_error("text", "You changed the text. See where it occurs now, then try again.")
        if attempt(form, lambda: destroy(data=form.answers(), actor=editor)):
            _report(request, preview)
            return redirect(back)
    if preview:
        context |= {
            "preview": preview,
            "vacuum_warning": vacuum_warning.text(),
            "erasable": _places([place for place in preview.occurrences if place.erasable]),
            "fixed": _places([place for place in preview.occurrences if not place.erasable]),
            "elsewhere": desk.documents(preview.elsewhere[: desk.SHOWN]),
            "other_sources": sources.every(private=True).filter(
                pk__in=preview.sources[: desk.SHOWN]
            ),
        }
    return form_page(request, "desk/redact.html", form, back=back, **context)


def _report(request: HttpRequest, preview: redaction.Preview) -> None:
    """Say that the text is destroyed only if none of it is left in the register."""
    left = {
        "where it cannot be touched": not all(place.erasable for place in preview.occurrences),
        "in another evaluation": preview.elsewhere,
        "in a source": preview.sources,
    }
    if places := " and ".join(place for place, holds_it in left.items() if holds_it):
        advice = "Search for it again to see where."
        messages.warning(request, f"The text is redacted here, but is still {places}. {advice}")
        messages.info(request, COPIES)
    else:
        messages.success(request, f"The text is destroyed here. {COPIES}")
    vacuum_warning.add_message(request)


def _places(occurrences: list[Occurrence]) -> dict[tuple[str, str], list[str]]:
    """Each kind of place and spelling in it, with the revisions or other rows that have it."""
    places: dict[tuple[str, str], dict[str, None]] = {}
    for occurrence in occurrences:
        what, which = _name(occurrence)
        for spelling in occurrence.spellings:
            places.setdefault((what, _spelt_out(spelling)), {})[which] = None
    return {place: list(which) for place, which in places.items()}


def _spelt_out(text: str) -> str:
    """With a name in place of each character that cannot be told by looking."""
    return "".join(char if char.isprintable() else f"‹{_char_name(char)}›" for char in text)


def _char_name(char: str) -> str:
    return {"\n": "line break", "\t": "tab"}.get(char) or unicodedata.name(char, "?").lower()


def _name(place: Occurrence) -> tuple[str, str]:
    match row := place.row:
        case _ if place.field in ("by", "review"):
            return "Byline", str(row._meta.verbose_name)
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
        case Story():
            return "Used in", "a story’s address"
        case Note():
            return "Public note", f"by {row.by}"
        case Withdrawal():
            return "Withdrawal", "its reason"
        case Source():
            return "Source", {"title": "its title", "url": "its address"}.get(
                place.field, "its short name"
            )
        case SourceCorrection():
            return "Correction to the source", f"by {row.by}"
        case SourceReview():
            return "Review note", str(row.reviewed_on)
    return "Earlier redaction", "its reason"
