"""Files as R, pandas, NumPy and other programs write them."""

import gzip
import io
import json
import pickle
import uuid

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

from records.tally import readers, survey
from records.tally.readers.source import Source
from tests.tally.files import COUNTS, CSV, JSONL, RECORDS, TWO_COLUMNS, counts, refusal, run

FRAME = pd.DataFrame(RECORDS)
NAMED = FRAME.set_index("id").rename_axis(None)
BY_INDEX = {"id": ["Unnamed: 0"]}
MARKED, PLAIN = [6.25, 5.5, 3.5], [0.25, 4.5, -1.25]
TWO_TO_ONE = {"tp": 2, "fn": 1, "fp": 1, "tn": 2}


def columns(path):
    return [name for table in survey.tables(survey.File(path.name, path)) for name in table.columns]


def saved(write, *args, **kwargs):
    write(file := io.BytesIO(), *args, **kwargs)
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("r.csv.gz", CSV.encode()),
        ("r.csv", CSV.encode("utf-16")),
        ("r.jsonl.gz", JSONL.encode()),
        ("r.json.gz", json.dumps(RECORDS, indent=1).encode()),
    ],
)
def test_gzipped_text_is_read_unless_it_is_cut_short(name, content, save):
    assert counts(save(name, gzip.compress(content))) == COUNTS
    assert "cut short" in refusal(save(name, gzip.compress(content)[:-9]))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("r.csv", NAMED.to_csv()),
        ("r.tsv", NAMED.to_csv(sep="\t", index_label=False)),
        ("r.txt", NAMED.to_csv(sep=" ", na_rep="NaN", index_label=False, quoting=2)),
        ("r.csv", NAMED.to_csv(index_label=False, quoting=2)),
        ("r.xlsx", saved(NAMED.to_excel)),
        ("r.parquet", saved(NAMED.to_parquet)),
        ("r.parquet", saved(FRAME.drop(columns="id").to_parquet)),
        *(("r.json", NAMED.to_json(orient=orient)) for orient in ("columns", "index", "split")),
        ("r.json", FRAME.drop(columns="id").to_json()),
    ],
    ids=lambda value: value if len(value) < 12 else "",
)
def test_row_names_and_indexes_are_a_column(name, content, save):
    path = save(name, content)
    assert counts(path, series=BY_INDEX) == COUNTS
    assert sorted(columns(path)) == ["Unnamed: 0", "label", "score", "text"]


def test_a_column_that_is_called_unnamed_0_comes_before_the_index(save):
    path = save("r.csv", ",Unnamed: 0,label,score\n0,7,marked,5\n1,7,marked,5\n2,7,plain,0\n")
    assert "The same id" in refusal(path, series=BY_INDEX)


@pytest.mark.parametrize(
    "content",
    [
        "marked,plain\n1,6,25\n2,5,5\n",
        "marked\tplain\n1\t6\t\n2\t5\t\n",
        "marked,plain\n" + "6,1,\n" * 300 + "6,1,5\n",
    ],
    ids=["decimal commas", "row names or a last tab", "a late cell"],
)
def test_a_cell_too_many_never_shifts_the_columns(content, save):
    assert "column 3 has no name" in refusal(save("r.csv", content), series=TWO_COLUMNS)


@pytest.mark.parametrize("delimiter", [",", " ", "\t"])
def test_numpys_header_is_a_comment(delimiter, save):
    table, header = np.array([MARKED, PLAIN]).T, f"marked{delimiter}plain"
    path = save("r.txt", saved(np.savetxt, table, delimiter=delimiter, header=header))
    assert counts(path, series=TWO_COLUMNS) == TWO_TO_ONE
    assert columns(path) == ["marked", "plain"]


BARE = {
    "txt": lambda scores: saved(np.savetxt, scores),
    "jsonl": lambda scores: "\n".join(map(str, scores)),
    "json": json.dumps,
    "npy": lambda scores: saved(np.save, scores),
    "column.npy": lambda scores: saved(np.save, np.array(scores, ">f4").reshape(-1, 1)),
    "half.npy": lambda scores: saved(np.save, np.array(scores, "f2")),
    "xlsx": lambda scores: saved(pd.Series(scores).to_excel, header=False, index=False),
}


def bare_series(suffix):
    return [each | {"score": "value", "file": f"{each['score']}.{suffix}"} for each in TWO_COLUMNS]


@pytest.mark.parametrize("suffix", BARE)
def test_bare_scores_are_the_column_value(suffix, save):
    marked = save(f"marked.{suffix}", BARE[suffix](MARKED))
    plain = save(f"plain.{suffix}", BARE[suffix](PLAIN))
    assert counts(marked, plain, series=bare_series(suffix)) == TWO_TO_ONE
    assert columns(marked) == ["value"]


def test_the_0_that_pandas_writes_above_a_nameless_column_is_not_taken_for_a_score(save):
    paths = save("marked.csv", pd.Series(MARKED).to_csv(index=False)), save("plain.csv", "1\n")
    assert "marked.csv, row 1: This could be a score" in refusal(*paths, series=bare_series("csv"))


def test_numpys_named_arrays_and_fields_are_columns(save):
    fields = np.array(list(zip(MARKED, PLAIN, strict=True)), [("marked", "f8"), ("plain", "f4")])
    assert counts(save("r.npy", saved(np.save, fields)), series=TWO_COLUMNS) == TWO_TO_ONE
    path = save("r.npz", saved(np.savez_compressed, marked=MARKED, plain=PLAIN[:2], seed=4))
    assert counts(path, series=TWO_COLUMNS) == TWO_TO_ONE | {"tn": 1}


def test_a_matrix_is_not_read_as_one_list(save):
    assert "not one list" in refusal(save("r.npy", saved(np.save, [MARKED, PLAIN])))


class Trap:
    def __reduce__(self):
        return pytest.fail, ("A pickle was loaded",)


@pytest.mark.parametrize("write", [np.save, np.savez, lambda file, data: pickle.dump(data, file)])
def test_a_pickle_is_never_loaded(write, save):
    assert "pickle" in refusal(save("r.npy", saved(write, np.array([Trap()]))))


GROUPS = [
    {"set": "news", "rows": RECORDS, "marked": MARKED, "plain": PLAIN[:2], "once": 9.0},
    {"set": "none", "rows": [], "marked": [], "plain": None, "once": 0.5},
    {"set": "code", "rows": RECORDS[:1], "marked": [9.5], "plain": [0.5, 1.0, 2.5], "once": 8.5},
]


@pytest.fixture(params=["json", "jsonl", "parquet"])
def groups(request, save, small_blocks):
    table = pa.Table.from_pylist(GROUPS)
    content = {
        "json": json.dumps(GROUPS),
        "jsonl": "\n".join(map(json.dumps, GROUPS)),
        "parquet": saved(lambda file: parquet.write_table(table, file, row_group_size=2)),
    }
    return save(f"r.{request.param}", content[request.param])


def test_a_list_of_objects_in_a_row_is_further_rows(groups):
    truth = {"column": "rows.label", "positive": ["marked"], "control": ["plain"]}
    series = {"score": "rows.score", "truth": truth, "id": ["set", "rows.id"]}
    assert counts(groups, series=series | {"where": {"set": ["news"]}}) == COUNTS
    assert counts(groups, series=series) == COUNTS | {"tp": 3}
    [table] = readers.tables(Source(groups.name, groups))
    assert set(table.columns) - set(table.lists) == {"set", "once"}


def test_lists_of_scores_in_a_row_may_differ_in_length(groups):
    assert counts(groups, series=TWO_COLUMNS) == {"tp": 3, "fn": 1, "fp": 1, "tn": 4}


def test_a_score_beside_a_list_is_counted_once(groups):
    series = [TWO_COLUMNS[0] | {"score": "once"}, TWO_COLUMNS[1]]
    assert counts(groups, series=series) == {"tp": 2, "fn": 1, "fp": 1, "tn": 4}


def test_lists_of_one_series_must_line_up_in_every_row(groups):
    series = [TWO_COLUMNS[0] | {"tokens": "plain"}, TWO_COLUMNS[1]]
    assert "does not line up" in refusal(groups, series=series)


@pytest.mark.parametrize("indent", [None, 4])
@pytest.mark.parametrize("name", ["r.jsonl", "r.json"])
def test_one_object_of_lists_offers_its_lists_and_not_their_average(name, indent, save):
    path = save(name, json.dumps({"marked": MARKED, "mean_z": 5.1, "plain": PLAIN}, indent=indent))
    assert columns(path) == ["marked", "plain"]
    assert counts(path, series=TWO_COLUMNS) == TWO_TO_ONE


def test_settings_keyed_by_name_do_not_compete_with_a_list_of_rows(save):
    means = {name: {"label": name, "score": 2.5} for name in ("marked", "plain")}
    path = save("r.json", json.dumps({"means": means, "items": RECORDS}))
    assert counts(path) == COUNTS
    assert [table.name for table in survey.tables(survey.File(path.name, path))] == ["items"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"two"', '"t\x1eo"', "raw control character"),
        ('"two"', r'"C:\data"', "backslash"),
        ('"two"', "'two'", "how Python prints"),
        ('"two"', "None", "how Python prints"),
        ('"two"', '"two",', "comma after the last item"),
        ('"two"', '"t"wo"', "missing or out of place"),
    ],
)
@pytest.mark.parametrize("content", [JSONL, json.dumps(RECORDS, indent=1)], ids=["lines", "list"])
def test_invalid_json_gets_its_true_cause(content, old, new, cause, save):
    detail = refusal(save("r.json", content.replace(old, new)))
    assert cause in detail
    assert "cut short" not in detail


@pytest.mark.parametrize(("encoding", "name"), [("cp1250", "Překlad"), ("cp1251", "Перевод")])
def test_the_mapping_names_a_code_page_and_unicode_stays_unicode(encoding, name, save):
    table = f"id,label,score,text\n1,marked,5,{name}\n1,plain,0,{name}\n"
    for content in (table.encode(encoding), table.encode(), table.encode("utf-16")):
        series = {"condition": {"column": "text"}}
        [condition] = run(save("r.csv", content), series=series, encoding=encoding)["conditions"]
        assert condition["name"] == name


def test_text_in_two_encodings_is_refused(save):
    content = CSV.replace("one", "é" + "x" * 300_000).encode() + "g,plain,0,é\n".encode("cp1252")
    assert "not all utf-8" in refusal(save("r.csv", content))


def test_parquet_takes_uuids_as_ids_and_ignores_odd_columns(save):
    ids = [uuid.UUID(int=2**127 + number) for number in range(len(RECORDS))]
    odd = {
        "when": pa.array([0] * 6, pa.timestamp("us", "+05:30")),
        "took": pa.array([1] * 6, pa.duration("s")),
        "tags": pa.array([[("a", 1)]] * 6, pa.map_(pa.string(), pa.int8())),
        "grid": [[[1]]] * 6,
        "id": pa.array([each.bytes for each in ids], pa.uuid()),
    }
    table = pa.table(odd | {name: [row[name] for row in RECORDS] for name in ("label", "score")})
    path = save("r.parquet", saved(lambda file: parquet.write_table(table, file)))
    assert counts(path, series={"id": ["id", "when"]}) == COUNTS
    found = survey.values(survey.File(path.name, path), None, "id")
    assert list(found) == list(map(str, ids))


def test_parquet_with_pandas_own_types_and_a_named_range_index(save):
    frame = FRAME.drop(columns="id").rename_axis("id")
    frame["span"], frame["month"] = pd.interval_range(0, 6), pd.period_range("2026", periods=6)
    assert counts(save("r.parquet", saved(frame.to_parquet))) == COUNTS


def test_verdicts_may_follow_many_rows_that_have_none(save, small_blocks):
    rows = [{"marked": None, "plain": None}] * 9 + [{"marked": True, "plain": False}]
    path = save("r.json", json.dumps(rows))
    assert counts(path, series=TWO_COLUMNS, operator="verdict", value=None)["tp"] == 1


@pytest.mark.parametrize("title", ["Results\n", "Results\n\n"])
def test_a_title_is_not_a_header_that_lacks_row_names(title, save):
    path = save("r.tsv", f"{title}marked\tplain\n5\t1\n6\t2\n")
    assert columns(path) == ["marked", "plain"]


@pytest.mark.parametrize(("name", "content"), [("r.csv", CSV), ("r.jsonl", JSONL)])
def test_a_code_fence_is_named(name, content, save):
    assert "code fence" in refusal(save(name, f"```\n{content}```\n"))


def test_a_file_of_labels_has_columns_though_it_has_no_scores(save):
    assert columns(save("r.csv", "id,label\nt1,marked\nt2,plain\n")) == ["id", "label"]


def test_damaged_text_in_a_binary_file_is_refused(save):
    stored = saved(FRAME.to_parquet, compression=None).replace(b"plain", b"pl\xffin")
    assert "damaged" in refusal(save("r.parquet", stored))
    fields = FRAME.to_records(column_dtypes=dict.fromkeys(["id", "label", "text"], "U9"))
    stored = saved(np.save, fields).replace(b"p\0\0\0", b"p\0\0\x7f")
    assert "damaged" in refusal(save("r.npy", stored))
