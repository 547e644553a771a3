"""Cells from a spreadsheet go under the right headings, or nowhere."""

import pytest

from tests.newsroom import document
from tests.web.drafting.documents import TP, revisions, saved, with_conditions
from tests.web.drafting.tab import Tab

CELLS = ("name", "counts/tp", "counts/fn", "counts/fp", "counts/tn")
UNEDITED, SHORT = ["Unedited", "104", "16", "0", "9,800"], ["Short", "62", "55", "1", "117"]


def grid(tab):
    rows = ([tab[f"/conditions/{n}/{cell}"] for cell in CELLS] for n in range(10))
    return [row for row in rows if row[0] is not None]


def paste(tab, cells, into=""):
    """The script names the cell that was pasted into, in the button's value."""
    button = next(each for each in tab.elements if each["value"] == "paste")
    button.attributes["value"] = action = f"paste:{into}"
    return tab.fill({"pasted": cells}).press(action)


@pytest.mark.parametrize(
    "cells",
    [
        "Unedited\t104\t16\t0\t9,800\nShort\t62\t55\t1\t117\n",
        "\nUnedited\t104\t16\t0\t9,800\t\n\n Short \t62\t55\t1\t117\t\n\n",
        "Attack\tTP\tFP\tFN\tTN\nUnedited\t104\t0\t16\t9,800\nShort\t62\t1\t55\t117",
        "Not flagged\tfalse_positives\tMissed\tDetected\tCondition\n"
        '9,800\t0\t16\t104\tUnedited\n117\t1\t55\t62\t"Short"',
    ],
)
def test_a_block_fills_the_grid_by_its_headings_or_in_order(blank, cells):
    assert grid(paste(blank, cells)) == [UNEDITED, SHORT]
    assert saved(blank.press("save"))["conditions"][0]["counts"]["tn"] == 9800


def test_the_calculator_takes_a_block_too(newsroom):
    assert grid(paste(Tab("/calculator"), "\t".join(SHORT))) == [SHORT]


def test_columns_can_be_pasted_one_at_a_time_and_a_blank_cell_stays_blank(blank):
    paste(blank, "A\nB\nC", "/conditions/0/name")
    paste(blank, "1\n\n3", TP)
    paste(blank, "4\t5\n6\t7", "/conditions/1/counts/fp")
    assert grid(blank) == [
        ["A", "1", "", "", ""],
        ["B", "", "", "4", "5"],
        ["C", "3", "", "6", "7"],
    ]


def test_a_column_can_describe_the_conditions(blank):
    paste(blank, "Name\tTP\tKind\tSoftware used\nA\t1\tCopy edit\tv2").press("save")
    assert saved(blank)["conditions"] == [
        {"key": "c1", "name": "A", "kind": "copy_edit", "software": "v2", "counts": {"tp": 1}}
    ]


def test_a_named_row_goes_to_the_condition_of_that_name_and_never_over_another(newsroom, edit):
    draft = newsroom.draft(document("kgw"))
    tab = edit(draft)
    before = grid(tab)
    paste(tab, "New\t1\t2\t3\t4\nHouse formatting\t90\t30\t5\t115", "/conditions/0/name")
    before[1][3:] = ["5", "115"]
    assert grid(tab) == [*before, ["New", "1", "2", "3", "4"]]
    assert "replaced 2 earlier answers" in tab.words
    assert revisions(draft) == 1


@pytest.mark.parametrize(
    ("cells", "into", "message"),
    [
        ("A\t1\t2\t3", "/conditions/0/name", "do not fit"),
        ("A\t1\t2\t3", TP, "do not fit"),
        ("1\t2\t3", "/conditions/0/counts/fp", "do not fit"),
        ("A,1,2,3,4", "", "do not fit"),
        ("Name\tDetected\tTotal\tFP\tTN\nA\t1\t2\t3\t4", "", "“Total” was not recognised"),
        ("Name\tTP\tDetected\nA\t1\t2", "", "Two columns"),
        ("Name\tTP", "", "rows under the headings"),
        ('"A\t1\t2\t3\t4', "", "quotation mark"),
        ("1\t" * 50, "", "too many columns"),
        ("A\t1\t2\t3\t4\n" * 201, "", "200 conditions at most"),
    ],
    ids=lambda value: value[:20],
)
def test_cells_whose_meaning_is_unclear_are_handed_back(blank, cells, into, message):
    paste(blank, cells, into)
    assert message in blank.words
    assert blank["pasted"].replace("\r", "") == cells
    assert grid(blank) == [[""] * 5]


def test_cells_left_in_the_box_are_not_lost_by_saving(blank):
    assert grid(blank.fill({"pasted": "\t".join(SHORT)}).press("save")) == [SHORT]


def test_the_grid_edits_a_condition_whose_other_fields_are_off_the_page(newsroom, edit):
    draft = newsroom.draft(with_conditions(30))
    expected = saved(draft)
    expected["conditions"][25]["name"] = "Renamed"
    del expected["conditions"][26]["name"]
    tab = edit(draft).fill({"/conditions/25/name": "Renamed", "/conditions/26/name": ""})
    assert saved(tab.press("open:/conditions/3").press("save")) == expected
