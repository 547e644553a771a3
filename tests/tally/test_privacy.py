import json
import traceback

import pandas as pd
import pytest

from records.domain.problems import Invalid
from records.tally import survey
from records.tally.suggestions import suggest
from tests.tally.files import CSV, HEADER, RECORDS, RESULTS, ROWS, check_valid, delimited, run

MARKER = "hunter"
PRIVATE = [record | {"text": f"{MARKER}{record['id']}"} for record in RECORDS]
ROWS_ONLY = delimited([list(record.values()) for record in PRIVATE])


def everything_said(path):
    said = []
    for ask in (lambda: run(path), lambda: survey.tables(survey.File(path.name, path))):
        try:
            said.append(repr(ask()))
        except Invalid as error:
            said += traceback.format_exception(error)
    return "".join(said)


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "json", "xlsx", "parquet"])
def test_no_damage_to_a_file_brings_out_an_unmapped_cell(suffix, tmp_path, capfd):
    frame, path = pd.DataFrame(PRIVATE), tmp_path / f"r.{suffix}"
    match suffix:
        case "json" | "jsonl":
            frame.to_json(path, orient="records", lines=suffix == "jsonl")
        case _:
            getattr(frame, f"to_{suffix.replace('xlsx', 'excel')}")(path, index=False)
    whole = path.read_bytes()
    for at in range(0, len(whole), len(whole) // 12):
        for damage in (b"", b'"' + whole[at:], b"," + whole[at + 1 :], b"\n" + whole[at + 1 :]):
            path.write_bytes(whole[:at] + damage)
            assert MARKER not in everything_said(path)
    assert MARKER not in "".join(capfd.readouterr())


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("r.csv", ROWS_ONLY),
        ("r.csv", f"z,marked,,{MARKER}\n{ROWS_ONLY}"),
        ("r.csv", f"z,plain,failed,{MARKER}\n{ROWS_ONLY}"),
        ("r.csv", f"model,opt,key,{MARKER}\n{CSV}"),
        ("r.csv", f"key,{MARKER}\nseed,4\n\nlabel,z\n1,5\n0,1\n"),
        ("r.csv", f"text,z\n{MARKER},error\nb,5\nc,1\n"),
        ("r.csv", f"{MARKER},0,0.1\nb,5,2\nc,1,3\n"),
        ("r.csv", f"{MARKER} wrote this, and\nthat, too\n"),
        ("r.json", json.dumps({f"{MARKER}{n}": {"score": n} for n in range(9)})),
        ("r.json", json.dumps([{"z": 1, "counts": {f"{MARKER}{n}": n}} for n in range(99)])),
    ],
)
def test_data_is_never_shown_as_column_names(name, content, save):
    assert MARKER not in everything_said(save(name, content))


def reasons_for(save, messages):
    rows = [{"id": n, "label": "marked", "score": None, "error": m} for n, m in enumerate(messages)]
    result = run(save("r.json", json.dumps(RECORDS[4:] + rows)), series={"reason": "error"})
    check_valid(result)
    return {entry["reason"]: entry["count"] for entry in result["conditions"][0]["unresolved"]}


@pytest.mark.parametrize(
    ("message", "reason"),
    [
        ("Too short to score", "Too short to score"),
        ("ValueError: cannot score 'The minister said'", "ValueError: cannot score"),
        ("Tokenizer failed: The minister said", "Tokenizer failed"),
        ("Timed out on text The minister said", "Timed out"),
        ("Bad hash_key=15485863", "Bad hash_key"),
        ("Wrong key swordfish", "Wrong key"),
        ("Wrong hash_key swordfish", "Wrong hash_key"),
        ("Wrong hashKey swordfish", "Wrong hashKey"),
        ("Refused Bearer swordfish", "Refused Bearer"),
        ("Cannot open /home/source/leak.txt", "Cannot open"),
        ("No quota for source@example.org today", "No quota for"),
        ("No table for 654, 400, 836", "No table for"),
        ("No match for 9f86d081884c7d65", "No match for"),
        ("KeyError('the minister')", "KeyError"),
        (
            'Traceback (most recent call last):\n  File "x"\nOSError: disk full',
            "OSError: disk full",
        ),
        ('"The minister said"', "Other detector errors"),
        ("The minister said " * 20, "Other detector errors"),
        (" - ", "No score"),
    ],
)
def test_an_error_message_becomes_a_short_reason(message, reason, save):
    assert reasons_for(save, [message]) == {reason: 1}


def test_many_different_messages_become_a_few_reasons_with_the_same_total(save):
    found = reasons_for(save, [f"Failed at step {n}" for n in range(500)] + ["Too short"] * 5)
    assert (len(found), sum(found.values()), found["Too short"]) == (10, 505, 5)


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        (f"Run A,opt,May,draft\n{CSV}", HEADER),
        ("id,label,0,0.5\na,marked,5,0.5\nb,plain,0,1\n", ["id", "label", "0", "0.5"]),
        ("id;z;;\na;5;;\nb;1;;check this\nc;2;;\n", ["id", "z"]),
    ],
)
def test_column_names_are_found_past_a_wide_title_numbers_and_notes(content, columns, save):
    assert survey.tables(survey.File("r.csv", save("r.csv", content)))[0].columns == columns


def test_the_survey_lists_tables_and_dotted_column_names(save):
    nested = [{"id": 1, "result": {"z": 2.5, "spans": [1]}}] * 2
    path = save("r.json", json.dumps({"items": nested, "marked": [1.5]}))
    found = [(table.name, table.columns) for table in survey.tables(survey.File("r.json", path))]
    assert found == [("items", ["id", "result.z", "result.spans"]), (".", ["marked"])]


@pytest.mark.parametrize("title", ["", "Results\n", "Results,,,\n,,,\n", "Exported,2026\n"])
def test_the_survey_finds_the_header_below_a_title(title, save):
    assert survey.tables(survey.File("r.csv", save("r.csv", title + CSV)))[0].columns == HEADER


def test_the_survey_gives_the_labels_of_a_chosen_column(save):
    path = save("r.csv", CSV.replace("b,marked", "b, MARKED"))
    found = survey.values(survey.File("r.csv", path), None, "Label")
    assert list(found.items()) == [("marked", 4), ("plain", 2)]


@pytest.mark.parametrize(
    ("cells", "labels"), [([True, None, True], ["true", ""]), ([1.0, float("nan"), 1.0], ["1", ""])]
)
def test_the_survey_writes_typed_labels_as_a_mapping_would(cells, labels, save):
    path = save("r.json", json.dumps([{"wm": cell} for cell in cells]))
    found = survey.values(survey.File("r.json", path), None, "wm")
    assert list(found.items()) == list(zip(labels, [2, 1], strict=True))


def test_the_survey_does_not_list_a_column_of_texts(save):
    path = save("r.csv", delimited([HEADER, *([*ROWS[0][:3], f"text {n}"] for n in range(201))]))
    with pytest.raises(Invalid, match="not a column of labels"):
        survey.values(survey.File("r.csv", path), None, "text")


def test_the_survey_lists_each_sheet_that_has_results(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "r.xlsx") as book:
        pd.DataFrame(["About this run"]).to_excel(book, sheet_name="Notes", header=False)
        pd.DataFrame(RECORDS).to_excel(book, sheet_name="Scores", startrow=2)
    found = [(table.name, table.columns) for table in survey.tables(survey.File("r.xlsx", path))]
    assert found == [("Scores", ["Unnamed: 0", *HEADER])]


def test_columns_are_suggested_by_name():
    columns = survey.tables(survey.File("kgw_long.csv", RESULTS / "kgw_long.csv"))[0].columns
    assert suggest(columns) == {
        "id": ["example_id"],
        "truth": ["label"],
        "condition": ["condition"],
        "score": ["z_score", "p_value", "prediction"],
        "tokens": ["tokens"],
        "reason": ["error"],
        "control_kind": [],
    }
