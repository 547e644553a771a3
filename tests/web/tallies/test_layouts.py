"""Each layout of file, mapped on the pages, gives what the example cases expect of it."""

import io
import json

import openpyxl
import pytest

from tests.tally.files import COUNTS, CSV, HEADER, RECORDS, ROWS, delimited
from tests.web.tallies.steps import (
    BLANK,
    CASES,
    CONDITION,
    ID,
    TRUTH,
    as_expected,
    file,
    with_form_keys,
)

REUSE = "Where a condition has no unwatermarked texts"
COUNTED = [name for name, case in CASES.items() if "expect" in case]


def assert_gives(tab, name):
    assert as_expected(tab.save()["conditions"]) == with_form_keys(CASES[name]["expect"])


def label_kgw(tab, blank):
    tab.choose("“watermarked”", "Watermarked").choose("“unwatermarked”", "Not watermarked")
    return tab.choose(BLANK, blank).press("Continue")


def test_a_long_file_needs_only_the_answers_that_no_name_can_give(tab):
    tab.upload(file("kgw_long.csv")).press("Continue")
    assert tab.answer("“watermarked”") == tab.answer(BLANK) == []
    label_kgw(tab, "Unresolved")
    assert (tab["operator"], tab["value"], tab["baseline"]) == (None, "", "")
    tab.count("Above", "3", "baseline")
    assert "1 score is exactly on the threshold" in tab.words
    document = tab.save()
    assert as_expected(document["conditions"]) == with_form_keys(
        CASES["a real long file"]["expect"]
    )
    assert document["threshold"] == {"operator": ">", "value": 3}
    assert "input_basis" not in document


def test_a_wide_file_of_seven_conditions_needs_no_more_answers(tab):
    label_kgw(tab.upload(file("kgw_wide.jsonl")).press("Continue"), "Not run")
    tab.count("Above", "3", "baseline")
    assert_gives(tab, "the same data, wide, with bare NaN")


def test_a_verdict_takes_no_threshold(tab):
    tab.upload(file("kgw_long.csv")).choose("Columns of scores", "prediction").press("Continue")
    label_kgw(tab, "Unresolved").count("The detector gives only", "3", "baseline")
    assert "A verdict has no threshold value" in tab.problems
    assert_gives(tab.type("Threshold", "").press("Count"), "the detector's own verdict")


def test_cohorts_in_column_names_can_share_the_baselines_controls(tab):
    tab.upload(file("prefixed_wide.jsonl"))
    scores = ["baseline_completion_z", "w_wm_output_z", "w_wm_output_attacked_z"]
    tab.choose("Columns of scores", *scores).press("Continue")
    tokens = tab.answer("Length in tokens", within="w_wm_output_z")
    assert tokens == ["w_wm_output_num_tokens_scored"]
    for score, texts, name in zip(
        scores,
        ["Not", "Watermarked", "Watermarked"],
        ["baseline", "baseline", "edited"],
        strict=True,
    ):
        tab.choose("Sort of text", texts, within=score).type("Condition", name, within=score)
        tab.choose("Length in tokens", "No such column", within=score)
    tab.choose(BLANK, "Unresolved").press("Continue").count(baseline="baseline")

    assert "The condition 'edited' has no controls" in tab.problems
    assert "reuse_baseline_controls" not in tab.problems
    assert (tab["operator"], tab["value"], tab.answer("Baseline")) == (">", "4", ["baseline"])
    tab.tick(REUSE).press("Count")
    assert "Uses the baseline’s controls" in tab.words
    assert_gives(tab, "cohorts in column prefixes, raw text beside them")


def test_a_file_for_each_cohort_is_mapped_once_and_paired_by_row(tab):
    names = ["split_before.jsonl", "split_control.jsonl", "split_after.jsonl"]
    tab.upload(*map(file, names))
    assert tab.words.count("Columns of scores") == 1
    tab.choose(ID, "None, but the rows").press("Continue")
    answers = [("Watermarked", "baseline"), ("Not", "baseline"), ("Watermarked", "translated")]
    for name, (texts, condition) in zip(names, answers, strict=True):
        tab.choose("Sort of text", texts, within=f"{name}").type(
            "Condition", condition, within=name
        )
    tab.choose(BLANK, "Unresolved").press("Continue").tick(REUSE).count(baseline="baseline")
    assert_gives(tab, "a file for each cohort, paired by position")


def test_two_lists_become_one_condition_with_no_baseline_to_choose(tab):
    tab.upload(file("two_lists.json")).choose(TRUTH, "None").press("Continue")
    assert "Tick the column that holds the scores" in tab.problems
    tab.choose("Columns of scores", "watermarked", "unwatermarked").press("Continue")
    tab.choose("Sort of text", "Watermarked", within="watermarked")
    tab.choose("Sort of text", "Not", within="unwatermarked").choose(BLANK, "Unresolved").press(
        "Continue"
    )
    assert "Baseline" not in tab.words
    assert_gives(tab.count(value="0.52"), "two lists of scores")


def test_a_repeated_id_leads_back_to_the_columns_with_every_answer_kept(tab):
    tab.upload(file("composite_id.csv")).press("Continue")
    tab.choose("“1”", "Watermarked").choose("“0”", "Not").choose(BLANK, "Unresolved")
    tab.press("Continue").count(baseline="clean")
    assert tab.heading == "Which column is which?"
    assert "The same id is in row" in tab.problems
    assert tab.answer(TRUTH) == ["wm"]

    tab.choose("Other columns that are part of the id", "seed").press("Continue")
    tab.press("Continue").press("Count")
    assert_gives(tab, "an id in two columns")


def test_files_of_different_shapes_with_renamed_conditions(tab):
    tab.upload(file("unquoted_with_key.tsv"), file("p_controls.csv")).press("Continue")
    tab.choose("“{'rng'", "Watermarked").choose("“-”", "Not")
    tab.type("Name for “-”", "baseline").type("Name for “ParaphraseAttack”", "paraphrase")
    tab.choose("Length in tokens", "No such").choose(BLANK, "Unresolved")
    tab.choose("Sort of text", "Not", within="p_controls").choose(
        BLANK, "Unresolved", within="p_controls"
    )
    tab.press("Continue").tick(REUSE).count("At or below", "0.01", "baseline")
    assert_gives(tab, "unquoted TSV with a secret column: all 17 rows are read")


def test_rows_can_be_left_out_by_label_condition_and_filter_and_controls_have_kinds(tab):
    rows = [
        ["model", "label", "attack", "score", "source"],
        ["A", "marked", "", 9, ""],
        ["A", "marked", "", 1, ""],
        ["A", "plain", "", 5, "Human"],
        ["A", "plain", "", 0, "Model"],
        ["A", "unknown", "", 9, ""],
        ["A", "marked", "typos", 9, ""],
        ["B", "marked", "", 9, ""],
    ]
    tab.upload(file("all.csv", delimited(rows))).choose("Columns to filter the rows by", "model")
    tab.choose("Column that names the kind of control", "source").press("Continue")
    tab.choose("“marked”", "Watermarked").choose("“plain”", "Not").choose("“unknown”", "Leave out")
    tab.tick("“typos”", on=False).choose(BLANK, "Unresolved").press("Continue")
    assert "Give the condition a name" in tab.problems
    assert "Tick at least one value" in tab.problems
    tab.type("Name for a blank", "Unedited").choose("Keep the rows", "“A”").press("Continue")

    tab.count().go("meanings").press("Continue").press("Count")
    assert "Human, Model" in tab.words
    assert "only the rows whose “label” is “marked” or “plain”." in tab.words
    [condition] = tab.save()["conditions"]
    assert (condition["name"], condition["counts"]) == ("Unedited", dict.fromkeys(COUNTS, 1))
    assert condition["control_kinds"] == [
        {"name": "Human", "fp": 1, "tn": 0},
        {"name": "Model", "fp": 0, "tn": 1},
    ]


def test_one_column_can_give_both_the_truth_and_the_condition(tab):
    rows = "class,z\nhuman,0\nwm,9\nwm,8\nwm_edited,9\nwm_edited,1\n"
    tab.upload(file("z.csv", rows)).choose(CONDITION, "class").press("Continue")
    tab.choose("“human”", "Not").choose("“wm”", "Watermarked").choose("“wm_edited”", "Watermarked")
    tab.type("Name for “human”", "wm").choose(BLANK, "Unresolved").press("Continue")
    conditions = tab.tick(REUSE).count(baseline="wm").save()["conditions"]
    assert [list(each["counts"].values()) for each in conditions] == [[2, 0, 0, 1], [1, 1, 0, 1]]


def workbook(**sheets):
    content = io.BytesIO()
    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


@pytest.mark.parametrize("name", ["book.xlsx", "keys.json"])
def test_only_the_chosen_sheets_or_json_keys_are_counted(tab, name):
    if name == "keys.json":
        content = json.dumps({"pilot": RECORDS, "before": RECORDS, "after": RECORDS[1:]})
    else:
        tables = {"pilot": ROWS, "before": ROWS, "after": ROWS[1:]}
        content = workbook(**{title: [HEADER, *rows] for title, rows in tables.items()})
    tab.upload(file(name, content)).choose("Parts to count").press("Continue")
    assert f"Tick at least one part of {name}" in tab.problems
    tab.choose("Parts to count", f"{name}: before", f"{name}: after").press("Continue")
    tab.choose("“marked”", "Watermarked").choose("“plain”", "Not").choose(BLANK, "Unresolved")
    conditions = tab.press("Continue").count(baseline="before").save()["conditions"]
    counts = {each["name"]: each["counts"] for each in conditions}
    assert counts == {"before": COUNTS, "after": COUNTS | {"tp": 1}}


@pytest.mark.parametrize("name", COUNTED)
def test_a_saved_mapping_goes_straight_to_the_counts_and_survives_a_walk_through_the_steps(
    tab, name
):
    case = CASES[name]
    tab.upload(*map(file, case["files"]), mapping=case["mapping"])
    assert tab.heading == "Check the counts"
    tab.go("columns").press("Continue").press("Continue").press("Count")
    assert_gives(tab, name)


def test_a_downloaded_mapping_suits_the_next_file_whatever_its_name(tab):
    tab.to_threshold().count()
    download = tab.client.get(f"/desk/tallies/{tab.tally_id}/mapping.json")
    assert download["Content-Disposition"].startswith("attachment")
    tab.upload(file("next.csv", CSV + "g,marked,7,seven\n"), mapping=download.content)
    assert tab.save()["conditions"][0]["counts"] == COUNTS | {"tp": 3}


def test_a_saved_mapping_for_other_files_fills_in_only_what_it_can_be_sure_of(tab):
    case = CASES["a file for each cohort, paired by position"]
    files = [file(f"new_{name}", file(name).read()) for name in case["files"]]
    tab.upload(*files, mapping=case["mapping"])
    assert "The saved mapping names other files" in tab.problems
    assert tab.answer(ID) == ["None, but the rows are in the same order"]
    assert tab.press("Continue").answer("Sort of text", within="new_split_control") == [
        "Choose one"
    ]
