"""Accepting every suggestion gives the right counts or a question, and never a wrong count."""

import json

import pytest

from tests.tally.files import HEADER, ROWS, SHAPES
from tests.web.tallies.evaluator import counts_expected, counts_shown, uploads
from tests.web.tallies.steps import BLANK, CONDITION, TRUTH, file
from tests.web.tallies.test_layouts import REUSE, workbook

UPLOADS = uploads()


def shape(name):
    return file(name, (SHAPES / name).read_bytes())


@pytest.mark.parametrize("names", UPLOADS)
def test_the_suggestions_never_miscount_an_example_file(tab, names):
    folder, case = UPLOADS[names]
    tab.upload(*(file(name, (folder / name).read_bytes()) for name in case["files"]))
    assert counts_shown(tab, case) == counts_expected(case), f"{tab.heading} {tab.problems}"


def test_a_column_that_may_be_the_verdict_is_asked_about(tab):
    tab.upload(shape("verdict_named_like_truth.json")).press("Continue")
    assert "“is_watermarked” may be the detector’s verdict" in tab.problems
    tab.choose(TRUTH, "is_watermarked").press("Continue")
    tab.choose("“true”", "Watermarked").choose("“false”", "Not").choose(BLANK, "Unresolved")
    assert "equals the threshold's own result in every row" in tab.press("Continue").count().words


@pytest.mark.parametrize("beside", ["id", "label"])
def test_a_table_whose_only_results_are_words_is_found(tab, beside):
    tab.upload(file("words.csv", f"{beside},verdict\nours,Watermark found\ntheirs,Uncertain\n"))
    assert tab.answer("Columns of scores") == ["verdict"]


def test_a_condition_that_only_another_set_has_is_passed_over(tab):
    tab.upload(shape("two_sets.csv")).choose(TRUTH, "variant")
    assert (tab.answer(CONDITION), tab.answer("Columns to filter")) == (["variant"], ["set"])
    tab.press("Continue").choose("Keep the rows", "“news”").choose(BLANK, "Unresolved")
    for value in ("marked", "swap", "rename"):
        tab.choose(f"“{value}”", "Watermarked")
    tab.choose("“plain”", "Not").type("Name for “plain”", "marked").press("Continue")
    conditions = tab.tick(REUSE).count(baseline="marked").save()["conditions"]
    assert [(c["name"], *c["counts"].values()) for c in conditions] == [
        ("marked", 1, 1, 1, 1),
        ("swap", 1, 1, 1, 1),
    ]


def test_controls_in_their_own_file_join_the_unedited_texts(tab):
    scores = {"before.csv": 9, "after.csv": 3, "control.csv": 0}
    tab.upload(*(file(name, f"id,z\n1,{z}\n") for name, z in scores.items())).press("Continue")
    for name in scores:
        tab.choose("Sort of text", "Not" if name == "control.csv" else "Watermarked", within=name)
    tab.choose(BLANK, "Unresolved").press("Continue").tick(REUSE).count(baseline="baseline")
    assert [(c["name"], *c["counts"].values()) for c in tab.save()["conditions"]] == [
        ("baseline", 1, 0, 0, 1),
        ("after", 0, 1, 0, 1),
    ]


def test_a_summary_sheet_is_not_ticked(tab):
    tab.upload(file("b.xlsx", workbook(Scores=[HEADER, *ROWS], Summary=[HEADER, ROWS[0]])))
    assert tab.answer("Parts to count") == ["b.xlsx: Scores"]
    tab.upload(file("b.xlsx", workbook(Werte=[HEADER, *ROWS], Übersicht=[HEADER, ROWS[0]])))
    assert tab.answer("Parts to count") == []


def test_a_column_worked_out_from_the_scores_is_not_ticked(tab):
    tab.upload(file("w.csv", "id,z_score,z_score_edited,z_score_drop\n1,5,3,2\n"))
    assert tab.answer("Columns of scores") == ["z_score", "z_score_edited"]


def test_a_list_of_scores_is_ticked_and_its_average_is_not(tab):
    line = {"z_score_list": [6.5, 3.25], "avarage_z": 4.875, "wm_pred": [1, 0]}
    tab.upload(file("w.jsonl", json.dumps(line)))
    assert tab.answer("Columns of scores") == ["z_score_list"]
