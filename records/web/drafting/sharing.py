"""Answers that are given once for all conditions. They fill blanks and never replace an answer."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import replace

from django.http import QueryDict

from records.domain.documents import pairing
from records.domain.documents.document import DESCRIPTION, DOCUMENT, FIELDS
from records.domain.documents.validation import Need, examine
from records.domain.problems import Problem
from records.domain.wording.labels import path_of
from records.web.drafting.form_data import FormData, by_key

# These tell one condition from another.
_OWN = ("kind", "operation")
BASELINE, SAME_EXAMPLES = "conditions/paired/baseline", "conditions/paired/same_examples"
FILE_ADDRESS = "conditions/evidence/url"
PATHS = (
    *(f"conditions/{name}" for name in DESCRIPTION if name not in _OWN),
    "conditions/unresolved/reason",
    "conditions/not_run/reason",
    BASELINE,
    SAME_EXAMPLES,
    FILE_ADDRESS,
)
PREFIX = "/every/"

# What was typed, by the path of its field.
Shared = dict[str, str]


def read_shared(post: QueryDict) -> Shared:
    typed = {path: post.get(PREFIX + path, "").replace("\r\n", "\n") for path in PATHS}
    return {path: text for path, text in typed.items() if text.strip()}


def offered(answers: FormData, shared: Shared) -> list[str]:
    """The questions that would otherwise be asked more than once."""
    paths = {path for path in PATHS if len(list(_blanks(answers, path))) > 1} | shared.keys()
    if sum(not each.get("paired") for each in answers.get("conditions", ())) > 2:
        paths.add(BASELINE)
    elif BASELINE not in shared:
        paths.discard(BASELINE)
    if BASELINE in paths:
        paths.add(SAME_EXAMPLES)
    return [path for path in PATHS if path in paths]


def spread(answers: FormData, shared: Shared) -> tuple[FormData, dict[str, str]]:
    """A copy with the blanks filled, and the shared input that each filled pointer came from."""
    answers = deepcopy(answers)
    origins: dict[str, str] = {}
    if baseline := shared.get(BASELINE):
        origins |= dict.fromkeys(_pair_with(baseline, answers), PREFIX + BASELINE)
    for path in shared.keys() - {BASELINE}:
        for pointer, group in _blanks(answers, path):
            group[FIELDS[path].name] = shared[path]
            origins[pointer] = PREFIX + path
    return answers, origins


def at_origins(problems: Iterable[Problem], origins: dict[str, str]) -> list[Problem]:
    """A wrong shared answer is reported once, where it was typed."""
    moved = (replace(each, pointer=origins.get(each.pointer, each.pointer)) for each in problems)
    return list(dict.fromkeys(moved))


def asked_once(problems: list[Problem], paths: list[str]) -> list[Problem]:
    """Blanks that one shared answer would fill count as one."""
    found = ((each.pointer, path_of(each.pointer)) for each in problems)
    return at_origins(problems, {at: PREFIX + path for at, path in found if path in paths})


def _blanks(answers: FormData, path: str) -> Iterator[tuple[str, FormData]]:
    """Each pointer at which this field applies and has no answer, with the group that holds it."""
    if path == FILE_ADDRESS and len(_files(answers)) > 1:
        return
    field, parent = FIELDS[path], path.rpartition("/")[0]
    for group, pointer, values in DOCUMENT.groups({"conditions": answers.get("conditions", [])}):
        if group.path == parent and field.name not in values and field.about.when(values):
            yield f"{pointer}/{field.name}", values


def _files(answers: FormData) -> set[str | None]:
    conditions = answers.get("conditions", ())
    return {file.get("sha256") for each in conditions for file in each.get("evidence", ())}


def _pair_with(baseline: str, answers: FormData) -> Iterator[str]:
    """Give the other conditions this baseline, and the count that follows from it for certain."""
    known = by_key(examine(answers, need=Need.DRAFT)[0])
    for index, condition in enumerate(answers.get("conditions", ())):
        key = condition.get("key", "")
        if key == baseline or "baseline" in condition.get("paired", {}):
            continue
        paired = condition.setdefault("paired", {})
        paired["baseline"] = baseline
        implied = pairing.implied_by(known.get(baseline, {}), known.get(key, {}))
        if "detected_before" in implied:
            paired.setdefault("detected_before", str(implied["detected_before"]))
        yield f"/conditions/{index}/paired/baseline"
