"""The export: a document with its results, cautions, method and public history."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import TypedDict

from records.domain.documents import bases
from records.domain.documents.document import Document, version_of
from records.domain.documents.validation import Need, validate
from records.domain.exports.formats import (
    SCHEMA,
    Caution,
    CitedSource,
    ClaimCheck,
    Correction,
    EditorialReview,
    Export,
    ExportStamp,
    FollowedPlan,
    Method,
    PublicNote,
    Publisher,
    RedactionNotice,
    Result,
    Status,
    WithdrawalNotice,
)
from records.domain.method import claims, metrics, plans
from records.domain.method.cautions import SOURCE_CHANGED, cautions
from records.domain.method.sources import SEED_REVIEWED_ON, SEED_SOURCES

ASSUMPTIONS = (
    "The evaluator knows which examples carry the watermark without relying on the detector.",
    "A control lacks this watermark and key. It need not have been written by a person.",
    "One detector, key and threshold were used throughout. Each condition is counted separately.",
    "Rates count only examples that got a yes or no. Unresolved examples are shown beside them.",
    "A paired comparison follows the same examples before and after, on the evaluator's word.",
    "Intervals are two-sided at 95%: Wilson's for a rate and Newcombe's for a paired change. They "
    "appear only where the evaluator asserts independent, representative trials.",
    "A projection supposes that the sample's rates would hold at a hypothetical prevalence.",
)
LIMITS = (
    "The counts are reported and not verified. No text was inspected and no detector was run to "
    "make this record.",
    "A result cannot establish human authorship, plagiarism, truth or misconduct.",
    "The rates describe this generator, detector, threshold, set of texts and transformation. "
    "They do not rank watermarks or carry over to other settings.",
    "Sample precision depends on the sample's mix. It is not the chance that any one flagged "
    "text is watermarked.",
    "An interval allows for sampling error only, not for biased texts, near-duplicates or a "
    "tuned threshold.",
)


class Frozen(TypedDict):
    """What an edition keeps from the day it was published, whatever a later dnwm would say."""

    version: str
    results: list[Result]
    cautions: list[Caution]
    method: Method
    # Only a claim has the first, and only a test that follows a plan has the second.
    claim_checks: list[ClaimCheck] | None
    plan: FollowedPlan | None


def freeze(document: Document, plan: FollowedPlan | None = None) -> Frozen:
    """`plan` is the export's field of that name, which only the register can work out."""
    frozen: Frozen = {
        "version": version_of(document),
        "results": metrics.results(document),
        "cautions": cautions(document),
        "method": _method(ASSUMPTIONS, LIMITS),
        "claim_checks": None,
        "plan": plan,
    }
    if bases.is_claim(document):
        frozen["method"] = _method(claims.ASSUMPTIONS, claims.LIMITS)
        frozen["claim_checks"] = claims.checks(document)
        frozen["cautions"] = _in_order([*claims.cautions(document), *frozen["cautions"]])
    if bases.is_plan(document):
        frozen["method"] = _method(plans.ASSUMPTIONS, plans.LIMITS)
    if plan:
        frozen["cautions"][:0] = plans.cautions(document, plan)
    return frozen


def _in_order(found: list[Caution]) -> list[Caution]:
    """Cautions about the whole record come first."""
    return sorted(found, key=lambda caution: caution["condition"] is not None)


def _method(assumptions: Iterable[str], limits: Iterable[str]) -> Method:
    return {"assumptions": list(assumptions), "limits": list(limits)}


def timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def calculate(data: object, *, publisher: Publisher) -> Export:
    """The export of a document that is not saved anywhere."""
    document = validate(data, need=Need.CALCULATE)
    return build_export(
        document=document,
        frozen=freeze(document),
        publisher=publisher,
        created_at=timestamp(datetime.now(UTC)),
        sources=[
            {
                "slug": source.slug,
                "title": source.title,
                "url": source.url,
                "reviewed_on": SEED_REVIEWED_ON.isoformat(),
                "finding": "unchanged",
            }
            for source in SEED_SOURCES
            if source.method or source.slug in document.get("sources", ())
        ],
    )


def build_export(
    *,
    document: Document,
    frozen: Frozen,
    publisher: Publisher,
    created_at: str,
    source_changed: bool = False,
    id: str | None = None,
    edition: int | None = None,
    url: str | None = None,
    status: Status = "unsaved",
    published_at: str | None = None,
    sources: Iterable[CitedSource] = (),
    corrections: Iterable[Correction] = (),
    notes: Iterable[PublicNote] = (),
    redactions: Iterable[RedactionNotice] = (),
    withdrawal: WithdrawalNotice | None = None,
    superseded_by: str | None = None,
    review: EditorialReview | None = None,
    export: ExportStamp | None = None,
) -> Export:
    found = _in_order(
        [*frozen["cautions"], SOURCE_CHANGED] if source_changed else frozen["cautions"]
    )
    built: Export = {
        "schema": SCHEMA,
        "version": frozen["version"],
        "id": id,
        "edition": edition,
        "url": url,
        "publisher": publisher,
        "status": status,
        "created_at": created_at,
        "published_at": published_at,
        "document": document,
        "results": frozen["results"],
        "cautions": found,
        "method": frozen["method"],
        "sources": list(sources),
        "corrections": list(corrections),
        "notes": list(notes),
        "redactions": list(redactions),
        "withdrawal": withdrawal,
        "superseded_by": superseded_by,
        "review": review,
        "export": export,
    }
    if frozen["claim_checks"]:
        built["claim_checks"] = frozen["claim_checks"]
    if frozen["plan"]:
        built["plan"] = frozen["plan"]
    return built
