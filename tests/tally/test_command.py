import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.tally.files import COUNTS, CSV, SERIES

MAPPING = json.dumps({"operator": ">", "value": 4, "series": [SERIES]})


@pytest.fixture
def dnwm_tally(tmp_path, save):
    save("mapping.json", MAPPING)
    save("r.csv", CSV)
    save("cut.csv", CSV[:-7])

    def call(*arguments, **options):
        return subprocess.run(
            [Path(sys.executable).with_name("dnwm"), "tally", *arguments],
            cwd=tmp_path,
            env=os.environ | {"DNWM_DATA_DIR": str(tmp_path / "data")},
            capture_output=True,
            text=True,
            **options,
        )

    return call


def test_the_command_prints_the_conditions_and_writes_no_file(dnwm_tally, tmp_path):
    done = dnwm_tally("r.csv", "--mapping", "mapping.json")
    assert (done.returncode, done.stderr) == (0, "")
    assert json.loads(done.stdout)["conditions"][0]["counts"] == COUNTS
    assert {path.name for path in tmp_path.iterdir()} == {"r.csv", "cut.csv", "mapping.json"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("absent.csv --mapping mapping.json", "absent.csv"),
        ("r.csv ./r.csv --mapping mapping.json", "same name"),
        ("/dev/stdin --mapping mapping.json", "not a file"),
        ("r.csv --mapping r.csv", "JSON"),
        ("cut.csv --mapping mapping.json", "\ncut.csv, row 7: The header has 4 cells"),
    ],
)
def test_bad_input_gets_status_1_and_a_plain_message(arguments, message, dnwm_tally):
    done = dnwm_tally(*arguments.split(), input=CSV)
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def test_what_the_web_server_imports_does_not_load_polars():
    modules = "records.tally.mapping, records.tally.limits, records.tally.suggestions"
    code = f"import sys, {modules}; print('polars' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_the_manuals_example_runs_as_written(dnwm_tally, save):
    page = (Path(__file__).parents[2] / "docs" / "result-files.md").read_text()
    page = page.partition("## From the command line")[2]
    table, mapping, command = re.findall(r"```\w+\n(.*?)```", page, re.DOTALL)[:3]
    save("scores.csv", table)
    save("mapping.json", mapping)
    edited = json.loads(dnwm_tally(*command.split()[2:]).stdout)["conditions"][1]
    assert edited["counts"] == {"tp": 1, "fn": 0, "fp": 0, "tn": 1}
    assert (edited["key"], edited["paired"]["now_unresolved"]) == ("copy-edit", 1)
