"""The buttons that rearrange the form without saving it. Each is a POST, so none needs a script."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.core import signing
from django.http import QueryDict

from records.domain.documents import bases, pairing
from records.domain.documents.completeness import missing
from records.domain.documents.declaration import MAX_ITEMS
from records.domain.documents.document import CONTEXT_GROUPS, DESCRIPTION, FIELDS, MAX_CONDITIONS
from records.domain.documents.validation import Need, examine
from records.domain.input.fields import UNDISCLOSED
from records.domain.wording.labels import item_noun, path_of
from records.web.drafting import pasting
from records.web.drafting.form_data import GRID, FormData, by_key

_ROWS = ("unresolved", "length_bands", "control_kinds")
# A condition's description, a plan's sizes, and what the cells of a claim's table may share.
_COPIED = (
    *DESCRIPTION,
    "positives",
    "controls",
    "location",
    "metric",
    "of",
    "at_false_positive_rate",
)
_SALT = "records.web.drafting.removed"


@dataclass(frozen=True, slots=True)
class Outcome:
    """Where the page should reopen, and what it should say there."""

    focus: str = ""
    notice: str = ""
    # A removed condition, for the button that puts it back.
    removed: str = ""
    # Cells that could not be read, to be handed back. The notice says why.
    pasted: str = ""


def press(post: QueryDict, answers: FormData, keys: Iterator[str]) -> Outcome:
    """Change `answers` as the button asks. Its value is a verb and a pointer: `add:/limits`."""
    verb, _, pointer = post.get("action", "").partition(":")
    listed = bases.keyed_list(answers)
    items = answers.setdefault(listed, [])
    # Whichever button was pressed, so that cells left in the box are never lost.
    if bases.is_counted(answers) and (verb == "paste" or has_pasted(post)):
        return _paste(post.get("pasted", ""), items, keys, pointer if verb == "paste" else "")
    if found := re.fullmatch(rf"/{listed}/([0-9]{{1,3}})/?(\w*)", pointer):
        if int(found[1]) < len(items):
            return _on_condition(verb, int(found[1]), found[2], answers, keys)
    elif (verb, pointer) == ("add", f"/{listed}"):
        return _insert(answers, len(items), {"key": next(keys)})
    elif (verb, pointer) == ("add", "/limits"):
        return Outcome(f"/limits/{_add_row(answers, 'limits', '')}")
    elif verb == "restore":
        return _restore(answers, post.get("removed", ""))
    elif (verb, pointer) == ("undisclosed", "rest"):
        marked = mark_rest_undisclosed(answers)
        return Outcome("/rest", f"Marked {marked} blank{'s' * (marked != 1)} as undisclosed.")
    elif verb == "undisclosed" and pointer.lstrip("/") in ("", *CONTEXT_GROUPS):
        group = answers.setdefault(pointer.lstrip("/"), {}) if pointer else answers
        return _mark_undisclosed(answers, group, pointer)
    return Outcome()


def has_pasted(post: QueryDict) -> bool:
    return bool(post.get("pasted", "").strip())


def mark_rest_undisclosed(answers: FormData) -> int:
    """Gives the number of blanks that were marked."""
    blanks = undisclosable(answers)
    for pointer, names in blanks.items():
        group: Any = answers
        for step in pointer.split("/")[1:]:
            group = group[int(step)] if step.isdecimal() else group.setdefault(step, {})
        group |= dict.fromkeys(names, UNDISCLOSED)
    return sum(map(len, blanks.values()))


def undisclosable(answers: FormData) -> dict[str, list[str]]:
    """The blanks that may be marked as undisclosed, by the pointer of the group that has them."""
    blanks: dict[str, list[str]] = {}
    for problem in missing({"input_basis": "user_reported"} | answers):
        group, _, name = problem.pointer.rpartition("/")
        is_fixed = group == "/threshold" and bases.is_plan(answers)
        if FIELDS[path_of(problem.pointer)].may_be_undisclosed and not is_fixed:
            blanks.setdefault(group, []).append(name)
    return blanks


def _on_condition(
    verb: str, index: int, part: str, answers: FormData, keys: Iterator[str]
) -> Outcome:
    listed = bases.keyed_list(answers)
    conditions, pointer = answers[listed], f"/{listed}/{index}"
    condition = conditions[index]
    match verb:
        case "add" if part in _ROWS:
            return Outcome(f"{pointer}/{part}/{_add_row(condition, part, {})}")
        case "copy":
            return _insert(answers, len(conditions), _copy(condition) | {"key": next(keys)})
        case "remove":
            del conditions[index]
            notice = f"Removed “{condition.get('name') or f'{item_noun(listed)} {index + 1}'}”."
            return Outcome(f"/{listed}", notice, signing.dumps([index, condition], salt=_SALT))
        case "up" | "down":
            place = max(index - 1, 0) if verb == "up" else min(index + 1, len(conditions) - 1)
            conditions.insert(place, conditions.pop(index))
            return Outcome(f"/{listed}/{place}", f"Moved to {place + 1} of {len(conditions)}.")
        case "limit":
            return Outcome(f"{pointer}/controls")
        case "pair" if bases.is_counted(answers):
            return _fill_from_baseline(answers, index)
        case "undisclosed":
            return _mark_undisclosed(answers, condition, pointer)
        case "open":
            return Outcome(pointer)
    return Outcome(f"{pointer}/name")


def _paste(text: str, conditions: list[FormData], keys: Iterator[str], cell: str) -> Outcome:
    found = re.fullmatch(rf"/conditions/([0-9]{{1,3}})/({'|'.join(GRID)})", cell)
    row, column = (min(int(found[1]), len(conditions)), found[2]) if found else (None, "")
    try:
        notice = pasting.paste(text, conditions, keys, row=row, column=column)
    except pasting.Unreadable as error:
        return Outcome("/pasted", str(error), pasted=text)
    return Outcome("/conditions", notice)


def _insert(answers: FormData, index: int, item: FormData) -> Outcome:
    listed = bases.keyed_list(answers)
    if len(answers[listed]) >= MAX_CONDITIONS:
        noun = item_noun(listed).lower()
        return Outcome(f"/{listed}", f"An evaluation can have {MAX_CONDITIONS} {noun}s at most.")
    answers[listed].insert(index, item)
    return Outcome(f"/{listed}/{index}/{'quote' if bases.is_claim(answers) else 'name'}")


def _restore(answers: FormData, removed: str) -> Outcome:
    listed = bases.keyed_list(answers)
    try:
        index, condition = signing.loads(removed, salt=_SALT)
    except signing.BadSignature:
        return Outcome(f"/{listed}", f"That {item_noun(listed).lower()} can no longer be put back.")
    return _insert(answers, min(index, len(answers[listed])), condition)


def _copy(condition: FormData) -> FormData:
    """Its description only: a copied count would pass for a measured one."""
    copy = {name: condition[name] for name in _COPIED if name in condition}
    if "name" in condition:
        copy["name"] = f"{condition['name']} (copy)"
    if baseline := condition.get("paired", {}).get("baseline"):
        copy["paired"] = {"baseline": baseline}
    return copy


def _add_row(parent: FormData, name: str, blank: object) -> int:
    rows = parent.setdefault(name, [])
    if len(rows) < MAX_ITEMS:
        rows.append(blank)
    return len(rows) - 1


def _fill_from_baseline(answers: FormData, index: int) -> Outcome:
    condition, at = answers["conditions"][index], f"/conditions/{index}/paired"
    paired = condition.setdefault("paired", {})
    known = by_key(examine(answers, need=Need.DRAFT)[0])
    if paired.get("baseline") not in known:
        return Outcome(f"{at}/baseline", "Choose the condition that is “before” first.")
    implied = pairing.implied_by(known[paired["baseline"]], known.get(condition["key"], {}))
    if not implied:
        return Outcome(f"{at}/now_unresolved", "Answer this first. The next follows from it.")
    paired.setdefault("now_unresolved", str(implied["now_unresolved"]))
    if "detected_before" not in implied:
        return Outcome(f"{at}/detected_before", "This does not follow from the baseline’s counts.")
    paired["detected_before"] = str(implied["detected_before"])
    return Outcome(f"{at}/detected_both")


def _mark_undisclosed(answers: FormData, group: FormData, pointer: str) -> Outcome:
    names = undisclosable(answers).get(pointer)
    if not names:
        return Outcome(pointer or "/tested_on", "Nothing that is needed here was blank.")
    group |= dict.fromkeys(names, UNDISCLOSED)
    return Outcome(f"{pointer}/{names[0]}")
