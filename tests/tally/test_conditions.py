import pytest

from records.domain.problems import Invalid
from records.tally.engine import tally
from records.tally.mapping import parse_mapping
from tests.tally.files import CSV, SERIES, TWO_COLUMNS, check_valid, counts, delimited, refusal, run

LONG = {"condition": {"column": "condition"}}


@pytest.fixture
def long(save):
    def write(*rows, extra=()):
        return save("r.csv", delimited([["condition", "id", "label", "score", *extra], *rows]))

    return write


def pair(condition, id_=1, marked=5, plain=0):
    return [condition, id_, "marked", marked], [condition, id_, "plain", plain]


def codes(result):
    return [(note["condition"], note["code"]) for note in result["notes"]]


def test_keys_are_slugs_that_stay_distinct_in_any_order(long):
    names = ["Copy edit", "Résumé", "перевод", "翻译", "T=0.5", "T 0.5", "t-0-5", "x" * 150]
    found = []
    for order in (names, names[::-1]):
        result = run(long(*(row for name in order for row in pair(name))), series=LONG)
        check_valid(result)
        found.append({condition["name"]: condition["key"] for condition in result["conditions"]})
        assert list(found[-1]) == order
    assert found[0] == found[1]
    assert len(set(found[0].values())) == len(names)
    assert [found[0][name] for name in ("Copy edit", "Résumé", "t-0-5")] == [
        "copy-edit",
        "resume",
        "t-0-5",
    ]


def test_labels_match_in_any_case_and_as_numbers(long):
    path = long(["Cut", 1, "1.0", 5], [" CUT", 2, "1", 5], ["cut", 1, " No ", 0])
    truth = {"column": "LABEL", "positive": [1], "control": ["no"]}
    assert counts(path, series=LONG | {"truth": truth}) == {"tp": 2, "fn": 0, "fp": 0, "tn": 1}


def test_lengths_fall_into_bands_and_controls_into_kinds(long):
    path = long(
        ["a", 1, "marked", 5, 31, "ignored"],
        ["a", 2, "marked", 1, 32.0, ""],
        ["a", 3, "marked", "", 64, ""],
        ["a", 1, "plain", 5, '"1,024"', "Human"],
        ["a", 2, "plain", 0, 256, "human"],
        ["a", 3, "plain", 0, "", ""],
        extra=["n", "kind"],
    )
    result = run(path, series={"tokens": "n", "control_kind": "kind"})
    check_valid(result)
    condition = result["conditions"][0]
    assert condition["token_lengths"] == {"min": 31, "q1": 32, "median": 64, "q3": 256, "max": 1024}
    assert condition["length_bands"] == [
        {"min": 0, "max": 31, "tp": 1, "fn": 0, "fp": 0, "tn": 0},
        {"min": 32, "max": 63, "tp": 0, "fn": 1, "fp": 0, "tn": 0},
        {"min": 256, "max": None, "tp": 0, "fn": 0, "fp": 1, "tn": 1},
    ]
    assert condition["control_kinds"] == [
        {"name": "Human", "fp": 1, "tn": 1},
        {"name": "Not stated", "fp": 0, "tn": 1},
    ]


@pytest.mark.parametrize("tokens", ["12.5", "-3", "1.000", "many"])
def test_a_length_must_be_a_clear_whole_number(tokens, long):
    path = long(["a", 1, "marked", 5, tokens], extra=["n"])
    assert f"row 2, column 'n': '{tokens}'" in refusal(path, series={"tokens": "n"})


def test_verdicts_are_read_in_any_of_their_spellings_and_nothing_else(long):
    rows = [["a", n, "marked", word] for n, word in enumerate(["TRUE", "yes", "1.0", "No", ""])]
    verdict = {"operator": "verdict", "value": None}
    found = counts(long(*rows, ["a", 1, "plain", 0]), **verdict)
    assert found == {"tp": 3, "fn": 1, "fp": 0, "tn": 1}
    assert "'0.7' is not a verdict" in refusal(long(*pair("a", marked=0.7)), **verdict)


def test_ids_that_match_nothing_are_counted_and_noted_but_not_paired(long):
    result = run(long(*pair("a", "007"), *pair("b", "7")), series=LONG, baseline="a")
    check_valid(result)
    later = result["conditions"][1]
    assert "paired" not in later
    assert later["counts"]["tp"] == 1
    assert "not_run" not in later
    assert set(codes(result)) == {("b", "unmatched_examples")}


def test_pairing_by_row_is_refused_when_row_counts_differ(long):
    path = long(*pair("a"), *pair("a"), *pair("b"))
    assert "cannot be paired by row" in refusal(path, series=LONG | {"id": "row"}, baseline="a")


def test_a_note_counts_the_rows_that_no_series_keeps(long):
    path = long(*pair("old"), *pair("older"), *pair("new"))

    def notes(*kept):
        series = [SERIES | LONG | {"where": {"condition": [name]}} for name in kept]
        mapping = parse_mapping({"operator": ">", "value": 4, "series": series})
        return tally({"r.csv": path}, mapping)["notes"]

    [note] = notes("old", "older")
    assert (note["code"], note["condition"]) == ("rows_left_out", None)
    assert "In r.csv, 2 rows are not counted" in note["message"]
    assert notes("old", "older", "new") == []


def test_notes_point_out_ties_a_reversed_operator_and_identical_cohorts(long):
    path = long(
        *pair("sound"),
        *pair("tied", marked=4),
        *pair("reversed", marked=0, plain=5),
        *pair("same", 1, marked=1, plain=5),
        *pair("same", 2, marked=5, plain=1),
    )
    assert codes(run(path, series=LONG)) == [
        ("tied", "ties_at_threshold"),
        ("reversed", "direction_looks_reversed"),
        ("same", "cohorts_identical"),
    ]


def test_nothing_that_was_given_goes_unread(save):
    first, second = save("a.csv", CSV), save("b.csv", CSV)
    assert "Say which file" in refusal(first, second)
    assert "No series reads 'b.csv'" in refusal(first, second, series={"file": "a.csv"})
    assert "No row of a.csv" in refusal(first, series={"where": {"text": ["seven"]}})
    assert "The keys are 'baseline'" in refusal(first, baseline="before")


def test_two_series_cannot_count_the_same_cell_twice(save):
    path = save("r.csv", "set,marked,plain\nen,5,1\nde,6,2\n")
    again = TWO_COLUMNS[0] | {"where": {"set": ["de"]}}
    assert "row 3, column 'marked'" in refusal(path, series=[*TWO_COLUMNS, again])


def test_progress_rises_to_one(save, small_blocks):
    path = save("r.csv", CSV + "".join(f"{n},plain,0,x\n" for n in range(5000)))
    shares = []
    mapping = parse_mapping({"operator": ">", "value": 4, "series": [SERIES]})
    tally({"r.csv": path}, mapping, shares.append)
    assert len(set(shares)) > 5
    assert (shares, shares[-1]) == (sorted(shares), 1)


@pytest.mark.parametrize(
    ("change", "pointer"),
    [
        ({"operator": "=="}, "/operator"),
        ({"value": None}, "/value"),
        ({"value": True}, "/value"),
        ({"operator": "verdict"}, "/value"),
        ({"reuse_baseline_controls": True}, "/baseline"),
        ({"series": []}, "/series"),
        ({"series": [SERIES | {"scores": "z"}]}, "/series/0/scores"),
        ({"series": [SERIES | {"id": "name"}]}, "/series/0/id"),
        ({"series": [SERIES | {"truth": "maybe"}]}, "/series/0/truth"),
        ({"series": [SERIES | {"truth": {"positive": [1]}}]}, "/series/0/truth/column"),
        (
            {"series": [SERIES | {"truth": {"column": "a", "positive": [1], "control": ["1.0"]}}]},
            "/series/0/truth/control",
        ),
    ],
)
def test_a_faulty_mapping_is_refused_at_its_field(change, pointer):
    with pytest.raises(Invalid) as raised:
        parse_mapping({"operator": ">", "value": 4, "series": [SERIES]} | change)
    assert [problem.pointer for problem in raised.value.problems] == [pointer]


def test_a_mapping_can_be_saved_and_used_again():
    series = SERIES | {"id": "row", "where": {"set": [1.0, True, None]}} | LONG
    mapping = parse_mapping({"operator": "<", "value": 1e-5, "series": [series, *TWO_COLUMNS]})
    assert parse_mapping(mapping.model_dump(mode="json", exclude_defaults=True)) == mapping
