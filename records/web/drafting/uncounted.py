"""What only the forms for a claim and for a plan do, and the way there from a percentage."""

from collections.abc import Iterator

from records.domain.documents import bases
from records.domain.documents.document import CONTEXT_GROUPS
from records.domain.documents.keys import with_keys
from records.domain.input import scalars
from records.domain.wording import labels
from records.domain.wording.uncounted_sentences import control_limit
from records.web.drafting.buttons import mark_rest_undisclosed
from records.web.drafting.form_data import FormData, without_blanks

_METRICS = {"tp": "detection_rate", "fn": "other", "fp": "false_positive_rate", "tn": "other"}
_KEPT_IN_A_CLAIM = (
    *("title", "summary", "tested_on", "tested_by", "counted_by", "relationship", "reported_in"),
    *(*CONTEXT_GROUPS, "sources", "supersedes"),
)


def blank(basis: str) -> FormData:
    answers: FormData = {"input_basis": basis} if basis in bases.NAMES else {}
    return with_keys(answers | {bases.keyed_list(answers): [{}]})


def prepare(answers: FormData, *, rest_is_undisclosed: bool) -> None:
    """Before saving: drop the rows that were never filled in, and do as the form's tick asks."""
    name = bases.keyed_list(answers)
    answers[name] = [row for row in answers.get(name, ()) if row.keys() - {"key"}]
    if rest_is_undisclosed:
        mark_rest_undisclosed(answers)


def limit_for(planned: FormData) -> str:
    try:
        controls = scalars.count(planned.get("controls"))
    except ValueError:
        return ""
    return control_limit(controls) if controls else ""


def has_percentage(answers: FormData) -> bool:
    return any(map(_percentages, answers.get("conditions", ())))


def as_claim(answers: FormData) -> FormData:
    """Each percentage becomes a statement. What a claim has no field for goes in its limits."""
    conditions = without_blanks(answers.get("conditions", []))
    statements = [
        {"quote": condition.get("name", ""), "kind": condition.get("kind", "")}
        | {"metric": _METRICS[name], "figure": figure}
        for condition in conditions
        for name, figure in _percentages(condition).items()
    ]
    return {name: answers[name] for name in _KEPT_IN_A_CLAIM if name in answers} | {
        "input_basis": bases.CLAIMED,
        "claims": statements or [{}],
        "limits": [*without_blanks(answers.get("limits", [])), *_left_over(conditions)],
    }


def _percentages(condition: FormData) -> dict[str, str]:
    counts = condition.get("counts", {})
    return {name: typed for name, typed in counts.items() if typed.rstrip().endswith("%")}


def _left_over(conditions: list[FormData]) -> Iterator[str]:
    for condition in conditions:
        moved = _percentages(condition)
        counts = {name: n for name, n in condition.get("counts", {}).items() if name not in moved}
        rest = condition | {"key": "", "counts": counts}
        if without_blanks(rest | {"name": "", "kind": ""} if moved else rest):
            yield labels.show("conditions", without_blanks(rest))
