"""What the form says about somebody else's save, until this person has saved too."""

import re
from collections.abc import Iterable
from typing import Any, TypedDict

from records.domain.documents.bases import KEYED_LISTS
from records.domain.problems import Problem
from records.models import Evaluation
from records.selectors import evaluations
from records.web.drafting.form_data import FormData, by_key

_IN_CONDITION = re.compile(f"/({'|'.join(KEYED_LISTS)})/([^/]+)(.*)")


class EditConflict(TypedDict):
    # The revision that this person began from.
    since: int
    redacted: bool
    # What to say, by pointer. A condition is named by its key, as it may yet be moved.
    clashes: dict[str, str]


def by_condition_key(clashes: Iterable[Problem], answers: FormData) -> dict[str, str]:
    found = {}
    for clash in clashes:
        pointer = clash.pointer
        if match := _IN_CONDITION.fullmatch(pointer):
            pointer = f"/{match[1]}/{answers[match[1]][int(match[2])]['key']}{match[3]}"
        found[pointer] = clash.detail
    return found


def clashes_in(answers: FormData, conflict: EditConflict | None) -> list[Problem]:
    """Each clash where it now is, unless its condition has been removed."""
    places = {key: index for index, key in enumerate(by_key(answers))}
    found = []
    for pointer, detail in (conflict["clashes"] if conflict else {}).items():
        match = _IN_CONDITION.fullmatch(pointer)
        if match is None:
            found.append(Problem(pointer, "clash", detail))
        elif match[2] in places:
            found.append(Problem(f"/{match[1]}/{places[match[2]]}{match[3]}", "clash", detail))
    return found


def summary(evaluation: Evaluation, conflict: EditConflict, *, until: int) -> dict[str, Any]:
    """Who saved which changes, up to the revision that the form now holds."""
    saves = evaluation.revisions.filter(number__gt=conflict["since"], number__lte=until)
    authors = saves.order_by("number").values_list("author__byline", flat=True)
    return {
        "authors": list(dict.fromkeys(authors)),
        "before": evaluations.revision(evaluation.pk, conflict["since"]).document,
        "after": evaluations.revision(evaluation.pk, until).document,
        "redacted": conflict["redacted"],
    }
