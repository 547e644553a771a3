"""What a reporter does: create, save, submit and discard."""

from collections.abc import Collection
from hashlib import sha256
from typing import Any

from records.domain.documents import diff
from records.domain.documents.document import Document
from records.domain.documents.evidence import without_stale_evidence
from records.domain.documents.validation import Need
from records.domain.input import actions
from records.domain.input.parsing import parse
from records.domain.ledger.digests import canonical
from records.domain.problems import invalid
from records.domain.refusals import Conflict, Stale
from records.models import Action, Correction, Evaluation, Revision, Role, State, Transition, User
from records.selectors import evaluations
from records.services import changelog, documents, states
from records.services.actors import Actor
from records.services.lock import writing


@writing()
def create(
    *, data: object, actor: Actor, idempotency_key: str = "", edited_from: Document | None = None
) -> Evaluation:
    """Start a draft. A repeat with the same key answers with the evaluation that it made."""
    user = actor.require(Role.REPORTER)
    document = without_stale_evidence(edited_from or {}, documents.accept(data, need=Need.DRAFT))
    digest = idempotency_digest(idempotency_key)
    if digest and (first := evaluations.first_revision(user, idempotency_digest=digest)):
        # After a redaction there is nothing to compare with, and a refusal would ask for a copy.
        if not first.last_redaction_id and not _same(first.document, document):
            raise invalid(
                "",
                "idempotency_key_reused",
                "This Idempotency-Key came with another document before. Use a new key.",
            )
        return evaluations.get(first.evaluation_id)
    evaluation = Evaluation.objects.create(created_by=user, idempotency_digest=digest)
    _add_revision(evaluation, document, user)
    states.move(evaluation, State.DRAFT)
    changelog.record(Action.CREATED, actor, evaluation)
    return evaluation


def idempotency_digest(key: str) -> str:
    return sha256(key.encode()).hexdigest() if key else ""


@writing()
def save(
    *,
    evaluation_id: str,
    data: object,
    versions: Collection[int],
    actor: Actor,
    is_tallied: bool = False,
) -> Evaluation:
    """Save a new revision, provided that the evaluation is still at one of `versions`."""
    user = actor.require(Transition.SAVE.role)
    evaluation = evaluations.get(evaluation_id)
    if evaluation.version not in versions:
        raise Stale("The evaluation changed after you opened it. Read the change, then save again.")
    states.require(Transition.SAVE, evaluation)
    document = documents.accept(data, need=Need.DRAFT, evaluation=evaluation)
    if not is_tallied:
        document = without_stale_evidence(evaluation.head.document, document)
    if not _same(document, evaluation.head.document):
        _add_revision(evaluation, document, user)
        states.apply(Transition.SAVE, evaluation, actor)
    return evaluation


@writing()
def submit(*, evaluation_id: str, data: object, actor: Actor) -> Evaluation:
    """Ask for a review. After the first edition this takes a notice, saved as a revision."""
    user = actor.require(Transition.SUBMIT.role)
    request = parse(actions.Submit, data)
    evaluation = states.expect(Transition.SUBMIT, evaluation_id, request.revision)
    document = evaluation.head.document
    documents.accept(document, need=Need.PUBLISH, evaluation=evaluation)
    if evaluation.edition:
        notice = _notice(evaluation.edition.revision.document, document, request.correction)
        _add_revision(evaluation, document, user, notice)
    elif request.correction:
        raise invalid("/correction", "invalid", "A first edition corrects nothing. Leave this out.")
    states.apply(Transition.SUBMIT, evaluation, actor, request.comment or "")
    return evaluation


@writing()
def discard(*, evaluation_id: str, data: object, actor: Actor) -> Evaluation:
    """Give up the unpublished work. It stays in the history, behind a copy of any live edition."""
    user = actor.require(Transition.DISCARD.role)
    request = parse(actions.OnRevision, data)
    evaluation = states.expect(Transition.DISCARD, evaluation_id, request.revision)
    if evaluation.edition:
        _add_revision(evaluation, evaluation.edition.revision.document, user)
    evaluation.settled_revision = evaluation.head.number
    states.apply(Transition.DISCARD, evaluation, actor)
    return evaluation


def _notice(live: Document, document: Document, notice: actions.Notice | None) -> dict[str, Any]:
    if _same(live, document):
        raise Conflict("This is the same as the live edition. Change it first, or discard it.")
    if notice is None:
        raise invalid("/correction", "required", "Tell readers what changed and why.")
    is_correction = notice.kind == Correction.Kind.CORRECTION.value
    if not is_correction and diff.must_be_correction(live, document):
        raise invalid(
            "/correction/kind",
            "must_be_correction",
            "This changes or removes something that the record stated, so it is a correction.",
        )
    if is_correction and not notice.evidence:
        raise invalid(
            "/correction/evidence", "required", "Say what shows that the new values are right."
        )
    return notice.model_dump()


def _add_revision(
    evaluation: Evaluation, document: Document, author: User, notice: dict[str, Any] | None = None
) -> None:
    evaluation.revision = Revision.objects.create(
        evaluation=evaluation,
        number=evaluation.revision.number + 1 if evaluation.revision else 1,
        document=document,
        notice=notice,
        author=author,
    )


def _same(one: Document, other: Document) -> bool:
    return canonical(one) == canonical(other)
