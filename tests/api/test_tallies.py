import json
from datetime import timedelta

import pytest
from django.db.models import F
from django.http.multipartparser import MultiPartParser
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from records import tasks
from records.models import Tally
from tests.api.clients import errors
from tests.tally.files import COUNTS, CSV, SERIES
from tests.web.tallies.conftest import uploads  # noqa: F401
from tests.web.tallies.steps import CASES, as_expected, file

MAPPING = json.dumps({"operator": ">", "value": 4, "series": [SERIES]})


def send(api, **parts):
    parts = {"files": file("scores.csv", CSV), "mapping": MAPPING} | parts
    body = encode_multipart(BOUNDARY, parts)
    return api.request("POST", "tallies", body, MULTIPART_CONTENT)


def kept(settings):
    return b"".join(path.read_bytes() for path in settings.UPLOAD_DIR.rglob("*") if path.is_file())


@pytest.mark.parametrize("mapping", [MAPPING, file("mapping.json", MAPPING)], ids=["field", "file"])
def test_a_tally_is_accepted_then_done_and_its_files_deleted(reporter, newsroom, settings, mapping):
    accepted = send(
        reporter, files=file("scores.csv", CSV.replace("one", "Zanzibar")), mapping=mapping
    )
    assert accepted.status_code == 202
    waiting = reporter.get(accepted["Location"]).json()
    assert waiting == accepted.json()
    assert (waiting["state"], waiting["result"], waiting["errors"]) == ("working", None, [])
    assert b"Zanzibar" in kept(settings)

    newsroom.work()
    done = reporter.get(accepted["Location"]).json()
    assert (done["state"], done["errors"]) == ("done", [])
    assert done["result"]["conditions"][0]["counts"] == COUNTS
    assert b"Zanzibar" not in kept(settings)


@pytest.mark.parametrize("name", ["a real long file", "a file for each cohort, paired by position"])
def test_the_result_can_be_sent_as_a_drafts_conditions(reporter, newsroom, name):
    case = CASES[name]
    sent = send(reporter, files=list(map(file, case["files"])), mapping=json.dumps(case["mapping"]))
    newsroom.work()
    conditions = reporter.get(sent["Location"]).json()["result"]["conditions"]
    draft = reporter.post("evaluations", {"conditions": conditions}).json()["document"]
    assert as_expected(draft["conditions"]) == case["expect"]


def test_a_failure_names_the_place_and_deletes_the_files(reporter, editor, newsroom, settings):
    sent = send(reporter, files=file("scores.csv", CSV + "g,marked,high,Zanzibar\n"))
    newsroom.work()
    failed = reporter.get(sent["Location"]).json()
    assert (failed["state"], failed["result"]) == ("failed", None)
    assert failed["errors"][0]["detail"].startswith("scores.csv, row 8, column 'score'")
    assert b"Zanzibar" not in kept(settings)
    assert editor.get("jobs").json()["results"] == []


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ({"files": []}, ("/files", "required")),
        ({"files": "label,score"}, ("/files", "required")),
        ({"files": [file("a.csv", CSV), file("a.csv", CSV)]}, ("/files", "duplicate")),
        ({"mapping": []}, ("/mapping", "required")),
        ({"mapping": "{"}, ("/mapping", "invalid")),
        ({"mapping": "[]"}, ("/mapping", "invalid")),
        ({"mapping": [MAPPING, MAPPING]}, ("/mapping", "duplicate")),
        ({"mapping": file("big.json", " " * 2**21)}, ("/mapping", "too_long")),
        ({"mapping": MAPPING.replace('"value": 4,', "")}, ("/value", "required")),
    ],
)
def test_a_faulty_request_is_refused_at_once_and_not_kept(reporter, settings, parts, expected):
    assert errors(send(reporter, **parts)) == [expected]
    assert not list(settings.UPLOAD_DIR.iterdir())


def test_a_body_that_is_not_multipart_is_refused(reporter):
    assert reporter.post("tallies", {"mapping": {}}).status_code == 415
    assert reporter.request("POST", "tallies", b"x", "multipart/form-data").status_code == 400
    assert send(reporter, mapping=" " * 2**21).status_code in (400, 413)


def test_a_file_may_be_larger_than_any_other_request(reporter, newsroom, settings):
    rows = "".join(f"{number},marked,9,{'text ' * 200}\n" for number in range(3000))
    sent = send(reporter, files=file("big.csv", CSV + rows))
    newsroom.work()
    result = reporter.get(sent["Location"]).json()["result"]
    assert result["conditions"][0]["counts"] == COUNTS | {"tp": 3002}
    assert [path.name for path in settings.UPLOAD_DIR.rglob("*") if path.is_file()] == ["work.json"]


def test_a_strangers_body_is_never_read(public, monkeypatch):
    monkeypatch.setattr(MultiPartParser, "parse", lambda _: pytest.fail("The body was read."))
    assert send(public).status_code == 401


def test_only_its_owner_finds_a_tally_and_only_for_an_hour(reporter, editor, public, settings):
    address = send(reporter)["Location"]
    assert [api.get(address).status_code for api in (reporter, editor, public)] == [200, 404, 401]
    Tally.objects.update(created_at=F("created_at") - timedelta(hours=1))
    assert reporter.get(address).status_code == 404
    tasks.sweep()
    assert not list(settings.UPLOAD_DIR.iterdir())
