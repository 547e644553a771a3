"""A tally's result, arranged for the preview."""

from typing import Any

from records.domain.documents.counts import COHORT_COUNTS
from records.domain.method.metrics import rate, unresolved_total
from records.selectors.tallies import Work
from records.web.tallies import chart


def preview(work: Work) -> dict[str, Any]:
    result, mapping = work.result or {}, work.mapping
    conditions = result["conditions"]
    rule = mapping | result.get("threshold", {})
    names = {each["key"]: each["name"] for each in conditions}
    files = {file["name"]: file for each in conditions for file in each["evidence"]}
    return {
        "conditions": [each | {"cohorts": _cohorts(each)} for each in conditions],
        "rule": rule,
        "notes": [
            *((None, message) for message in work.preview.warnings),
            *((names.get(note["condition"]), note["message"]) for note in result["notes"]),
        ],
        "charts": [chart.panel(each, work.preview, rule) for each in work.preview.histograms],
        "baseline": next(
            (names[c["paired"]["baseline"]] for c in conditions if "paired" in c), None
        ),
        "kinds": dict.fromkeys(
            kind["name"] for c in conditions for kind in c.get("control_kinds", ())
        ),
        "filters": _filters(mapping),
        "files": files.values(),
    }


def _cohorts(condition: Any) -> list[dict[str, Any]]:
    counts = condition["counts"]
    return [
        {
            "rate": rate(counts[yes], counts[yes] + counts[no]),
            "no": counts[no],
            "unresolved": unresolved_total(condition, cohort),
            "not_run": condition.get("not_run", {}).get(f"{cohort}s", 0),
        }
        for cohort, (yes, no) in COHORT_COUNTS.items()
    ]


def _filters(mapping: dict[str, Any]) -> list[tuple[str, list[str]]]:
    """A saved mapping would otherwise pass over a new file's new values without a word."""
    kept: dict[str, list[str]] = {}
    for series in mapping["series"]:
        for column, values in series.get("where", {}).items():
            kept.setdefault(column, []).extend(values)
    return [(column, list(dict.fromkeys(values))) for column, values in kept.items()]
