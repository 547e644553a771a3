"""Fields and their values in words: in forms, on the record page and in lists of changes."""

from collections.abc import Mapping
from typing import Any

from records.domain.documents.bases import KEYED_LISTS
from records.domain.documents.document import FIELDS
from records.domain.exports.formats import Change
from records.domain.input.fields import UNDISCLOSED

_IN_A_PLAN = {
    "Who ran the test": "Who will run the test",
    "Who applied the threshold and counted": "Who will apply the threshold and count",
    "Where it was reported": "Where it was announced",
    "How texts were sampled": "How texts will be sampled",
    "What was done to the texts": "What will be done to the texts",
    "Software used": "Software to be used",
    "Texts scored": "Texts to be scored",
    "Controls transformed too": "Controls to be transformed too",
    "Did the controls go through the same transformation?": "Will the controls go through the "
    "same transformation?",
}


def path_of(pointer: str) -> str:
    return "/".join(step for step in pointer.split("/") if step and not step.isdecimal())


def label(pointer: str) -> str:
    """The label for a pointer or a path. An unknown field goes by its own name."""
    field = FIELDS.get(path_of(pointer))
    return field.about.label if field else pointer.rpartition("/")[2]


def in_a_plan(words: str) -> str:
    """A label or a question, so that a plan does not read as a test that was run."""
    return _IN_A_PLAN.get(words, words)


def choices(path: str) -> dict[str, str]:
    """Without `undisclosed`, which a form offers where the field allows it."""
    return dict(FIELDS[path].about.choices) if path in FIELDS else {}


def in_sentence(words: str) -> str:
    return words if words[:2].isupper() else words[:1].lower() + words[1:]


def describe(pointer: str, document: Mapping[str, Any]) -> str:
    """A field in words that need no other context: "Summarised: watermarked, but missed"."""
    match pointer.split("/")[1:]:
        case [items, index, *steps] if items in KEYED_LISTS and index.isdecimal():
            name = _item_name(document, items, int(index))
        case _:
            return label(pointer)
    if not steps:
        return name
    words = [label(pointer)]
    if len(steps) > 2 and steps[1].isdecimal():
        words[:0] = [label(f"conditions/{steps[0]}"), f"row {int(steps[1]) + 1}"]
    return f"{name}: {', '.join(map(in_sentence, words))}"


def describe_change(change: Change, document: Mapping[str, Any]) -> str:
    """What one of `diff.changes` is about. `document` is the newer of the two compared."""
    pointer, before, after = change["pointer"], change["before"], change["after"]
    if isinstance(before, list) and isinstance(after, list):
        return f"{describe(pointer, document)} (order)"
    # A removed condition's position belongs to the older document.
    if path_of(pointer) in KEYED_LISTS and isinstance(item := before or after, dict):
        name = item.get("name") or item.get("quote") or item.get("key", "unnamed")
        return f"{item_noun(path_of(pointer))} {'removed' if before else 'added'}: {name}"
    return describe(pointer, document)


def show(pointer: str, value: object) -> str:
    """Any value of a document as plain text, with choices by their labels."""
    path = path_of(pointer)
    match value:
        case None:
            return "Not given"
        case bool():
            return "Yes" if value else "No"
        case int() | float():
            return f"{value:,}"
        case list():
            return "\n".join(show(path, item) for item in value)
        case dict():
            return "; ".join(_labelled(f"{path}/{name}", item) for name, item in value.items())
    if value == UNDISCLOSED:
        return "Undisclosed"
    return choices(path).get(str(value), str(value))


def _labelled(path: str, value: object) -> str:
    return show(path, value) if isinstance(value, dict) else f"{label(path)}: {show(path, value)}"


def item_noun(keyed_list: str) -> str:
    return "Statement" if keyed_list == "claims" else "Condition"


def _item_name(document: Mapping[str, Any], keyed_list: str, index: int) -> str:
    items = document.get(keyed_list) or []
    item = items[index] if index < len(items) else None
    return (item or {}).get("name") or f"{item_noun(keyed_list)} {index + 1}"
