import pytest

from tests.tally.files import (
    COUNTS,
    CSV,
    HEADER,
    ROWS,
    TWO_COLUMNS,
    counts,
    delimited,
    refusal,
    run,
)

SEMICOLONS = delimited([HEADER, *ROWS], ";").replace(".", ",")
TSV = delimited([HEADER, *ROWS], "\t")
SAVED = {
    "semicolons with decimal commas": SEMICOLONS,
    "quoted decimal commas": CSV.replace("5.25", '"5,25"').replace("4.125", '"4,13"'),
    "a separator hint": "sep=;\n" + SEMICOLONS,
    "tabs": TSV,
    "a byte order mark": CSV.encode("utf-8-sig"),
    "UTF-16": TSV.encode("utf-16"),
    "Windows-1252": CSV.replace("one", "café €").encode("cp1252"),
    "CRLF": CSV.replace("\n", "\r\n"),
    "carriage returns": CSV.replace("\n", "\r"),
    "doubled carriage returns": CSV.replace("\n", "\r\r\n"),
    "no last line ending": CSV.rstrip(),
    "a title": "Results, run 3\n\n" + CSV,
    "a padded title": "Results,,,\n,,,\n" + CSV,
    "empty rows": CSV.replace("\nc", "\n\n,,,\n , ,,\nc") + ",,,\n\n",
    "only padded empty rows": CSV.replace("\nc", "\n,,,\nc"),
    "capitals": CSV.upper(),
    "stray spaces": CSV.replace(",", " , "),
    "everything quoted": delimited(
        [[f'"{cell or ""}"' for cell in row] for row in [HEADER, *ROWS]]
    ),
    "a cell of several lines": CSV.replace("two", '"x,marked,9\n\ny,""z"""'),
    "inch marks": CSV.replace("one", '5" nail').replace("three", '6"'),
    "a TSV whose quote marks pair up by chance": TSV.replace("one", '"a').replace("three", 'b"'),
    "a quoted TSV": TSV.replace("marked", '"marked"').replace("two", '"a\tb\nc"'),
    "an id that starts like compressed data": CSV.replace("\na,", "\nx^2,"),
    "a minus sign": CSV.replace("-0.5", "\u22120.5"),
    "infinite scores": CSV.replace("5.25", "inf").replace("-0.5", "-Infinity"),
    "NaN": CSV.replace(",,", ",NaN,"),
    "a dash": CSV.replace(",,", ", - ,"),
    "null": CSV.replace(",,", ",NULL,"),
    "thousands": CSV.replace("5.25", '"1,005.25"'),
}
FAULTY = {
    "a short row": (CSV.replace(",two", ""), "r.csv, row 3: The header has 4 cells", "column 4"),
    "a long row": (CSV.replace("4.5", "4,5"), "r.csv, row 3", "column 5"),
    "a long and a short row": (CSV.replace("4.5", "4,5").replace(",six", ""), "row 3", "has 5"),
    "a cut": (CSV[:-7], "r.csv, row 7", "cut short"),
    "a cut inside quotes": (CSV.replace("six", '"six'), "r.csv, row 7", "quote mark"),
    "an open quote": (CSV.replace("two", '"two').replace("five", '"five'), "row 3", "quote mark"),
    "a ragged unquoted TSV": (TSV.replace("one", '"a').replace("\tfive", ""), "row 6", "ragged"),
    "a word for a score": (CSV.replace("1.5", "high"), "row 4, column 'score'", "'high'"),
    "a percentage": (CSV.replace("1.5", "15%"), "row 4, column 'score'", "is a percentage"),
    "an unclear comma": (CSV.replace("1.5", '"1,500"'), "row 4, column 'score'", "thousands"),
    "an unclear point": (SEMICOLONS.replace("1,5", "1.500"), "row 4, column 'score'", "thousands"),
    "a second header": (CSV + CSV, "row 8", "The header comes again"),
    "a result above the header": ("z,marked,9,x\n" + CSV, "row 1", "names are in row 2"),
    "two columns of one name": (CSV.replace("text", "Score"), "column 'score'", "More than one"),
    "a missing column": (CSV.replace("score", "z"), "no column 'score'", "'id', 'label', 'z'"),
    "a blank id": (CSV.replace("\nb,", "\n ,"), "row 3, column 'id'", "blank"),
    "a repeated id": (CSV.replace("\nc,", "\na,"), "row 4, column 'id'", "row 2"),
    "only a header": (delimited([HEADER]), "r.csv", "no rows"),
    "nothing": (" \n", "r.csv", "empty"),
    "a compressed file": (b"BZh91AY&SY", "r.csv", "Unpack"),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_people_save_it_gives_the_clean_files_counts(form, save):
    condition = run(save("r.csv", SAVED[form]))["conditions"][0]
    assert condition["counts"] == COUNTS
    assert condition["unresolved"] == [{"cohort": "positive", "reason": "No score", "count": 1}]
    assert condition["evidence"][0]["rows"] == len(ROWS)


@pytest.mark.parametrize("fault", FAULTY)
def test_a_faulty_file_is_refused_with_the_place_and_the_cause(fault, save):
    content, place, cause = FAULTY[fault]
    detail = refusal(save("r.csv", content))
    assert place in detail
    assert cause in detail


def test_a_fault_far_into_a_file_is_numbered_as_a_spreadsheet_would(save, small_blocks):
    rows = [[number, "marked", 5, '"two\nlines"'] for number in range(500)]
    rows[300] = []
    rows[400][2] = "oops"
    assert "row 402, column 'score'" in refusal(save("r.csv", delimited([HEADER, *rows])))


def test_the_first_accent_may_come_long_after_the_start(save, small_blocks):
    rows = [[number, "marked", 5, "x"] for number in range(500)] + [["é", "témoin", 0, "x"]]
    path = save("r.csv", delimited([HEADER, *rows]).encode("cp1252"))
    truth = {"column": "label", "positive": ["marked"], "control": ["témoin"]}
    assert counts(path, series={"truth": truth}) == {"tp": 500, "fn": 0, "fp": 0, "tn": 1}


def test_ids_are_text(save):
    path = save("r.csv", CSV.replace("\na,", "\n007,").replace("\nb,", "\n7,"))
    assert counts(path) == COUNTS


def test_where_every_column_is_a_score_an_empty_row_is_ambiguous(save):
    detail = refusal(save("r.csv", "marked,plain\n5,1\n,\n6,2\n"), series=TWO_COLUMNS)
    assert "row 3: This could be an empty row or an example with no score" in detail


def test_a_single_column_keeps_its_missing_score_and_its_decimal_commas(save):
    paths = save("m.csv", 'marked\n5.5\n""\n1\n\n'), save("p.csv", "plain\n4,5\n0,25\n")
    series = [each | {"file": path.name} for each, path in zip(TWO_COLUMNS, paths, strict=True)]
    condition = run(*paths, series=series)["conditions"][0]
    assert condition["counts"] == {"tp": 1, "fn": 1, "fp": 1, "tn": 1}
    assert condition["unresolved"][0]["count"] == 1


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,marked,plain\na,5,1\nb,6,2\nTotal,11,3\n", "row 4: This looks like a summary"),
        ("id,marked,plain\na,5,1\n\nMean:,5,1\n,,\n", "row 4: This looks like a summary"),
        ("id,marked,plain\na,5,1\nb,6,2\nMean,5,1\nSpread,1,1\n", "row 4: This looks like a sum"),
        ("id;marked;plain\n1;5;1\n2;6;2\nMittelwert;5,5;1,5\n", "row 4: This looks like a summary"),
        ("id,marked,plain\nt1,5,1\nt2,6,2\n,5.5,1.5\n", "row 4: This looks like a summary"),
        ('id,text,marked,plain\n0,,5,1\n1,"a,\nb",5,1\nMoyenne,"c\n",5,1\n', "row 4: This"),
        ("id,marked,plain\n,-,-\na,5,1\n", "row 2: This looks like a row of units"),
    ],
)
def test_a_row_of_totals_or_units_is_not_counted_as_an_example(content, message, save):
    assert message in refusal(save("r.csv", content), series=TWO_COLUMNS)


@pytest.mark.parametrize("first", [["mean"] * 3, ['"a\nTotal,1,2\nb"', "c", "d"], ["1", "2", "2b"]])
def test_examples_that_only_resemble_a_summary_are_counted(first, save):
    rows = zip(first, [5.5, 9.25, 6], [1.5, 0.25, -2], strict=True)
    path = save("r.csv", delimited([["first", "marked", "plain"], *rows]))
    assert counts(path, series=TWO_COLUMNS) == {"tp": 3, "fn": 0, "fp": 0, "tn": 3}


@pytest.mark.parametrize("note", ["Source: run 7,,", "Confidential,,"])
def test_a_footnote_is_not_an_example_without_scores(note, save):
    table = "id,marked,plain\nt1,5,1\nt2,5,1\n"
    assert "row 4: This looks like a note" in refusal(
        save("r.csv", f"{table}{note}\n"), series=TWO_COLUMNS
    )
    [condition] = run(save("r.csv", f"{table}t3,,\n"), series=TWO_COLUMNS)["conditions"]
    assert [each["count"] for each in condition["unresolved"]] == [1, 1]


def test_a_reason_by_itself_is_an_example(save):
    series = [each | {"reason": "why"} for each in TWO_COLUMNS]
    [condition] = run(save("r.csv", "marked,plain,why\n5,1,\n,,Too short\n"), series=series)[
        "conditions"
    ]
    assert [each["reason"] for each in condition["unresolved"]] == ["Too short", "Too short"]
