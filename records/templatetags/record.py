"""The parts of a record that public, calculator and staff pages share, made from an export."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django import template
from django.template.loader import render_to_string
from django.utils import dateformat, timezone
from django.utils.html import format_html

from records.domain.documents import bases, diff
from records.domain.documents.document import Document
from records.domain.exports.formats import Change, Export, Result
from records.domain.input.scalars import REDACTED
from records.domain.wording import formatting, labels, sentences
from records.web import charts
from records.web.public import comparison as differences
from records.web.public import presenters, uncounted

register = template.Library()
register.filter("percent", formatting.percent)
register.filter("points", formatting.points)
register.filter("count", formatting.count)
register.filter("fraction", sentences.fraction)
register.filter("prevalence", sentences.prevalence_in_words)


@register.inclusion_tag("parts/results.html")
def results(export: Export, download_form: str = "") -> dict[str, Any]:
    """Sentences, rates, cautions, charts and limits.

    With `download_form`, each chart has a button that sends that form with `action=svg:NAME`.
    """
    return _results(export) | {"download_form": download_form}


@register.simple_tag
def record_body(
    export: Export,
    entry: dict[str, Any] | None = None,
    prevalence_form: object = None,
    embed: dict[str, Any] | None = None,
) -> str:
    """All that stands under a record's title, whether or not it has been published."""
    if not bases.is_counted(document := export["document"]):
        template_name = f"uncounted/{document['input_basis']}.html"
        return render_to_string(
            template_name, uncounted.body(export) | {"entry": entry, "embed": embed}
        )
    context = _results(export) | {
        "context_groups": presenters.context(export["document"]),
        "entry": entry,
        "embed": embed,
        "prevalence_form": prevalence_form,
    }
    return render_to_string("parts/record_body.html", context)


@register.inclusion_tag("uncounted/followed_plan.html")
def followed_plan(export: Export) -> dict[str, Any]:
    return {"plan": export["plan"], "departures": uncounted.departures(export)}


@register.inclusion_tag("parts/comparison.html")
def comparison(
    before: Document,
    after: Document,
    results_before: list[Result] | None = None,
    results_after: list[Result] | None = None,
    changes: Iterable[Change] | None = None,
) -> dict[str, Any]:
    """Give the stored results where there are any: a published rate is never worked out again.

    Give `changes` to show only some of them.
    """
    shown = diff.changes(before, after) if changes is None else list(changes)
    return {
        "fields": differences.fields(shown, after),
        "is_counted": bases.is_counted(after),
        "rates": differences.rates(before, after, results_before, results_after),
    }


@register.inclusion_tag("parts/differences.html")
def change_table(changes: list[Change], document: Document) -> dict[str, Any]:
    return {"differences": differences.fields(changes, document), "subject": "Field"}


@register.filter
def basis_name(document: Document) -> str:
    return bases.NAMES[document["input_basis"]]


@register.filter
def choice(value: object, path: str) -> str:
    return labels.show(path, value)


@register.filter
def day(moment: str) -> str:
    """An export's date or timestamp, as a date in the newsroom's time zone."""
    if "T" not in moment:
        return sentences.date_in_words(moment)
    return dateformat.format(timezone.localtime(datetime.fromisoformat(moment)), "j F Y")


@register.filter
def link(address: str | None, text: str | None = None) -> str:
    """A link to an outside address, or only its text where a redaction has broken the address."""
    text = text or address or ""
    if address and address.startswith(("https://", "http://")) and REDACTED not in address:
        return format_html('<a href="{}" rel="noreferrer"><bdi>{}</bdi></a>', address, text)
    return format_html("<bdi>{}</bdi>", text)


def _results(export: Export) -> dict[str, Any]:
    from records.web.public import results_table

    return {
        "export": export,
        "document": export["document"],
        "illustrative": export["document"]["input_basis"] == "illustrative",
        "cautions": [
            caution
            for caution in export["cautions"]
            if caution["condition"] is None and caution["code"] != "illustrative"
        ],
        "scope": sentences.introduction(export),
        "table": results_table.table(export),
        "readings": presenters.readings(export),
        "charts": charts.below_the_table(export),
    }
