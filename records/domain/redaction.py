"""Finding and destroying text in documents, notices and exports, leaving their numbers alone."""

from collections.abc import Iterator
from typing import Any

from records.domain.readers import REDACTED, UNDISCLOSED

# Fields that hold a choice, a date, a digest or a name that something else refers to.
FIXED_FIELDS = frozenset(
    {"basis", "chosen_on", "cohort", "input_basis", "kind", "operator", "relationship", "texts"}
    | {"added_at", "published_at", "redacted_at", "tested_on", "withdrawn_at"}
    | {"baseline", "by", "conditions", "key", "pointer", "sha256", "sources", "supersedes"}
)
# The rest of an export is the register's own wording, and numbers.
EXPORT_PARTS = ("document", "corrections", "notes", "redactions", "withdrawal")


def redact(value: Any, text: str, field: str = "") -> Any:
    """A copy of any JSON value, with `text` gone from its free text."""
    if isinstance(value, dict):
        return {key: redact(item, text, _field(value, key)) for key, item in value.items()}
    if isinstance(value, list):
        return [redact(item, text, field) for item in value]
    if not _is_free_text(value, field):
        return value
    redacted = _replace(value, text)
    # What is left of an address would be a link to somewhere else.
    return REDACTED if field == "reported_in" and redacted != value else redacted


def redact_export(export: dict[str, Any], text: str) -> dict[str, Any]:
    return export | {part: redact(export[part], text) for part in EXPORT_PARTS}


def occurrences(
    value: Any, text: str, field: str = "", pointer: str = ""
) -> Iterator[tuple[str, bool]]:
    """The pointer to each value that holds `text`, and whether `redact` would change it."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from occurrences(item, text, _field(value, key), f"{pointer}/{key}")
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from occurrences(item, text, field, f"{pointer}/{index}")
    elif value is not None and text in str(value):
        yield pointer, redact(value, text, field) != value


def _field(parent: dict[str, Any], key: str) -> str:
    """A change's `before` and `after` belong to the field that its pointer names."""
    if key in ("before", "after"):
        return next(step for step in str(parent["pointer"]).split("/")[::-1] if not step.isdigit())
    return key


def _is_free_text(value: object, field: str) -> bool:
    return isinstance(value, str) and field not in FIXED_FIELDS and value != UNDISCLOSED


def _replace(value: str, text: str) -> str:
    # Text that is part of the mark itself, such as "acted", must not eat into earlier marks.
    parts = value.split(REDACTED) if text in REDACTED else [value]
    return REDACTED.join(part.replace(text, REDACTED) for part in parts)
