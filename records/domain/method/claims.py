"""What can be said of a claim: which counts could lie behind it, and what it leaves unanswered."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from records.domain.documents.document import CONTEXT_GROUPS, FIELDS, Document
from records.domain.documents.uncounted import Claim
from records.domain.exports.formats import Caution, ClaimCheck
from records.domain.input.fields import UNDISCLOSED
from records.domain.method import figures
from records.domain.wording import labels
from records.domain.wording.sentences import stated

# The metrics that are one whole number over another, with what that other one counts.
DENOMINATORS = {
    "detection_rate": "watermarked texts",
    "false_positive_rate": "controls",
    "precision": "flagged texts",
    "accuracy": "texts",
}
INNOCENT_REASONS = "Averaging, interpolation, exclusions or truncation can explain that."
ASSUMPTIONS = (
    "A possible count is a whole number that, over the stated total, is within half a unit of "
    "the figure's last printed digit.",
    "That supposes the figure is one count over one total, rounded to the nearest digit. An "
    "average, an interpolation or a truncated figure need not fit.",
)
LIMITS = (
    "The figures are quoted and not verified. No text was inspected and no detector was run to "
    "make this record.",
    "A claim cannot establish human authorship, plagiarism, truth or misconduct.",
    "Without its counts and context, a figure cannot be compared with another, or with a test.",
    "What is undisclosed here was not found in the source that was logged. It may be elsewhere.",
)

# With more statements than this, a question counts them and does not quote them.
_QUOTED = 3
_TOPICS = {
    "generator": "Which model and watermark made the texts?",
    "detector": "Which detector scored the texts?",
    "threshold": "Where was the threshold, and how was it chosen?",
    "population": "Which texts were tested?",
    "ground_truth": "How is it known which texts carried the watermark?",
}


@dataclass(frozen=True, slots=True)
class Question:
    """Something that a claim does not say, and the parts of the answer that are missing."""

    text: str
    missing: list[str]


def checks(document: Document) -> list[ClaimCheck]:
    return [{"key": each["key"], "possible_counts": _possible(each)} for each in document["claims"]]


def cautions(document: Document) -> list[Caution]:
    found: list[Caution] = [
        {
            "code": "claim_without_counts",
            "condition": None,
            "message": "This is a claim, not a test. Its source does not give the four counts, "
            "so no rate has been worked out or checked.",
        }
    ]
    return found + [
        {
            "code": "figure_does_not_fit",
            "condition": check["key"],
            "message": "No whole count over the stated total rounds to this figure. "
            + INNOCENT_REASONS,
        }
        for check in checks(document)
        if check["possible_counts"] == []
    ]


def unanswered(document: Document) -> list[Question]:
    return [question for question in _questions(document) if question.missing]


def _possible(claim: Claim) -> list[int] | None:
    is_exact = {"figure", "of"} <= claim.keys() and "bound" not in claim
    if is_exact and claim["metric"] in DENOMINATORS:
        return figures.possible_counts(claim["figure"], claim["of"])
    return None


def _questions(document: Document) -> Iterator[Question]:
    claims = document["claims"]

    def which(lacking: list[Claim], what: str) -> list[str]:
        if len(lacking) == len(claims):
            return [what]
        if len(lacking) > _QUOTED:
            return [f"{what}, for {len(lacking)} of the {len(claims)} statements"]
        quotes = " and ".join(f"“{stated(each, 'quote')}”" for each in lacking)
        return [f"{what}, for {quotes}"] if lacking else []

    def lacking(name: str) -> list[Claim]:
        return [each for each in claims if each.get(name, UNDISCLOSED) == UNDISCLOSED]

    yield Question(
        "What were the counts?",
        ["watermarked texts detected and missed", "controls flagged and not flagged"],
    )
    yield Question(
        "How many texts were tested?", which(lacking("of"), "the exact total behind a figure")
    )
    if not _gives_false_positive_rate(document):
        yield Question(
            "How often were texts without the watermark flagged?",
            ["the false-positive rate at the same threshold"],
        )
    yield Question("What was measured?", which(lacking("metric"), "which rate is meant"))
    yield Question(
        "Who ran the test, and when?", _undisclosed(document, "", "tested_by", "tested_on")
    )
    for group, text in _TOPICS.items():
        values: Any = document.get(group, {})
        names = [
            field.name
            for field in FIELDS[group].parts
            if field.name in CONTEXT_GROUPS[group] or values.get(field.name) == UNDISCLOSED
        ]
        yield Question(text, _undisclosed(values, group, *names))
    edited = [each for each in claims if each.get("kind") not in ("none", UNDISCLOSED, None)]
    yield Question(
        "What was done to the texts before they were scored?",
        which(lacking("kind"), "whether they were edited")
        # A claim has no field for these, so only its quotation can hold them.
        + which(edited, "the exact operation and software (unless already quoted)"),
    )


def _gives_false_positive_rate(document: Document) -> bool:
    return any(
        "at_false_positive_rate" in each
        or (each.get("metric") == "false_positive_rate" and "figure" in each)
        for each in document["claims"]
    )


def _undisclosed(values: Mapping[str, Any], group: str, *names: str) -> list[str]:
    return [
        labels.in_sentence(labels.label(f"{group}/{name}"))
        for name in names
        if values.get(name, UNDISCLOSED) == UNDISCLOSED
    ]
