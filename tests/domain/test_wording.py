import pytest

from records.domain.documents.document import FIELDS
from records.domain.documents.examples import example
from records.domain.exports.schemas import document_schema
from records.domain.wording.formatting import count, percent, points
from records.domain.wording.labels import describe, show


@pytest.mark.parametrize(
    ("write", "value", "expected"),
    [
        (percent, 0.6, "60%"),
        (percent, 0.07, "7%"),
        (percent, 60 / 62, "96.77%"),
        (percent, 0.036993, "3.70%"),
        (percent, 0.600001, "60.00%"),
        (percent, 1 / 32, "3.13%"),
        (percent, 0.9996, "99.96%"),
        (percent, 0.99996, ">99.99%"),
        (percent, 1 - 1e-16, ">99.99%"),
        (percent, 0.00004, "<0.01%"),
        (percent, 1e-300, "<0.01%"),
        (percent, 0, "0%"),
        (percent, 1, "100%"),
        (percent, None, "undefined"),
        (points, -30.0, "-30 points"),
        (points, 6.2111, "+6.21 points"),
        (points, 1, "+1 point"),
        (points, -0.0, "0 points"),
        (points, -0.004, "-0.004 points"),
        (points, -99.996, "-99.996 points"),
        (points, 100.0, "+100 points"),
        (count, 10**9, "1,000,000,000"),
        (count, 1980.0000000000002, "1,980"),
        (count, 866.6666, "866.67"),
        (count, 54.5, "54.5"),
        (count, 0.0001, "<0.01"),
    ],
)
def test_numbers_are_written_without_misleading(write, value, expected):
    assert write(value) == expected


def test_every_field_and_choice_has_a_label():
    schema, paths, choices = document_schema(), {""}, {}

    def walk(node, path):
        for name, field in node.get("properties", {}).items():
            paths.add(below := f"{path}/{name}".lstrip("/"))
            walk(field, below)
        if "enum" in node:
            choices[path] = node["enum"]
        if "$ref" in node:
            walk(schema["$defs"][node["$ref"].rpartition("/")[2]], path)
        for inner in node.get("anyOf", [node["items"]] if "items" in node else []):
            walk(inner, path)

    walk(schema, "")
    assert FIELDS.keys() == paths
    labelled = {path: list(field.about.choices) for path, field in FIELDS.items()}
    assert {path: names for path, names in labelled.items() if names} == choices


@pytest.mark.parametrize(
    ("pointer", "expected"),
    [
        ("/detector/version", "Detector version"),
        ("/conditions/1", "House formatting"),
        ("/conditions/9/name", "Condition 10: name"),
        ("/conditions/0/unresolved/1/count", "Unedited: unresolved examples, row 2, how many"),
        ("/misspelt", "misspelt"),
    ],
)
def test_a_pointer_is_described_in_words(pointer, expected):
    assert describe(pointer, example("kgw")) == expected


def test_values_are_shown_by_their_labels():
    item = {"cohort": "control", "count": 1200}
    assert show("/conditions/0/unresolved/0", item) == "Which examples: Controls; How many: 1,200"
    assert show("/independent_trials", False) == "No"
