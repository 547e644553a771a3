import json
from datetime import datetime, timedelta, timezone

import pytest
from jsonschema import Draft202012Validator

from records.domain.documents.diff import changes
from records.domain.documents.examples import example
from records.domain.exports.export import build_export, calculate, freeze, timestamp
from records.domain.exports.schemas import document_schema, export_schema
from records.domain.ledger.digests import canonical
from records.domain.method.cautions import cautions
from records.domain.text.redaction import Redactor
from records.services.redaction import OWN_PARTS
from tests.domain.documents import PUBLISHER, cases, edited
from tests.newsroom import document

EXPORT = Draft202012Validator(export_schema())
NOW = "2026-11-11T09:00:00Z"
FIRST = "/conditions/0"
FILE = {"name": "z.csv", "sha256": "0" * 64, "rows": 240}


def raised(changes):
    export = calculate(edited(changes), publisher=PUBLISHER)
    assert export["cautions"][0]["code"] == "illustrative"
    return export["cautions"][1:]


def test_canonical_bytes_follow_rfc_8785():
    value = {"b": [3.0, 1e-7, 0.000001], "a": "€\n"}
    assert canonical(value) == '{"a":"€\\n","b":[3,1e-7,0.000001]}'.encode()


def test_times_are_utc_in_whole_seconds():
    assert timestamp(datetime(2026, 11, 11, 10, 0, 0, 999, timezone(timedelta(hours=1)))) == NOW


def test_a_calculation_is_unsaved_cites_its_sources_and_states_its_limits():
    export = calculate(edited({"/sources": ["synthid-toolkit"]}), publisher=PUBLISHER)
    assert (export["status"], export["id"], export["export"]) == ("unsaved", None, None)
    assert [source["slug"] for source in export["sources"]] == [
        "nist-proportion-intervals",
        "kirchenbauer-watermark",
        "kirchenbauer-reliability",
        "synthid-toolkit",
    ]
    limits = " ".join(export["method"]["limits"])
    assert "reported and not verified" in limits
    assert "cannot establish human authorship, plagiarism, truth or misconduct" in limits


@pytest.mark.parametrize(
    ("changes", "code", "condition", "words"),
    [
        ({"/title": ""}, "context_incomplete", None, "missing"),
        ({"/detector/version": "undisclosed"}, "context_undisclosed", None, "detector version"),
        ({f"{FIRST}/software": "undisclosed"}, "context_undisclosed", "edited", "software"),
        ({"/threshold/chosen_on": "test_set"}, "threshold_from_test_set", None, "test set"),
        ({f"{FIRST}/counts/fp": 0}, "no_false_positives", "edited", "98 controls"),
        ({f"{FIRST}/controls_transformed": False}, "controls_not_transformed", "edited", "without"),
        (
            {f"{FIRST}/not_run": {"positives": 1, "controls": 1200, "reason": "Private"}},
            "subset",
            "edited",
            "1 watermarked example and 1,200 controls",
        ),
        (
            {f"{FIRST}/unresolved": [{"cohort": "control", "reason": "Private", "count": 3}]},
            "unresolved_examples",
            "edited",
            "3 controls",
        ),
        (
            {"/threshold/target_false_positive_rate": 0.01},
            "above_target_false_positive_rate",
            "edited",
            "2% (2 of 100), above the threshold's target of 1%",
        ),
    ],
)
def test_each_caution_has_its_cause_and_quotes_no_text(changes, code, condition, words):
    [caution] = raised(changes)
    assert (caution["code"], caution["condition"]) == (code, condition)
    assert words in caution["message"]
    assert "Private" not in caution["message"]


@pytest.mark.parametrize(
    "changes",
    [
        {"/threshold/target_false_positive_rate": 0.02},
        {f"{FIRST}/controls_transformed": False, f"{FIRST}/kind": "none"},
        {f"{FIRST}/not_run": {"positives": 0, "controls": 0}},
        {f"{FIRST}/key": "undisclosed"},
    ],
)
def test_no_caution_is_raised_without_its_cause(changes):
    assert raised(changes) == []


def test_a_stored_document_gives_the_same_cautions_as_a_fresh_one():
    fresh = calculate(edited({"/generator": "undisclosed"}), publisher=PUBLISHER)
    assert cautions(json.loads(canonical(fresh["document"]))) == fresh["cautions"]


def test_the_schemas_are_valid_and_the_documents_is_strict():
    Draft202012Validator.check_schema(export_schema())
    Draft202012Validator.check_schema(document_schema())
    document = Draft202012Validator(document_schema())
    assert document.is_valid(example("kgw"))
    for mistake in ({"/extra": 1}, {"/title": "x" * 201}, {f"{FIRST}/counts/tp": -1}):
        assert not document.is_valid(edited(mistake))


@pytest.mark.parametrize("case", cases("calculations"))
def test_every_calculation_fits_the_export_schema(case):
    export = calculate(case["document"], publisher=PUBLISHER)
    EXPORT.validate(json.loads(canonical(export)))
    assert export.keys() == set(EXPORT.schema["required"])


def test_a_redacted_export_with_a_history_fits_the_schema():
    document = edited({"/title": "http " * 40, "/reported_in": "https://example.org"}, "kgw")
    correction = {"edition": 2, "kind": "update", "reason": "More", "evidence": None}
    export = build_export(
        document=document,
        frozen=freeze(document),
        publisher=PUBLISHER,
        created_at=NOW,
        source_changed=True,
        id="abc",
        edition=2,
        status="withdrawn",
        published_at=NOW,
        corrections=[
            correction | {"changes": changes(example("kgw"), document), "published_at": NOW}
        ],
        notes=[{"text": "A reply", "by": "The editor", "added_at": NOW}],
        redactions=[{"reason": "A key", "by": "The editor", "redacted_at": NOW}],
        withdrawal={"reason": "Wrong", "by": "The editor", "withdrawn_at": NOW},
        review={"logged_by": ["The reporter"], "approved_by": "The editor", "second_editor": True},
        export={"generated_at": NOW, "salt": "0" * 32},
    )
    redacted = export | {
        part: Redactor("http").redact(export[part]) for part in OWN_PARTS if part in export
    }
    assert len(redacted["document"]["title"]) > 200
    EXPORT.validate(redacted)
    assert cautions(redacted["document"]) == export["cautions"][1:]
    assert export["cautions"][0]["code"] == "source_changed"


@pytest.mark.parametrize(
    ("changes", "version"),
    [
        ({}, "1.0.0"),
        ({"/counted_by": "Our data desk"}, "1.1.0"),
        ({"/conditions/3/evidence": [FILE | {"url": "https://a.example/z.csv"}]}, "1.1.0"),
        ({"/conditions/3/evidence": [FILE]}, "1.0.0"),
    ],
)
def test_an_export_is_of_the_earliest_version_that_has_its_fields(changes, version):
    assert calculate(document("kgw", changes), publisher={})["version"] == version
