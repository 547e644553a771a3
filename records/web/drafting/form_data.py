"""What the form holds: a document's shape, with strings for every value.

It goes to the validation service as it is. Each input is named by its JSON pointer.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from django.core.exceptions import BadRequest
from django.http import QueryDict

from records.domain.documents.bases import KEYED_LISTS, keyed_items
from records.domain.documents.counts import COUNTS
from records.domain.documents.declaration import MAX_ITEMS
from records.domain.documents.document import FIELDS, MAX_CONDITIONS
from records.domain.wording.labels import path_of

FormData = dict[str, Any]

# The fields of a condition that are in the grid, and so are always on the page.
GRID = ("name", *(f"counts/{name}" for name in COUNTS))
# Sent in place of the other fields of a condition that is neither on the page nor changed.
AS_OPENED = "as_opened"


def to_form_data(value: Any, path: str = "") -> Any:
    """A document, or any part of one, as the form would send it."""
    if isinstance(value, dict):
        parts = (
            (name, to_form_data(item, f"{path}/{name}".lstrip("/"))) for name, item in value.items()
        )
        return {name: part for name, part in parts if part}
    if isinstance(value, list):
        return [to_form_data(item, path) for item in value]
    if value is False:
        return "" if FIELDS[path].widget == "tick" else "no"
    return "yes" if value is True else str(value)


def read(post: QueryDict, opened: FormData | None = None) -> FormData:
    """Blank rows keep their places, so that a problem's pointer names the input that caused it."""
    found: dict[Any, Any] = {}
    for name, sent in (dict(_left_as_opened(post, opened or {})) | post.dict()).items():
        if steps := _steps(name):
            *parents, last = steps
            place = found
            for step in parents:
                place = place.setdefault(step, {})
            typed = str(sent).replace("\r\n", "\n")
            place[last] = typed if typed.strip() else ""
    answers: FormData = _listed(found) or {}
    if sources := post.getlist("/sources"):
        answers["sources"] = sources[: MAX_ITEMS + 1]
    return answers


def _left_as_opened(post: QueryDict, opened: FormData) -> Iterator[tuple[str, str]]:
    earlier, unchanged = by_key(opened), set(post.getlist(AS_OPENED))
    for index in range(MAX_CONDITIONS if unchanged else 0):
        if (key := post.get(f"/conditions/{index}/key", "")) in unchanged:
            yield from leaves(earlier.get(key, {}), f"/conditions/{index}")


def leaves(value: Any, pointer: str = "") -> Iterator[tuple[str, str]]:
    """The name and value of each input that would hold this part of the answers."""
    if isinstance(value, str):
        yield pointer, value
    else:
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, f"{pointer}/{step}")


def without_blanks(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: kept for name, item in value.items() if (kept := without_blanks(item))}
    if isinstance(value, list):
        return list(filter(None, map(without_blanks, value)))
    return value


def by_key(answers: Mapping[str, Any]) -> dict[str, FormData]:
    conditions = filter(None, keyed_items(answers))
    return {condition.get("key", ""): condition for condition in conditions}


def _steps(name: str) -> Sequence[str | int] | None:
    """Where an input's value belongs, or None if the form has no input of that name."""
    path, given = path_of(name), name.split("/")
    if path not in FIELDS or FIELDS[path].parts or path == "sources" or given.pop(0):
        return None
    steps: list[str | int] = []
    walked = ""
    for word in path.split("/"):
        walked = f"{walked}/{word}".lstrip("/")
        if given.pop(0) != word:
            return None
        steps.append(word)
        if FIELDS[walked].is_list:
            index = given.pop(0) if given else ""
            if not index.isdecimal():
                return None
            limit = MAX_CONDITIONS if walked in KEYED_LISTS else MAX_ITEMS
            if len(index) > 3 or int(index) >= limit:
                raise BadRequest("The form cannot have this many rows.")
            steps.append(int(index))
    return None if given else steps


def _listed(value: Any) -> Any:
    """Turn the dicts that are keyed by row number into lists, and leave out blank fields."""
    if isinstance(value, str):
        return value
    if any(isinstance(step, int) for step in value):
        return [_listed(value[index]) for index in sorted(value)]
    return {name: kept for name, item in value.items() if (kept := _listed(item))}
