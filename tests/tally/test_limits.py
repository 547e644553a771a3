import tracemalloc
import zipfile

import openpyxl
import polars as pl

from records.tally import limits
from tests.tally.files import CSV, HEADER, ROWS, check_valid, delimited, refusal, run

BY_TEXT = {"condition": {"column": "text"}}


def conditions(count):
    rows = [[1, label, 5, f"edit {n}"] for n in range(count) for label in ("marked", "plain")]
    return delimited([HEADER, *rows])


def test_200_conditions_are_tallied_and_201_are_refused(save):
    result = run(save("r.csv", conditions(200)), series=BY_TEXT, baseline="edit-0")
    assert len(result["conditions"]) == 200
    check_valid(result)
    detail = refusal(save("r.csv", conditions(201)), series=BY_TEXT)
    assert "row 402, column 'text'" in detail
    assert "200" in detail


def test_a_file_over_1_gb_is_refused_unread(save):
    with (path := save("r.csv", CSV)).open("ab") as file:
        file.truncate(2**30 + 1)
    assert "more than 1 GB" in refusal(path)


def test_a_workbook_is_measured_by_its_unpacked_size(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 100_000)
    with zipfile.ZipFile(path := tmp_path / "r.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 100_001)
    assert "after any decompression" in refusal(path)


def test_a_part_that_understates_its_size_is_not_unpacked(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "r.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", " " * 30_000_000)
        archive.getinfo("xl/workbook.xml").file_size = 100
    tracemalloc.start()
    try:
        assert "damaged" in refusal(path)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 3_000_000


def test_a_stray_cell_far_from_the_table_does_not_exhaust_memory(tmp_path):
    book = openpyxl.Workbook()
    for row in [HEADER, *ROWS]:
        book.active.append(row)
    book.active["XFD1048576"] = "x"
    book.save(path := tmp_path / "r.xlsx")
    assert "row 1048576, column 'label': A blank" in refusal(path)


def test_more_than_20_million_rows_of_parquet_are_refused_by_their_count(tmp_path):
    row = {name: pl.repeat(True, 20_000_001) for name in HEADER}
    pl.select(**row).write_parquet(path := tmp_path / "r.parquet")
    assert "more than 20,000,000 rows" in refusal(path)


def test_reading_stops_at_the_row_limit(save, monkeypatch, small_blocks):
    monkeypatch.setattr(limits, "MAX_ROWS", 50)
    assert "more than 50 rows" in refusal(save("r.csv", conditions(150) + "ragged\n"))
