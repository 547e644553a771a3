"""The pydantic types that every input is built from.

Their schemas state limits for input only: a redaction can lengthen stored text or break an address.
"""

from typing import Annotated, Any, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    PlainValidator,
    WithJsonSchema,
    model_validator,
)

from records.domain import readers
from records.domain.readers import UNDISCLOSED, refusal
from records.domain.secrecy import looks_secret

__all__ = [
    "UNDISCLOSED",
    "Address",
    "Choice",
    "Count",
    "Document",
    "Flag",
    "Number",
    "PastDate",
    "Prevalence",
    "PrivateText",
    "Shape",
    "Slug",
    "Text",
    "Title",
    "refusal",
]

Document = dict[str, Any]
T = TypeVar("T")

# Stands for an unknown field whose name is not safe to repeat.
UNSPEAKABLE = "\0"


def described(kind: str, **keywords: object) -> WithJsonSchema:
    return WithJsonSchema({"type": kind, **keywords})


def _input_text(limit: int = readers.MAX_TEXT, **keywords: object) -> WithJsonSchema:
    schema = {"type": "string", "minLength": 1, "maxLength": limit, **keywords}
    return WithJsonSchema(schema, mode="validation")


_StoredText = Annotated[str, WithJsonSchema({"type": "string"}, mode="serialization")]

Text = Annotated[_StoredText, PlainValidator(lambda value: readers.text(value)), _input_text()]
Title = Annotated[_StoredText, PlainValidator(readers.title), _input_text(readers.MAX_TITLE)]
PrivateText = Annotated[
    _StoredText, PlainValidator(lambda value: readers.private_text(value)), _input_text()
]
KeyAlias = Annotated[_StoredText, PlainValidator(readers.key_alias), _input_text()]
Address = Annotated[
    _StoredText, PlainValidator(readers.address), _input_text(pattern=r"^(https?://|\[redacted\]$)")
]
Slug = Annotated[
    str, PlainValidator(readers.slug), described("string", pattern=f"^{readers.SLUG}$")
]
PastDate = Annotated[
    str, PlainValidator(readers.past_date), described("string", pattern=f"^{readers.DATE}$")
]
Count = Annotated[
    int, PlainValidator(readers.count), described("integer", minimum=0, maximum=readers.MAX_COUNT)
]
Number = Annotated[
    float,
    PlainValidator(readers.number),
    described("number", exclusiveMinimum=-(2**53), exclusiveMaximum=2**53),
]
Length = Annotated[
    float, PlainValidator(readers.length), described("number", minimum=0, maximum=readers.MAX_COUNT)
]
Share = Annotated[float, PlainValidator(readers.share), described("number", minimum=0, maximum=1)]
Prevalence = Annotated[
    float,
    PlainValidator(readers.prevalence),
    described("number", exclusiveMinimum=0, exclusiveMaximum=1),
]
Flag = Annotated[bool, PlainValidator(readers.flag), described("boolean")]
# Choice[Literal["a", "b"]] takes its words in any letter case.
Choice = Annotated[T, BeforeValidator(readers.fold)]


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
            name if name in known or is_speakable(name) else UNSPEAKABLE: value
            for name, value in data.items()
            if name not in known or not readers.is_blank(value)
        }


def is_speakable(name: object) -> bool:
    """Whether a name that came from the input can be repeated in a message."""
    return (
        isinstance(name, str)
        and len(name) <= 64
        and name.isprintable()
        and sum(map(str.isdigit, name)) < 5
        and not looks_secret(name)
    )
