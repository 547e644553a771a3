"""How to read a set of result files. Nothing that could change a count has a default."""

import codecs
from itertools import combinations
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    Field,
    PlainValidator,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    field_validator,
)

from records.domain.input import scalars
from records.domain.input.fields import (
    Choice,
    Count,
    Flag,
    Number,
    Operator,
    Prevalence,
    PrivateText,
    Shape,
    Text,
    refusal,
)
from records.domain.input.parsing import parse
from records.domain.problems import invalid
from records.tally.labels import label, written
from records.tally.limits import MAX_SERIES

_MAX_ID_COLUMNS = 20
_MAX_LISTED_ROWS = 1000


def _label(value: object) -> str:
    if isinstance(value, dict | list):
        raise refusal("invalid", "Give a label as text, a number, true or false.")
    return written(value) and scalars.private_text(written(value))


def _word_or(shape: type[BaseModel], words: tuple[str, ...] = ()) -> WrapValidator:
    """Tell the two forms apart first, so that a problem points at a field and not at a union."""

    def choose(value: object, _: ValidatorFunctionWrapHandler) -> Any:
        if isinstance(value, dict | shape):
            return shape.model_validate(value)
        if not words:
            return scalars.text(_label(value))
        if scalars.fold(value) in words:
            return scalars.fold(value)
        raise refusal("invalid", f"Give {' or '.join(words)}, or a column and its labels.")

    return WrapValidator(choose)


def _id(value: object, _: ValidatorFunctionWrapHandler) -> Any:
    if scalars.fold(value) == "row":
        return "row"
    if not isinstance(value, list) or not 1 <= len(value) <= _MAX_ID_COLUMNS:
        raise refusal("invalid", 'Give a list of columns, such as ["id"], or "row".')
    return [scalars.private_text(name) for name in value]


def _codec(name: str) -> str:
    try:
        # Decoding nothing would not look the codec up.
        b"\n".decode(name, "ignore")
        return codecs.lookup(name).name
    except LookupError, ValueError:
        raise refusal("invalid", "Give the name of a text encoding, such as cp1250.") from None


Encoding = Annotated[PrivateText, AfterValidator(_codec)]
RowNumbers = Annotated[list[Count], Field(max_length=_MAX_LISTED_ROWS)]
Label = Annotated[str, PlainValidator(_label, json_schema_input_type=str | float | bool | None)]


class TruthColumn(Shape):
    file: PrivateText | None = None
    column: PrivateText
    positive: list[Label] = []
    control: list[Label] = []

    @field_validator("control")
    @classmethod
    def _apart(cls, control: list[str], info: ValidationInfo) -> list[str]:
        if set(map(label, control)) & set(map(label, info.data.get("positive", ()))):
            raise refusal("invalid", "A label cannot be both positive and control.")
        return control


class Verdicts(Shape):
    """The detector's own words for its answers."""

    yes: list[Label] = []
    no: list[Label] = []
    unresolved: list[Label] = []


class ConditionColumn(Shape):
    column: PrivateText


class Series(Shape):
    """One column of scores, and what each of its rows is an example of."""

    file: PrivateText | None = None
    rows: PrivateText | None = None
    where: dict[str, Annotated[list[Label], Field(min_length=1)]] = {}
    id: Annotated[list[str] | Literal["row"], WrapValidator(_id)] | None = None
    truth: Annotated[
        Literal["positive", "control"] | TruthColumn, _word_or(TruthColumn, ("positive", "control"))
    ]
    condition: Annotated[Text | ConditionColumn, _word_or(ConditionColumn)]
    score: PrivateText
    tokens: PrivateText | None = None
    reason: PrivateText | None = None
    control_kind: PrivateText | None = None
    blank: Choice[Literal["unresolved", "not_run"]] = "unresolved"
    skip_rows: RowNumbers = []
    keep_rows: RowNumbers = []

    @property
    def truth_file(self) -> str | None:
        return self.truth.file if isinstance(self.truth, TruthColumn) else None

    @property
    def decided(self) -> frozenset[int]:
        return frozenset((*self.skip_rows, *self.keep_rows))

    @property
    def is_labelled(self) -> bool:
        """Whether a row that is no example would be given away by its label."""
        return isinstance(self.truth, TruthColumn)

    @property
    def columns(self) -> list[str]:
        """Every column that is mapped in the series' own file."""
        parts = (self.condition,) if self.truth_file else (self.truth, self.condition)
        labels = [part.column for part in parts if not isinstance(part, str)]
        ids = self.id if isinstance(self.id, list) else []
        optional = filter(None, (self.tokens, self.reason, self.control_kind))
        return [self.score, *labels, *ids, *optional, *self.where]


class Mapping(Shape):
    operator: Operator
    value: Number | None = None
    false_positive_rate: Prevalence | None = None
    calibration: PrivateText | None = None
    verdicts: Verdicts | None = None
    encoding: Encoding | None = None
    baseline: PrivateText | None = None
    reuse_baseline_controls: Flag = False
    series: list[Series] = Field(min_length=1, max_length=MAX_SERIES)


def parse_mapping(data: object) -> Mapping:
    mapping = parse(Mapping, data)
    if mapping.operator == "verdict":
        _check_verdicts(mapping)
    else:
        _check_threshold(mapping)
    if mapping.calibration is not None and mapping.false_positive_rate is None:
        detail = "Give the false-positive rate that the calibration texts are to set."
        raise invalid("/false_positive_rate", "required", detail)
    if mapping.reuse_baseline_controls and mapping.baseline is None:
        raise invalid("/baseline", "required", "Name the baseline whose controls are reused.")
    for index, series in enumerate(mapping.series):
        if series.truth_file and series.id is None:
            detail = "Give the id that matches each score to its label in the other file."
            raise invalid(f"/series/{index}/id", "required", detail)
        if both := set(series.skip_rows) & set(series.keep_rows):
            detail = f"Row {min(both)} cannot be both skipped and kept."
            raise invalid(f"/series/{index}/keep_rows", "invalid", detail)
    return mapping


def _check_verdicts(mapping: Mapping) -> None:
    if mapping.value is not None:
        raise invalid("/value", "invalid", "A verdict has no threshold value. Leave it out.")
    if mapping.false_positive_rate is not None:
        detail = "A verdict has no threshold to set. Leave this out."
        raise invalid("/false_positive_rate", "invalid", detail)
    if verdicts := mapping.verdicts:
        meanings = [set(map(label, words)) for _, words in verdicts]
        if any(one & other for one, other in combinations(meanings, 2)):
            raise invalid("/verdicts", "invalid", "A verdict cannot have two meanings.")


def _check_threshold(mapping: Mapping) -> None:
    if mapping.verdicts is not None:
        detail = "Words cannot be compared with a threshold. Count them as verdicts."
        raise invalid("/verdicts", "invalid", detail)
    if mapping.false_positive_rate is None:
        if mapping.value is None:
            detail = "Give the threshold that scores are compared with, or a false-positive rate."
            raise invalid("/value", "required", detail)
    elif mapping.value is not None:
        detail = "Give a threshold or a false-positive rate, not both."
        raise invalid("/false_positive_rate", "invalid", detail)
    elif "=" in mapping.operator:
        detail = (
            "With a false-positive rate, choose above (>) or below (<). Flagging the scores on "
            "the threshold too would exceed the rate."
        )
        raise invalid("/operator", "invalid", detail)
