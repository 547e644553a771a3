"""Destroying text that should never have been stored: the one exception to append-only history."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from records.domain.input import actions
from records.domain.input.parsing import parse
from records.domain.ledger.digests import canonical, results_sha256
from records.domain.problems import invalid
from records.domain.text.redaction import Redactor
from records.models import (
    Action,
    Edition,
    Evaluation,
    Export,
    Job,
    LedgerEntry,
    Publisher,
    Redaction,
    Role,
    Source,
    Transition,
)
from records.models.history import Redactable
from records.selectors import evaluations, notices, publisher, records, sources, texts
from records.services import changelog, exports, jobs, ledger, mail, search, states
from records.services.actors import Actor
from records.services.lock import writing

Owner = Evaluation | Source
# What an export can quote.
Quoted = Owner | Publisher
# The exports that hold a text: each one's ledger index and edition.
Held = list[tuple[int, Edition]]

# A common word is in thousands of records, and a sample is enough to show that.
MOST_LISTED = 500
# The parts of an export that come from its evaluation.
OWN_PARTS = (
    "document",
    "results",
    "cautions",
    "corrections",
    "notes",
    "redactions",
    "withdrawal",
    "claim_checks",
    "plan",
)
OUT_OF_REVIEW = "A redaction took this out of review. Check how it reads now, then submit it again."


@dataclass(frozen=True, slots=True)
class Preview:
    occurrences: list[texts.Occurrence]
    # The ledger indexes of the exports that would be erased.
    exports: list[int]
    # Condition keys that would be replaced, and those of them that the ledger has a digest of.
    keys: list[str]
    signed_keys: list[str]
    # Other evaluations, and sources, that hold the text. Each needs a redaction of its own.
    elsewhere: list[str]
    sources: list[str]


def preview(*, evaluation_id: str, data: object, actor: Actor) -> Preview:
    actor.require(Role.EDITOR)
    return _preview(evaluations.get(evaluation_id), parse(actions.FindText, data).text)


def preview_source(*, slug: str, data: object, actor: Actor) -> Preview:
    actor.require(Role.EDITOR)
    return _preview(sources.get(slug), parse(actions.FindText, data).text)


@writing()
def redact_evaluation(*, evaluation_id: str, data: object, actor: Actor) -> Evaluation:
    editor = actor.require(Transition.REDACT.role)
    evaluation = states.expect(Transition.REDACT, evaluation_id)
    redactor, reason = _request(evaluation, data)
    by_record = _exports_by_record(evaluation, redactor)
    held = by_record.pop(evaluation.pk, [])
    redaction = Redaction.objects.create(
        evaluation=evaluation, reason=reason, by=editor.byline, public=bool(held)
    )
    _rewrite(evaluation, redactor, redaction)

    evaluation = evaluations.get(evaluation_id)
    is_returned = Transition.RETURN.applies_to(evaluation)
    states.apply(Transition.REDACT, evaluation, actor, reason)
    if held:
        _replace_exports(evaluation, held, evaluation, redactor, redaction)
        search.index(evaluation)
    _reissue_quoting(by_record, evaluation, redactor, reason, actor)
    if is_returned:
        mail.announce(changelog.record(Action.RETURNED, actor, evaluation, comment=OUT_OF_REVIEW))
    return evaluation


@writing()
def redact_source(*, slug: str, data: object, actor: Actor) -> Source:
    """Each record whose exports held the text says so, under the same reason."""
    editor = actor.require(Role.EDITOR)
    source = sources.get(slug)
    redactor, reason = _request(source, data)
    held = _exports_by_record(source, redactor)
    redaction = Redaction.objects.create(
        source=source, reason=reason, by=editor.byline, public=sources.is_public(source)
    )
    _rewrite(source, redactor, redaction)
    _reissue_quoting(held, source, redactor, reason, actor)
    changelog.record(Action.SOURCE_REDACTED, actor, subject=slug, comment=reason)
    return sources.get(slug)


def preview_publisher(*, data: object, actor: Actor) -> list[int]:
    """The ledger indexes of the exports that would be erased."""
    actor.require(Role.ADMIN)
    _, held = _held_in_old_details(parse(actions.FindText, data).text)
    return sorted(index for its_exports in held.values() for index, _ in its_exports)


@writing()
def redact_publisher(*, data: object, actor: Actor) -> list[int]:
    """Destroy text in the publisher's earlier details, and say which exports were erased."""
    actor.require(Role.ADMIN)
    request = parse(actions.Redact, data)
    redactor, held = _held_in_old_details(request.text)
    reason = _reason(request, redactor)
    _reissue_quoting(held, Publisher(), redactor, reason, actor)
    jobs.enqueue(Job.Kind.SCRUB)
    changelog.record(Action.PUBLISHER_REDACTED, actor)
    return sorted(index for its_exports in held.values() for index, _ in its_exports)


def _held_in_old_details(text: str) -> tuple[Redactor, dict[str, Held]]:
    redactor = Redactor(text)
    present = [publisher.details(), *Publisher.objects.values(*publisher.FIELDS)]
    if any(redactor.redact(details) != details for details in present):
        detail = "That text is still in the publisher's details. Change them first."
        raise invalid("/text", "invalid", detail)
    if not (held := _exports_by_record(Publisher(), redactor)):
        detail = "No export has that text in the publisher's details. Check its spelling."
        raise invalid("/text", "not_found", detail)
    return redactor, held


def _reissue_quoting(
    held: dict[str, Held], owner: Quoted, redactor: Redactor, reason: str, actor: Actor
) -> None:
    """Reach the records whose exports quote a source or the publisher, or depart from a plan."""
    byline = actor.require(Role.EDITOR).byline
    for record_id, its_exports in held.items():
        redaction = Redaction.objects.create(
            evaluation_id=record_id, reason=reason, by=byline, public=True
        )
        if isinstance(owner, Evaluation):
            for edition in Edition.objects.filter(evaluation=record_id, follows_plan=owner):
                Edition.objects.filter(pk=edition.pk).update(
                    plan=_redacted_departures(edition.plan, redactor), last_redaction=redaction
                )
        record = evaluations.get(record_id)
        _replace_exports(record, its_exports, owner, redactor, redaction)
        changelog.record(
            Action.REDACTED, actor, record, subject=str(owner.pk or ""), comment=reason
        )


def _preview(owner: Owner, text: str) -> Preview:
    redactor = _redactor(owner, text)
    held = dict(_exports_holding(owner, redactor))
    published = {
        result["key"]
        for edition in held.values()
        if edition.evaluation_id == owner.pk
        for result in edition.results
    }
    return Preview(
        occurrences=texts.occurrences(owner, redactor),
        exports=list(held),
        keys=list(redactor.new_keys),
        signed_keys=[key for key in redactor.new_keys if key in published],
        elsewhere=_others(texts.holders(texts.EVALUATION_TABLES, text), owner),
        sources=_others(texts.holders(texts.SOURCE_TABLES, text), owner),
    )


def _others(holders: Iterator[str], owner: Owner) -> list[str]:
    found: dict[str, None] = {}
    for holder in holders:
        if holder != owner.pk:
            found[holder] = None
        if len(found) == MOST_LISTED:
            break
    return list(found)


def _redactor(owner: Owner, text: str) -> Redactor:
    if isinstance(owner, Source):
        return Redactor(text)
    return Redactor(text, owner.revisions.order_by("number").values_list("document", flat=True))


def _request(owner: Owner, data: object) -> tuple[Redactor, str]:
    """What to destroy, and the reason to give."""
    request = parse(actions.Redact, data)
    redactor = _redactor(owner, request.text)
    found = texts.occurrences(owner, redactor)
    if not any(place.erasable for place in found):
        raise invalid(
            "/text",
            "not_found",
            "That text is only where it cannot be redacted: in numbers, dates, choices, digests, "
            "bylines or a source's short name."
            if found
            else "That text was not found here. Check its spelling.",
        )
    return redactor, _reason(request, redactor)


def _reason(request: actions.Redact, redactor: Redactor) -> str:
    # The reason may quote the secret, so it is only checked as public text once that is gone.
    return parse(actions.PublicReason, {"reason": redactor.redact(request.reason)}).reason


def _rewrite(owner: Owner, redactor: Redactor, redaction: Redaction) -> None:
    for row in list(texts.rows(owner)):
        values = {field: getattr(row, field) for field in row.text_fields}
        if (redacted := redactor.redact(values)) == values:
            continue
        if isinstance(row, Edition):
            redacted["results_sha256"] = results_sha256(redacted)
        if isinstance(row, Redactable):
            redacted["last_redaction"] = redaction
        type(row)._default_manager.filter(pk=row.pk).update(**redacted)
    jobs.enqueue(Job.Kind.SCRUB)


def _redacted_copy(export: dict[str, Any], owner: Quoted, redactor: Redactor) -> dict[str, Any]:
    if isinstance(owner, Evaluation):
        if export["id"] != owner.pk:
            return export | {"plan": _redacted_departures(export["plan"], redactor)}
        return export | {
            part: redactor.redact(export[part]) for part in OWN_PARTS if part in export
        }
    if isinstance(owner, Publisher):
        return export | {"publisher": redactor.redact(export["publisher"])}
    cited = [redactor.redact(s) if s["slug"] == owner.pk else s for s in export["sources"]]
    return export | {"sources": cited}


def _redacted_departures(plan: dict[str, Any], redactor: Redactor) -> dict[str, Any]:
    """Only `before` is the plan's text. The rest is the test's, and needs its own redaction."""
    departures = [each | {"before": redactor.redact(each)["before"]} for each in plan["departures"]]
    return plan | {"departures": departures}


def _exports_by_record(owner: Quoted, redactor: Redactor) -> dict[str, Held]:
    held: defaultdict[str, Held] = defaultdict(list)
    for index, edition in _exports_holding(owner, redactor):
        held[edition.evaluation_id].append((index, edition))
    return held


def _exports_holding(owner: Quoted, redactor: Redactor) -> Iterator[tuple[int, Edition]]:
    for stored, export in texts.exports(owner):
        if _redacted_copy({**export}, owner, redactor) != export:
            yield stored.pk, stored.edition


def _replace_exports(
    record: Evaluation,
    held: Held,
    owner: Quoted,
    redactor: Redactor,
    redaction: Redaction,
) -> None:
    """Erase the exports that held the text, and give each of their editions a new one."""
    redactions = notices.of_records([record.pk])[record.pk]["redactions"]
    older = Edition.objects.filter(pk__in={edition.pk for _, edition in held} - {record.live.pk})
    for edition in older.order_by("number"):
        export = _redacted_copy(
            {**records.edition(record.pk, edition.number).export}, owner, redactor
        )
        body = canonical(export | {"redactions": redactions, "export": exports.time_and_salt()})
        ledger.append(LedgerEntry.Action.REDACTED, [(edition, body)])
    # The live edition is reissued even if it never held the text, so that it tells readers.
    exports.issue(record, LedgerEntry.Action.REDACTED)
    erased = Export.objects.filter(pk__in=[index for index, _ in held])
    erased.update(body=None, last_redaction=redaction)
