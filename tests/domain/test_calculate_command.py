import json
import os
import subprocess
import sys

import pytest

from records.domain.documents.examples import example
from tests.domain.documents import edited


@pytest.fixture
def run(tmp_path):
    def calculate(file, given=b""):
        return subprocess.run(
            [sys.executable, "-c", "from dnwm.cli import main; main()", "calculate", file],
            input=given,
            capture_output=True,
            env=os.environ | {"DNWM_DATA_DIR": str(tmp_path / "data")},
        )

    return calculate


def test_a_document_gives_an_export_that_can_be_calculated_again(run, tmp_path):
    file = tmp_path / "test.json"
    file.write_text(json.dumps(example("illustrative")), encoding="utf-16")
    again = json.loads(run("-", run(file).stdout).stdout)
    assert again["results"][0]["paired"]["change_points"] == -30
    assert list(tmp_path.iterdir()) == [file]


def test_bad_input_gives_status_1_and_every_problem(run):
    done = run("-", json.dumps(edited({"/prevalence": 2, "/input_basis": ""})).encode())
    assert (done.returncode, done.stdout) == (1, b"")
    assert b"/prevalence: Give a share" in done.stderr
    assert b"/input_basis: Say whether" in done.stderr


def test_a_missing_file_is_named(run):
    done = run("absent.json")
    assert done.returncode == 1
    assert b"Cannot read absent.json" in done.stderr
