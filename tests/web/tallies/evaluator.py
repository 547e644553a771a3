"""Someone who accepts every suggestion, and answers truthfully only what is left open."""

import json

from records.tally.labels import fold, label
from tests.tally.files import RESULTS, SHAPES, SYNTHID
from tests.web.tallies.steps import BLANK, TRUTH

COHORTS = {"positive": "Watermarked", "control": "Not watermarked"}
VERDICTS = {"yes": "Detected", "no": "Not detected"}

# The rest must reach their counts, so that a test cannot pass by asking about everything.
END_IN_A_QUESTION = {
    "prefixed_wide.jsonl",
    "composite_id.csv",
    "nested.jsonl p_controls.csv",
    "unquoted_with_key.tsv p_controls.csv",
    "control_character.jsonl",
    "lone_cr.csv",
    "percent_cells.csv",
    "two_header_rows.csv",
    "results3.json",
}


class CannotAnswer(Exception):
    """The pages ask something that the example case has no answer to."""


def uploads():
    """The folder and the first case of each set of example files."""
    found = {}
    for folder in filter(lambda each: each.is_dir(), (RESULTS, SHAPES, SYNTHID)):
        for case in json.loads((folder / "cases.json").read_text()):
            if "expect" in case:
                found.setdefault(" ".join(case["files"]), (folder, case))
    return found


def counts_shown(tab, case):
    """Go from the first step to the last. None if the pages stop at a question or a refusal."""
    answers = {
        "Which column is which?": (_columns, "Continue"),
        "What do they mean?": (_meanings, "Continue"),
        "What counts as detected?": (_threshold, "Count"),
        "Are these rows examples?": (_rows, "Count"),
    }
    while tab.heading in answers and not tab.problems:
        answer, button = answers[tab.heading]
        try:
            answer(tab, case["mapping"])
        except CannotAnswer:
            return None
        tab.press(button)
    if tab.heading != "Check the counts":
        assert tab.problems
        return None
    rows = [
        each.children for each in tab.elements if each.tag == "tr" and each.parent.tag == "tbody"
    ]
    return sorted([int(cells[n].text) for n in (1, 2, 3, 5, 6, 7)] for cells in rows)


def counts_expected(case):
    if " ".join(case["files"]) in END_IN_A_QUESTION:
        return None
    return sorted(
        [c["tp"], c["fn"], unresolved["positive"], c["fp"], c["tn"], unresolved["control"]]
        for c, unresolved in (
            (each["counts"], each["unresolved_totals"]) for each in case["expect"]
        )
    )


def _columns(tab, mapping):
    series = mapping["series"]
    if len(_legends(tab, "Columns of scores")) == 1:
        if _legends(tab, "Parts to count") and not tab.answer("Parts to count"):
            raise CannotAnswer
        if not tab.answer("Columns of scores"):
            offered = [text for text, _ in tab._options("Columns of scores", "")]
            if not (scores := {each["score"] for each in series}) <= set(offered):
                raise CannotAnswer
            tab.choose("Columns of scores", *scores)
        if tab.answer(TRUTH) == ["Choose one"]:
            truth = series[0]["truth"]
            tab.choose(TRUTH, truth["column"] if isinstance(truth, dict) else "None")


def _meanings(tab, mapping):
    series = mapping["series"]
    truths = [each["truth"] for each in series if isinstance(each["truth"], dict)]
    for legend in _legends(tab, "“"):
        value = label(legend[1:].rpartition("”")[0])
        found = {name for truth in truths for name in COHORTS if value in map(label, truth[name])}
        tab.choose(legend, COHORTS[_only(found)] if found else "Leave out")
    for legend in _legends(tab, "Keep the rows whose "):
        column = legend.removeprefix("Keep the rows whose ").removesuffix(" is")
        values = {str(value) for each in series for value in each.get("where", {}).get(column, ())}
        if not values:
            raise CannotAnswer
        tab.choose(legend, *(f"“{value}”" for value in values))
    for each in tab.elements:
        if each.tag == "label" and each.all_text() == "Sort of text":
            row = next(a for a in each.ancestors() if a.tag == "fieldset").children[0].all_text()
            cohort = _only({str(s["truth"]) for s in series if _is_named(s, row)})
            if cohort not in COHORTS:
                raise CannotAnswer
            tab.choose("Sort of text", COHORTS[cohort], within=each)
    blank = "Not run" if series[0].get("blank") == "not_run" else "Unresolved"
    for each in tab.elements:
        if each.tag == "legend" and each.all_text() == BLANK:
            tab.choose(BLANK, blank, within=each)


def _threshold(tab, mapping):
    tab.fill({"operator": mapping["operator"], "value": str(mapping.get("value", ""))})
    for meaning, words in mapping.get("verdicts", {}).items():
        for word in words:
            tab.choose(f"“{word}” means", VERDICTS[meaning])
    if tab["baseline"] is not None:
        # The unedited texts come first in every example, under whatever name was suggested.
        tab.choose("Baseline", tab._options("Baseline", "")[1][0])
        tab.tick("Where a condition has no", on=mapping.get("reuse_baseline_controls", False))


def _rows(tab, mapping):
    for each in tab.elements:
        if each.tag == "legend" and ", row " in each.all_text():
            tab.choose(each.all_text(), "Skip it", within=each)


def _legends(tab, start):
    texts = (each.all_text() for each in tab.elements if each.tag == "legend")
    return [text for text in texts if text.startswith(start)]


def _is_named(series, row):
    return all(
        fold(part) in (fold(series["score"]), series.get("file")) for part in row.split(", ")
    )


def _only(answers):
    if len(answers) != 1:
        raise CannotAnswer
    return answers.pop()
