"""Words that can be quoted alone, because each claim carries its scope and its denominators."""

import calendar
import re
import unicodedata
from collections.abc import Iterator, Mapping
from typing import Any

from records.domain.documents.context import COMPARING_OPERATORS
from records.domain.documents.document import Condition, Document
from records.domain.exports.formats import Export, PairedResult, Rate, Result
from records.domain.input.fields import UNDISCLOSED
from records.domain.method import plans
from records.domain.method.metrics import paired_cohort, unresolved_total
from records.domain.wording.formatting import count, percent

# A field can hold 2,000 characters. The record has the rest.
_LONGEST = 120
_TESTS = {
    "independent": "an independent test",
    "vendor": "a vendor’s own test",
    "collaborative": "a joint test with the vendor",
}
_TEXTS = {
    "excerpts": "the texts were excerpts",
    "mixed_source": "the texts mixed writing from more than one source",
}
_DIRECTIONAL = {"R", "AL", "AN", "LRE", "LRO", "RLE", "RLO", "PDF"}


def scope(export: Export) -> str:
    """How each of a record's sentences begins: whose test, of what, with which detector."""
    document = export["document"]
    record = f"{standing(export)} of " if standing(export) else ""
    if document["input_basis"] == "illustrative":
        return f"In {record}an illustrative scenario, invented and not measured, the test"
    tester, day = stated(document, "tested_by"), when(document, "tested_on")
    test = _TESTS.get(document.get("relationship", ""), "a test")
    run = f" by {tester}" if tester else ""
    run += f" {day}" if day else ""
    run = f" run{run}," if run else ""
    if "counted_by" in document:
        # The counts and the threshold are then not the tester's, so the sentence opens with whose.
        counter = stated(document, "counted_by") or "someone other than the tester"
        test = f"counts by {counter}, who applied the threshold to scores from {test}"
    return f"According to {record}{test} of {_subject(document)},{run} {_detector(document)}"


def introduction(export: Export) -> str:
    """The scope, stated once above a table or chart."""
    return f"{scope(export)} gave these results. {plan_followed(export)}".rstrip()


def standing(export: Export) -> str:
    """Why the export should no longer be relied on, if that is so.

    A page that shows an old edition adds `latest_edition`, which the stored export cannot know.
    """
    if export["status"] == "withdrawn":
        return "a withdrawn record"
    if export.get("latest_edition", export["edition"]) != export["edition"]:
        return "an out-of-date record"
    return "a superseded record" if export["superseded_by"] else ""


def finding(document: Document, condition: Condition, result: Result) -> str:
    """How the sentence for one condition ends."""
    found = f"{_detection(condition, result)} and {_false_positives(condition, result)}"
    return "; ".join([found, *_qualifications(document, condition, result)]) + "."


def plan_followed(export: Export) -> str:
    """A sentence on the plan that a test follows. Empty if it follows none."""
    if not (plan := export.get("plan")):
        return ""
    day = plans.published_on(plan)
    number = len(plan["departures"])
    departures = some(number, "departure") if number else "no departures"
    if any(each["code"] == "tested_before_plan" for each in export["cautions"]):
        return f"Its plan was published after the test, on {date_in_words(day)} ({departures})."
    return f"It follows a plan published on {date_in_words(day)}, with {departures}."


def closed(name: str) -> str:
    """A name such as "A lab, in Leeds" needs a second comma before the sentence goes on."""
    return f"{name}," if ", " in name else name


def scheme_on_model(document: Document) -> str:
    scheme, model = (stated(document, "generator", name) for name in ("scheme", "model"))
    return f"{scheme or 'an unnamed watermark'} on {model or 'an unnamed model'}"


def when(document: Document, field: str) -> str:
    """A date with its preposition, as "on 2 January 2027" or "in 2026". Empty if unknown."""
    day = stated(document, field)
    return day and f"{'on' if day.count('-') == 2 else 'in'} {date_in_words(day)}"


def threshold(document: Document) -> str:
    """As "z-score > 3". Empty unless the document states a comparison."""
    operator, value = (stated(document, "threshold", each) for each in ("operator", "value"))
    if operator not in COMPARING_OPERATORS or not value:
        return ""
    return f"{stated(document, 'threshold', 'statistic') or 'score'} {operator} {value}"


def tuned_threshold(document: Document) -> str:
    """A clause that admits a threshold chosen on the test set. Empty for any other."""
    rule = document.get("threshold", {})
    if rule.get("chosen_on") != "test_set":
        return ""
    chosen = "the threshold was chosen on these same texts"
    if isinstance(target := rule.get("target_false_positive_rate"), int | float):
        share = prevalence_in_words(target)
        chosen += f" for a false-positive rate of {share}, which was set, not measured"
    return chosen


def edit(condition: Condition) -> str:
    name = stated(condition, "name")
    if condition.get("kind") == "none":
        # A name such as "Long texts" is part of the scope, and tells two baselines apart.
        return "with no editing" + (f" (“{name}”)" if name.lower() not in ("", "unedited") else "")
    if not name:
        return "in an unnamed condition"
    return f"{'after the edit' if states_an_edit(condition) else 'in the condition'} “{name}”"


def control_noun(condition: Condition) -> str:
    unedited = controls_unedited(condition) and states_an_edit(condition)
    return "unedited control" if unedited else "control"


def examples(rate: Rate, noun: str) -> str:
    return f"{count(rate['numerator'])} of {some(rate['denominator'], noun)}"


def name_of(condition: Mapping[str, Any]) -> str:
    """In the calculator a condition may have only the key that the form gave it."""
    return str(condition.get("name") or re.sub(r"^c(\d+)$", r"Condition \1", condition["key"]))


def fraction(rate: Rate) -> str:
    return f"{count(rate['numerator'])} of {count(rate['denominator'])}"


def span(ends: list[float]) -> str:
    return f"{percent(ends[0])} to {percent(ends[1])}"


def prevalence_in_words(prevalence: float) -> str:
    """A prevalence is chosen, not measured, so it is never rounded."""
    return f"{100 * prevalence:.12g}%"


def date_in_words(day: str) -> str:
    """A day, month or year, with no more precision than it was given in."""
    parts = re.fullmatch(r"(\d{4})-(\d\d)(?:-(\d\d))?", day)
    if not parts:
        return day
    month = f"{calendar.month_name[int(parts[2])]} {parts[1]}"
    return f"{int(parts[3])} {month}" if parts[3] else month


def subset_reason(condition: Condition, *, longest: int | None = None) -> str:
    """Why examples were left out, by default in full. Empty if none were."""
    not_run = condition.get("not_run", {})
    if not (not_run.get("positives") or not_run.get("controls")):
        return ""
    reason = not_run.get("reason", UNDISCLOSED)
    if reason == UNDISCLOSED:
        return "no reason was given"
    return _inline(_shortened(reason.rstrip("."), longest))


def partly_paired(condition: Condition) -> str:
    """How few of the texts a before and after covers. Empty if it covers them all."""
    size, _ = paired_cohort(condition)
    scored = condition["counts"]["tp"] + condition["counts"]["fn"]
    if size == scored:
        return ""
    return f"only {count(size)} of the {count(scored)} scored watermarked texts"


def states_an_edit(condition: Condition) -> bool:
    """Only `kind` says so. A name such as "As claimed" or "Unedited" proves nothing."""
    return condition.get("kind", UNDISCLOSED) not in ("none", UNDISCLOSED)


def controls_unedited(condition: Condition) -> bool:
    return condition.get("controls_transformed") is False and condition.get("kind") != "none"


def unresolved_examples(condition: Condition) -> str:
    cohorts = (("positive", "watermarked text"), ("control", "control"))
    totals = ((unresolved_total(condition, cohort), noun) for cohort, noun in cohorts)
    return " and ".join(some(total, noun) for total, noun in totals if total)


def _subject(document: Document) -> str:
    texts = [stated(document, "population", name) for name in ("domain", "language")]
    return (
        f"{scheme_on_model(document)} ({'; '.join(filter(None, texts)) or 'texts not described'})"
    )


def _detector(document: Document) -> str:
    name, version = (stated(document, "detector", each) for each in ("implementation", "version"))
    detector = f"{name} {version}".strip() if name else "an unnamed detector"
    if stated(document, "threshold", "operator") == "verdict":
        return f"{detector} (by its own yes or no)"
    return f"{detector} ({threshold(document) or 'threshold not stated'})"


def _detection(condition: Condition, result: Result) -> str:
    rate = result["detection_rate"]
    if not rate["denominator"]:
        return f"could score none of the watermarked texts {edit(condition)}"
    return f"detected {_share(rate, 'watermarked text')} {edit(condition)}"


def _false_positives(condition: Condition, result: Result) -> str:
    rate = result["false_positive_rate"]
    if not rate["denominator"]:
        return "could score none of the controls"
    caution = "" if rate["numerator"] else ", which does not show a rate of zero"
    return f"wrongly flagged {_share(rate, control_noun(condition), caution)}"


def _qualifications(document: Document, condition: Condition, result: Result) -> Iterator[str]:
    if result["paired"]:
        yield _pairing(condition, result["paired"])
    if unresolved := unresolved_examples(condition):
        yield f"in all, {unresolved} got no result and the rates leave them out"
    if reason := subset_reason(condition):
        yield f"this was a subset of the texts ({reason})"
    if condition.get("texts") in _TEXTS:
        yield _TEXTS[condition["texts"]]
    if tuned := tuned_threshold(document):
        yield tuned


def _pairing(condition: Condition, paired: PairedResult) -> str:
    retention = paired["retention"]
    if retention and retention["denominator"]:
        kept = f"{fraction(retention)} ({percent(retention['value'])})"
        earlier = "before the edit" if states_an_edit(condition) else "in an earlier scoring"
        clause = f"of the texts it had detected {earlier}, it detected {kept} afterwards"
    else:
        size, after = paired_cohort(condition)
        before = count(condition["paired"]["detected_before"])
        clause = f"among {some(size, 'paired text')}, detections went from {before} to {after:,}"
    if lost := condition["paired"].get("now_unresolved"):
        clause += f", not counting {count(lost)} more that could no longer be scored"
    if covered := partly_paired(condition):
        clause += f", in a comparison that covers {covered}"
    return clause


def _share(rate: Rate, noun: str, caution: str = "") -> str:
    interval = f"; 95% interval {span(rate['interval'])}" if rate["interval"] else ""
    return f"{examples(rate, noun)} ({percent(rate['value'])}{caution}{interval})"


def some(number: int, noun: str) -> str:
    return f"{count(number)} {noun}{'' if number == 1 else 's'}"


def stated(values: Mapping[str, Any], *path: str) -> str:
    """A value as it can stand in a sentence. Empty if it is absent or undisclosed."""
    for group in path[:-1]:
        values = values.get(group, {})
    text = str(values.get(path[-1], UNDISCLOSED))
    if text == UNDISCLOSED:
        return ""
    return _inline(_shortened(text, _LONGEST))


def _shortened(text: str, longest: int | None) -> str:
    return (
        text if longest is None or len(text) <= longest else text[:longest].rsplit(" ", 1)[0] + "…"
    )


def _inline(text: str) -> str:
    """On one line, and isolated if it could reverse the order of the numbers around it."""
    text = " ".join(re.sub("[\u2066-\u2069]", "", text).split())
    if text.isascii() or _DIRECTIONAL.isdisjoint(map(unicodedata.bidirectional, text)):
        return text
    return f"\u2068{text}\u2069"
