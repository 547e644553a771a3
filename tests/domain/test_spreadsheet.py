import io
import itertools

import pandas
import pytest

from records.domain.exports import spreadsheet


def read(*rows):
    content = b"".join(spreadsheet.stream(["text", "number"], rows))
    return pandas.read_csv(io.BytesIO(content))


@pytest.mark.parametrize("text", ["=1+1", "+1", "-30", "@SUM(A1)", "\t=1", "\r\n =1", "＝1"])
def test_text_that_would_run_as_a_formula_gets_an_apostrophe(text):
    assert read([text, 1])["text"][0] == f"'{text}"


def test_text_stays_text_numbers_stay_numbers_and_none_is_empty():
    table = read(['Zoë said "no",\nthen 日本語', -30.0], ["a - b", None])
    assert list(table["text"]) == ['Zoë said "no",\nthen 日本語', "a - b"]
    assert table["number"][0] == -30
    assert pandas.isna(table["number"][1])


def test_the_file_tells_excel_that_it_is_utf_8():
    assert b"".join(spreadsheet.stream(["a"], [])) == b"\xef\xbb\xbfa\r\n"


def test_rows_are_sent_before_the_last_is_read():
    first, second = itertools.islice(spreadsheet.stream(["n"], zip(itertools.count())), 2)
    numbers = (first + second).split()[1:]
    assert list(map(int, numbers)) == list(range(len(numbers)))
