"""What is counted in a condition."""

from typing import Annotated, Literal, TypedDict

from records.domain.documents.declaration import About, Context, Need
from records.domain.input.fields import Address, Assertion, Choice, Count, Digest, Key, Length, Text

CALCULATE, PUBLISH = Need.CALCULATE, Need.PUBLISH
CountName = Literal["tp", "fn", "fp", "tn"]
COHORT_COUNTS: dict[str, tuple[CountName, CountName]] = {
    "positive": ("tp", "fn"),
    "control": ("fp", "tn"),
}
COUNTS: tuple[CountName, ...] = ("tp", "fn", "fp", "tn")
QUARTILES: tuple[Literal["min", "q1", "median", "q3", "max"], ...] = (
    "min",
    "q1",
    "median",
    "q3",
    "max",
)

_TOGETHER = "Give the number paired and the number of them detected after together, or neither."


class Counts(TypedDict, total=False):
    """Examples that got a yes or no."""

    tp: Annotated[Count, About("Watermarked, and detected", CALCULATE)]
    fn: Annotated[Count, About("Watermarked, but missed", CALCULATE)]
    fp: Annotated[Count, About("Not watermarked, but flagged", CALCULATE)]
    tn: Annotated[Count, About("Not watermarked, and not flagged", CALCULATE)]


class Unresolved(TypedDict, total=False):
    """Examples that got no yes or no. They are never part of the counts."""

    cohort: Annotated[
        Choice[Literal["positive", "control"]],
        About(
            "Which examples",
            CALCULATE,
            if_missing="Say whether these examples are positives or controls.",
            widget="select",
            choices={"positive": "Watermarked examples", "control": "Controls"},
        ),
    ]
    count: Annotated[Count, About("How many", CALCULATE)]
    reason: Annotated[Context[Text], About("Why they got no result", PUBLISH)]


class NotRun(TypedDict, total=False):
    """Baseline examples that were left out of this condition."""

    positives: Annotated[Count, About("Watermarked examples not run", CALCULATE)]
    controls: Annotated[Count, About("Controls not run", CALCULATE)]
    reason: Annotated[
        Context[Text],
        About(
            "Why examples were not run",
            PUBLISH,
            when=lambda not_run: not_run.get("positives") or not_run.get("controls"),
            hint="For example: Only texts of 60 tokens or more were used.",
        ),
    ]


class Paired(TypedDict, total=False):
    """The positives that got a yes or no both before and after the transformation."""

    baseline: Annotated[
        Key,
        About(
            "Baseline condition",
            question="Which condition is “before”?",
            hint="Leave this blank if you have only the number detected before.",
            widget="select",
        ),
    ]
    same_examples: Annotated[
        Assertion,
        About(
            "Same examples, detector, key and threshold",
            CALCULATE,
            if_missing="Pairing needs you to confirm that the same examples, detector, key "
            "and threshold were used before and after.",
            question="The same examples, detector, key and threshold were used before and after",
            hint="Nothing can check this, so the record gives it on the evaluator’s word.",
            widget="tick",
        ),
    ]
    now_unresolved: Annotated[
        Count,
        About(
            "Detected before, but unresolved after",
            question="How many earlier detections can no longer be scored?",
            hint="List them under “Examples that got no yes or no” too. Leave this blank "
            "only if there were none.",
        ),
    ]
    detected_before: Annotated[
        Count,
        About(
            "Detected before",
            CALCULATE,
            question="How many examples were detected before?",
            hint="Count only watermarked examples that got a yes or no both times, so leave "
            "out any that can no longer be scored.",
        ),
    ]
    detected_both: Annotated[
        Count,
        About(
            "Detected both before and after",
            question="How many of those were detected again afterwards?",
            hint="This takes matching the examples one by one. Without it the record gives "
            "the change in rate, but not how many detections were retained.",
        ),
    ]
    size: Annotated[
        Count,
        About(
            "Number of examples paired",
            CALCULATE,
            when=lambda paired: "detected_after" in paired,
            if_missing=_TOGETHER,
            question="How many got a yes or no both times?",
        ),
    ]
    detected_after: Annotated[
        Count,
        About(
            "Paired examples detected after",
            CALCULATE,
            when=lambda paired: "size" in paired,
            if_missing=_TOGETHER,
            question="How many of those were detected afterwards?",
        ),
    ]


class TokenLengths(TypedDict, total=False):
    min: Annotated[
        Length, About("Shortest length", CALCULATE, question="Shortest", widget="decimal")
    ]
    q1: Annotated[
        Length,
        About("Lower quartile of length", CALCULATE, question="Lower quartile", widget="decimal"),
    ]
    median: Annotated[
        Length, About("Median length", CALCULATE, question="Median", widget="decimal")
    ]
    q3: Annotated[
        Length,
        About("Upper quartile of length", CALCULATE, question="Upper quartile", widget="decimal"),
    ]
    max: Annotated[Length, About("Longest length", CALCULATE, question="Longest", widget="decimal")]


class LengthBand(TypedDict, total=False):
    """The counts among texts of `min` to `max` tokens. The last band may have no `max`."""

    min: Annotated[Count, About("Fewest tokens", CALCULATE, if_missing="Fill this in.")]
    max: Annotated[Count, About("Most tokens")]
    tp: Annotated[Count, About("Watermarked, and detected", CALCULATE, question="Detected")]
    fn: Annotated[Count, About("Watermarked, but missed", CALCULATE, question="Missed")]
    fp: Annotated[
        Count, About("Not watermarked, but flagged", CALCULATE, question="Controls flagged")
    ]
    tn: Annotated[
        Count, About("Not watermarked, and not flagged", CALCULATE, question="Controls not flagged")
    ]


class ControlKind(TypedDict, total=False):
    name: Annotated[Text, About("Kind of control", CALCULATE)]
    fp: Annotated[Count, About("Not watermarked, but flagged", CALCULATE, question="Flagged")]
    tn: Annotated[
        Count, About("Not watermarked, and not flagged", CALCULATE, question="Not flagged")
    ]


class Evidence(TypedDict, total=False):
    """A file that the counts were tallied from."""

    name: Annotated[Text, About("File name", CALCULATE, widget="hidden")]
    sha256: Annotated[Digest, About("SHA-256 digest", CALCULATE, widget="hidden")]
    rows: Annotated[Count, About("Rows", CALCULATE, if_missing="Fill this in.", widget="hidden")]
    url: Annotated[
        Address, About("Address of the file", hint="Where readers can download it.", since="1.1.0")
    ]
