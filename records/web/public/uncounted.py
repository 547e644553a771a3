"""A claim or a plan, arranged for reading. Neither has a rate, an interval or a chart."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from records.domain.documents import bases
from records.domain.documents.document import DESCRIPTION, Document
from records.domain.documents.uncounted import Claim, PlannedCondition
from records.domain.exports.formats import Caution, Change, Export
from records.domain.input.fields import UNDISCLOSED
from records.domain.method import claims
from records.domain.wording import labels, uncounted_sentences
from records.domain.wording.sentences import prevalence_in_words
from records.web.public import comparison, presenters

_SAID_ELSEWHERE = ("claim_without_counts", "context_undisclosed")


@dataclass(frozen=True, slots=True)
class Statement:
    claim: Claim
    figure: str
    notes: list[str]
    check: str
    fits: bool
    sentence: str


@dataclass(frozen=True, slots=True)
class PlannedRow:
    condition: PlannedCondition
    details: list[presenters.Row]
    limit: str


def body(export: Export) -> dict[str, Any]:
    document = export["document"]
    is_claim = bases.is_claim(document)
    return {
        "export": export,
        "document": document,
        "context_groups": [
            (name, rows if is_claim else _as_planned(rows))
            for name, rows in presenters.context(document)
        ],
        "cautions": general_cautions(export),
        "statements": _statements(export) if is_claim else [],
        "unanswered": claims.unanswered(document) if is_claim else [],
        "planned": [_planned(each) for each in document.get("planned_conditions", ())],
    }


def general_cautions(export: Export) -> list[Caution]:
    """Those about the whole record, less any that a claim's page or card says in its own way."""
    left_out = _SAID_ELSEWHERE if bases.is_claim(export["document"]) else ()
    return [c for c in export["cautions"] if c["condition"] is None and c["code"] not in left_out]


def departures(export: Export) -> list[comparison.Difference]:
    return [_departure(each, export["document"]) for each in export["plan"]["departures"]]


def _departure(change: Change, test: Document) -> comparison.Difference:
    sides = (_departed(change["pointer"], side) for side in (change["before"], change["after"]))
    return comparison.Difference(labels.describe_change(change, test), *sides)


def _departed(pointer: str, value: Any) -> str | None:
    if isinstance(value, dict):
        # A cohort's size, or a whole condition that was added or dropped.
        rows = _rows(value, ("operation", "positives", "controls"))
        return "\n".join(f"{label}: {shown}" for label, shown in rows)
    return None if value is None else labels.show(pointer, value)


def _statements(export: Export) -> list[Statement]:
    each = (
        export["document"]["claims"],
        export["claim_checks"],
        uncounted_sentences.findings(export),
    )
    return [
        Statement(
            claim=claim,
            figure=uncounted_sentences.figure_in_words(claim),
            notes=list(_notes(claim)),
            check=uncounted_sentences.check_in_words(claim, check["possible_counts"]),
            fits=check["possible_counts"] != [],
            sentence=finding["short"],
        )
        for claim, check, finding in zip(*each, strict=True)
    ]


def _notes(claim: Claim) -> Iterator[str]:
    for name, subject in (("metric", "Measure"), ("kind", "Editing")):
        value = claim.get(name, UNDISCLOSED)
        yield (
            f"{subject} undisclosed"
            if value == UNDISCLOSED
            else labels.show(f"claims/{name}", value)
        )
    if "of" in claim:
        yield f"Out of {claim['of']:,}"
    if "at_false_positive_rate" in claim:
        yield f"At a false-positive rate of {prevalence_in_words(claim['at_false_positive_rate'])}"


def _planned(condition: PlannedCondition) -> PlannedRow:
    return PlannedRow(
        condition,
        _as_planned(_rows(condition, ("positives", "controls", *DESCRIPTION))),
        uncounted_sentences.control_limit(condition["controls"]),
    )


def _rows(planned: Mapping[str, Any], names: tuple[str, ...]) -> list[presenters.Row]:
    paths = {name: f"planned_conditions/{name}" for name in names if name in planned}
    return [(labels.label(path), labels.show(path, planned[name])) for name, path in paths.items()]


def _as_planned(rows: list[presenters.Row]) -> list[presenters.Row]:
    return [(labels.in_a_plan(label), value) for label, value in rows]
