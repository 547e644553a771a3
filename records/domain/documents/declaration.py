"""How a field of the document is declared.

A field is a type and an `About`. Validation, the JSON Schemas, forms, labels, differences,
copying, re-tallying, redaction and the export's version all follow from those two.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum
from typing import (
    Annotated,
    Any,
    Literal,
    TypeVar,
    Union,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

import pydantic
from pydantic import GetCoreSchemaHandler, ValidationInfo, ValidatorFunctionWrapHandler
from pydantic_core import CoreSchema, core_schema

from records.domain.input import scalars
from records.domain.input.fields import UNDISCLOSED, Holds

MAX_ITEMS = 100
# Validating with this context never fails inside the document: a bad value becomes None.
SALVAGE = "salvage"
# A blank list item keeps its place until the end, so that pointers match the input.
BLANK = ""

Widget = Literal["text", "long", "word", "count", "decimal", "radios", "select", "tick", "hidden"]
T = TypeVar("T")

_WIDGETS: dict[Holds, Widget] = {
    Holds.TEXT: "text",
    Holds.ADDRESS: "text",
    Holds.COUNT: "count",
    Holds.CHOICE: "radios",
    Holds.FLAG: "radios",
}


class Need(Enum):
    DRAFT = "draft"
    CALCULATE = "calculate"
    PUBLISH = "publish"


@dataclass(frozen=True, eq=False)
class About:
    label: str
    # The first step that cannot do without it. None if it is optional.
    need: Need | None = None
    _: KW_ONLY
    # Where it is needed only sometimes: a test of the group that holds it.
    when: Callable[[Mapping[str, Any]], object] = lambda group: True
    if_missing: str = ""
    hint: str = ""
    # What a form asks, where the label would not do as a question.
    question: str = ""
    # Where the usual input for its type would not do.
    widget: Widget | None = None
    choices: Mapping[str, str] = field(default_factory=dict)
    # The first version of the export that has it.
    since: str = "1.0.0"

    def __get_pydantic_core_schema__(self, source: Any, build: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.with_info_wrap_validator_function(_blank_or_read, build(source))

    def __get_pydantic_json_schema__(
        self, schema: CoreSchema, describe: pydantic.GetJsonSchemaHandler
    ) -> dict[str, Any]:
        return {"anyOf": [describe(schema), {"type": "null"}]}


def _blank_or_read(value: object, read: ValidatorFunctionWrapHandler, info: ValidationInfo) -> Any:
    try:
        return BLANK if scalars.is_blank(value) else read(value)
    except pydantic.ValidationError:
        if info.context == SALVAGE:
            return None
        raise


class _MayBeUndisclosed:
    def __get_pydantic_core_schema__(self, source: Any, build: GetCoreSchemaHandler) -> CoreSchema:
        stated, _ = get_args(source)
        return core_schema.no_info_wrap_validator_function(
            lambda value, read: UNDISCLOSED if scalars.fold(value) == UNDISCLOSED else read(value),
            build(stated),
        )

    def __get_pydantic_json_schema__(
        self, schema: CoreSchema, describe: pydantic.GetJsonSchemaHandler
    ) -> dict[str, Any]:
        stated = describe(schema)
        if stated.get("type") == "string" and not {"enum", "pattern"} & stated.keys():
            return stated
        return {"anyOf": [stated, {"const": UNDISCLOSED}]}


class _UndisclosedAsAWhole:
    def __get_pydantic_core_schema__(self, source: Any, build: GetCoreSchemaHandler) -> CoreSchema:
        needed = [each.name for each in Field.of(source).parts if each.is_always_needed]
        whole = dict.fromkeys(needed, UNDISCLOSED)
        return core_schema.no_info_before_validator_function(
            lambda value: whole if scalars.fold(value) == UNDISCLOSED else value, build(source)
        )


# The word "undisclosed" may stand for a value, or for every needed value of a group.
Context = Annotated[T | Literal["undisclosed"], _MayBeUndisclosed()]
ContextGroup = Annotated[T, _UndisclosedAsAWhole()]
Item = Annotated[T, pydantic.WrapValidator(_blank_or_read)]
Items = Annotated[list[Item[T]], pydantic.Field(max_length=MAX_ITEMS)]


@dataclass(frozen=True, slots=True)
class Field:
    """A declaration, read back. Its path is its pointer without list indexes or the first slash."""

    path: str
    about: About
    holds: Holds
    parts: tuple[Field, ...]
    is_list: bool
    may_be_undisclosed: bool

    @classmethod
    def of(cls, hint: Any, path: str = "") -> Field:
        marks: list[Any] = [About("The document")]
        wrappers = set()
        while (wrapper := get_origin(hint)) in (Annotated, list, Union):
            hint, *more = get_args(hint)
            marks = [marks[0], *more, *marks[1:]]
            wrappers.add(wrapper)
        inside = get_type_hints(hint, include_extras=True) if is_typeddict(hint) else {}
        return cls(
            path=path,
            about=[mark for mark in marks if isinstance(mark, About)][-1],
            holds=[Holds.GROUP, *(mark for mark in marks if isinstance(mark, Holds))][-1],
            parts=tuple(
                cls.of(each, f"{path}/{name}".lstrip("/")) for name, each in inside.items()
            ),
            is_list=list in wrappers,
            may_be_undisclosed=Union in wrappers,
        )

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def widget(self) -> Widget:
        return self.about.widget or _WIDGETS.get(self.holds, "word")

    @property
    def is_always_needed(self) -> bool:
        return self.about.need is not None and self.about.when is About.when

    def walk(self) -> Iterator[Field]:
        yield self
        for part in self.parts:
            yield from part.walk()

    def groups(self, value: Any, pointer: str = "") -> Iterator[tuple[Field, str, Any]]:
        """Every group in a value of this field, with its declaration and its pointer."""
        if self.is_list and isinstance(value, list):
            for index, item in enumerate(value):
                yield from self.groups(item or None, f"{pointer}/{index}")
        elif isinstance(value, dict):
            yield self, pointer, value
            for part in self.parts:
                if part.parts:
                    absent: object = {} if part.about.need and not part.is_list else None
                    yield from part.groups(value.get(part.name, absent), f"{pointer}/{part.name}")
