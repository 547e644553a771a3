"""The document's fields. Each may be absent, as in a draft; `consistency` says how they agree."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, TypedDict, TypeVar, cast

import pydantic

from records.domain.documents.bases import (
    CLAIMED,
    PLANNED,
    REPORTED,
    Basis,
    is_claim,
    is_counted,
    is_plan,
)
from records.domain.documents.context import Detector, Generator, GroundTruth, Population, Threshold
from records.domain.documents.counts import (
    ControlKind,
    Counts,
    Evidence,
    LengthBand,
    NotRun,
    Paired,
    TokenLengths,
    Unresolved,
)
from records.domain.documents.declaration import (
    About,
    Context,
    ContextGroup,
    Field,
    Item,
    Items,
    Need,
)
from records.domain.documents.description import Description
from records.domain.documents.uncounted import Claim, PlannedCondition
from records.domain.input.fields import (
    Address,
    Choice,
    Date,
    Flag,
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


T = TypeVar("T")


def _was_run(document: Mapping[str, Any]) -> bool:
    return document.get("input_basis") in (REPORTED, CLAIMED)


def _has_tester(document: Mapping[str, Any]) -> bool:
    return document.get("input_basis") in (REPORTED, CLAIMED, PLANNED)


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


KeyedItems = Annotated[list[Item[T]], pydantic.Field(max_length=MAX_CONDITIONS)]


@pydantic.with_config(extra="forbid")
class Document(TypedDict, total=False):
    """One evaluation of a text watermark. A draft may lack any field."""

    title: Annotated[
        Stated[Title],
        About(
            "Title",
            PUBLISH,
            if_missing="Give the record a title.",
            hint="Name the test. For example: KGW watermark on distilgpt2 through six edits.",
        ),
    ]
    summary: Annotated[
        Text, About("Summary", hint="A sentence or two to stand under the title.", widget="long")
    ]
    input_basis: Annotated[
        Choice[Basis],
        About(
            "Where the counts come from",
            CALCULATE,
            if_missing="Say whether these counts are from a reported test or are illustrative.",
            hint="A scenario is marked as illustrative wherever its numbers appear.",
            choices={
                "user_reported": "A reported test",
                "illustrative": "An illustrative scenario",
                "claimed": "A claim without counts",
                "planned": "A plan for a test",
            },
        ),
    ]
    claimed_by: Annotated[
        Stated[Text],
        About(
            "Who makes the claim",
            PUBLISH,
            when=is_claim,
            hint="A company, a project or a paper’s authors.",
            since="1.1.0",
        ),
    ]
    claimed_on: Annotated[
        Context[PastDate],
        About(
            "Date of the claim",
            PUBLISH,
            when=is_claim,
            hint="The day, month or year: 2026-11-02, 2026-11 or 2026.",
            since="1.1.0",
        ),
    ]
    due_on: Annotated[
        Date,
        About(
            "When results are due",
            PUBLISH,
            when=is_plan,
            hint="The day, month or year: 2027-06-30, 2027-06 or 2027. After that, a plan with "
            "no result is shown as overdue.",
            since="1.1.0",
        ),
    ]
    tested_on: Annotated[
        Context[PastDate],
        About(
            "Date of the test",
            PUBLISH,
            when=_was_run,
            hint="Watermarks change, so results age. Give the day, month or year: "
            "2026-11-02, 2026-11 or 2026. A scenario has no date.",
        ),
    ]
    tested_by: Annotated[
        Context[Text],
        About(
            "Who ran the test",
            PUBLISH,
            when=_has_tester,
            hint="A person or organisation. For example: Our data desk.",
        ),
    ]
    counted_by: Annotated[
        Text,
        About(
            "Who applied the threshold and counted",
            hint="Only where that is not the tester: for example, if you count their scores "
            "at a threshold of your own.",
            since="1.1.0",
        ),
    ]
    relationship: Annotated[
        Context[Choice[Literal["independent", "vendor", "collaborative"]]],
        About(
            "Tester's relationship to the vendor",
            PUBLISH,
            when=_has_tester,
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
            hint="This adds 95% intervals. Leave it unticked if texts share prompts or are "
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
        KeyedItems[Condition],
        About(
            "Conditions",
            CALCULATE,
            when=is_counted,
            if_missing="Add at least one condition, with its counts.",
        ),
    ]
    claims: Annotated[
        KeyedItems[Claim],
        About(
            "Statements",
            CALCULATE,
            when=is_claim,
            if_missing="Add at least one statement.",
            since="1.1.0",
        ),
    ]
    planned_conditions: Annotated[
        KeyedItems[PlannedCondition],
        About(
            "Planned conditions",
            CALCULATE,
            when=is_plan,
            if_missing="Add at least one condition, with its intended sizes.",
            since="1.1.0",
        ),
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
    follows_plan: Annotated[
        RecordId,
        About(
            "Plan that this test follows",
            hint="The id at the end of a published plan’s address. The record will list every "
            "departure from it.",
            since="1.1.0",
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


def only[Group: Mapping[str, Any]](group: Group, names: Iterable[str]) -> Group:
    """A copy of a document or a condition, with those of these fields that it has."""
    return cast(Group, {name: group[name] for name in names if name in group})


def entries(parent: Mapping[str, Any], name: str) -> list[tuple[int, dict[str, Any]]]:
    """The usable items of one of the document's lists, with their places in it."""
    return [(index, item) for index, item in enumerate(parent.get(name) or ()) if item]
