"""How the form asks for each field of a document. The keys are paths, as in `domain.labels`."""

from dataclasses import dataclass
from typing import Literal

from records.domain.document import COUNTS, QUARTILES

Widget = Literal["text", "long", "word", "count", "decimal", "radios", "select", "tick", "hidden"]

LISTS = (
    "conditions",
    "conditions/unresolved",
    "conditions/length_bands",
    "conditions/control_kinds",
    "conditions/evidence",
    "limits",
    "sources",
)


@dataclass(frozen=True, slots=True)
class Question:
    widget: Widget
    hint: str = ""
    # Where the field's own label would not do as a question.
    label: str = ""
    optional: bool = False
    # Whether "Undisclosed" is among the choices. In a text box the word is typed.
    undisclosed: bool = False


_CONDITION = {
    "key": Question("hidden"),
    "name": Question("text", "What readers will see. For example: Shortened to an alert."),
    "kind": Question("select", "Readers filter the register by this.", undisclosed=True),
    "operation": Question(
        "long",
        "Enough for someone to repeat it. For example: Kept the first sentence. "
        "For unedited texts, write None.",
    ),
    "software": Question(
        "text",
        "With its version, since tools rewrite differently. For example: t5-small, greedy "
        "decoding. Not needed where there was no transformation.",
    ),
    "texts": Question(
        "radios", "An excerpt, or a mix with other writing, holds less signal.", undisclosed=True
    ),
    "controls_transformed": Question(
        "radios",
        "If not, the false-positive rate describes texts that did not go through this.",
        label="Did the controls go through the same transformation?",
        undisclosed=True,
    ),
    **{f"counts/{name}": Question("count") for name in COUNTS},
    "unresolved/cohort": Question("select"),
    "unresolved/count": Question("count"),
    "unresolved/reason": Question("text"),
    "not_run/positives": Question("count"),
    "not_run/controls": Question("count"),
    "not_run/reason": Question("text", "For example: Only texts of 60 tokens or more were used."),
    "paired/baseline": Question(
        "select",
        "Leave this blank if you have only the number detected before.",
        label="Which condition is “before”?",
        optional=True,
    ),
    "paired/same_examples": Question(
        "tick",
        "Nothing can check this, so the record gives it on the evaluator’s word.",
        label="The same examples, detector, key and threshold were used before and after",
    ),
    "paired/now_unresolved": Question(
        "count",
        "List them under “Examples that got no yes or no” too. Leave this blank only if there "
        "were none.",
        label="How many earlier detections can no longer be scored?",
    ),
    "paired/detected_before": Question(
        "count",
        "Count only watermarked examples that got a yes or no both times, so leave out any that "
        "can no longer be scored.",
        label="How many examples were detected before?",
    ),
    "paired/detected_both": Question(
        "count",
        "This takes matching the examples one by one. Without it the record gives the change in "
        "rate, but not how many detections were retained.",
        label="How many of those were detected again afterwards?",
        optional=True,
    ),
    "paired/size": Question("count", label="How many got a yes or no both times?"),
    "paired/detected_after": Question("count", label="How many of those were detected afterwards?"),
    **{
        f"token_lengths/{name}": Question("decimal", label=label)
        for name, label in zip(
            QUARTILES,
            ("Shortest", "Lower quartile", "Median", "Upper quartile", "Longest"),
            strict=True,
        )
    },
    "length_bands/min": Question("count"),
    "length_bands/max": Question("count"),
    "length_bands/tp": Question("count", label="Detected"),
    "length_bands/fn": Question("count", label="Missed"),
    "length_bands/fp": Question("count", label="Controls flagged"),
    "length_bands/tn": Question("count", label="Controls not flagged"),
    "control_kinds/name": Question("text"),
    "control_kinds/fp": Question("count", label="Flagged"),
    "control_kinds/tn": Question("count", label="Not flagged"),
    **{f"evidence/{name}": Question("hidden") for name in ("name", "sha256", "rows")},
}

QUESTIONS = {
    "title": Question(
        "text", "Say what was tested. For example: KGW watermark on distilgpt2 through six edits."
    ),
    "summary": Question("long", "A sentence or two to stand under the title.", optional=True),
    "input_basis": Question(
        "radios", "A scenario is marked as illustrative wherever its numbers appear."
    ),
    "tested_on": Question(
        "word",
        "Watermarks change, so results age. Give the day, month or year: 2026-11-02, 2026-11 or "
        "2026. A scenario has no date.",
    ),
    "tested_by": Question("text", "A person or organisation. For example: Our data desk."),
    "relationship": Question(
        "radios", "Readers weigh a vendor’s own test differently.", undisclosed=True
    ),
    "reported_in": Question(
        "text", "The address of the paper or post, starting with https://.", optional=True
    ),
    "generator/model": Question(
        "text", "A result holds for one model. For example: distilgpt2, revision 2290a62."
    ),
    "generator/scheme": Question(
        "text", "Readers filter the register by this. For example: KGW green list."
    ),
    "generator/configuration": Question(
        "long",
        "Strength and sampling settings change how much signal a text holds. For example: "
        "Green-list ratio 0.25, bias 2.0, temperature 1.0. Leave out any key.",
    ),
    "generator/key_alias": Question(
        "text", "A name that tells keys apart, never the key itself. For example: eval-key-A."
    ),
    "detector/implementation": Question(
        "text",
        "Two detectors for one scheme can disagree. For example: transformers WatermarkDetector.",
    ),
    "detector/version": Question(
        "text", "A release or commit, so that the test can be repeated. For example: 5.27.1."
    ),
    "detector/tokenizer": Question(
        "text", "The wrong tokenizer hides a watermark. For example: GPT-2 BPE."
    ),
    "detector/configuration": Question(
        "long", "Settings that change the score. For example: Repeated n-grams ignored."
    ),
    "threshold/statistic": Question("text", "What the detector measures. For example: z-score."),
    "threshold/operator": Question(
        "radios", "Where a score must lie for a text to count as detected.", undisclosed=True
    ),
    "threshold/value": Question(
        "word",
        "Unrounded, since moving it changes every count. For example: 4. Leave it blank for a "
        "yes-or-no detector.",
    ),
    "threshold/chosen_on": Question(
        "radios", "One chosen on the test set flatters the result.", undisclosed=True
    ),
    "threshold/material": Question(
        "long",
        "A threshold set on other kinds of text may not suit these. For example: 200 separate "
        "unwatermarked articles.",
    ),
    "threshold/target_false_positive_rate": Question(
        "word", "What the threshold was meant to give, as a decimal: 0.01 for 1%.", optional=True
    ),
    "population/domain": Question(
        "text", "Formulaic writing holds less signal. For example: Local news reports."
    ),
    "population/language": Question(
        "text", "A result may not carry over to another language. For example: English."
    ),
    "population/lengths": Question(
        "text", "Short texts are harder to detect. For example: 50 to 400 tokens."
    ),
    "population/sampling": Question(
        "long", "This shows what the sample can stand for. For example: Prompts drawn at random."
    ),
    "population/exclusions": Question(
        "long", "Dropping hard cases raises the rates. For example: Empty outputs, or None."
    ),
    "ground_truth/basis": Question(
        "radios",
        "A detector’s own output cannot be the truth that it is tested against.",
        undisclosed=True,
    ),
    "ground_truth/positives": Question(
        "long",
        "A miss counts only if the watermark was there. For example: The generation log shows "
        "that it was on.",
    ),
    "ground_truth/controls": Question(
        "long",
        "The false-positive rate applies only to texts like these. For example: Articles from "
        "our 2019 archive, which predates the model.",
    ),
    "independent_trials": Question(
        "tick",
        "This adds 95% intervals. Leave it unticked if texts share prompts or were hand-picked.",
        label="The evaluator asserts that the examples are independent and representative",
    ),
    "prevalence": Question(
        "word",
        "Suppose that this share of all texts were watermarked: how often would a flag be right? "
        "Give a decimal: 0.01 for 1%.",
        optional=True,
    ),
    **{f"conditions/{path}": question for path, question in _CONDITION.items()},
    "sources": Question("tick"),
    "limits": Question("long", label="Limit"),
    "supersedes": Question(
        "word",
        "For a rerun: the id at the end of the earlier record’s address. Each will link to the "
        "other.",
        optional=True,
    ),
}
