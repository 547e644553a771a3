"""A claim or a plan in words that can be quoted alone, and never read as a test's result."""

from collections.abc import Iterator

from records.domain.documents import bases
from records.domain.documents.document import Document
from records.domain.documents.uncounted import Claim
from records.domain.exports.formats import Export
from records.domain.method.claims import DENOMINATORS, INNOCENT_REASONS
from records.domain.method.intervals import wilson
from records.domain.wording import labels
from records.domain.wording.formatting import count, percent
from records.domain.wording.sentences import (
    closed,
    prevalence_in_words,
    scheme_on_model,
    standing,
    stated,
    when,
)

_METRICS = {
    "detection_rate": "a detection rate",
    "false_positive_rate": "a false-positive rate",
    "precision": "a precision",
    "accuracy": "an accuracy",
    "auc": "an AUC",
}
_EDITS = {
    "none": "with no editing",
    "copy_edit": "after a copy edit",
    "summary": "after summarising",
    "paraphrase": "after paraphrasing",
    "other": "after editing",
    "undisclosed": "",
}


def findings(export: Export) -> list[dict[str, str]]:
    """`{key, short, full}` for each statement of a claim, or each condition of a plan."""
    write = _claim if bases.is_claim(export["document"]) else _plan
    return [{"key": key, "short": short, "full": full} for key, short, full in write(export)]


def figure_in_words(claim: Claim) -> str:
    """The figure as printed, with its qualifier. Empty if there is none."""
    if "figure" not in claim:
        return ""
    return f"{claim.get('bound', '').replace('_', ' ')} {claim['figure']}".strip()


def counts_behind(possible: list[int], total: int, figure: str, noun: str = "") -> str:
    whole = f"{count(total)} {noun}".strip()
    if not possible:
        return f"No whole count out of {whole} rounds to {figure}."
    low, high = possible
    if low == high:
        return f"Only {count(low)} out of {whole} would round to {figure}."
    return f"Any count from {count(low)} to {count(high)} out of {whole} would round to {figure}."


def check_in_words(claim: Claim, possible: list[int] | None) -> str:
    """Which counts could lie behind a figure, or why nothing can be said."""
    if possible is not None:
        found = counts_behind(possible, claim["of"], claim["figure"], DENOMINATORS[claim["metric"]])
        if possible:
            return f"{found} The source does not report a count."
        return f"{found} {INNOCENT_REASONS}"
    if "figure" not in claim:
        return "There is no figure to check."
    if claim["metric"] not in DENOMINATORS:
        return "The figure is not known to be a share of texts, so no count follows from it."
    if "bound" in claim:
        return "The figure is not stated as exact, so no count follows from it."
    return "The source gives no exact total, so no count follows from the figure."


def control_limit(controls: int) -> str:
    """The most that a number of controls can show."""
    return (
        f"If none of {count(controls)} control{'' if controls == 1 else 's'} is flagged, the 95% "
        f"limit on the false-positive rate is {percent(wilson(0, controls)[1])}, if trials are "
        "independent."
    )


def _claim(export: Export) -> Iterator[tuple[str, str, str]]:
    document = export["document"]
    who = closed(stated(document, "claimed_by")) or "an unnamed source"
    opening = _opening(export, "In an unverified claim") + _when(document, "claimed_on", " made")
    for claim, check in zip(document["claims"], export["claim_checks"], strict=True):
        quote = f"“{stated(claim, 'quote')}”" if "quote" in claim else ""
        kind = claim.get("kind", "undisclosed")
        edit = _EDITS.get(kind, f"after {labels.show('claims/kind', kind).lower()}")
        if figure := figure_in_words(claim):
            said = [f"{_METRICS.get(claim['metric'], 'a figure')} of {figure}"]
            if "at_false_positive_rate" in claim:
                rate = prevalence_in_words(claim["at_false_positive_rate"])
                said.append(f"at a false-positive rate of {rate}")
            said += [f"for {scheme_on_model(document)}", edit, quote and f"({quote})"]
        else:
            said = [quote or "a result", f"for {scheme_on_model(document)}"]
        short = (
            f"{opening}, {who} stated {' '.join(filter(None, said))}, without the counts behind it."
        )
        where = f" Place in the source: {stated(claim, 'location')}." if "location" in claim else ""
        yield (
            claim["key"],
            short,
            f"{short} {check_in_words(claim, check['possible_counts'])}{where}",
        )


def _plan(export: Export) -> Iterator[tuple[str, str, str]]:
    document = export["document"]
    who = closed(stated(document, "tested_by")) or "an unnamed tester"
    for planned in document["planned_conditions"]:
        short = (
            f"{_opening(export, 'In a plan that reports no result')}, {who} set out to test "
            f"{scheme_on_model(document)}, with {count(planned['positives'])} watermarked and "
            f"{count(planned['controls'])} control texts in the condition "
            f"“{stated(planned, 'name') or planned['key']}”"
            f"{_when(document, 'due_on', ', for results')}."
        )
        yield planned["key"], short, f"{short} {control_limit(planned['controls'])}"


def _opening(export: Export, words: str) -> str:
    return f"This is from {standing(export)}. {words}" if standing(export) else words


def _when(document: Document, field: str, lead: str) -> str:
    day = when(document, field)
    return day and f"{lead} {day}"
