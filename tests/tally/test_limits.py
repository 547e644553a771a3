import gzip
import json
import subprocess
import sys
import tracemalloc
import zipfile

import openpyxl
import polars as pl
import pyarrow as pa
import pytest
from pyarrow import parquet

from records.tally import limits
from tests.tally.files import (
    COUNTS,
    CSV,
    HEADER,
    JSONL,
    RECORDS,
    ROWS,
    TWO_COLUMNS,
    check_valid,
    counts,
    delimited,
    refusal,
    run,
)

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
        archive.writestr("[Content_Types].xml", " " * 30_000_000)
        archive.getinfo("[Content_Types].xml").file_size = 100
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


def test_gzip_is_measured_by_what_it_unpacks_to(save, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 100_000)
    # The size at the end of the file is that of its last member alone.
    packed = gzip.compress((CSV + "\n" * 100_000).encode()) + gzip.compress(b"\n")
    assert "after any decompression" in refusal(save("r.csv.gz", packed))


def test_a_json_document_has_a_lower_limit_than_json_lines(save, monkeypatch):
    monkeypatch.setattr(limits, "MAX_DOCUMENT_BYTES", 200)
    assert "Save it as JSON Lines" in refusal(save("r.json", json.dumps(RECORDS)))
    assert counts(save("r.json", JSONL)) == COUNTS


@pytest.mark.parametrize("encoding", [None, "DELTA_BYTE_ARRAY"])
def test_a_text_that_parquet_repeats_is_refused_before_it_is_spelt_out(encoding, tmp_path):
    """The file holds 200 MB, and is read in a process of its own to measure the peak."""
    texts = pa.array(["Failed " * 3000] * 10_000)
    table = pa.table({"score": pa.nulls(10_000, pa.float64()), "error": texts})
    options = {"use_dictionary": False, "column_encoding": {"error": encoding}} if encoding else {}
    parquet.write_table(table, path := tmp_path / "r.parquet", **options)
    script = """
import pathlib, sys, pyarrow
from records.tally import limits, readers
from records.tally.readers.source import Request
limits.MAX_BYTES = 2**20
try:
    source = readers.open_all({"r": pathlib.Path(sys.argv[1])})["r"]
    list(readers.read(source, Request(None, ["error"])))
except Exception as error:
    print(pyarrow.default_memory_pool().max_memory(), error)
"""
    said = subprocess.check_output([sys.executable, "-c", script, path], text=True)
    peak, _, message = said.partition(" ")
    assert "after any decompression" in message
    assert int(peak) < 20_000_000


def test_text_that_further_rows_share_counts_once_for_each(save, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 100_000)
    path = save("r.jsonl", json.dumps({"error": "x" * 2000, "marked": [None] * 99, "plain": [1]}))
    series = [each | {"reason": "error"} for each in TWO_COLUMNS]
    assert "after any decompression" in refusal(path, series=series)
