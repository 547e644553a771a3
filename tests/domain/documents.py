"""The worked cases, and ways to vary a document."""

import json
from copy import deepcopy
from pathlib import Path

import pytest

from records.domain.documents.examples import example
from records.domain.documents.validation import Need, examine

PUBLISHER = {"name": "The register", "corrections_contact": None, "licence": None}


def cases(name):
    found = json.loads((Path(__file__).parents[1] / f"data/cases/{name}.json").read_bytes())
    return [pytest.param(case, id=case["name"]) for case in found]


def at(value, pointer):
    for step in pointer.split("/")[1:]:
        value = value[int(step) if isinstance(value, list) else step]
    return value


def edited(changes, start="illustrative"):
    document = example(start) if isinstance(start, str) else start
    for pointer, value in changes.items():
        above, _, name = pointer.rpartition("/")
        parent = at(document, above)
        parent[int(name) if isinstance(parent, list) else name] = deepcopy(value)
    return document


def problems(data, need=Need.CALCULATE):
    return {(problem.pointer, problem.code) for problem in examine(data, need=need)[1]}


def as_typed(value):
    """As a form sends it: every value a string."""
    if isinstance(value, dict):
        return {name: as_typed(item) for name, item in value.items()}
    if isinstance(value, list):
        return [as_typed(item) for item in value]
    return "" if value is None else str(value)


def pointers(value, above=""):
    if isinstance(value, dict | list):
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield f"{above}/{step}"
            yield from pointers(item, f"{above}/{step}")


def as_planned(**fields):
    """A reported test that went exactly as the example plan says."""
    test = example("plan") | {"input_basis": "user_reported", "tested_on": "undisclosed"}
    del test["due_on"]
    for condition in (conditions := test.pop("planned_conditions")):
        del condition["positives"], condition["controls"]
        condition["counts"] = {"tp": 100, "fn": 20, "fp": 1, "tn": 119}
    return test | {"title": "The result", "conditions": conditions} | fields
