"""Two people edited at once. Put this person's changes on top of the other's, losing neither."""

import json
from difflib import SequenceMatcher
from typing import Any

from records.domain.documents.bases import KEYED_LISTS, keyed_items
from records.domain.documents.document import Document
from records.domain.documents.keys import unused_keys
from records.domain.problems import Problem
from records.domain.wording import labels
from records.web.drafting.form_data import FormData, by_key, without_blanks

# What to say beside each field that both changed, by its pointer in the merged answers.
Clashes = list[Problem]
_ROW_LISTS = ("/limits", "/unresolved", "/length_bands", "/control_kinds")


def merge(
    *, opened: FormData, mine: FormData, theirs: FormData, live: Document
) -> tuple[FormData, Clashes]:
    clashes: Clashes = []
    mine = without_blanks(mine)
    _separate_additions(opened, mine, theirs, live)
    return _merge(opened, mine, theirs, "", clashes) or {}, clashes


def _separate_additions(opened: FormData, mine: FormData, theirs: FormData, live: Document) -> None:
    """Each may have added a condition, and been given the same key for it."""
    keys = unused_keys(opened, mine, theirs, live)
    old, others = by_key(opened), by_key(live) | by_key(theirs)
    renamed = {
        key: next(keys)
        for key, condition in by_key(mine).items()
        if key not in old and others.get(key, condition) != condition
    }
    for condition in keyed_items(mine):
        for holder, name in ((condition, "key"), (condition.get("paired", {}), "baseline")):
            if holder.get(name) in renamed:
                holder[name] = renamed[holder[name]]


def _merge(opened: Any, mine: Any, theirs: Any, pointer: str, clashes: Clashes) -> Any:
    if mine in (opened, theirs):
        return theirs
    if theirs == opened:
        return mine
    if pointer.lstrip("/") in KEYED_LISTS:
        sides = (by_key({"conditions": side or []}) for side in (opened, mine, theirs))
        return _merge_conditions(*sides, above=pointer, clashes=clashes)
    if pointer.endswith(_ROW_LISTS):
        return _merge_rows(opened or [], mine or [], theirs or [], pointer, clashes)
    if pointer == "/sources":
        opened, mine, theirs = opened or [], mine or [], theirs or []
        added = [item for item in mine if item not in opened and item not in theirs]
        return [item for item in theirs if item in mine or item not in opened] + added
    if isinstance(mine or theirs, dict):
        sides = (side or {} for side in (opened, mine, theirs))
        return _merge_fields(*sides, pointer=pointer, clashes=clashes)
    change = f"changed this to “{labels.show(pointer, theirs)}”" if theirs else "cleared this"
    clashes.append(Problem(pointer, "clash", f"The other save {change}. Saving keeps yours."))
    return mine


def _merge_fields(*sides: FormData, pointer: str, clashes: Clashes) -> FormData:
    opened, mine, theirs = sides
    merged = {
        name: _merge(
            opened.get(name), mine.get(name), theirs.get(name), f"{pointer}/{name}", clashes
        )
        for name in theirs | mine
    }
    return {name: value for name, value in merged.items() if value}


def _merge_conditions(*sides: dict[str, FormData], above: str, clashes: Clashes) -> list[FormData]:
    opened, mine, theirs = sides
    merged: list[FormData] = []
    i_reordered = [key for key in mine if key in opened] != [key for key in opened if key in mine]
    for key in mine | theirs if i_reordered else theirs | mine:
        pointer = f"{above}/{len(merged)}"
        if key in mine and key in theirs:
            merged.append(_merge(opened.get(key), mine[key], theirs[key], pointer, clashes))
        elif (survivor := mine.get(key) or theirs[key]) != opened.get(key):
            merged.append(survivor)
            if key in opened:
                clashes.append(
                    _kept(labels.item_noun(above[1:]).lower(), pointer, by_me=key in mine)
                )
    return merged


def _merge_rows(
    opened: list[Any], mine: list[Any], theirs: list[Any], pointer: str, clashes: Clashes
) -> list[Any]:
    my_rows, my_additions = _align(opened, mine)
    their_rows, their_additions = _align(opened, theirs)
    merged: list[Any] = []
    for index, row in enumerate([*opened, None]):
        merged += their_additions.get(index, [])
        merged += [added for added in my_additions.get(index, []) if added not in theirs]
        at = f"{pointer}/{len(merged)}"
        if index in my_rows and index in their_rows:
            merged.append(_merge(row, my_rows[index], their_rows[index], at, clashes))
        elif (survivor := my_rows.get(index, their_rows.get(index, row))) != row:
            merged.append(survivor)
            clashes.append(_kept("row", at, by_me=index in my_rows))
    return merged


def _align(opened: list[Any], rows: list[Any]) -> tuple[dict[int, Any], dict[int, list[Any]]]:
    """Rows have no keys. By its old place: what each row became, and what was added before it."""
    old, new = ([json.dumps(row, sort_keys=True) for row in side] for side in (opened, rows))
    became, added = {}, {}
    for _, start, end, new_start, new_end in SequenceMatcher(None, old, new, False).get_opcodes():
        if end - start == new_end - new_start:
            became.update(dict(enumerate(rows[new_start:new_end], start)))
        else:
            added[end] = rows[new_start:new_end]
    return became, added


def _kept(noun: str, pointer: str, *, by_me: bool) -> Problem:
    who = "The other save removed" if by_me else "You removed"
    detail = f"{who} this {noun} while it was being changed. It has been kept."
    return Problem(pointer, "clash", detail)
