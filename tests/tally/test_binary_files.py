import openpyxl
import pandas as pd
import polars as pl
import pytest

from tests.tally.files import COUNTS, HEADER, RECORDS, ROWS, TWO_COLUMNS, counts, refusal


@pytest.fixture
def workbook(tmp_path):
    def write(**sheets):
        book = openpyxl.Workbook()
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "r.xlsx")
        return tmp_path / "r.xlsx"

    return write


def test_a_sheet_is_found_past_notes_a_title_and_empty_rows(workbook):
    rows = [[], ["Results"], *([None, *row] for row in [HEADER, *ROWS[:2], [" "], *ROWS[2:]])]
    assert counts(workbook(Notes=[["About this run"]], Data=rows)) == COUNTS


def test_two_sheets_that_fit_need_a_choice(workbook):
    path = workbook(First=[HEADER, *ROWS[1:]], Second=[HEADER, *ROWS])
    assert "'First', 'Second'" in refusal(path)
    assert counts(path, series={"rows": "second"}) == COUNTS


def test_a_workbook_keeps_tiny_p_values_and_ids_that_are_text(workbook):
    rows = [HEADER, ["007", "marked", 1e-13], [7, "marked", 1e-11], [1, "plain", "1e-11"]]
    found = counts(workbook(Data=rows), operator="<", value=1e-12)
    assert found == {"tp": 1, "fn": 1, "fp": 0, "tn": 1}


@pytest.mark.parametrize("cell", ["#DIV/0!", "=2+3", True, pd.Timestamp("2026-05-04")])
def test_an_error_a_formula_with_no_value_or_a_date_is_not_a_score(cell, workbook):
    rows = [[None, *row] for row in [[], HEADER, *ROWS, ["g", "plain", cell]]]
    assert "r.xlsx, row 9, column 'score'" in refusal(workbook(Data=rows))


def test_a_sheets_row_of_totals_is_not_counted(workbook):
    path = workbook(Data=[["id", "marked", "plain"], ["a", 5, 1], ["Total", 5, 1]])
    assert "row 3: This looks like a summary" in refusal(path, series=TWO_COLUMNS)


@pytest.mark.parametrize("column", ["id", "label"])
def test_an_error_is_not_a_label_or_an_id(column, workbook):
    row = list((RECORDS[0] | {"id": "g", column: "#N/A"}).values())
    assert f"row 8, column '{column}': This is an error" in refusal(
        workbook(Data=[HEADER, *ROWS, row])
    )


@pytest.mark.parametrize("size", [5, 250])
@pytest.mark.parametrize(
    ("foot", "kind"),
    [
        (["Mean", 5, 1], "summary"),
        ([None, 5, 1, "Mean"], "summary"),
        (["Source: the lab"], "note"),
        ([None, None, None, None, "Checked"], "note"),
    ],
)
def test_words_beside_a_table_are_seen_however_long_it_is(foot, kind, size, workbook):
    path = workbook(Data=[[None, "marked", "plain"], *[[None, 5, 1]] * size, foot])
    assert f"row {size + 2}: This looks like a {kind}" in refusal(path, series=TWO_COLUMNS)


def test_an_average_beside_an_example_does_not_hide_it(workbook):
    path = workbook(Data=[["id", "marked", "plain"], [1, 5, 1], [2, 5, 1, None, "Mean", 5]])
    assert counts(path, series=TWO_COLUMNS)["tp"] == 2


def test_a_merged_label_belongs_to_every_row_that_it_covers(tmp_path):
    frame = pd.concat(
        {"small": pd.DataFrame(RECORDS), "large": pd.DataFrame(RECORDS[:1])}, names=["model"]
    )
    frame.droplevel(1).set_index(["label", "id"], append=True).to_excel(path := tmp_path / "r.xlsx")
    assert counts(path, series={"where": {"model": ["small"]}}) == COUNTS


def test_a_merged_score_is_refused_but_a_merged_title_is_not(workbook):
    book = openpyxl.load_workbook(path := workbook(Data=[["Results"], HEADER, *ROWS]))
    book["Data"].merge_cells("A1:D1")
    book.save(path)
    assert counts(path) == COUNTS
    book["Data"].merge_cells("C3:C4")
    book.save(path)
    assert "row 3, column 'score': A merged cell" in refusal(path)


def test_a_zip_archive_is_not_called_damaged(tmp_path):
    pd.DataFrame(RECORDS).to_csv(path := tmp_path / "r.zip")
    assert "Unpack it" in refusal(path)


def test_parquet_columns_may_be_nested_and_of_any_plain_type(tmp_path):
    frame = pl.DataFrame(RECORDS).select(
        pl.col("id").cast(pl.Binary).alias("ID"),
        pl.col("label").cast(pl.Categorical),
        result=pl.struct(pl.col("score").cast(pl.Decimal(10, 3))),
    )
    frame.write_parquet(path := tmp_path / "r[1].parquet")
    assert counts(path, series={"score": "result.score"}) == COUNTS


def test_a_single_precision_score_ties_with_the_threshold_it_prints_as(tmp_path):
    frame = pl.DataFrame(RECORDS).with_columns(score=pl.lit(0.52, pl.Float32))
    frame.write_parquet(path := tmp_path / "r.parquet")
    assert counts(path, operator=">=", value=0.52) == {"tp": 4, "fn": 0, "fp": 2, "tn": 0}


@pytest.mark.parametrize("writer", ["to_parquet", "to_excel"])
def test_a_binary_file_that_is_cut_short_is_refused(writer, tmp_path, save):
    getattr(pd.DataFrame(RECORDS), writer)(whole := tmp_path / "whole.xlsx")
    assert "cut: The file is damaged or cut short" in refusal(save("cut", whole.read_bytes()[:-99]))
