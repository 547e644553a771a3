"""What goes in a story: a short and a full form of each condition's result."""

from collections.abc import Iterator

from records.domain.documents import bases
from records.domain.documents.document import Condition
from records.domain.exports.formats import Export, Result
from records.domain.wording import sentences, uncounted_sentences
from records.domain.wording.sentences import closed, stated

_LONGEST_REASON = 240
# An independent test is what a reader assumes, so only the other kinds are named.
_INTERESTS = {
    "vendor": "It was the vendor’s own test.",
    "collaborative": "It was a joint test with the vendor.",
}


def findings(export: Export) -> list[dict[str, str]]:
    """`{key, short, full}` for each condition or claim, in the document's order."""
    document = export["document"]
    if not bases.is_counted(document):
        return uncounted_sentences.findings(export)
    opening, closing = " ".join(_opening(export)), list(_closing(export))
    scope, plan = sentences.scope(export), sentences.plan_followed(export)
    return [
        {
            "key": condition["key"],
            "short": " ".join(
                [opening, _counts(condition, result), *_left_out(condition), *closing]
            ),
            "full": f"{scope} {sentences.finding(document, condition, result)} {plan}".rstrip(),
        }
        for condition, result in zip(document["conditions"], export["results"], strict=True)
    ]


def _opening(export: Export) -> Iterator[str]:
    """Ends with the subject of the sentence that gives the counts."""
    document = export["document"]
    if standing := sentences.standing(export):
        yield f"This is from {standing}."
    if document["input_basis"] == bases.ILLUSTRATIVE:
        yield "In an illustrative scenario, invented and not measured, the test"
        return
    tester = closed(stated(document, "tested_by")) or "An unnamed tester"
    subject = sentences.scheme_on_model(document)
    if when := sentences.when(document, "tested_on"):
        yield f"{tester} tested {closed(subject)} {when}."
    else:
        yield f"{tester} tested {subject}."
    if document.get("relationship") in _INTERESTS:
        yield _INTERESTS[document["relationship"]]
    if "counted_by" in document:
        counter = closed(stated(document, "counted_by")) or "Someone other than the tester"
        yield f"{counter} applied the threshold and did the counting."
    if document.get("threshold", {}).get("operator") == "verdict":
        yield "By the detector’s own yes or no, the test reportedly"
    else:
        yield f"At {sentences.threshold(document) or 'an unstated threshold'}, the test reportedly"


def _counts(condition: Condition, result: Result) -> str:
    detected, flagged = result["detection_rate"], result["false_positive_rate"]
    noun = "watermarked excerpt" if condition.get("texts") == "excerpts" else "watermarked text"
    found = f"could score none of the {noun}s"
    if detected["denominator"]:
        found = f"detected {sentences.examples(detected, noun)}"
    wrong = "could score none of the controls"
    if flagged["denominator"]:
        wrong = f"wrongly flagged {sentences.examples(flagged, sentences.control_noun(condition))}"
        wrong += "" if flagged["numerator"] else ", though errors remain possible"
    return f"{found} {sentences.edit(condition)} and {wrong}."


def _left_out(condition: Condition) -> Iterator[str]:
    if unresolved := sentences.unresolved_examples(condition):
        yield f"Another {unresolved} got no result."
    if reason := sentences.subset_reason(condition, longest=_LONGEST_REASON):
        total = condition["not_run"]["positives"] + condition["not_run"]["controls"]
        yield f"It left out {sentences.some(total, 'text')} ({reason})."
    if condition.get("texts") == "mixed_source":
        yield "The texts mixed writing from more than one source."


def _closing(export: Export) -> Iterator[str]:
    if tuned := sentences.tuned_threshold(export["document"]):
        yield f"{tuned.capitalize()}."
    if plan := sentences.plan_followed(export):
        yield plan
