"""The document's fields. Each may be absent, as in a draft; `consistency` says how they agree."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

import pydantic
from typing_extensions import TypedDict

from records.domain.context import Detector, Generator, GroundTruth, Population, Threshold
from records.domain.counts import (
    ControlKind,
    Counts,
    Evidence,
    LengthBand,
    NotRun,
    Paired,
    TokenLengths,
    Unresolved,
)
from records.domain.declaration import About, Context, ContextGroup, Field, Item, Items, Need
from records.domain.fields import (
    Address,
    Choice,
    Flag,
    Key,
    PastDate,
    Prevalence,
    RecordId,
    Slug,
    Stated,
    Text,
    Title,
    described,
)

CALCULATE, PUBLISH = Need.CALCULATE, Need.PUBLISH
MAX_CONDITIONS = 200

Kind = Literal[
    "none", "formatting", "copy_edit", "shortening", "summary", "paraphrase", "translation", "other"
]


def _is_reported(document: Mapping[str, Any]) -> bool:
    return document.get("input_basis") == "user_reported"


class Description(TypedDict, total=False):
    """What was done to the texts. A copy or a new tally of a condition keeps this."""

    key: Annotated[
        Key,
        About(
            "Key", CALCULATE, if_missing="Give this condition a key, such as c1.", widget="hidden"
        ),
    ]
    name: Annotated[
        Stated[Text],
        About(
            "Name",
            PUBLISH,
            if_missing="Give this condition a name.",
            hint="What readers will see. For example: Shortened to an alert.",
        ),
    ]
    kind: Annotated[
        Context[Choice[Kind]],
        About(
            "Kind of transformation",
            PUBLISH,
            hint="Readers filter the register by this.",
            widget="select",
            choices={
                "none": "No transformation",
                "formatting": "Formatting",
                "copy_edit": "Copy edit",
                "shortening": "Shortening",
                "summary": "Summary",
                "paraphrase": "Paraphrase",
                "translation": "Translation",
                "other": "Other",
            },
        ),
    ]
    operation: Annotated[
        Context[Text],
        About(
            "What was done to the texts",
            PUBLISH,
            hint="Enough for someone to repeat it. For example: Kept the first sentence. For "
            "unedited texts, write None.",
            widget="long",
        ),
    ]
    software: Annotated[
        Context[Text],
        About(
            "Software used",
            PUBLISH,
            when=lambda condition: condition.get("kind") != "none",
            hint="With its version, since tools rewrite differently. For example: t5-small, "
            "greedy decoding. Not needed where there was no transformation.",
        ),
    ]
    texts: Annotated[
        Context[Choice[Literal["whole_documents", "excerpts", "mixed_source"]]],
        About(
            "Texts scored",
            PUBLISH,
            hint="An excerpt, or a mix with other writing, holds less signal.",
            choices={
                "whole_documents": "Whole documents",
                "excerpts": "Excerpts",
                "mixed_source": "Documents of mixed source",
            },
        ),
    ]
    controls_transformed: Annotated[
        Context[Flag],
        About(
            "Controls transformed too",
            PUBLISH,
            question="Did the controls go through the same transformation?",
            hint="If not, the false-positive rate describes texts that did not go through this.",
        ),
    ]


class Condition(Description, total=False):
    """One transformation, with its own counts."""

    counts: Annotated[Counts, About("Counts", CALCULATE)]
    unresolved: Annotated[Items[Unresolved], About("Unresolved examples")]
    not_run: Annotated[NotRun, About("Examples not run")]
    paired: Annotated[Paired, About("Before and after")]
    token_lengths: Annotated[TokenLengths, About("Lengths in tokens")]
    length_bands: Annotated[Items[LengthBand], About("Counts by length")]
    control_kinds: Annotated[Items[ControlKind], About("Counts by kind of control")]
    evidence: Annotated[Items[Evidence], About("Result files")]


Conditions = Annotated[list[Item[Condition]], pydantic.Field(max_length=MAX_CONDITIONS)]


@pydantic.with_config(extra="forbid")
class Document(TypedDict, total=False):
    """One evaluation of a text watermark. A draft may lack any field."""

    title: Annotated[
        Stated[Title],
        About(
            "Title",
            PUBLISH,
            if_missing="Give the record a title.",
            hint="Say what was tested. For example: KGW watermark on distilgpt2 through six edits.",
        ),
    ]
    summary: Annotated[
        Text, About("Summary", hint="A sentence or two to stand under the title.", widget="long")
    ]
    input_basis: Annotated[
        Choice[Literal["user_reported", "illustrative"]],
        About(
            "Where the counts come from",
            CALCULATE,
            if_missing="Say whether these counts are from a reported test or are illustrative.",
            hint="A scenario is marked as illustrative wherever its numbers appear.",
            choices={
                "user_reported": "A reported test",
                "illustrative": "An illustrative scenario",
            },
        ),
    ]
    tested_on: Annotated[
        Context[PastDate],
        About(
            "Date of the test",
            PUBLISH,
            when=_is_reported,
            hint="Watermarks change, so results age. Give the day, month or year: "
            "2026-11-02, 2026-11 or 2026. A scenario has no date.",
        ),
    ]
    tested_by: Annotated[
        Context[Text],
        About(
            "Who ran the test",
            PUBLISH,
            when=_is_reported,
            hint="A person or organisation. For example: Our data desk.",
        ),
    ]
    counted_by: Annotated[
        Text,
        About(
            "Who applied the threshold and counted",
            hint="Only where that was not the tester: for example, if you counted their scores "
            "at a threshold of your own.",
            since="1.1.0",
        ),
    ]
    relationship: Annotated[
        Context[Choice[Literal["independent", "vendor", "collaborative"]]],
        About(
            "Tester's relationship to the vendor",
            PUBLISH,
            when=_is_reported,
            hint="Readers weigh a vendor’s own test differently.",
            choices={
                "independent": "Independent of the vendor",
                "vendor": "The vendor itself",
                "collaborative": "Working with the vendor",
            },
        ),
    ]
    reported_in: Annotated[
        Address,
        About(
            "Where it was reported",
            hint="The address of the paper or post, starting with https://.",
        ),
    ]
    generator: Annotated[ContextGroup[Generator], About("Generator", PUBLISH)]
    detector: Annotated[ContextGroup[Detector], About("Detector", PUBLISH)]
    threshold: Annotated[ContextGroup[Threshold], About("Threshold", PUBLISH)]
    population: Annotated[ContextGroup[Population], About("Texts", PUBLISH)]
    ground_truth: Annotated[ContextGroup[GroundTruth], About("Ground truth", PUBLISH)]
    independent_trials: Annotated[
        Flag,
        described("boolean", default=False),
        About(
            "Independent, representative trials asserted",
            question="The evaluator asserts that the examples are independent and representative",
            hint="This adds 95% intervals. Leave it unticked if texts share prompts or were "
            "hand-picked.",
            widget="tick",
        ),
    ]
    prevalence: Annotated[
        Prevalence,
        About(
            "Hypothetical prevalence",
            hint="Suppose that this share of all texts were watermarked: how often would a "
            "flag be right? Give a decimal: 0.01 for 1%.",
        ),
    ]
    conditions: Annotated[
        Conditions,
        About("Conditions", CALCULATE, if_missing="Add at least one condition, with its counts."),
    ]
    sources: Annotated[Items[Slug], About("Sources", widget="tick")]
    limits: Annotated[Items[Text], About("Limits", question="Limit", widget="long")]
    supersedes: Annotated[
        RecordId,
        About(
            "Earlier record that this replaces",
            hint="For a rerun: the id at the end of the earlier record’s address. Each will "
            "link to the other.",
        ),
    ]


DOCUMENT = Field.of(Document)
FIELDS = {field.path: field for field in DOCUMENT.walk()}
# Each group of context, with the fields that it always needs.
CONTEXT_GROUPS = {
    group.name: [field.name for field in group.parts if field.is_always_needed]
    for group in DOCUMENT.parts
    if group.parts and not group.is_list
}
DESCRIPTION = tuple(name for name in Description.__annotations__ if name not in ("key", "name"))


def version_of(document: Mapping[str, Any]) -> str:
    """The earliest version of the export that has every field of this document."""
    return max(
        (
            field.about.since
            for group, _, values in DOCUMENT.groups(document)
            for field in group.parts
            if field.name in values
        ),
        default=DOCUMENT.about.since,
    )


def entries(parent: dict[str, Any], name: str) -> list[tuple[int, dict[str, Any]]]:
    """The usable items of one of the document's lists, with their places in it."""
    return [(index, item) for index, item in enumerate(parent.get(name) or ()) if item]
