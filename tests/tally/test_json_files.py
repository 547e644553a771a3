import json

import pandas as pd
import pytest

from tests.tally.files import COUNTS, JSONL, RECORDS, SERIES, TWO_COLUMNS, counts, refusal, run

FRAME = pd.DataFrame(RECORDS)
ARRAY = json.dumps(RECORDS, indent=2)
SAVED = {
    "lines named .json": ("r.json", JSONL),
    "a list named .jsonl": ("r.jsonl", ARRAY),
    "no suffix": ("results", JSONL),
    "blank lines and CRLF": ("r.jsonl", "\n" + JSONL.replace("\n", "\r\n\r\n")),
    "a byte order mark": ("r.json", ARRAY.encode("utf-8-sig")),
    "UTF-16": ("r.jsonl", JSONL.encode("utf-16")),
    "bare NaN and Infinity": ("r.jsonl", JSONL.replace("null", "NaN").replace("5.25", "Infinity")),
    "a key left out": ("r.jsonl", JSONL.replace('"score": null, ', "")),
    "a number as text": ("r.jsonl", JSONL.replace("5.25", '" 5.25"')),
    "a key spelt two ways": ("r.jsonl", JSONL.replace('"score"', '"Score "', 2)),
    "half an emoji": ("r.jsonl", JSONL.replace("one", "\\ud83d").replace('"a"', '"\\ud83d"')),
    "a huge id": ("r.jsonl", JSONL.replace('"a"', "9" * 30)),
    "rows under a key": ("r.json", json.dumps({"seeds": [1], "runs": [{"a": 1}], "all": RECORDS})),
    **{
        f"pandas' {orient} layout": ("r.json", FRAME.to_json(orient=orient))
        for orient in ("records", "columns", "index", "split", "table")
    },
}
FAULTY = {
    "a cut line": ("r.jsonl", JSONL[:-9], "r.jsonl, row 6: This line is not valid JSON"),
    "a cut list": ("r.json", ARRAY[: ARRAY.rindex("},") + 2], "not valid at line 31"),
    "two lists joined": ("r.json", ARRAY + ARRAY, "two files joined"),
    "a row that is no object": ("r.jsonl", JSONL + "5\n", "row 7: This is not an object"),
    "a list for a score": ("r.jsonl", JSONL.replace("1.5", "[1.5]"), "row 3, column 'score'"),
    "true for a score": ("r.jsonl", JSONL.replace("1.5", "true"), "row 3, column 'score'"),
    "two spellings in a row": ("r.jsonl", JSONL.replace('"text"', '"SCORE"'), "More than one"),
    "a repeated key": ("r.jsonl", JSONL.replace('"text": "two"', '"score": 0'), "row 2, column"),
    "a missing column": ("r.jsonl", JSONL.replace("score", "z"), "are 'id', 'label', 'z', 'text'"),
    "two tables": ("r.json", json.dumps({"en": RECORDS, "de": RECORDS}), "'en', 'de'"),
    "deep nesting": ("r.json", "[" * 100_000, "not valid"),
}


@pytest.mark.parametrize("form", SAVED)
def test_json_as_programs_write_it_gives_the_same_counts(form, save):
    assert counts(save(*SAVED[form])) == COUNTS


@pytest.mark.parametrize("fault", FAULTY)
def test_faulty_json_is_refused_with_the_place(fault, save):
    name, content, expected = FAULTY[fault]
    assert expected in refusal(save(name, content))


def test_rows_chooses_among_nested_tables(save):
    path = save("r.json", json.dumps({"runs": {"en": RECORDS[1:], "de": RECORDS}}))
    assert counts(path, series={"rows": "runs.DE"}) == COUNTS
    assert "Rows are in 'runs.en', 'runs.de'" in refusal(path, series={"rows": "fr"})


def test_a_key_may_first_appear_long_after_the_start(save, small_blocks):
    rows = [{"id": number, "label": "marked", "score": 5} for number in range(300)]
    rows += [{"id": 0, "label": "plain", "error": "Too short"}, {"id": 1, "label": "plain"}]
    path = save("r.jsonl", "\n".join(map(json.dumps, rows)))
    series = SERIES | {"reason": "error", "blank": "not_run"}
    assert counts(path, series=series) == {"tp": 300, "fn": 0, "fp": 0, "tn": 0}


def test_two_cohorts_lists_may_differ_in_length_but_one_series_lists_may_not(save):
    path = save("r.json", json.dumps({"marked": [5, 6.5, 1], "plain": [0], "n": [10, 20]}))
    assert counts(path, series=TWO_COLUMNS) == {"tp": 2, "fn": 1, "fp": 0, "tn": 1}
    series = [TWO_COLUMNS[0] | {"tokens": "n"}, TWO_COLUMNS[1]]
    assert "column 'n': This list does not line up" in refusal(path, series=series)


def test_lists_may_be_keyed_by_number(save):
    path = save("r.json", json.dumps({"10": {"marked": [5, 1], "plain": [0]}, "20": {}}))
    series = [each | {"rows": "10"} for each in TWO_COLUMNS]
    assert counts(path, series=series) == {"tp": 1, "fn": 1, "fp": 0, "tn": 1}


def test_a_summary_table_is_not_taken_for_the_lists_it_sums_up(save):
    data = {"means": [{"marked": 5.5, "plain": 0}], "marked": [5, 6], "plain": [0]}
    path = save("r.json", json.dumps(data))
    assert "'means', '.'" in refusal(path, series=TWO_COLUMNS)
    assert counts(path, series=[each | {"rows": "."} for each in TWO_COLUMNS])["tp"] == 2


def test_a_line_of_settings_is_not_an_example_with_no_score(save):
    examples = '{"n": 1, "marked": 5, "plain": 1}\n{"n": 2}\n'
    assert (
        len(run(save("r.jsonl", examples), series=TWO_COLUMNS)["conditions"][0]["unresolved"]) == 2
    )
    path = save("r.jsonl", '{"model": "opt"}\n' + examples)
    assert "row 1: This looks like a line of settings" in refusal(path, series=TWO_COLUMNS)
