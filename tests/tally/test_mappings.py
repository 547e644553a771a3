"""Verdicts in words, labels in another file, and other writers' spellings."""

import pytest

from tests.tally.files import COUNTS, CSV, SERIES, check_valid, counts, refusal, run

WORDS = {"yes": ["AI"], "no": ["Human", "None"], "unresolved": ["Unsure"]}
VERDICT = {"operator": "verdict", "value": None}
ELSEWHERE = {"truth": SERIES["truth"] | {"file": "labels.csv"}}
SCORES = "id,score\na,5\nb,1\nc,7\n"


@pytest.mark.parametrize("missing", ["NA", "None", "<NA>", "N/A", " nan"])
def test_a_missing_score_length_or_reason_may_be_spelt_as_r_or_pandas_do(missing, save):
    path = save(
        "r.csv", f"id,label,score,n,why\n1,marked,5,9,\n2,marked{f',{missing}' * 3}\n3,plain,0,9,\n"
    )
    series = {"tokens": "n", "reason": "why", "blank": "not_run"}
    [condition] = run(path, series=series)["conditions"]
    assert (condition["not_run"]["positives"], condition["unresolved"]) == (1, [])


@pytest.mark.parametrize(
    "cell", ["tensor(5.25)", "\"tensor([5.25], device='cuda:0')\"", "np.float64(5.25)"]
)
def test_a_printed_tensor_is_its_number(cell, save):
    assert counts(save("r.csv", CSV.replace("5.25", cell))) == COUNTS


def test_a_tensor_of_several_numbers_is_no_score(save):
    assert "not a number" in refusal(save("r.csv", CSV.replace("5.25", '"tensor([5.2, 1.0])"')))


def test_words_are_verdicts_only_as_listed(save):
    rows = "id,label,score\n1,marked,ai\n2,marked,unsure\n3,marked,\n4,plain,None\n5,plain,Human\n"
    result = run(save("r.csv", rows), **VERDICT, verdicts=WORDS, series={"blank": "not_run"})
    [condition] = result["conditions"]
    assert condition["counts"] == {"tp": 1, "fn": 0, "fp": 0, "tn": 2}
    assert [each["count"] for each in condition["unresolved"]] == [1]
    assert condition["not_run"]["positives"] == 1
    path = save("r.csv", rows + "6,plain,yes\n")
    assert "row 7, column 'score': 'yes' is not" in refusal(path, **VERDICT, verdicts=WORDS)
    assert "two meanings" in refusal(path, **VERDICT, verdicts=WORDS | {"yes": ["human"]})


@pytest.mark.parametrize(
    ("id_", "labels"),
    [
        (["id"], "id,label\nz,plain\nc,plain\nb,marked\na,marked\n"),
        ("row", "n,label\n1,marked\n2,marked\n3,plain\n"),
    ],
)
def test_labels_in_another_file_are_matched_and_are_evidence(id_, labels, save):
    result = run(save("r.csv", SCORES), save("labels.csv", labels), series=ELSEWHERE | {"id": id_})
    check_valid(result)
    [condition] = result["conditions"]
    assert condition["counts"] == {"tp": 1, "fn": 1, "fp": 1, "tn": 0}
    rows = {each["name"]: each["rows"] for each in condition["evidence"]}
    assert rows == {"r.csv": 3, "labels.csv": labels.count("\n") - 1}


@pytest.mark.parametrize(
    ("id_", "labels", "message"),
    [
        (["id"], "a,marked\nc,plain\n", "r.csv, row 3, column 'id': 'b' is an id that labels.csv"),
        (["id"], "a,marked\nb,plain\nc,plain\na,marked\n", "labels.csv, row 5, column 'id'"),
        (["id"], "a,marked\nb,other\nc,plain\n", "labels.csv, row 3, column 'label'"),
        ("row", "a,marked\nb,plain\n", "2 labels cannot be matched by row to the 3"),
        (None, "a,marked\n", "Give the id"),
    ],
)
def test_labels_that_do_not_fit_the_scores_are_refused(id_, labels, message, save):
    paths = save("r.csv", SCORES), save("labels.csv", f"id,label\n{labels}")
    assert message in refusal(*paths, series=ELSEWHERE | {"id": id_})


def test_the_mapping_names_a_code_page(save):
    rows = "id,label,score,edit\n1,marked,5,Перевод\n2,plain,0,Перевод\n"
    series = {"condition": {"column": "edit"}}
    result = run(save("r.csv", rows.encode("cp1251")), series=series, encoding="Windows-1251")
    assert (result["conditions"][0]["name"], result["notes"]) == ("Перевод", [])


def test_a_truth_that_may_be_the_verdict_gets_a_note(save):
    series = {"truth": {"column": "wm", "positive": [True], "control": [False]}}
    rows = "id,wm,score\n1,true,6\n2,false,3\n"
    [note] = run(save("r.csv", rows), series=series)["notes"]
    assert note["code"] == "truth_equals_result"
    assert run(save("r.csv", rows + "3,true,1\n"), series=series)["notes"] == []


def test_a_guessed_code_page_gets_a_note_that_shows_a_name(save):
    rows = "id,label,score,edit\n1,marked,5,Résumé\n2,plain,0,Résumé\n"
    [note] = run(save("r.csv", rows.encode("cp1252")), series={"condition": {"column": "edit"}})[
        "notes"
    ]
    assert (note["code"], "'Résumé'" in note["message"]) == ("encoding_assumed", True)


def test_a_file_cut_inside_its_last_score_gets_a_note(save):
    rows = "label,score\nplain,0.25\n" + "marked,14.25\n" * 12
    assert run(save("r.csv", rows[:-1]), series={"id": None})["notes"] == []
    [note] = run(save("r.csv", rows[:-5]), series={"id": None})["notes"]
    assert note["code"] == "file_may_be_cut"
