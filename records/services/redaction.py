"""Destroying text that should never have been stored: the one exception to append-only history."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from records.domain import actions
from records.domain.parsing import parse
from records.domain.problems import invalid
from records.domain.redaction import occurrences, redact, redact_export
from records.models import (
    Action,
    Correction,
    Evaluation,
    Export,
    Job,
    LedgerEntry,
    ReaderReport,
    Redaction,
    Revision,
    Role,
    Source,
    State,
    Withdrawal,
)
from records.models.history import Redactable
from records.selectors import evaluations, sources
from records.services import changelog, exports, jobs, ledger, search, states
from records.services.actors import Actor
from records.services.lock import writing

Row = Redactable | ReaderReport


@dataclass(frozen=True, slots=True)
class Occurrence:
    row: Row
    field: str
    pointer: str
    # False where the text is in a number, a choice or a condition's key.
    erasable: bool


@dataclass(frozen=True, slots=True)
class Preview:
    occurrences: list[Occurrence]
    # The ledger indexes of the exports that would be erased.
    exports: list[int]
    # Other evaluations that hold the text, such as copies. Each needs a redaction of its own.
    elsewhere: list[str]


def preview(*, evaluation_id: str, data: object, actor: Actor) -> Preview:
    actor.require(Role.EDITOR)
    text = parse(actions.FindText, data).text
    evaluation = evaluations.get(evaluation_id)
    return Preview(
        occurrences=list(_occurrences(_rows(evaluation), text)),
        exports=[export.pk for export in _exports_holding(evaluation, text)],
        elsewhere=_other_evaluations_holding(evaluation, text),
    )


@writing()
def redact_evaluation(*, evaluation_id: str, data: object, actor: Actor) -> Evaluation:
    editor = actor.require(Role.EDITOR)
    text, reason = _text_and_reason(data)
    evaluation = evaluations.get(evaluation_id)
    rows, held = list(_rows(evaluation)), _exports_holding(evaluation, text)
    redaction = Redaction.objects.create(
        evaluation=evaluation, reason=reason, by=editor.byline, public=bool(held)
    )
    _rewrite(rows, text, redaction)

    evaluation = evaluations.get(evaluation_id)
    in_review = evaluation.state == State.IN_REVIEW
    states.move(evaluation, State.DRAFT if in_review else State(evaluation.state))
    if held:
        _replace_exports(evaluation, held, text, redaction)
    changelog.record(Action.REDACTED, actor, evaluation, comment=reason)
    return evaluation


@writing()
def redact_source(*, slug: str, data: object, actor: Actor) -> Source:
    editor = actor.require(Role.EDITOR)
    text, reason = _text_and_reason(data)
    source = sources.get(slug)
    rows: list[Row] = [*source.reviews.all(), *source.redactions.all(), *sources.log(source)]
    redaction = Redaction.objects.create(
        source=source, reason=reason, by=editor.byline, public=True
    )
    _rewrite(rows, text, redaction)
    changelog.record(Action.SOURCE_REDACTED, actor, subject=slug, comment=reason)
    return sources.get(slug)


def _text_and_reason(data: object) -> tuple[str, str]:
    request = parse(actions.Redact, data)
    # The reason may quote the secret, so it is only checked as public text once that is gone.
    reason = redact(request.reason, request.text)
    return request.text, parse(actions.PublicReason, {"reason": reason}).reason


def _rows(evaluation: Evaluation) -> Iterable[Row]:
    return chain(
        evaluation.revisions.order_by("number"),
        Correction.objects.filter(edition__evaluation=evaluation).select_related("edition"),
        evaluation.notes.all(),
        Withdrawal.objects.filter(evaluation=evaluation),
        evaluation.redactions.all(),
        evaluation.log.exclude(comment=""),
        evaluation.reports.all(),
    )


def _occurrences(rows: Iterable[Row], text: str) -> Iterator[Occurrence]:
    for row in rows:
        for field in row.text_fields:
            for pointer, erasable in occurrences(getattr(row, field), text):
                yield Occurrence(row, field, pointer, erasable)


def _rewrite(rows: list[Row], text: str, redaction: Redaction) -> None:
    found = list(_occurrences(rows, text))
    erasable = dict.fromkeys(place.row for place in found if place.erasable)
    if not erasable:
        raise invalid(
            "/text",
            "not_found",
            "That text is only where it cannot be redacted: in numbers, dates, choices, keys, "
            "digests or the mark of an earlier redaction."
            if found
            else "That text was not found. Copy it exactly: capital letters matter.",
        )
    for row in erasable:
        for field in row.text_fields:
            setattr(row, field, redact(getattr(row, field), text))
        if isinstance(row, Redactable):
            row.last_redaction = redaction
        row.save()
    jobs.owe(Job.Kind.SCRUB)


def _exports_holding(evaluation: Evaluation, text: str) -> list[Export]:
    stored = Export.objects.filter(edition__evaluation=evaluation, body__isnull=False)
    return [
        export
        for export in stored.select_related("edition").order_by("pk")
        if redact_export(content := json.loads(bytes(export.body or b"")), text) != content
    ]


def _replace_exports(
    evaluation: Evaluation, held: list[Export], text: str, redaction: Redaction
) -> None:
    older = sorted({export.edition for export in held} - {evaluation.live}, key=lambda e: e.number)
    ledger.append(
        LedgerEntry.Action.REDACTED,
        [(edition, exports.without(text, edition)) for edition in older],
    )
    # The live edition is reissued even if it never held the text, so that it tells readers.
    exports.issue(evaluation, LedgerEntry.Action.REDACTED)
    Export.objects.filter(pk__in=[export.pk for export in held]).update(
        body=None, last_redaction=redaction
    )
    search.index(evaluation)


def _other_evaluations_holding(evaluation: Evaluation, text: str) -> list[str]:
    as_stored = json.dumps(text, ensure_ascii=False)[1:-1]
    candidates = Revision.objects.filter(document__contains=as_stored).exclude(
        evaluation=evaluation
    )
    # Common words are in thousands of documents, and a sample is enough to show that.
    sample = candidates.values_list("evaluation_id", "document")[:500]
    return list(dict.fromkeys(pk for pk, document in sample if redact(document, text) != document))
