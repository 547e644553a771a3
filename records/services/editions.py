"""Making an edition: a revision with everything that is fixed on the day it is published."""

from collections.abc import Sequence

from records.domain.documents import diff
from records.domain.exports.export import freeze
from records.domain.ledger.digests import figures_sha256, results_sha256
from records.models import Citation, Condition, Correction, Edition, Evaluation, User
from records.selectors import plans
from records.selectors.sources import Catalogue


def create(
    evaluation: Evaluation, editor: User, contributors: Sequence[User], catalogue: Catalogue
) -> Edition:
    """From the newest revision. The caller holds the write lock."""
    revision, previous = evaluation.head, evaluation.edition
    document = revision.document
    frozen = freeze(document, plans.followed_by(document, previous))
    edition = Edition.objects.create(
        evaluation=evaluation,
        number=previous.number + 1 if previous else 1,
        revision=revision,
        **frozen,
        follows_plan_id=document.get("follows_plan"),
        results_sha256=results_sha256(frozen),
        figures_sha256=figures_sha256({"document": document, **frozen}),
        approved_by=editor,
        review={
            "logged_by": [person.byline for person in contributors],
            "approved_by": editor.byline,
            "second_editor": editor not in contributors,
        },
    )
    Condition.objects.bulk_create(
        Condition(edition=edition, **Condition.columns(each)) for each in document["conditions"]
    )
    Citation.objects.bulk_create(
        Citation(edition=edition, source_id=each["slug"]) for each in catalogue.cited_by(document)
    )
    if previous:
        Correction.objects.create(
            edition=edition,
            kind=revision.notice["kind"],
            reason=revision.notice["reason"],
            evidence=revision.notice["evidence"] or "",
            changes=diff.changes(previous.revision.document, document),
        )
    return edition
