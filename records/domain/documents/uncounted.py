"""The items of a claim and of a plan, and what such records may and may not hold."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal, TypedDict

from pydantic import AfterValidator, PlainValidator

from records.domain.documents import bases
from records.domain.documents.declaration import About, Context, Need
from records.domain.documents.description import KIND_CHOICES, Description, Kind
from records.domain.input import scalars
from records.domain.input.fields import (
    UNDISCLOSED,
    Choice,
    Count,
    Holds,
    Key,
    Share,
    Stated,
    Text,
    described,
    refusal,
)
from records.domain.method import figures
from records.domain.problems import Problem

CALCULATE, PUBLISH = Need.CALCULATE, Need.PUBLISH


def _at_least_one(count: int) -> int:
    if not count:
        raise refusal("out_of_range", f"Give a whole number from 1 to {scalars.MAX_COUNT:,}.")
    return count


Size = Annotated[
    Count, AfterValidator(_at_least_one), described("integer", minimum=1, maximum=scalars.MAX_COUNT)
]
# Not free text: the ledger vouches for it, so it cannot be redacted.
Figure = Annotated[
    str,
    Holds.NAME,
    PlainValidator(figures.read),
    described("string", pattern=f"^{figures.FIGURE}$"),
]
Metric = Literal["detection_rate", "false_positive_rate", "precision", "accuracy", "auc", "other"]


class Claim(TypedDict, total=False):
    """One assurance, or one cell of a table, as its source gives it."""

    key: Annotated[
        Key, About("Key", CALCULATE, if_missing="Give this a key, such as c1.", widget="hidden")
    ]
    quote: Annotated[
        Stated[Text],
        About(
            "Quotation",
            PUBLISH,
            question="Their words",
            hint="Exactly as written. For a table, the labels of the cell’s row and column.",
        ),
    ]
    location: Annotated[
        Text, About("Place in the source", hint="A page, table or section.", question="Where")
    ]
    kind: Annotated[
        Context[Choice[Kind]],
        About(
            "Kind of transformation",
            PUBLISH,
            question="After what editing",
            widget="select",
            choices=KIND_CHOICES,
        ),
    ]
    metric: Annotated[
        Context[Choice[Metric]],
        About(
            "What is measured",
            CALCULATE,
            if_missing="Say what is measured. For “99.9% effective”, that is undisclosed.",
            widget="select",
            choices={
                "detection_rate": "Detection rate (TPR, recall)",
                "false_positive_rate": "False-positive rate",
                "precision": "Precision",
                "accuracy": "Accuracy",
                "auc": "Area under the curve (AUC)",
                "other": "Something else",
            },
        ),
    ]
    figure: Annotated[
        Figure, About("Figure", hint="As printed, with any trailing zeros: 98.4% or 0.060.")
    ]
    bound: Annotated[
        Choice[Literal["about", "at_least", "at_most"]],
        About(
            "Qualifier",
            hint="Unless it is stated as exact.",
            widget="select",
            choices={"about": "About", "at_least": "At least", "at_most": "At most"},
        ),
    ]
    of: Annotated[
        Size,
        About("Denominator", question="Out of", hint="Only if the source states it exactly."),
    ]
    at_false_positive_rate: Annotated[
        Share,
        About("At a false-positive rate of", hint="As a decimal: 0.01 for 1%.", widget="decimal"),
    ]


class PlannedCondition(Description, total=False):
    """One transformation that is to be tested, with the intended numbers of examples."""

    positives: Annotated[
        Size, About("Watermarked examples", CALCULATE, if_missing="Say how many are planned.")
    ]
    controls: Annotated[Size, About("Controls", CALCULATE, if_missing="Say how many are planned.")]


# The fields that belong to one basis, with what to tell someone who gives them for another.
_ONLY_FOR = {
    bases.CLAIMED: (("claimed_by", "claimed_on", "claims"), "a claim"),
    bases.PLANNED: (("due_on", "planned_conditions"), "a plan"),
}
_NOT_FOR = {
    bases.ILLUSTRATIVE: {"follows_plan": "Only a reported test can follow a plan."},
    bases.CLAIMED: {
        "conditions": "A claim has no counts. Log them as a reported test that supersedes it.",
        "independent_trials": "A claim has no counts, so it gets no intervals.",
        "prevalence": "A claim has no counts, so nothing can be projected from it.",
        "follows_plan": "Only a reported test can follow a plan.",
    },
    bases.PLANNED: {
        "conditions": "A plan has no counts. Log them as a reported test that follows it.",
        "tested_on": "A plan has no test date. Say when its results are due.",
        "follows_plan": "Only a reported test can follow a plan.",
    },
}


def contradictions(document: Mapping[str, Any]) -> Iterator[Problem]:
    # None is a basis that was refused, so there is no telling what belongs.
    if (basis := document.get("input_basis", "")) is None:
        return
    refused = _NOT_FOR.get(basis, {}) | {
        name: f"Only {noun} has this. Leave it out, or set input_basis to {owner}."
        for owner, (names, noun) in _ONLY_FOR.items()
        if owner != basis
        for name in names
    }
    for name, detail in refused.items():
        if document.get(name):
            yield Problem(f"/{name}", "invalid", detail)
    if basis == bases.PLANNED:
        for name, value in (document.get("threshold") or {}).items():
            if value == UNDISCLOSED or (name, value) == ("chosen_on", "test_set"):
                detail = "A plan fixes its threshold in the open, before the test is run."
                yield Problem(f"/threshold/{name}", "invalid", detail)
