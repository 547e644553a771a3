"""A claim or a plan, arranged for reading. Neither has a rate, an interval or a chart."""

from dataclasses import dataclass
from typing import Any

from records.domain import bases, claims, diff, labels, uncounted_sentences
from records.domain.document import DESCRIPTION
from records.domain.export import Json
from records.domain.sentences import prevalence_in_words
from records.web.public import comparison, presenters

# A claim's page says these in its own banner, and in its list of what is unanswered.
_SAID_ELSEWHERE = ("claim_without_counts", "context_undisclosed")


@dataclass(frozen=True, slots=True)
class Statement:
    claim: Json
    details: list[presenters.Row]
    check: str
    fits: bool
    sentence: str


@dataclass(frozen=True, slots=True)
class PlannedRow:
    condition: Json
    details: list[presenters.Row]
    limit: str


def body(export: Json) -> dict[str, Any]:
    document = export["document"]
    is_claim = bases.is_claim(document)
    return {
        "export": export,
        "document": document,
        "context_groups": presenters.context(document),
        "cautions": [
            each
            for each in export["cautions"]
            if each["condition"] is None and not (is_claim and each["code"] in _SAID_ELSEWHERE)
        ],
        "statements": _statements(export) if is_claim else [],
        "unanswered": claims.unanswered(document) if is_claim else [],
        "planned": [_planned(each) for each in document.get("planned_conditions", ())],
    }


def departures(export: Json) -> list[comparison.Difference]:
    return [_departure(each, export["document"]) for each in export["plan"]["departures"]]


def _departure(change: diff.Change, test: Json) -> comparison.Difference:
    # Sizes, and conditions that were added or dropped, are in the shape of a planned condition.
    before, after = (
        None
        if value is None
        else labels.show(
            "planned_conditions" if isinstance(value, dict) else change["pointer"], value
        )
        for value in (change["before"], change["after"])
    )
    return comparison.Difference(labels.describe_change(change, test), before, after)


def _statements(export: Json) -> list[Statement]:
    each = (
        export["document"]["claims"],
        export["claim_checks"],
        uncounted_sentences.findings(export),
    )
    return [
        Statement(
            claim=claim,
            details=_claimed(claim),
            check=uncounted_sentences.check_in_words(claim, check["possible_counts"]),
            fits=check["possible_counts"] != [],
            sentence=finding["short"],
        )
        for claim, check, finding in zip(*each, strict=True)
    ]


def _claimed(claim: Json) -> list[presenters.Row]:
    rows = _rows("claims", claim, ("metric", "kind", "of"))
    if figure := uncounted_sentences.figure_in_words(claim):
        rows.insert(0, ("Figure, as printed", figure))
    if "at_false_positive_rate" in claim:
        rate = prevalence_in_words(claim["at_false_positive_rate"])
        rows.append((labels.label("claims/at_false_positive_rate"), rate))
    return rows


def _planned(condition: Json) -> PlannedRow:
    return PlannedRow(
        condition,
        _rows("planned_conditions", condition, ("positives", "controls", *DESCRIPTION)),
        uncounted_sentences.control_limit(condition["controls"]),
    )


def _rows(path: str, item: Json, names: tuple[str, ...]) -> list[presenters.Row]:
    return [
        (labels.label(f"{path}/{name}"), labels.show(f"{path}/{name}", item[name]))
        for name in names
        if name in item
    ]
