"""From bytes to JSON values, and from those to a checked shape."""

import codecs
import io
import json
import math
import shutil
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import takewhile
from typing import Any

import msgspec
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from records.domain.input.secrecy import is_safe_to_show
from records.domain.problems import Invalid, Problem, invalid

MB = 1024 * 1024
MAX_BODY_BYTES = MB
# An export adds results and history to its document, which tallies and redactions can lengthen.
MAX_EXPORT_BYTES = 32 * MB
MAX_EXPORTED_DOCUMENT_BYTES = 3 * MB
MAX_DEPTH = 32
# More than a real input can have. It keeps the answer to a megabyte of rubbish small.
MAX_PROBLEMS = 5000


_OBJECT = ("invalid", "Give this as a JSON object: named fields between curly brackets.")
_MESSAGES = {
    "missing": ("required", "Fill this in."),
    "extra_forbidden": ("unknown_field", "There is no such field. Check its spelling."),
    "literal_error": ("invalid", "Choose {expected}."),
    "enum": ("invalid", "Choose {expected}."),
    "model_type": _OBJECT,
    "dict_type": _OBJECT,
    "list_type": ("invalid", "Give this as a JSON list, between square brackets."),
    "string_type": ("invalid", "Give this as text. In JSON, put it in double quotes."),
    "string_unicode": ("invalid", "This holds a broken character. Type it again."),
    "string_too_long": ("too_long", "Shorten this to {max_length:,} characters."),
    "too_long": ("too_long", "Give no more than {max_length:,} of these."),
    "too_short": ("required", "Give at least {min_length:,}."),
    "greater_than": ("out_of_range", "Give a number above {gt}."),
    "greater_than_equal": ("out_of_range", "Give a number of at least {ge}."),
    "less_than": ("out_of_range", "Give a number below {lt}."),
    "less_than_equal": ("out_of_range", "Give a number of at most {le}."),
    "value_error": ("invalid", "{error}"),
}


class TooLarge(Invalid):
    def __init__(self, detail: str) -> None:
        super().__init__([Problem("", "too_long", detail)])


class _Export(msgspec.Struct):
    """msgspec skips the other members without building them, which takes no memory."""

    document: msgspec.Raw


def parse_json_or_export(data: bytes) -> object:
    """As `parse_json`, but an export may be over its limit. Then only the `document` is read."""
    if len(data) <= MAX_BODY_BYTES:
        return parse_json(data)
    if len(data) > MAX_EXPORT_BYTES:
        raise TooLarge("This is larger than 32 MB, which is the limit for an export.")
    try:
        export = msgspec.json.decode(_as_utf8(data), type=_Export)
    except msgspec.DecodeError, UnicodeError, RecursionError:
        raise TooLarge("This is larger than 1 MB, which only a whole export may be.") from None
    document = msgspec.json.format(export.document, indent=-1)
    if len(document) > MAX_EXPORTED_DOCUMENT_BYTES:
        raise TooLarge("This export's document is larger than 3 MB, which is the limit.")
    return {"document": _parse_json(document)}


def parse_json(data: bytes) -> object:
    if len(data) > MAX_BODY_BYTES:
        raise TooLarge("This is larger than 1 MB, which is the limit.")
    return _parse_json(data)


def _parse_json(data: bytes) -> object:
    try:
        value: object = json.loads(data, object_pairs_hook=_object, parse_int=_integer)
    except UnicodeDecodeError:
        raise invalid("", "invalid", "This is not UTF-8 text. Save it again as UTF-8.") from None
    except json.JSONDecodeError as error:
        if not error.doc.strip():
            raise invalid("", "required", "This is empty. Give a JSON object.") from None
        place = f"line {error.lineno}, column {error.colno}"
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        raise invalid("", "invalid", f"This is not valid JSON at {place}. {cause}.") from None
    except RecursionError:
        raise _too_deep() from None
    _check_values(value, ())
    return value


def parse[Model: BaseModel](model: type[Model], data: object) -> Model:
    return checked(model.model_validate, data)


def checked[T](validate: Callable[[object], T], data: object) -> T:
    try:
        return validate(data)
    except ValidationError as error:
        errors = error.errors(include_url=False, include_input=False)
    # Raised out here so that pydantic's error, which quotes the input, is not chained to it.
    raise Invalid(dict.fromkeys(map(_problem, errors[:MAX_PROBLEMS])))


def pointer_to(steps: Iterable[str | int]) -> str:
    return "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in steps)


def _as_utf8(data: bytes) -> bytes:
    encoding = json.detect_encoding(data)
    if encoding == "utf-8":
        return data
    # In pieces, because as one string it could take four times its size.
    converted = io.BytesIO()
    shutil.copyfileobj(codecs.EncodedFile(io.BytesIO(data), "utf-8", encoding), converted)
    return converted.getvalue()


def _problem(error: ErrorDetails) -> Problem:
    steps, context = error["loc"], error.get("ctx", {})
    if error["type"] in ("extra_forbidden", "invalid_key") and not is_safe_to_show(steps[-1]):
        detail = "There is an unknown field here. Its name is not shown, as it might be a secret."
        return Problem(pointer_to(steps[:-1]), "unknown_field", detail)
    if "detail" in context:
        return Problem(pointer_to(steps), error["type"], context["detail"])
    if error["type"] in _MESSAGES:
        code, template = _MESSAGES[error["type"]]
        return Problem(pointer_to(steps), code, template.format_map(context))
    return Problem(pointer_to(steps), "invalid", error["msg"].rstrip(".") + ".")


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        [(name, _)] = Counter(name for name, _ in pairs).most_common(1)
        which = f'The field "{name}"' if is_safe_to_show(name) else "A field"
        raise invalid("", "invalid", f"{which} is given twice in one object. Keep only one.")
    return fields


def _integer(literal: str) -> int:
    if len(literal) > 100:
        raise invalid("", "invalid", "A number here has more than 100 digits.")
    return int(literal)


def _check_values(value: object, steps: tuple[str | int, ...]) -> None:
    if len(steps) > MAX_DEPTH:
        raise _too_deep()
    if isinstance(value, float) and not math.isfinite(value):
        safe = takewhile(lambda step: isinstance(step, int) or is_safe_to_show(step), steps)
        detail = "JSON cannot hold NaN, infinity or a number that large. Use null for no value."
        raise invalid(pointer_to(safe), "invalid", detail)
    if isinstance(value, dict | list):
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            _check_values(item, (*steps, step))


def _too_deep() -> Invalid:
    return invalid("", "invalid", f"This JSON is nested more than {MAX_DEPTH} levels deep.")
