"""The document's fields and their types. Every one is optional here, as in a draft.

`completeness` says which are needed when, and `consistency` how they must agree.
"""

from typing import Annotated, Any, ClassVar, Literal, TypeVar

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    GetCoreSchemaHandler,
    GetJsonSchemaHandler,
    PlainValidator,
    ValidationError,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    field_validator,
    model_validator,
)
from pydantic_core import CoreSchema, core_schema

from records.domain import readers
from records.domain.fields import (
    UNDISCLOSED,
    Address,
    Choice,
    Count,
    Flag,
    KeyAlias,
    Length,
    Number,
    PastDate,
    Prevalence,
    Shape,
    Share,
    Slug,
    Text,
    Title,
    described,
    refusal,
)

MAX_CONDITIONS = 200
MAX_ITEMS = 100

# Validating with this context never fails inside the document: a bad value becomes None.
SALVAGE = "salvage"
# A blank list item keeps its place until the end, so that pointers match the input.
BLANK = ""

T = TypeVar("T")


def _salvaged(value: object, read: ValidatorFunctionWrapHandler, info: ValidationInfo) -> Any:
    try:
        return read(value)
    except ValidationError:
        if info.context == SALVAGE:
            return None
        raise


def _item(value: object, read: ValidatorFunctionWrapHandler, info: ValidationInfo) -> Any:
    return BLANK if readers.is_blank(value) else _salvaged(value, read, info)


class _MayBeUndisclosed:
    def __get_pydantic_core_schema__(self, source: Any, build: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.no_info_wrap_validator_function(
            lambda value, read: UNDISCLOSED if readers.fold(value) == UNDISCLOSED else read(value),
            build(source),
        )

    def __get_pydantic_json_schema__(
        self, schema: CoreSchema, describe: GetJsonSchemaHandler
    ) -> dict[str, Any]:
        stated = describe(schema)
        if stated.get("type") == "string" and not {"enum", "pattern"} & stated.keys():
            return stated
        return {"anyOf": [stated, {"const": UNDISCLOSED}]}


def _stated(text: str) -> str:
    if text.lower() == UNDISCLOSED:
        raise refusal("invalid", "This cannot be undisclosed. Describe it in your own words.")
    return text


def _not_circular(basis: object) -> object:
    if readers.fold(basis) == "detector_output":
        raise refusal(
            "circular_ground_truth",
            "A detector cannot be tested against its own output. The labels must come from "
            "generation records or the provider's statement.",
        )
    return basis


def _pattern(pattern: str, advice: str) -> PlainValidator:
    return PlainValidator(lambda value: readers.matching(value, pattern, advice))


Context = Annotated[T, _MayBeUndisclosed()]
Items = Annotated[list[Annotated[T, WrapValidator(_item)]], Field(max_length=MAX_ITEMS)]
Stated = Annotated[T, AfterValidator(_stated)]
# An unticked box asserts nothing, so a draft may hold it.
Assertion = Annotated[
    bool,
    PlainValidator(lambda value: readers.flag(value) or BLANK),
    described("boolean", const=True),
]
Digest = Annotated[
    str,
    _pattern("[0-9a-f]{64}", "Give a SHA-256 digest: 64 hexadecimal digits."),
    BeforeValidator(readers.fold),
    described("string", pattern="^[0-9a-f]{64}$"),
]
RecordId = Annotated[
    str,
    _pattern("[A-Za-z0-9_-]{1,64}", "Give the record's id: the last part of its address."),
    described("string", pattern="^[A-Za-z0-9_-]{1,64}$"),
]
Kind = Literal[
    "none", "formatting", "copy_edit", "shortening", "summary", "paraphrase", "translation", "other"
]
Basis = Annotated[
    Choice[Literal["generation_records", "provider_statement"]], BeforeValidator(_not_circular)
]


class Part(Shape):
    @model_validator(mode="before")
    @classmethod
    def _salvage_known(cls, data: object, info: ValidationInfo) -> object:
        if info.context == SALVAGE and isinstance(data, dict):
            return {name: data[name] for name in cls.model_fields if name in data}
        return data

    _salvage_field = field_validator("*", mode="wrap")(_salvaged)


class ContextGroup(Part):
    optional: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def needed(cls) -> list[str]:
        return [name for name in cls.model_fields if name not in cls.optional]

    @model_validator(mode="before")
    @classmethod
    def _wholly_undisclosed(cls, data: object) -> object:
        if readers.fold(data) == UNDISCLOSED:
            return dict.fromkeys(cls.needed(), UNDISCLOSED)
        return data


class Generator(ContextGroup):
    """What wrote and watermarked the texts."""

    model: Context[Text] | None = None
    scheme: Context[Text] | None = None
    configuration: Context[Text] | None = None
    key_alias: Context[KeyAlias] | None = None


class Detector(ContextGroup):
    """What scored the texts."""

    implementation: Context[Text] | None = None
    version: Context[Text] | None = None
    tokenizer: Context[Text] | None = None
    configuration: Context[Text] | None = None


class Threshold(ContextGroup):
    """The rule that turns a score into a yes or no."""

    optional = ("value", "target_false_positive_rate")

    statistic: Context[Text] | None = None
    operator: Context[Choice[Literal[">", ">=", "<", "<=", "verdict"]]] | None = None
    value: Context[Number] | None = None
    chosen_on: Context[Choice[Literal["fixed_in_advance", "separate_data", "test_set"]]] | None = (
        None
    )
    material: Context[Text] | None = None
    target_false_positive_rate: Context[Share] | None = None


class Population(ContextGroup):
    """The texts that were tested."""

    domain: Context[Text] | None = None
    language: Context[Text] | None = None
    lengths: Context[Text] | None = None
    sampling: Context[Text] | None = None
    exclusions: Context[Text] | None = None


class GroundTruth(ContextGroup):
    """How the evaluator knows which texts carry the watermark."""

    basis: Context[Basis] | None = None
    positives: Context[Text] | None = None
    controls: Context[Text] | None = None


class Counts(Part):
    """Examples that got a yes or no."""

    tp: Count | None = None
    fn: Count | None = None
    fp: Count | None = None
    tn: Count | None = None


class Unresolved(Part):
    """Examples that got no yes or no. They are never part of the counts."""

    cohort: Choice[Literal["positive", "control"]] | None = None
    reason: Context[Text] | None = None
    count: Count | None = None


class NotRun(Part):
    """Baseline examples that were left out of this condition."""

    positives: Count | None = None
    controls: Count | None = None
    reason: Context[Text] | None = None


class Paired(Part):
    """The positives that got a yes or no both before and after the transformation."""

    same_examples: Assertion | None = None
    baseline: Slug | None = None
    detected_before: Count | None = None
    detected_both: Count | None = None
    size: Count | None = None
    detected_after: Count | None = None
    now_unresolved: Count | None = None


class TokenLengths(Part):
    min: Length | None = None
    q1: Length | None = None
    median: Length | None = None
    q3: Length | None = None
    max: Length | None = None


class LengthBand(Part):
    """The counts among texts of `min` to `max` tokens. The last band may have no `max`."""

    min: Count | None = None
    max: Count | None = None
    tp: Count | None = None
    fn: Count | None = None
    fp: Count | None = None
    tn: Count | None = None


class ControlKind(Part):
    name: Text | None = None
    fp: Count | None = None
    tn: Count | None = None


class Evidence(Part):
    """A file that the counts were tallied from."""

    name: Text | None = None
    sha256: Digest | None = None
    rows: Count | None = None


class Condition(Part):
    """One transformation, with its own counts."""

    key: Slug | None = None
    name: Stated[Text] | None = None
    kind: Context[Choice[Kind]] | None = None
    operation: Context[Text] | None = None
    software: Context[Text] | None = None
    texts: Context[Choice[Literal["whole_documents", "excerpts", "mixed_source"]]] | None = None
    controls_transformed: Context[Flag] | None = None
    counts: Counts | None = None
    unresolved: Items[Unresolved] | None = None
    not_run: NotRun | None = None
    paired: Paired | None = None
    token_lengths: TokenLengths | None = None
    length_bands: Items[LengthBand] | None = None
    control_kinds: Items[ControlKind] | None = None
    evidence: Items[Evidence] | None = None


Conditions = Annotated[
    list[Annotated[Condition, WrapValidator(_item)]], Field(max_length=MAX_CONDITIONS)
]


class DocumentModel(Part):
    """One evaluation of a text watermark. A draft may lack any field."""

    model_config = ConfigDict(title="Document")

    title: Stated[Title] | None = None
    summary: Text | None = None
    input_basis: Choice[Literal["user_reported", "illustrative"]] | None = None
    tested_on: Context[PastDate] | None = None
    tested_by: Context[Text] | None = None
    relationship: Context[Choice[Literal["independent", "vendor", "collaborative"]]] | None = None
    reported_in: Address | None = None
    generator: Generator | None = None
    detector: Detector | None = None
    threshold: Threshold | None = None
    population: Population | None = None
    ground_truth: GroundTruth | None = None
    independent_trials: Flag = False
    prevalence: Prevalence | None = None
    conditions: Conditions | None = None
    sources: Items[Slug] | None = None
    limits: Items[Text] | None = None
    supersedes: RecordId | None = None


CONTEXT_GROUPS = {
    "generator": Generator.needed(),
    "detector": Detector.needed(),
    "threshold": Threshold.needed(),
    "population": Population.needed(),
    "ground_truth": GroundTruth.needed(),
}
COMPARING_OPERATORS = (">", ">=", "<", "<=")
COHORT_COUNTS = {"positive": ("tp", "fn"), "control": ("fp", "tn")}
COUNTS = ("tp", "fn", "fp", "tn")
QUARTILES = ("min", "q1", "median", "q3", "max")


def entries(parent: dict[str, Any], name: str) -> list[tuple[int, dict[str, Any]]]:
    """The usable items of one of the document's lists, with their places in it."""
    return [(index, item) for index, item in enumerate(parent.get(name) or ()) if item]
