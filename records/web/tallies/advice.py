"""Where on the pages a problem can be put right, and how to say so without a mapping's terms."""

from records.domain.problems import Problem

# Each replaces the last sentence of the engine's message, which is about JSON fields.
_ADVICE = {
    "no_positives": "If these are the controls of another condition, give them that condition’s "
    "name. If they are for calibration, choose them as that on the next step.",
    "no_controls": "Go back and give its unwatermarked texts the same condition name, or choose "
    "a baseline and use the baseline’s.",
    "counted_twice": "Give each column of scores its own condition, or tick only one.",
    "repeated_id": "Choose the condition column, add another column to the id under “More "
    "options”, or give each column of scores its own condition.",
    "unused_file": "Keep some of its rows, or start again without it.",
    "baseline_required": "Choose the baseline or the calibration texts, whose controls set the "
    "threshold.",
    "ambiguous_table": "Tick the ones to count.",
    "unknown_file": "The saved mapping names other files. Check these steps to use it on yours.",
}
_STEPS = {
    "no_positives": "meanings",
    "no_rows": "meanings",
    "unused_file": "meanings",
    "no_controls": "threshold",
    "unknown_baseline": "threshold",
    "unknown_calibration": "threshold",
    "baseline_required": "threshold",
    "calibration_counted": "threshold",
    "too_few_controls": "threshold",
    "infinite_threshold": "threshold",
    "ambiguous_row": "rows",
    "unknown_row": "rows",
    "stopped": "threshold",
}


def step(problem: Problem) -> str:
    return _STEPS.get(problem.code, "columns")


def message(problem: Problem) -> str:
    if problem.code not in _ADVICE:
        return problem.detail
    fault = "" if problem.code == "unknown_file" else _fault(problem.detail)
    return f"{fault} {_ADVICE[problem.code]}".strip()


def _fault(detail: str) -> str:
    return "".join(detail.rpartition(". ")[:2]).strip()
