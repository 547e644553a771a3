"""What each field and choice is called, in forms, on the record page and in lists of changes.

Both tables are keyed by a field's path: its pointer without list indexes or the leading slash.
"""

from typing import Any

from records.domain.fields import UNDISCLOSED, Document

_COUNTS = {
    "tp": "Watermarked, and detected",
    "fn": "Watermarked, but missed",
    "fp": "Not watermarked, but flagged",
    "tn": "Not watermarked, and not flagged",
}
_CONDITION = {
    "key": "Key",
    "name": "Name",
    "kind": "Kind of transformation",
    "operation": "What was done to the texts",
    "software": "Software used",
    "texts": "Texts scored",
    "controls_transformed": "Controls transformed too",
    "counts": "Counts",
    **{f"counts/{name}": label for name, label in _COUNTS.items()},
    "unresolved": "Unresolved examples",
    "unresolved/cohort": "Which examples",
    "unresolved/reason": "Why they got no result",
    "unresolved/count": "How many",
    "not_run": "Examples not run",
    "not_run/positives": "Watermarked examples not run",
    "not_run/controls": "Controls not run",
    "not_run/reason": "Why examples were not run",
    "paired": "Before and after",
    "paired/same_examples": "Same examples, detector, key and threshold",
    "paired/baseline": "Baseline condition",
    "paired/detected_before": "Detected before",
    "paired/detected_both": "Detected both before and after",
    "paired/size": "Number of examples paired",
    "paired/detected_after": "Paired examples detected after",
    "paired/now_unresolved": "Detected before, but unresolved after",
    "token_lengths": "Lengths in tokens",
    "token_lengths/min": "Shortest length",
    "token_lengths/q1": "Lower quartile of length",
    "token_lengths/median": "Median length",
    "token_lengths/q3": "Upper quartile of length",
    "token_lengths/max": "Longest length",
    "length_bands": "Counts by length",
    "length_bands/min": "Fewest tokens",
    "length_bands/max": "Most tokens",
    **{f"length_bands/{name}": label for name, label in _COUNTS.items()},
    "control_kinds": "Counts by kind of control",
    "control_kinds/name": "Kind of control",
    "control_kinds/fp": _COUNTS["fp"],
    "control_kinds/tn": _COUNTS["tn"],
    "evidence": "Result files",
    "evidence/name": "File name",
    "evidence/sha256": "SHA-256 digest",
    "evidence/rows": "Rows",
}
LABELS = {
    "": "The document",
    "title": "Title",
    "summary": "Summary",
    "input_basis": "Where the counts come from",
    "tested_on": "Date of the test",
    "tested_by": "Who ran the test",
    "relationship": "Tester's relationship to the vendor",
    "reported_in": "Where it was reported",
    "generator": "Generator",
    "generator/model": "Model and version",
    "generator/scheme": "Watermark scheme",
    "generator/configuration": "Watermark configuration",
    "generator/key_alias": "Key alias",
    "detector": "Detector",
    "detector/implementation": "Detector implementation",
    "detector/version": "Detector version",
    "detector/tokenizer": "Tokenizer",
    "detector/configuration": "Detector configuration",
    "threshold": "Threshold",
    "threshold/statistic": "Statistic",
    "threshold/operator": "Detection rule",
    "threshold/value": "Threshold value",
    "threshold/chosen_on": "How the threshold was chosen",
    "threshold/material": "What the threshold was chosen on, or why",
    "threshold/target_false_positive_rate": "Target false-positive rate",
    "population": "Texts",
    "population/domain": "Subject or genre",
    "population/language": "Language",
    "population/lengths": "Text lengths",
    "population/sampling": "How texts were sampled",
    "population/exclusions": "Exclusions",
    "ground_truth": "Ground truth",
    "ground_truth/basis": "Basis of the ground truth",
    "ground_truth/positives": "How the watermarked examples are known",
    "ground_truth/controls": "What the controls are, and why",
    "independent_trials": "Independent, representative trials asserted",
    "prevalence": "Hypothetical prevalence",
    "conditions": "Conditions",
    **{f"conditions/{path}": label for path, label in _CONDITION.items()},
    "sources": "Sources",
    "limits": "Limits",
    "supersedes": "Earlier record that this replaces",
}
# Without `undisclosed`, which a form offers where the field allows it.
CHOICES = {
    "input_basis": {"user_reported": "A reported test", "illustrative": "An illustrative scenario"},
    "relationship": {
        "independent": "Independent of the vendor",
        "vendor": "The vendor itself",
        "collaborative": "Working with the vendor",
    },
    "threshold/operator": {
        ">": "Above (>)",
        ">=": "At or above (>=)",
        "<": "Below (<)",
        "<=": "At or below (<=)",
        "verdict": "The detector gives only yes or no",
    },
    "threshold/chosen_on": {
        "fixed_in_advance": "Fixed in advance",
        "separate_data": "Chosen on separate data",
        "test_set": "Chosen on the test set",
    },
    "ground_truth/basis": {
        "generation_records": "Generation records",
        "provider_statement": "The provider's statement",
    },
    "conditions/kind": {
        "none": "No transformation",
        "formatting": "Formatting",
        "copy_edit": "Copy edit",
        "shortening": "Shortening",
        "summary": "Summary",
        "paraphrase": "Paraphrase",
        "translation": "Translation",
        "other": "Other",
    },
    "conditions/texts": {
        "whole_documents": "Whole documents",
        "excerpts": "Excerpts",
        "mixed_source": "Documents of mixed source",
    },
    "conditions/unresolved/cohort": {"positive": "Watermarked examples", "control": "Controls"},
}


def path_of(pointer: str) -> str:
    return "/".join(step for step in pointer.split("/") if step and not step.isdecimal())


def label(pointer: str) -> str:
    """The label for a pointer or a path. An unknown field goes by its own name."""
    return LABELS.get(path_of(pointer), pointer.rpartition("/")[2])


def in_sentence(words: str) -> str:
    return words if words[:2].isupper() else words[:1].lower() + words[1:]


def describe(pointer: str, document: Document) -> str:
    """A field in words that need no other context: "Summarised: watermarked, but missed"."""
    match pointer.split("/")[1:]:
        case ["conditions", index, *steps] if index.isdecimal():
            name = _condition_name(document, int(index))
        case _:
            return label(pointer)
    if not steps:
        return name
    words = [label(pointer)]
    if len(steps) > 2 and steps[1].isdecimal():
        words[:0] = [label(f"conditions/{steps[0]}"), f"row {int(steps[1]) + 1}"]
    return f"{name}: {', '.join(map(in_sentence, words))}"


def describe_change(change: dict[str, Any], document: Document) -> str:
    """What one of `diff.changes` is about. `document` is the newer of the two compared."""
    pointer, before, after = change["pointer"], change["before"], change["after"]
    if isinstance(before, list) and isinstance(after, list):
        return f"{describe(pointer, document)} (order)"
    # A removed condition's position belongs to the older document.
    if path_of(pointer) == "conditions" and isinstance(condition := before or after, dict):
        name = condition.get("name") or condition.get("key", "unnamed")
        return f"Condition {'removed' if before else 'added'}: {name}"
    return describe(pointer, document)


def show(pointer: str, value: object) -> str:
    """Any value of a document as plain text, with choices by their labels."""
    path = path_of(pointer)
    match value:
        case None:
            return "Not given"
        case bool():
            return "Yes" if value else "No"
        case int() | float():
            return f"{value:,}"
        case list():
            return "\n".join(show(path, item) for item in value)
        case dict():
            return "; ".join(_labelled(f"{path}/{name}", item) for name, item in value.items())
    if value == UNDISCLOSED:
        return "Undisclosed"
    return CHOICES.get(path, {}).get(str(value), str(value))


def _labelled(path: str, value: object) -> str:
    return show(path, value) if isinstance(value, dict) else f"{label(path)}: {show(path, value)}"


def _condition_name(document: Document, index: int) -> str:
    conditions = document.get("conditions") or []
    condition = conditions[index] if index < len(conditions) else None
    return (condition or {}).get("name") or f"Condition {index + 1}"
