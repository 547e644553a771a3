"""Small result files, and short ways to tally them."""

import json
from pathlib import Path

import pytest

from records.domain.documents.validation import Need, validate
from records.domain.problems import Invalid
from records.tally.engine import tally
from records.tally.mapping import parse_mapping
from tests.outside import OUTSIDE

RESULTS = Path(__file__).parents[1] / "data" / "results"
SHAPES = RESULTS.with_name("shapes")
SYNTHID = OUTSIDE / "synthid-attacks"

HEADER = ["id", "label", "score", "text"]
ROWS = [
    ["a", "marked", 5.25, "one"],
    ["b", "marked", 4.5, "two"],
    ["c", "marked", 1.5, "three"],
    ["d", "marked", None, "four"],
    ["e", "plain", 4.125, "five"],
    ["f", "plain", -0.5, "six"],
]
COUNTS = {"tp": 2, "fn": 1, "fp": 1, "tn": 1}
SERIES = {
    "id": ["id"],
    "truth": {"column": "label", "positive": ["marked"], "control": ["plain"]},
    "condition": "baseline",
    "score": "score",
}
TWO_COLUMNS = [
    {"truth": "positive", "condition": "baseline", "score": "marked"},
    {"truth": "control", "condition": "baseline", "score": "plain"},
]


def delimited(rows, separator=","):
    lines = (separator.join("" if cell is None else str(cell) for cell in row) for row in rows)
    return "".join(f"{line}\n" for line in lines)


CSV = delimited([HEADER, *ROWS])
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
JSONL = "".join(f"{json.dumps(record)}\n" for record in RECORDS)


def run(*paths, series=None, **mapping):
    """Tally above 4. `series` is a whole list, or changes to the usual one."""
    series = series if isinstance(series, list) else [SERIES | (series or {})]
    mapping = {"operator": ">", "value": 4, "series": series} | mapping
    return tally({path.name: path for path in paths}, parse_mapping(mapping))


def counts(*paths, **mapping):
    return run(*paths, **mapping)["conditions"][0]["counts"]


def refusal(*paths, **mapping):
    with pytest.raises(Invalid) as raised:
        run(*paths, **mapping)
    return raised.value.problems[0].detail


def cases(folder):
    every = json.loads((folder / "cases.json").read_text())
    return [pytest.param(case, id=case["name"]) for case in every]


def check_case(folder, case):
    result = run(*(folder / name for name in case["files"]), **{"value": None} | case["mapping"])
    found = []
    for condition in result["conditions"]:
        totals = {"positive": 0, "control": 0}
        for entry in condition["unresolved"]:
            totals[entry["cohort"]] += entry["count"]
        compared = ("key", "counts", "controls_transformed", "paired", "not_run", "token_lengths")
        found.append({name: condition[name] for name in compared if name in condition})
        found[-1]["unresolved_totals"] = totals
    assert found == case["expect"]
    check_valid(result)


def check_valid(result):
    """The conditions make a valid document once the evaluator asserts the pairing."""
    conditions = [
        c | {"paired": c["paired"] | {"same_examples": True}} if "paired" in c else c
        for c in json.loads(json.dumps(result["conditions"]))
    ]
    validate({"input_basis": "user_reported", "conditions": conditions}, need=Need.CALCULATE)
