"""How to read a set of result files. Nothing that could change a count has a default."""

from typing import Annotated, Any, Literal

from pydantic import (
    BaseModel,
    Field,
    PlainValidator,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    field_validator,
)

from records.domain import readers
from records.domain.fields import Choice, Flag, Number, PrivateText, Shape, Text, refusal
from records.domain.parsing import parse
from records.domain.problems import invalid
from records.tally.labels import label, written
from records.tally.limits import MAX_SERIES

_MAX_ID_COLUMNS = 20


def _label(value: object) -> str:
    if isinstance(value, dict | list):
        raise refusal("invalid", "Give a label as text, a number, true or false.")
    return written(value) and readers.private_text(written(value))


def _word_or(shape: type[BaseModel], words: tuple[str, ...] = ()) -> WrapValidator:
    """Tell the two forms apart first, so that a problem points at a field and not at a union."""

    def choose(value: object, _: ValidatorFunctionWrapHandler) -> Any:
        if isinstance(value, dict | shape):
            return shape.model_validate(value)
        if not words:
            return readers.text(_label(value))
        if readers.fold(value) in words:
            return readers.fold(value)
        raise refusal("invalid", f"Give {' or '.join(words)}, or a column and its labels.")

    return WrapValidator(choose)


def _id(value: object, _: ValidatorFunctionWrapHandler) -> Any:
    if readers.fold(value) == "row":
        return "row"
    if not isinstance(value, list) or not 1 <= len(value) <= _MAX_ID_COLUMNS:
        raise refusal("invalid", 'Give a list of columns, such as ["id"], or "row".')
    return [readers.private_text(name) for name in value]


Label = Annotated[str, PlainValidator(_label, json_schema_input_type=str | float | bool | None)]


class TruthColumn(Shape):
    column: PrivateText
    positive: list[Label] = []
    control: list[Label] = []

    @field_validator("control")
    @classmethod
    def _apart(cls, control: list[str], info: ValidationInfo) -> list[str]:
        if set(map(label, control)) & set(map(label, info.data.get("positive", ()))):
            raise refusal("invalid", "A label cannot be both positive and control.")
        return control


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

    @property
    def columns(self) -> list[str]:
        """Every column that is mapped. No other is ever read."""
        labels = [part.column for part in (self.truth, self.condition) if not isinstance(part, str)]
        ids = self.id if isinstance(self.id, list) else []
        optional = filter(None, (self.tokens, self.reason, self.control_kind))
        return [self.score, *labels, *ids, *optional, *self.where]


class Mapping(Shape):
    operator: Choice[Literal[">", ">=", "<", "<=", "verdict"]]
    value: Number | None = None
    baseline: PrivateText | None = None
    reuse_baseline_controls: Flag = False
    series: list[Series] = Field(min_length=1, max_length=MAX_SERIES)


def parse_mapping(data: object) -> Mapping:
    mapping = parse(Mapping, data)
    if mapping.operator == "verdict" and mapping.value is not None:
        raise invalid("/value", "invalid", "A verdict has no threshold value. Leave it out.")
    if mapping.operator != "verdict" and mapping.value is None:
        raise invalid("/value", "required", "Give the threshold that scores are compared with.")
    if mapping.reuse_baseline_controls and mapping.baseline is None:
        raise invalid("/baseline", "required", "Name the baseline whose controls are reused.")
    return mapping
