import time
from datetime import UTC, datetime, timedelta, timezone

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from records.domain.documents.examples import example
from records.domain.documents.validation import Need, document_from, examine, missing, validate
from records.domain.exports.export import calculate
from records.domain.exports.schemas import document_schema
from records.domain.ledger.digests import canonical
from records.domain.problems import Invalid
from tests.domain.documents import PUBLISHER, as_typed, at, edited, pointers, problems

FIRST = "/conditions/0"
TN = f"{FIRST}/counts/tn"
BAND = {"tp": 1, "fn": 1, "fp": 0, "tn": 1}
FULL = {
    "/sources": ["synthid-toolkit"],
    "/reported_in": "https://example.org/paper",
    "/threshold/target_false_positive_rate": 0.001,
    f"{FIRST}/length_bands": [{"min": 0, "max": 31, **BAND}, {"min": 32, **BAND}],
    f"{FIRST}/control_kinds": [{"name": "Wire copy", "fp": 0, "tn": 120}],
    f"{FIRST}/evidence": [{"name": "scores.csv", "sha256": "a" * 64, "rows": 240}],
}


def stored(pointer, value):
    return at(validate(edited({pointer: value}, "kgw"), need=Need.PUBLISH), pointer)


def test_a_form_gives_the_same_bytes_as_json():
    document = edited(FULL, "kgw")
    assert canonical(validate(as_typed(document), need=Need.PUBLISH)) == canonical(document)


@pytest.mark.parametrize(
    ("pointer", "typed", "expected"),
    [
        ("/independent_trials", "no", False),
        ("/independent_trials", " Yes", True),
        ("/independent_trials", "", False),
        ("/prevalence", "1e-3", 0.001),
        ("/threshold/value", "−2.5", -2.5),
        ("/threshold/value", "0.30000000000000004", 0.1 + 0.2),
        ("/threshold/value", "UNDISCLOSED", "undisclosed"),
        ("/tested_on", 2024, "2024"),
        ("/tested_on", "undisclosed", "undisclosed"),
        (f"{FIRST}/controls_transformed", "Undisclosed", "undisclosed"),
        (TN, "60.0", 60),
        (TN, "1,000,000,000", 10**9),
        ("/reported_in", " HTTPS://example.org/A ", "https://example.org/A"),
        ("/reported_in", "[redacted]", "[redacted]"),
        ("/limits", ["", " One ", None], ["One"]),
        ("/sources", ["a", "b", "a"], ["a", "b"]),
    ],
)
def test_values_are_read_as_people_type_them(pointer, typed, expected):
    assert stored(pointer, typed) == expected


@pytest.mark.parametrize(
    ("pointer", "value", "code"),
    [
        *((TN, typed, "invalid") for typed in ["1_000", "1,00", "0,100", "٦٠", "0x10", [1]]),
        (TN, float("inf"), "invalid"),
        (TN, 10**5000, "out_of_range"),
        *(
            ("/threshold/value", typed, "invalid")
            for typed in ["nan", "1,500", "1_0", float("nan")]
        ),
        *(("/threshold/value", typed, "out_of_range") for typed in [2**53, "1e999", -1e300]),
        ("/prevalence", "one in ten", "invalid"),
        ("/prevalence", 0, "out_of_range"),
        ("/independent_trials", "maybe", "invalid"),
        ("/title", "Undisclosed", "invalid"),
        (f"{FIRST}/name", "undisclosed", "invalid"),
        *(("/title", text, "invalid") for text in ["a\ud800", "a\rb", "a\x85b", "a\uffff", 5]),
        ("/tested_on", "2024-02-30", "invalid"),
        *(
            ("/reported_in", url, "invalid")
            for url in ["https://", "http://a b", "http://[", "a.b"]
        ),
        ("/reported_in", "https://user:word@example.org/", "looks_like_secret"),
        ("/conditions/1/key", "Two words", "invalid"),
        ("/conditions/2/key", "house_format", "invalid"),
        ("/conditions/1/paired/baseline", "house_format", "invalid"),
        ("/conditions/1/paired/detected_before", 103, "impossible_pairing"),
        ("/conditions/1/paired/size", None, "required"),
        (f"{FIRST}/token_lengths/q3", 20, "invalid"),
        (f"{FIRST}/length_bands/1/min", 31, "invalid"),
        (f"{FIRST}/length_bands/1/max", 31, "invalid"),
        (f"{FIRST}/length_bands", [{"min": 0, **BAND, "tp": 105}], "invalid"),
        (f"{FIRST}/control_kinds", [{"name": "Wire copy", "fp": 0, "tn": 119}], "invalid"),
        (f"{FIRST}/evidence/0/sha256", "abc", "invalid"),
        ("/conditions", [{}] * 201, "too_long"),
    ],
    ids=lambda value: ascii(value)[:30] if isinstance(value, str) else "",
)
def test_one_mistake_gives_one_problem(pointer, value, code):
    assert problems(edited(FULL | {pointer: value}, "kgw")) == {(pointer, code)}


def test_only_the_last_band_may_be_open():
    document = edited(FULL | {f"{FIRST}/length_bands/0/max": None}, "kgw")
    assert problems(document) == {(f"{FIRST}/length_bands/1/min", "invalid")}


def test_a_verdict_has_no_value_and_a_comparison_needs_one():
    assert problems(edited({"/threshold/value": 3})) == {("/threshold/value", "invalid")}
    comparing = edited({"/threshold/operator": ">"})
    assert problems(comparing, Need.PUBLISH) == {("/threshold/value", "required")}


def test_every_kind_of_problem_is_reported_at_once():
    changes = {"/title": "\0", "/extra": 1, TN: "x", "/detector/version": ""}
    document = edited(changes | {f"{FIRST}/paired/detected_both": 61})
    document["conditions"] += ["", 7, {"key": "edited", "counts": dict(BAND, fp="")}]
    assert problems(document, Need.PUBLISH) >= {
        ("/title", "invalid"),
        ("/extra", "unknown_field"),
        (TN, "invalid"),
        ("/detector/version", "required"),
        (f"{FIRST}/paired/detected_both", "impossible_pairing"),
        ("/conditions/2", "invalid"),
        ("/conditions/3/key", "invalid"),
        ("/conditions/3/counts/fp", "required"),
    }


def test_the_valid_part_of_a_bad_document_keeps_its_indexes():
    document, _ = examine({"title": 1, "sources": ["No good", "", "fine"]}, need=Need.DRAFT)
    assert document == {"independent_trials": False, "sources": [None, None, "fine"]}


def test_an_impossible_pairing_gives_the_possible_range():
    with pytest.raises(Invalid, match="from 50 to 60"):
        validate(edited({f"{FIRST}/paired/detected_both": 61}), need=Need.DRAFT)


def test_the_blank_parts_of_a_form_are_absent():
    blank = {
        f"{FIRST}/not_run": {"positives": "", "controls": " ", "reason": None},
        f"{FIRST}/unresolved": [{"cohort": "", "count": ""}],
        f"{FIRST}/paired": {"same_examples": "false", "detected_before": ""},
    }
    assert validate(edited(blank, "kgw"), need=Need.PUBLISH) == example("kgw")


def test_a_blank_row_does_not_hide_an_empty_cohort():
    document = edited({f"{FIRST}/counts/fp": 0, TN: 0, f"{FIRST}/unresolved": ["", {}]})
    assert problems(document) == {(f"{FIRST}/counts", "empty_cohort")}


def test_a_draft_may_lack_anything_and_is_told_what():
    draft = validate({"conditions": [{"kind": "none"}]}, need=Need.DRAFT)
    to_calculate = {problem.pointer for problem in missing(draft, need=Need.CALCULATE)}
    counts = {f"{FIRST}/counts/{name}" for name in BAND}
    assert to_calculate == {"/input_basis", f"{FIRST}/key", *counts}
    to_publish = {problem.pointer for problem in missing(draft)}
    assert {"/title", "/generator/model", f"{FIRST}/name"} <= to_publish
    assert not {"/tested_on", "/threshold/value", f"{FIRST}/software"} & to_publish


def test_a_vendors_bare_claim_can_be_published_without_inventing_anything():
    groups = ["generator", "detector", "threshold", "population", "ground_truth"]
    edit = ["kind", "operation", "software", "texts", "controls_transformed"]
    claim = {
        "title": "A vendor's claim",
        "input_basis": "user_reported",
        "tested_on": "2024-08",
        **dict.fromkeys([*groups, "tested_by", "relationship"], "Undisclosed"),
        "conditions": [
            {"key": "c1", "name": "Edited", "counts": BAND, **dict.fromkeys(edit, "undisclosed")}
        ],
    }
    assert validate(claim, need=Need.PUBLISH)["generator"]["scheme"] == "undisclosed"


def test_today_in_kiribati_is_not_the_future():
    today = datetime.now(timezone(timedelta(hours=14))).date().isoformat()
    assert stored("/tested_on", today) == today
    later = (datetime.now(UTC) + timedelta(days=2)).date().isoformat()
    assert problems(edited({"/tested_on": later}, "kgw")) == {("/tested_on", "out_of_range")}


def test_an_export_can_stand_for_its_document():
    document = example("kgw")
    assert document_from(calculate(document, publisher=PUBLISHER)) == document
    assert document_from(document) is document


WORDS = ["", "undisclosed", "0", "no", "verdict", "baseline", "control", "\ud800", "none"]
NAMES = st.sampled_from(["key", "counts", "tp", "count", "min", "size", "\udc00", "a/b"])
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 130) | st.floats() | st.sampled_from(WORDS),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(NAMES, inner, max_size=2),
    max_leaves=3,
) | st.text(max_size=5)
SCHEMA = Draft202012Validator(document_schema())


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.dictionaries(st.sampled_from(list(pointers(edited(FULL, "kgw")))), ANYTHING, max_size=3),
    st.sampled_from(Need),
)
def test_any_input_is_refused_clearly_or_stored_in_a_form_that_does_not_change(changes, need):
    deepest_first = dict(sorted(changes.items(), reverse=True))
    try:
        document = validate(edited(deepest_first, edited(FULL, "kgw")), need=need)
    except Invalid as error:
        assert str(error).encode()
        return
    assert canonical(validate(document, need=need)) == canonical(document)
    SCHEMA.validate(document)
    if need is not Need.DRAFT:
        assert canonical(calculate(document, publisher=PUBLISHER))


@pytest.mark.parametrize(
    "unit", ["key", "key=1 ", "keys:" + " " * 15, "key=" + "a" * 23, "\u0301\u0316", "1,", "\t "]
)
def test_a_megabyte_of_awkward_text_is_dealt_with_quickly(unit):
    text = ("x" + unit * 2000)[:1999] + "x"
    names = ["name", "operation", "software"]
    started = time.process_time()
    examine({"conditions": [dict.fromkeys(names, text)] * 170}, need=Need.PUBLISH)
    huge = unit * (10**6 // len(unit)) + "x"
    for pointer in ("/title", TN, "/prevalence", "/tested_on", "/generator/key_alias"):
        assert problems(edited({pointer: "x" + huge}))
    # Far above the usual cost: this catches only time that grows faster than the input.
    assert time.process_time() - started < 10
