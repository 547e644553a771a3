"""The pydantic types that every input is built from.

Their schemas state limits for input only: a redaction can lengthen stored text or break an address.
"""

from datetime import date
from enum import Enum, auto
from typing import Annotated, Literal, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    PlainValidator,
    WithJsonSchema,
    model_validator,
)

from records.domain.input import scalars, spellings
from records.domain.input.scalars import UNDISCLOSED as UNDISCLOSED
from records.domain.problems import refusal as refusal

T = TypeVar("T")


class Holds(Enum):
    """What a type is to forms and to redaction, which destroys only the first three."""

    TEXT = auto()
    ADDRESS = auto()
    KEY = auto()
    # A date, a digest, or the id of something else.
    NAME = auto()
    CHOICE = auto()
    FLAG = auto()
    COUNT = auto()
    NUMBER = auto()
    GROUP = auto()


def described(kind: str, **keywords: object) -> WithJsonSchema:
    return WithJsonSchema({"type": kind, **keywords})


def _input_text(limit: int = scalars.MAX_TEXT, **keywords: object) -> WithJsonSchema:
    schema = {"type": "string", "minLength": 1, "maxLength": limit, **keywords}
    return WithJsonSchema(schema, mode="validation")


def _pattern(pattern: str, advice: str) -> PlainValidator:
    return PlainValidator(lambda value: scalars.matching(value, pattern, advice))


def _stated(text: str) -> str:
    if text.lower() == UNDISCLOSED:
        raise refusal("invalid", "This cannot be undisclosed. Describe it in your own words.")
    return text


_StoredText = Annotated[str, Holds.TEXT, WithJsonSchema({"type": "string"}, mode="serialization")]

Text = Annotated[_StoredText, PlainValidator(lambda value: scalars.text(value)), _input_text()]
Title = Annotated[_StoredText, PlainValidator(scalars.title), _input_text(scalars.MAX_TITLE)]
PrivateText = Annotated[
    _StoredText, PlainValidator(lambda value: scalars.private_text(value)), _input_text()
]
KeyAlias = Annotated[_StoredText, PlainValidator(scalars.key_alias), _input_text()]
Address = Annotated[
    _StoredText,
    Holds.ADDRESS,
    PlainValidator(scalars.address),
    _input_text(pattern=r"^(https?://|\[redacted\]$)"),
]
Slug = Annotated[
    str, Holds.NAME, PlainValidator(scalars.slug), described("string", pattern=f"^{scalars.SLUG}$")
]
Key = Annotated[Slug, Holds.KEY]
RecordId = Annotated[
    str,
    Holds.NAME,
    _pattern("[A-Za-z0-9_-]{1,64}", "Give the record's id: the last part of its address."),
    described("string", pattern="^[A-Za-z0-9_-]{1,64}$"),
]
Digest = Annotated[
    str,
    Holds.NAME,
    _pattern("[0-9a-f]{64}", "Give a SHA-256 digest: 64 hexadecimal digits."),
    BeforeValidator(scalars.fold),
    described("string", pattern="^[0-9a-f]{64}$"),
]
PastDate = Annotated[
    str,
    Holds.NAME,
    PlainValidator(scalars.past_date),
    described("string", pattern=f"^{scalars.DATE}$"),
]
Date = Annotated[
    str,
    Holds.NAME,
    PlainValidator(scalars.any_date),
    described("string", pattern=f"^{scalars.DATE}$"),
]
Day = Annotated[date, PlainValidator(scalars.day), described("string", format="date")]
Count = Annotated[
    int,
    Holds.COUNT,
    PlainValidator(scalars.count),
    described("integer", minimum=0, maximum=scalars.MAX_COUNT),
]
Number = Annotated[
    float,
    Holds.NUMBER,
    PlainValidator(scalars.number),
    described("number", exclusiveMinimum=-(2**53), exclusiveMaximum=2**53),
]
Length = Annotated[
    float,
    Holds.NUMBER,
    PlainValidator(scalars.length),
    described("number", minimum=0, maximum=scalars.MAX_COUNT),
]
Share = Annotated[
    float, Holds.NUMBER, PlainValidator(scalars.share), described("number", minimum=0, maximum=1)
]
Prevalence = Annotated[
    float,
    Holds.NUMBER,
    PlainValidator(scalars.prevalence),
    described("number", exclusiveMinimum=0, exclusiveMaximum=1),
]
Flag = Annotated[bool, Holds.FLAG, PlainValidator(scalars.flag), described("boolean")]
# An unticked box asserts nothing, so it is read as a blank.
Assertion = Annotated[
    bool,
    Holds.FLAG,
    PlainValidator(lambda value: scalars.flag(value) or ""),
    described("boolean", const=True),
]
Stated = Annotated[T, AfterValidator(_stated)]
# Choice[Literal["a", "b"]] takes its words in any letter case.
Choice = Annotated[T, Holds.CHOICE, BeforeValidator(scalars.fold)]
Operator = Annotated[
    Choice[Literal[">", ">=", "<", "<=", "verdict"]], BeforeValidator(spellings.operator)
]


class Shape(BaseModel):
    # Schemas are built on first use, so that a command pays only for the shapes it reads.
    model_config = ConfigDict(extra="forbid", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, data: object) -> object:
        if not isinstance(data, dict):
            return data
        known = {field.alias or name for name, field in cls.model_fields.items()}
        return {
            name: value
            for name, value in data.items()
            if name not in known or not scalars.is_blank(value)
        }
